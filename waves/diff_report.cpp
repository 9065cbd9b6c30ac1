#include "support/text.hpp"
#include "waves/diff.hpp"

#include "waves/time_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace cyclescope::waves {
namespace {

constexpr std::array<std::string_view, 2> side_names{"A", "B"};

std::string list_names(const std::string& heading, const std::vector<std::string>& names) {
    constexpr std::size_t most = 40;
    std::string text;
    for (std::size_t index = 0; index < names.size() && index < most; ++index) {
        text += (index == 0 ? heading + ": " : ", ") + names[index];
    }
    text += names.size() > most ? fmt::format(" and {} more", names.size() - most) : "";
    return text.empty() ? text : text + "\n";
}

std::string_view shown(std::string_view value) {
    return value.empty() ? "(none)" : value;
}

std::string describe_differences(const Divergence& divergence) {
    std::string text = "The traces diverge at " + format_time(divergence.times[0]);
    text += divergence.times[1] != divergence.times[0]
                ? " in A, " + format_time(divergence.times[1]) + " in B"
                : "";
    text += divergence.edge ? fmt::format(" (clock edge {})", *divergence.edge) : "";
    if (!divergence.instructions.empty()) {
        const Divergence::Instruction& running = divergence.instructions.back();
        text += divergence.cycle != 0 ? fmt::format(", in cycle {} of `", divergence.cycle) : ", in `";
        text += running.text + (running.pc.empty() ? "`" : "` at $" + running.pc);
    }
    std::size_t name_width = 6;
    std::size_t value_width = 1;
    for (const Divergence::Difference& difference : divergence.differences) {
        name_width = std::max(name_width, difference.names[0].size());
        value_width = std::max(value_width, shown(difference.values[0]).size());
    }
    text += fmt::format(".\n\n  {:{}}  {:{}}  B\n", "signal", name_width, "A", value_width);
    for (const Divergence::Difference& difference : divergence.differences) {
        text += fmt::format("  {:{}}  {:{}}  {}\n", difference.names[0], name_width,
                            shown(difference.values[0]), value_width, shown(difference.values[1]));
    }
    if (std::ranges::all_of(divergence.differences, &Divergence::Difference::undriven)) {
        text += "\nOnly undriven bits differ; --ignore-undriven passes over those.\n";
    }
    return text;
}

/// The instructions and the changes, in one list by time.
std::string describe_history(const Divergence& divergence) {
    std::string lines;
    auto instruction = divergence.instructions.begin();
    const auto add_instructions = [&](Time until) {
        for (; instruction != divergence.instructions.end() && instruction->start <= until; ++instruction) {
            lines +=
                fmt::format("  {:<16}  {}{}\n", format_time(instruction->start),
                            instruction->pc.empty() ? "" : "$" + instruction->pc + "  ", instruction->text);
        }
    };
    for (const Divergence::Moment& moment : divergence.history) {
        add_instructions(divergence.edge ? std::max<Time>(moment.time, 1) - 1 : moment.time);
        lines += fmt::format("  {:<16}  ", format_time(moment.time));
        lines += moment.cycle != 0 ? fmt::format("  cycle {:<3}", moment.cycle) : "";
        for (const auto& [name, value] : moment.changes) {
            lines += fmt::format(" {}={}", name, value);
        }
        lines += "\n";
    }
    add_instructions(forever);
    return lines.empty() ? lines
                         : fmt::format("\nBefore that, in {}:\n{}", side_names[divergence.side], lines);
}

std::string describe_method(const DiffResult& result) {
    std::string text = fmt::format("Compared {} from {} to {}", counted(result.compared.size(), "signal"),
                                   format_time(result.from), format_time(result.to));
    text += result.sampled ? ", at " + counted(result.steps, "clock edge") : "";
    text += result.tolerance != 0 ? ", with a tolerance of " + format_time(result.tolerance) : "";
    text += ".\n";
    if (result.offset != 0) {
        const auto size = static_cast<std::uint64_t>(std::abs(result.offset));
        text += fmt::format("B was moved {} by {}.\n", result.offset > 0 ? "later" : "earlier",
                            result.sampled ? counted(size, "clock edge") : format_time(size));
    }
    std::vector<std::string> renamed;
    for (const auto& [a, b] : result.compared) {
        if (a != b) {
            renamed.push_back(fmt::format("{} = {}", a, b));
        }
    }
    return text + list_names("Paired", renamed) + list_names("Only in A", result.unmatched[0]) +
           list_names("Only in B", result.unmatched[1]);
}

using Json = nlohmann::json;

Json divergence_json(const Divergence& divergence) {
    Json json{{"time_ps", divergence.times[0]}, {"time_b_ps", divergence.times[1]}};
    json["signal"] = divergence.differences[0].names[0];
    json["edge"] = divergence.edge ? Json(*divergence.edge) : Json();
    json["cycle"] = divergence.cycle != 0 ? Json(divergence.cycle) : Json();
    json["instruction"] =
        divergence.instructions.empty() ? Json() : Json(divergence.instructions.back().text);
    json["signals"] = json["instructions"] = json["history"] = Json::array();
    for (const Divergence::Difference& difference : divergence.differences) {
        json["signals"].push_back({{"name", difference.names[0]},
                                   {"name_b", difference.names[1]},
                                   {"a", difference.values[0]},
                                   {"b", difference.values[1]}});
    }
    for (const Divergence::Instruction& instruction : divergence.instructions) {
        json["instructions"].push_back(
            {{"time_ps", instruction.start}, {"pc", instruction.pc}, {"text", instruction.text}});
    }
    for (const Divergence::Moment& moment : divergence.history) {
        Json entry{{"time_ps", moment.time}, {"cycle", moment.cycle != 0 ? Json(moment.cycle) : Json()}};
        for (const auto& [name, value] : moment.changes) {
            entry["changes"][name] = value;
        }
        json["history"].push_back(entry);
    }
    return json;
}

} // namespace

std::string describe(const DiffResult& result) {
    if (result.divergence) {
        return describe_differences(*result.divergence) + describe_history(*result.divergence) + "\n" +
               describe_method(result);
    }
    std::string text = "The traces are the same.\n";
    if (!result.same()) {
        text = "The traces agree where they overlap, but ";
        text += result.starts_late ? fmt::format("{} starts later", side_names[*result.starts_late]) : "";
        text += result.starts_late && result.ends_early ? " and " : "";
        text += result.ends_early ? fmt::format("{} ends sooner", side_names[*result.ends_early]) : "";
        text += "; --overlap allows that.\n";
    }
    return text + describe_method(result);
}

std::string describe_as_json(const DiffResult& result) {
    const auto side = [](std::optional<std::size_t> index) {
        return index ? Json(*index == 0 ? "a" : "b") : Json();
    };
    Json json{{"same", result.same()},
              {"from_ps", result.from},
              {"to_ps", result.to},
              {"tolerance_ps", result.tolerance}};
    json[result.sampled ? "offset_edges" : "offset_ps"] = result.offset;
    json["divergence"] = result.divergence ? divergence_json(*result.divergence) : Json();
    json["starts_late"] = side(result.starts_late);
    json["ends_early"] = side(result.ends_early);
    json["compared"] = result.compared;
    json["unmatched"] = {{"a", result.unmatched[0]}, {"b", result.unmatched[1]}};
    return json.dump(2) + "\n";
}

} // namespace cyclescope::waves
