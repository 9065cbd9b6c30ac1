// The keys that every claim has.

#include "testbench/verify/claim_keys.hpp"

#include "support/number.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cyclescope::verify {
namespace {

constexpr std::size_t max_cases = 65536;
constexpr std::int64_t largest_parameter = std::int64_t{1} << 32;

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

} // namespace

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

/// A multi-line string drops a line end that follows its opening quotes, so count back from its end.
int first_line_of(const Entry& text) {
    const auto last_line = static_cast<int>(text.node().source().end.line);
    return std::max(text.where().line, last_line - static_cast<int>(std::ranges::count(text.text(), '\n')));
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
        read_snippet_claim(table, claim);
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

} // namespace cyclescope::verify
