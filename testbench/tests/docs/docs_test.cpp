// The manual is run: each command in a `console` block works, and prints the lines shown under it.

#include "support/input_file.hpp"
#include "support/text.hpp"
#include "testbench/tests/harness/harness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

using namespace cyclescope;
using namespace cyclescope::test;
namespace fs = std::filesystem;

namespace {

struct Example {
    std::string command;
    std::vector<std::string> shown;
};

std::vector<fs::path> pages() {
    std::vector<fs::path> all{source_path("README.md"), source_path("CHANGELOG.md")};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_path("docs"))) {
        if (entry.path().extension() == ".md") {
            all.push_back(entry.path());
        }
    }
    std::ranges::sort(all);
    return all;
}

std::vector<Example> examples_in(const fs::path& page) {
    std::vector<Example> examples;
    std::istringstream text(read_text(page));
    bool in_block = false;
    for (std::string line; std::getline(text, line);) {
        if (line.starts_with("```")) {
            in_block = line == "```console";
        } else if (in_block && line.starts_with("$ ")) {
            examples.push_back({line.substr(2)});
        } else if (in_block && examples.back().command.ends_with('\\')) {
            examples.back().command += "\n" + line;
        } else if (in_block) {
            examples.back().shown.push_back(line);
        }
    }
    return examples;
}

void stand_in(const std::string& name, const std::string& script) {
    fs::permissions(scratch_file(name, "#!/bin/sh\n" + script + "\n"), fs::perms::owner_all);
}

/// Makes the scratch folder look like a home folder and the repository's root, with a `./dev` that has
/// nothing left to build.
void set_the_stage() {
    for (const char* folder : {"docs", "platforms", "testbench"}) {
        fs::create_directory_symlink(source_path(folder), scratch_path(folder));
    }
    fs::create_directories(scratch_path("build/release"));
    stand_in("dev", R"(shift; exec cyclescope "$@")");
    const char* const path = std::getenv("PATH");
    const std::string programs =
        fmt::format("{}:{}", program_path().parent_path().string(), path != nullptr ? path : "");
    setenv("REAL_PATH", programs.c_str(), 1);
    setenv("PATH", fmt::format("{}:{}", scratch_path("bin").string(), programs).c_str(), 1);
    setenv("HOME", scratch_path("").c_str(), 1);
}

/// "..." stands for the rest of a line, or for whole lines.
void check(const Example& example) {
    const Outcome outcome = run_tool({"bash", "-o", "pipefail", "-c", example.command});
    const std::string printed = outcome.out + outcome.err;
    // A failure is right only where the page shows it.
    BOOST_CHECK_MESSAGE(outcome.status == 0 || (outcome.status <= 2 && !example.shown.empty()), printed);
    for (const std::string& line : example.shown) {
        const std::string start = line.substr(0, line.find("..."));
        BOOST_CHECK_MESSAGE(contains(printed, trimmed(start)), "no line '" << line << "' in\n" << printed);
    }
}

/// Gives the number of commands.
int follow(const fs::path& page) {
    int count = 0;
    for (const Example& example : examples_in(page)) {
        // CI runs the other uses of ./dev, this test among them.
        if (!example.command.starts_with("./dev") || example.command.starts_with("./dev run")) {
            BOOST_TEST_CONTEXT(page << ": " << example.command) {
                check(example);
            }
            ++count;
        }
    }
    return count;
}

/// In the order that a reader follows them.
std::vector<fs::path> pages_that_install() {
    return {source_path("docs/install.md"), source_path("docs/tutorials/library.md")};
}

} // namespace

BOOST_AUTO_TEST_CASE(every_command_shown_works) {
    run_tool({"xvfb-run", "-a", "gtkwave", "--version"});
    set_the_stage();
    stand_in("bin/gtkwave", R"(test -f "$1" && PATH=$REAL_PATH exec xvfb-run -a gtkwave --exit "$@")");
    int count = 0;
    for (const fs::path& page : pages()) {
        count += std::ranges::count(pages_that_install(), page) == 0 ? follow(page) : 0;
    }
    BOOST_TEST(count > 10);
}

BOOST_AUTO_TEST_CASE(installing_and_building_on_the_library_work_as_shown) {
    const fs::path build = CYCLESCOPE_BUILD_DIR;
    if (!fs::exists(build / "CPackConfig.cmake")) {
        skip("this build has no rules for installing");
    }
    for (const char* tool : {"apt", "dpkg-shlibdeps", "file", "man", "verilator"}) {
        run_tool({tool, "--version"});
    }
    set_the_stage();
    for (const char* script : {"cmake_install.cmake", "CPackConfig.cmake"}) {
        fs::copy_file(build / script, scratch_path("build/release") / script);
    }
    // apt works out the whole installation, and leaves the system as it is.
    stand_in("bin/sudo", R"(test "$1" = apt && exec "$@" --simulate)");
    setenv("CXX", CYCLESCOPE_COMPILER, 1);
    for (const fs::path& page : pages_that_install()) {
        BOOST_TEST(follow(page) > 5);
    }
    BOOST_TEST(contains(read_text(scratch_path("peripheral.vcd")), "tst.b"));
    BOOST_TEST(contains(read_text(scratch_path("peripheral.svg")), "slow_region"));
    BOOST_TEST(contains(read_text(scratch_path("verilog_memory.svg")), "3535"));
}

BOOST_AUTO_TEST_CASE(every_link_leads_somewhere) {
    for (const fs::path& page : pages()) {
        const std::string text = read_text(page);
        for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
            const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
            const bool is_lambda = contains(target, " ");
            BOOST_CHECK_MESSAGE(is_lambda || contains(target, "://") ||
                                    fs::exists(page.parent_path() / target),
                                page << ": " << target);
        }
    }
}
