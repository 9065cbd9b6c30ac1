#include "testbench/measure/measure.hpp"
#include "testbench/measure/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cyclescope::measure {
namespace {

/// A report of labelled rows.
class ReportRows {
public:
    void add(std::string_view label, std::string_view value) {
        text += fmt::format("{:<15}{}\n", label, value);
    }

    /// The label stands on the first row only.
    void add_all(std::string_view label, const std::vector<std::string>& values) {
        for (const std::string& value : values) {
            add(&value == values.data() ? label : "", value);
        }
    }

    std::string text;
};

/// The JSON result has them all.
std::vector<std::string> at_most(std::size_t count, std::vector<std::string> parts, bool more = false) {
    if (parts.size() > count || more) {
        parts.resize(std::min(count, parts.size()));
        parts.emplace_back("and more");
    }
    return parts;
}

using cyclescope::range_text;

std::string range_text(const std::optional<Extremes>& extremes) {
    return extremes ? range_text(extremes->min, extremes->max) : "none: every run faulted";
}

std::string value_text(std::int64_t value) {
    return value < 10 ? std::to_string(value) : hex(value);
}

std::string place_text(std::uint32_t address, const Location& where) {
    return where.line > 0 ? fmt::format("{} (line {})", hex(address, 16), where.line) : hex(address, 16);
}

std::string with_input(const Input& input) {
    const std::string text = to_text(input);
    return text.empty() ? "" : (input.values.empty() ? " " : " with ") + text;
}

std::string line_row(const Line& line, bool two_columns, int text_width) {
    constexpr std::size_t most_bytes = 4;
    constexpr std::size_t most_bus = 24;
    std::string bytes;
    for (std::size_t at = 0; at < std::min(line.bytes.size(), most_bytes); ++at) {
        bytes += fmt::format("{:02X}", line.bytes[at]);
    }
    const auto cell = [](const Activity& activity) {
        return fmt::format("{:>7}", activity.count == 0 ? "" : std::to_string(activity.cycles));
    };
    const Activity& shown = line.worst.count > 0 ? line.worst : line.best;
    std::vector<std::string> notes;
    if (shown.count > 0) {
        notes.push_back(shown.bus.size() > most_bus ? shown.bus.substr(0, most_bus) + ".." : shown.bus);
    }
    if (shown.count > 1) {
        notes.push_back(fmt::format("{} times", shown.count));
    }
    if (!line.reached && !line.data) {
        notes.emplace_back("never run");
    } else if (line.branch == Line::Branch::never_taken || line.branch == Line::Branch::always_taken) {
        notes.emplace_back(line.branch == Line::Branch::never_taken ? "never taken" : "always taken");
    }
    std::string text = line.text;
    std::ranges::replace(text, '\t', ' ');
    const std::string row = fmt::format(
        "{:>4}  {:06X}  {:<10}  {:<{}}{}{}  {}", line.where.line > 0 ? std::to_string(line.where.line) : "",
        line.address, bytes + (line.bytes.size() > most_bytes ? ".." : ""), text, text_width,
        two_columns ? cell(line.best) : "", cell(line.worst), joined(notes, "  "));
    return row.substr(0, row.find_last_not_of(' ') + 1) + "\n";
}

std::string listing_text(const Result& result) {
    const bool two_columns = result.histogram.size() > 1;
    std::size_t width = 12;
    for (const Line& line : result.lines) {
        width = std::max(width, std::min<std::size_t>(line.text.size(), 48));
    }
    std::string text = fmt::format("line  at      bytes       {:<{}}{}  bus\n", "code", width,
                                   two_columns ? "   best  worst" : " cycles");
    for (const Line& line : result.lines) {
        text += line_row(line, two_columns, static_cast<int>(width));
    }
    return text + "\n";
}

void add_coverage(ReportRows& rows, const Coverage& coverage) {
    std::vector<std::string> inputs;
    inputs.reserve(coverage.inputs.size());
    for (const Swept& input : coverage.inputs) {
        inputs.push_back(
            input.name.starts_with("flag.")
                ? input.name
                : fmt::format("{} ({:.6g} bits)", input.name, static_cast<int>(input.bits * 10) / 10.0));
    }
    rows.add("inputs", inputs.empty() ? "none" : joined(at_most(12, inputs, coverage.more_inputs)));
    rows.add("runs",
             fmt::format("{}, {}{}", coverage.runs,
                         coverage.exhaustive ? "exhaustive" : "SAMPLED: other inputs may take other times",
                         coverage.excluded > 0 ? fmt::format(" ({} more left out)", coverage.excluded) : ""));
}

/// Neighbouring times share a bar when there are many.
std::vector<std::string> histogram_rows(const std::map<std::int64_t, std::uint64_t>& histogram) {
    constexpr std::int64_t most_bars = 20;
    constexpr double longest_bar = 40;
    struct Bar {
        std::int64_t min;
        std::int64_t max;
        std::uint64_t runs;
    };
    const std::int64_t span = histogram.rbegin()->first - histogram.begin()->first;
    const std::int64_t width = histogram.size() > most_bars ? span / most_bars + 1 : 1;
    std::vector<Bar> bars;
    for (const auto& [cycles, runs] : histogram) {
        if (bars.empty() || cycles >= bars.back().min + width) {
            bars.push_back({cycles, cycles, 0});
        }
        bars.back().max = cycles;
        bars.back().runs += runs;
    }
    const std::uint64_t most = std::ranges::max(bars, {}, &Bar::runs).runs;
    const std::size_t label_width =
        std::to_string(bars.back().max).size() * (width > 1 ? 2 : 1) + (width > 1 ? 2 : 0);
    std::vector<std::string> rows;
    for (const Bar& bar : bars) {
        const auto length =
            static_cast<std::size_t>(longest_bar * static_cast<double>(bar.runs) / static_cast<double>(most));
        rows.push_back(fmt::format("{:>{}}  {:>{}}  {}", range_text(bar.min, bar.max), label_width, bar.runs,
                                   std::to_string(most).size(),
                                   std::string(std::max<std::size_t>(length, 1), '#')));
    }
    return rows;
}

void add_times(ReportRows& rows, const Result& result) {
    rows.add("bytes", std::to_string(result.bytes));
    const std::string phases =
        result.conclusive() ? " over the starting phases" : " over SAMPLED starting phases";
    rows.add("cycles", range_text(result.cycles) + (result.depends_on_phase() ? phases : ""));
    if (result.cycles && result.cycles->min != result.cycles->max) {
        rows.add("  best", std::to_string(result.cycles->min) + with_input(result.cycles->best));
        rows.add("  worst", std::to_string(result.cycles->max) + with_input(result.cycles->worst));
    }
    if (result.master_clocks) {
        rows.add("master clocks", range_text(result.master_clocks) + " without periodic stalls" +
                                      (result.depends_on_phase() ? ", FROM ONE MOMENT" : ""));
    }
    if (const std::optional<WithStalls>& stalls = result.with_stalls) {
        std::vector<std::string> parts{fmt::format(
            "{} over {}, {}", range_text(stalls->master_clocks), counted(stalls->phases, "starting phase"),
            stalls->exhaustive ? "exhaustive" : "SAMPLED in " + counted(stalls->runs, "run"))};
        for (const auto& [cause, ticks] : stalls->causes) {
            parts.push_back(fmt::format("up to {} lost to {}", ticks, bus::name(cause)));
        }
        for (const std::string& assumption : stalls->assumptions) {
            parts.push_back("assuming " + assumption);
        }
        rows.add_all("with stalls", parts);
    }
}

void add_endings(ReportRows& rows, const Result& result) {
    std::vector<std::string> endings;
    endings.reserve(result.endings.size());
    for (const Ending& ending : result.endings) {
        endings.push_back(fmt::format("{}{} at {}: {}, {} cycles", ending.kind,
                                      ending.destination ? " to " + hex(*ending.destination, 16) : "",
                                      place_text(ending.address, ending.where), counted(ending.runs, "run"),
                                      range_text(ending.min_cycles, ending.max_cycles)));
    }
    rows.add_all("endings", at_most(12, endings));
    std::vector<std::string> clobbers = at_most(24, result.clobbers, result.more_clobbers);
    if (result.stack_bytes > 0) {
        clobbers.push_back(counted(result.stack_bytes, "byte") + " of stack");
    }
    if (result.cycles) {
        rows.add("clobbers", clobbers.empty() ? "nothing" : joined(clobbers));
    }
}

void add_faults(ReportRows& rows, std::string_view label, const Result& result) {
    for (const Fault& fault : result.faults) {
        rows.add(label, fmt::format("{} in {}, first at {}{}{}", fault.kind, counted(fault.runs, "run"),
                                    place_text(fault.address, fault.where), with_input(fault.input),
                                    fault.detail.empty() ? "" : ": " + fault.detail));
    }
}

std::string why_no_proof(const Result& result) {
    const std::optional<WithStalls>& stalls = result.with_stalls;
    if (!result.coverage.exhaustive || !stalls) {
        return "in a sample: not a proof";
    }
    const std::string reason = "for every input, but in a sample of the starting phases: not a proof";
    const double runs = static_cast<double>(result.coverage.runs + result.coverage.excluded) *
                        static_cast<double>(stalls->phases);
    return stalls->complete ? fmt::format("{}; --max-runs {:.0f} would try them all", reason, runs) : reason;
}

void add_expectations(ReportRows& rows, const Result& result) {
    for (const Expectation& expectation : result.expectations) {
        if (expectation.counterexample) {
            rows.add("REFUTED", expectation.text);
            rows.add("", fmt::format("fails in {}{}", counted(expectation.failures, "run"),
                                     expectation.counterexample->values.empty()
                                         ? ""
                                         : ", first" + with_input(*expectation.counterexample)));
            if (!expectation.seen.empty()) {
                rows.add("", "where " + to_text(Input{expectation.seen}));
            }
        } else if (!result.faults.empty()) {
            rows.add("not proved", expectation.text + "  (no run failed it, but some faulted)");
        } else {
            rows.add(result.conclusive() ? "proved" : "held",
                     expectation.text + (result.conclusive() ? "" : "  (" + why_no_proof(result) + ")"));
        }
    }
}

} // namespace

std::string to_text(const Input& input) {
    std::vector<std::string> parts;
    parts.reserve(input.values.size());
    for (const Value& value : input.values) {
        parts.push_back(
            value.name + "=" +
            (value.name.ends_with("cycles") ? std::to_string(value.value) : value_text(value.value)));
    }
    parts = at_most(12, parts);
    if (input.phase) {
        parts.push_back(fmt::format("in starting phase {}", *input.phase));
    }
    return joined(parts, " ");
}

std::string to_text(const Result& result) {
    ReportRows rows{listing_text(result)};
    add_times(rows, result);
    add_coverage(rows, result.coverage);
    if (result.histogram.size() > 1) {
        rows.add_all("histogram", histogram_rows(result.histogram));
    }
    add_endings(rows, result);
    rows.add_all("assuming", result.assumptions);
    add_faults(rows, "FAULT", result);
    add_expectations(rows, result);
    return rows.text;
}

std::string to_text(const ComparisonResult& result) {
    ReportRows rows;
    const auto add_pair = [&](std::string_view label, const std::string& first, const std::string& second,
                              const std::string& saved) {
        rows.add(label, fmt::format("{:<13} {:<13} {}", first, second, saved));
    };
    const std::optional<Extremes>& first = result.first.cycles;
    const std::optional<Extremes>& second = result.second.cycles;
    add_pair("", "first", "second", "the second saves");
    add_pair("bytes", std::to_string(result.first.bytes), std::to_string(result.second.bytes),
             std::to_string(result.bytes_saved()));
    if (first && second) {
        add_pair("best case", std::to_string(first->min), std::to_string(second->min),
                 std::to_string(first->min - second->min));
        add_pair("worst case", std::to_string(first->max), std::to_string(second->max),
                 std::to_string(first->max - second->max));
    }
    add_pair("cycles", range_text(first), range_text(second),
             range_text(result.cycles_saved) + " on the same input");
    if (result.master_clocks_saved) {
        add_pair("master clocks", range_text(result.first.master_clocks),
                 range_text(result.second.master_clocks),
                 range_text(result.master_clocks_saved) + " on the same input");
    }
    rows.text += "\n";
    rows.add("outputs", joined(result.outputs));
    add_coverage(rows, result.coverage);
    rows.add_all("assuming", result.first.assumptions);
    add_faults(rows, "FAULT, first", result.first);
    add_faults(rows, "FAULT, second", result.second);
    for (const Difference& difference : result.differences) {
        rows.add("DIFFERENT", fmt::format("{} in {}: {} against {}{}", difference.output,
                                          counted(difference.runs, "run"), value_text(difference.first),
                                          value_text(difference.second), with_input(difference.input)));
    }
    if (result.equivalent()) {
        rows.add("equivalent", result.conclusive() ? "proved"
                               : result.coverage.exhaustive
                                   ? "held with the devices at one moment: not a proof"
                                   : "held in a sample: not a proof");
    } else if (result.differences.empty()) {
        rows.add("not proved", "no output differed, but some runs faulted");
    }
    return rows.text;
}

} // namespace cyclescope::measure
