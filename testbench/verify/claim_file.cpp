#include "support/number.hpp"
#include "support/text.hpp"
#include "testbench/verify/claim.hpp"
#include "testbench/verify/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace cyclescope::verify {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t format_version = 1;
constexpr std::size_t max_cases = 65536;
constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t largest_parameter = std::int64_t{1} << 32;

/// What a lone figure says: the worst case, or the one value of every case.
enum class Lone { worst, exact };

Range read_range(const std::optional<Entry>& entry, Lone lone) {
    if (!entry) {
        return {};
    }
    if (!entry->node().is_table()) {
        const std::string text = entry->text();
        const std::size_t dots = text.find("..");
        if (dots != std::string::npos) {
            return {text.substr(0, dots), text.substr(dots + 2)};
        }
        return {lone == Lone::exact ? text : "", text};
    }
    Table table(*entry);
    Range range{table.text("min"), table.text("max")};
    table.finish();
    return range;
}

/// `{ A = 1 }` or `["A=1"]`, as "A=1". A name of the claim's own replaces a default of that name.
std::vector<std::string> read_assignments(Table& table, const std::string& key) {
    std::vector<std::string> result;
    const auto add = [&result](const std::string& assignment) {
        const std::string name = assignment.substr(0, assignment.find('=') + 1);
        std::erase_if(result,
                      [&](const std::string& earlier) { return !name.empty() && earlier.starts_with(name); });
        result.push_back(assignment);
    };
    for (const Entry& entry : table.find_all(key)) {
        if (!entry.node().is_table()) {
            std::ranges::for_each(entry.texts(), add);
            continue;
        }
        for (const Entry& member : entry.dotted_members()) {
            add(member.key() + "=" + member.text());
        }
    }
    return result;
}

/// The numbers of `3`, `"1..7"`, `"0..14:2"`, or an array of those.
std::vector<std::int64_t> read_values(const Entry& entry) {
    std::vector<std::int64_t> values;
    for (const Entry& item : entry.items()) {
        item.parsed([&values](const std::string& text) {
            const auto number = [](std::string_view digits, std::int64_t low) {
                return require_number(trimmed(digits), "the value", low, largest_parameter);
            };
            const std::size_t dots = text.find("..");
            const std::size_t colon = text.find(':', dots);
            const std::int64_t first = number(text.substr(0, dots), -largest_parameter);
            const std::int64_t last =
                dots == std::string::npos ? first : number(text.substr(dots + 2, colon - dots - 2), first);
            const std::int64_t step = colon == std::string::npos ? 1 : number(text.substr(colon + 1), 1);
            for (std::int64_t value = first; value <= last && values.size() <= max_cases; value += step) {
                values.push_back(value);
            }
        });
    }
    return values;
}

std::vector<Parameters> read_cases(Table& table) {
    std::vector<Parameters> cases(1);
    const std::optional<Entry> parameters = table.find("parameters");
    for (const Entry& parameter : parameters ? parameters->members() : std::vector<Entry>{}) {
        const std::vector<std::int64_t> values = read_values(parameter);
        if (values.empty() || values.size() * cases.size() > max_cases) {
            parameter.fail(fmt::format("a claim must have from 1 to {} cases", max_cases));
        }
        std::vector<Parameters> longer;
        for (const Parameters& earlier : cases) {
            for (const std::int64_t value : values) {
                longer.emplace_back(earlier)[parameter.key()] = value;
            }
        }
        cases = std::move(longer);
    }
    if (const std::optional<Entry> where = table.find("where")) {
        where->parsed([&cases](const std::string& condition) {
            std::erase_if(cases, [&](const Parameters& values) { return evaluate(condition, values) == 0; });
        });
        if (cases.empty()) {
            where->fail("no values of the parameters satisfy it");
        }
    }
    return cases;
}

Source read_source(const std::optional<Entry>& entry) {
    if (!entry || !entry->node().is_table()) {
        return {entry ? entry->text() : ""};
    }
    Table table(*entry);
    Source source{table.text("title"), table.text("url"), table.text("credit")};
    table.finish();
    return source;
}

/// A multi-line string drops a line end that follows its opening quotes, so count back from its end.
int first_line_of(const Entry& text) {
    const auto last_line = static_cast<int>(text.node().source().end.line);
    return std::max(text.where().line, last_line - static_cast<int>(std::ranges::count(text.text(), '\n')));
}

measure::Snippet read_snippet(Table& table, assembler::Dialect dialect) {
    measure::Snippet snippet{.dialect = dialect};
    const std::optional<Entry> code = table.find("code");
    if (code) {
        snippet.text = code->text();
        snippet.name = code->where().file;
        snippet.first_line = first_line_of(*code);
        snippet.include_folders = {fs::path(snippet.name).parent_path()};
    }
    if (const std::optional<Entry> file = table.find("file")) {
        if (code) {
            file->fail("give either 'code' or 'file'");
        }
        snippet.file = file->path();
    }
    if (const std::optional<Entry> name = table.find("dialect")) {
        snippet.dialect = name->parsed(assembler::dialect_named);
    }
    if (const std::optional<Entry> binary = table.find("binary")) {
        snippet.binary = binary->flag();
    }
    snippet.range = table.text("range");
    snippet.entry = table.text("entry");
    snippet.from = table.text("from");
    snippet.to = table.text("to");
    return snippet;
}

bool has_code(const measure::Snippet& snippet) {
    return !snippet.text.empty() || !snippet.file.empty();
}

/// What a snippet and a whole program have in common.
void read_code(Table& table, measure::Request& request) {
    request.snippet = read_snippet(table, assembler::Dialect::automatic);
    if (const std::optional<Entry> cpu =
            has_code(request.snippet) ? table.require("cpu") : table.find("cpu")) {
        request.cpu = cpu->parsed(isa::cpu_named);
    }
    for (const Entry& defines : table.find_all("defines")) {
        for (const Entry& define : defines.dotted_members()) {
            request.defines[define.key()] = define.number(-largest, largest);
        }
    }
    if (const std::optional<Entry> origin = table.find("org")) {
        request.origin = origin->number(0, 0xFF'FFFF);
    }
    request.expect = table.texts("expect");
}

void read_sweep(Table& table, measure::Request& request) {
    request.platform = table.text("on", request.platform);
    for (const Entry& settings : table.find_all("with")) {
        for (const Entry& setting : settings.members()) {
            request.settings[lower_case(setting.key())] = setting.text();
        }
    }
    request.set = read_assignments(table, "set");
    request.ranges = read_assignments(table, "for");
    request.assume = table.texts("assume");
    if (const std::optional<Entry> runs = table.find("max_runs")) {
        request.max_runs = runs->number(1, largest);
    }
    if (const std::optional<Entry> cycles = table.find("max_cycles")) {
        request.max_cycles = cycles->number(1, largest);
    }
}

Versus read_versus(const Entry& entry, assembler::Dialect dialect) {
    Table table(entry);
    Versus versus{read_snippet(table, dialect)};
    if (!has_code(versus.snippet)) {
        entry.fail("give 'code' or 'file'");
    }
    if (const std::optional<Entry> same = table.find("same"); same && same->node().is_boolean()) {
        versus.all_the_same = same->flag();
    } else if (same) {
        versus.same = same->texts();
    }
    if (const std::optional<Entry> saves = table.find("saves")) {
        Table savings(*saves);
        versus.bytes_saved = savings.text("bytes");
        versus.cycles_saved = read_range(savings.find("cycles"), Lone::exact);
        versus.master_clocks_saved = read_range(savings.find("master_clocks"), Lone::exact);
        savings.finish();
    }
    table.finish();
    return versus;
}

run::Request read_run(const Entry& entry, bool needs_limit) {
    Table table(entry);
    run::Request request;
    if (const std::optional<Entry> program = table.find("program")) {
        request.program = program->path();
    }
    request.system = lower_case(table.text("system"));
    if (const std::optional<Entry> region = table.find("region")) {
        request.options.region = region->parsed(run::parse_region);
    }
    if (const std::optional<Entry> frames = table.find("frames")) {
        request.frames = frames->number(1, largest);
    }
    if (const std::optional<Entry> cycles = table.find("cycles")) {
        request.cycles = cycles->number(1, largest);
    }
    if (const std::optional<Entry> seconds = table.find("seconds")) {
        request.seconds = seconds->node().value<double>();
        if (!request.seconds) {
            seconds->fail("expected a number");
        }
    }
    request.until = table.text("until");
    for (const Entry& presses : table.find_all("press")) {
        for (const Entry& press : presses.items()) {
            request.options.presses.push_back(press.parsed(run::parse_press));
        }
    }
    for (const Entry& pokes : table.find_all("poke")) {
        for (const Entry& poke : pokes.items()) {
            request.options.pokes.push_back(poke.parsed(run::parse_poke));
        }
    }
    table.finish();
    if (needs_limit && !request.frames && !request.cycles && !request.seconds) {
        entry.fail("give 'frames', 'seconds' or 'cycles'");
    }
    return request;
}

Interval read_interval(const Entry& entry) {
    Table table(entry);
    Interval interval{entry.key(), table.require("from").text()};
    interval.to = table.text("to", interval.from);
    interval.nth = table.text("nth", interval.nth);
    interval.unit = table.text("unit", interval.unit);
    interval.is = read_range(table.find("is"), Lone::exact);
    table.finish();
    return interval;
}

EventRule read_rule(const Entry& entry) {
    Table table(entry);
    if (const Entry expect = table.require("expect"); expect.items().empty()) {
        expect.fail("it claims nothing");
    }
    EventRule rule{entry.key(), table.text("where"), table.texts("expect"), table.texts("show")};
    rule.at_least = table.text("at_least", rule.at_least);
    table.finish();
    return rule;
}

/// The claim's own keys replace those of the defaults.
std::optional<whittaker::Recipe> read_whittaker(const std::vector<Entry>& entries) {
    if (entries.empty()) {
        return std::nullopt;
    }
    whittaker::Recipe recipe;
    Table table(entries.back(), entries.size() > 1 ? std::optional(entries.front()) : std::nullopt);
    if (const std::optional<Entry> driver = table.find("driver")) {
        recipe.driver = driver->path();
    }
    if (const std::optional<Entry> song = table.find("song")) {
        recipe.song = song->path();
    }
    if (const std::optional<Entry> script = table.find("script")) {
        recipe.script = script->text();
        recipe.script_start = {script->where().file, first_line_of(*script)};
    }
    table.finish();
    return recipe;
}

Scenario read_scenario(const std::optional<Entry>& run, Table& table) {
    Scenario scenario{.whittaker = read_whittaker(table.find_all("whittaker"))};
    if (run) {
        scenario.request = read_run(*run, !scenario.whittaker);
    }
    for (const Entry& terms : table.find_all("terms")) {
        for (const Entry& term : terms.members()) {
            scenario.terms[term.key()] = term.text();
        }
    }
    for (const Entry& rules : table.find_all("each")) {
        std::ranges::transform(rules.members(), std::back_inserter(scenario.rules), read_rule);
    }
    for (const Entry& events : table.find_all("events")) {
        for (const Entry& event : events.members()) {
            const std::string text = event.text();
            const std::size_t at = lower_case(text).find(" if ");
            std::erase_if(scenario.events,
                          [&](const EventFilter& earlier) { return earlier.name == event.key(); });
            scenario.events.push_back({event.key(), lower_case(trimmed(text.substr(0, at))),
                                       at == std::string::npos ? "" : text.substr(at + 4)});
        }
    }
    for (const Entry& intervals : table.find_all("intervals")) {
        for (const Entry& interval : intervals.members()) {
            std::erase_if(scenario.intervals,
                          [&](const Interval& earlier) { return earlier.name == interval.key(); });
            scenario.intervals.push_back(read_interval(interval));
        }
    }
    scenario.constant = table.texts("constant");
    return scenario;
}

bool states_anything(const Claim& claim) {
    if (!claim.request.expect.empty()) {
        return true;
    }
    if (claim.scenario) {
        return !claim.scenario->constant.empty() || !claim.scenario->rules.empty() ||
               std::ranges::any_of(claim.scenario->intervals,
                                   [](const Interval& interval) { return interval.is.stated(); });
    }
    const Versus versus = claim.versus.value_or(Versus{});
    return !claim.bytes.empty() || claim.cycles.stated() || claim.master_clocks.stated() ||
           claim.with_stalls.stated() || claim.faults || versus.all_the_same || !versus.same.empty() ||
           !versus.bytes_saved.empty() || versus.cycles_saved.stated() || versus.master_clocks_saved.stated();
}

Claim read_claim(const Entry& entry, const std::optional<Entry>& defaults) {
    Table table(entry, defaults);
    Claim claim{.id = table.text("id"),
                .title = table.text("title"),
                .note = table.text("note"),
                .source = read_source(table.find("source")),
                .where = entry.where(),
                .corrects = table.text("corrects"),
                .cases = read_cases(table)};
    if (const std::optional<Entry> known_false = table.find("known_false")) {
        claim.known_false = known_false->flag();
    }
    read_code(table, claim.request);
    if (const std::optional<Entry> run = table.find("run"); run || table.find("whittaker")) {
        claim.scenario = read_scenario(run, table);
    } else {
        read_sweep(table, claim.request);
        claim.bytes = table.text("bytes");
        claim.cycles = read_range(table.find("cycles"), Lone::worst);
        claim.master_clocks = read_range(table.find("master_clocks"), Lone::worst);
        claim.with_stalls = read_range(table.find("with_stalls"), Lone::worst);
        if (const std::optional<Entry> faults = table.find("faults")) {
            claim.faults = faults->texts();
        }
        if (const std::optional<Entry> versus = table.find("versus")) {
            claim.versus = read_versus(*versus, claim.request.snippet.dialect);
        }
    }
    table.finish();
    if (claim.id.empty()) {
        entry.fail("it needs an 'id'");
    }
    if (has_code(claim.request.snippet) ==
        (claim.scenario && (claim.scenario->whittaker || !claim.scenario->request.program.empty()))) {
        entry.fail("give one of 'code', 'file' and 'run.program'");
    }
    if (!states_anything(claim)) {
        entry.fail(fmt::format("'{}' states nothing to check, such as 'cycles' or 'expect'", claim.id));
    }
    return claim;
}

void read_file(const fs::path& path, std::vector<Claim>& claims) {
    const toml::table document = read_document(path);
    Table table(Entry("", document));
    if (const Entry version = table.require("version"); version.number(1, largest) != format_version) {
        version.fail(
            fmt::format("this cyclescope reads version {}; the file needs a newer one", format_version));
    }
    const std::optional<Entry> defaults = table.find("defaults");
    const std::optional<Entry> list = table.find("claim");
    table.finish();
    if (!list || list->items().empty()) {
        throw InputError({path.string()}, "there is no [[claim]] in it");
    }
    for (const Entry& entry : list->items()) {
        claims.push_back(read_claim(entry, defaults));
    }
}

std::vector<fs::path> files_in(const fs::path& path) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
        return {path};
    }
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
        // Hidden files include the "._" companions that macOS leaves in archives.
        if (lower_case(entry.path().extension().string()) == ".toml" &&
            !entry.path().filename().string().starts_with('.')) {
            files.push_back(entry.path());
        }
    }
    if (files.empty()) {
        throw InputError({path.string()}, "there is no .toml file in this folder");
    }
    std::ranges::sort(files);
    return files;
}

} // namespace

std::vector<Claim> read_claims(const std::vector<fs::path>& paths) {
    std::vector<Claim> claims;
    std::set<fs::path> read;
    for (const fs::path& path : paths) {
        for (const fs::path& file : files_in(path)) {
            if (read.insert(fs::absolute(file).lexically_normal()).second) {
                read_file(file, claims);
            }
        }
    }
    std::map<std::string, const Claim*> by_id;
    for (const Claim& claim : claims) {
        if (const auto [earlier, fresh] = by_id.emplace(claim.id, &claim); !fresh) {
            const Location& first = earlier->second->where;
            throw InputError(claim.where, fmt::format("the id '{}' is already used at {}:{}", claim.id,
                                                      first.file, first.line));
        }
    }
    return claims;
}

} // namespace cyclescope::verify
