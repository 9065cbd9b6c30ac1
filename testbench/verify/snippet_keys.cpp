// The keys of a claim about a snippet.

#include "support/text.hpp"
#include "testbench/verify/claim_keys.hpp"

#include <algorithm>

namespace cyclescope::verify {
namespace {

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

measure::Snippet read_snippet(Table& table, assembler::Dialect dialect) {
    measure::Snippet snippet{.dialect = dialect};
    const std::optional<Entry> code = table.find("code");
    if (code) {
        snippet.text = code->text();
        snippet.name = code->where().file;
        snippet.first_line = first_line_of(*code);
        snippet.include_folders = {std::filesystem::path(snippet.name).parent_path()};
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

} // namespace

bool has_code(const measure::Snippet& snippet) {
    return !snippet.text.empty() || !snippet.file.empty();
}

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

void read_snippet_claim(Table& table, Claim& claim) {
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

} // namespace cyclescope::verify
