#include "testbench/cli/time_options.hpp"
#include "testbench/measure/measure.hpp"

#include <spdlog/spdlog.h>

namespace cyclescope::cli {
namespace {

struct CompareOptions {
    measure::Comparison comparison;
    std::vector<std::filesystem::path> files;
    std::vector<std::string> codes;
    std::string second_entry;
    std::string second_range;
    bool json = false;
};

/// The second is read in the same way as the first.
void choose_snippets(CompareOptions& options) {
    measure::Snippet& first = options.comparison.request.snippet;
    measure::Snippet& second = options.comparison.second = first;
    if (options.files.size() == 2 && options.codes.empty()) {
        first.file = options.files[0];
        second.file = options.files[1];
    } else if (options.codes.size() == 2 && options.files.empty()) {
        first.text = options.codes[0];
        first.name = "<first>";
        second.text = options.codes[1];
        second.name = "<second>";
    } else {
        throw InputError("give two files, or -e CODE twice; within one CODE, ' : ' separates the lines");
    }
    second.entry = options.second_entry.empty() ? first.entry : options.second_entry;
    second.range = options.second_range.empty() ? first.range : options.second_range;
}

measure::ComparisonResult run_comparison(measure::Comparison& comparison) {
    const ProgressMeter meter(comparison.request.progress);
    return measure::compare(comparison);
}

} // namespace

void add_compare(CLI::App& app) {
    const auto options = std::make_shared<CompareOptions>();
    measure::Comparison& comparison = options->comparison;
    CLI::App& command =
        *app.add_subcommand("compare", "Tell whether two routines do the same, and what one saves");
    command.add_option("FILES", options->files, "The two routines");
    add_repeated(
        command, "-e", [&codes = options->codes](const std::string& code) { codes.push_back(code); },
        "A routine's source; give it twice")
        ->type_name("CODE");
    add_repeated(
        command, "-o,--output",
        [&comparison](const std::string& text) { comparison.outputs.push_back(text); },
        "A name or expression on which they must agree; by default, everything")
        ->type_name("EXPR");
    add_time_options(command, comparison.request);
    command.add_option("--second-entry", options->second_entry, "The second's --entry, if it differs")
        ->type_name("LABEL");
    command.add_option("--second-range", options->second_range, "The second's --range, if it differs")
        ->type_name("FIRST..LAST");
    command.add_flag("--json", options->json, "Print one JSON object");
    command.footer(
        "Example:\n  cyclescope compare --cpu 68000 -e 'lsl.w #1,d0' -e 'add.w d0,d0' --output d0");
    on_run(command, [options] {
        choose_snippets(*options);
        const measure::ComparisonResult result = run_comparison(options->comparison);
        for (const measure::Result* each : {&result.first, &result.second}) {
            for (const std::string& warning : each->warnings) {
                spdlog::warn("{}", warning);
            }
        }
        fmt::print("{}", options->json ? measure::to_json(result) + "\n" : measure::to_text(result));
        return result.equivalent() ? Status::ok : Status::failed;
    });
}

} // namespace cyclescope::cli
