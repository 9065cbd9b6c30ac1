// Each case installs the build in its scratch folder and uses it from there, as an outside project would.

#include "support/input_file.hpp"
#include "testbench/tests/harness/harness.hpp"

#include <sstream>

using namespace cyclescope;
namespace fs = std::filesystem;

namespace {

std::string output_of(const std::vector<std::string>& command) {
    const test::Outcome outcome = test::run_tool(command);
    BOOST_TEST_REQUIRE(outcome.status == 0, command[0] << " failed:\n" << outcome.out << outcome.err);
    return outcome.out;
}

/// The installation is moved afterwards, so that nothing in it may depend on its prefix.
fs::path install() {
    output_of({CYCLESCOPE_CMAKE, "--install", CYCLESCOPE_BUILD_DIR, "--prefix", test::scratch_path("first")});
    fs::path prefix = test::scratch_path("moved here");
    fs::rename(test::scratch_path("first"), prefix);
    return prefix;
}

/// Builds in the folder `build`.
void build_project(const fs::path& source, const fs::path& prefix) {
    output_of({CYCLESCOPE_CMAKE, "-S", source, "-B", "build", "-G", CYCLESCOPE_GENERATOR,
               "-DCMAKE_PREFIX_PATH=" + prefix.string(),
               std::string("-DCMAKE_CXX_COMPILER=") + CYCLESCOPE_COMPILER,
               std::string("-DCMAKE_CXX_FLAGS=") + CYCLESCOPE_FLAGS});
    output_of({CYCLESCOPE_CMAKE, "--build", "build"});
}

std::string program_output(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), test::program_path());
    return output_of(arguments);
}

/// Each quoted path that leaves the file's folder must lead somewhere.
void check_relative_paths_in(const fs::path& file) {
    if (file.extension() != ".toml" && file.extension() != ".asm") {
        return;
    }
    const std::string text = read_text(file);
    for (std::size_t quote = text.find("\"../"); quote != std::string::npos;
         quote = text.find("\"../", quote + 1)) {
        const std::string path = text.substr(quote + 1, text.find_first_of("\"\\", quote + 1) - quote - 1);
        BOOST_TEST(fs::exists(file.parent_path() / path), file << " needs " << path);
    }
}

/// Whether a line includes a header from outside the project, the system, the compiler and SystemC.
bool includes_third_party(std::string_view line) {
    return line.starts_with("#include <") && line.find_first_of("./") != std::string_view::npos &&
           !line.starts_with("#include <tlm_utils/") && !line.starts_with("#include <sys/") &&
           line != "#include <emmintrin.h>";
}

} // namespace

BOOST_AUTO_TEST_CASE(the_installed_program_has_its_whole_catalogue) {
    const fs::path prefix = install();
    fs::create_symlink(prefix / "bin/cyclescope", test::scratch_path("link"));
    const std::string claim = "clamp";
    const std::string verdicts =
        output_of({test::scratch_path("link"), "verify", "--catalogue", "--only", claim});
    BOOST_TEST(test::contains(verdicts, "proved"));
    BOOST_TEST(verdicts == program_output({"verify", "--catalogue", "--only", claim}));
    for (const fs::path& file :
         fs::recursive_directory_iterator(prefix / "share/cyclescope/testbench/claims")) {
        check_relative_paths_in(file);
    }

    fs::remove_all(prefix / "share/cyclescope");
    const test::Outcome without = test::run_tool({prefix / "bin/cyclescope", "verify", "--catalogue"});
    BOOST_TEST(without.status == 2);
    BOOST_TEST(test::contains(without.err, "catalogue"));

    BOOST_TEST(fs::exists(prefix / "share/doc/cyclescope/docs/examples/peripheral/CMakeLists.txt"));
    BOOST_TEST(fs::file_size(prefix / "share/man/man1/cyclescope.1") > 0U);
    BOOST_TEST(fs::file_size(prefix / "share/bash-completion/completions/cyclescope") > 0U);
}

BOOST_AUTO_TEST_CASE(every_header_compiles_and_every_library_links_outside) {
    const fs::path prefix = install();
    const fs::path headers = prefix / "include/cyclescope";
    std::string source;
    for (const fs::path& path : fs::recursive_directory_iterator(headers)) {
        if (path.extension() == ".hpp") {
            source += "#include \"" + path.lexically_relative(headers).string() + "\"\n";
            std::istringstream lines(read_text(path));
            for (std::string line; std::getline(lines, line);) {
                BOOST_TEST(!includes_third_party(line), path << ": " << line);
            }
        }
    }
    test::scratch_file("outside/main.cpp", source + "int sc_main(int, char**) { return 0; }\n");
    test::scratch_file("outside/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
        project(outside CXX)
        find_package(cyclescope 0.0 QUIET)
        if(cyclescope_FOUND)
            message(FATAL_ERROR "another minor version was accepted")
        endif()
        find_package(cyclescope REQUIRED)
        find_package(cyclescope REQUIRED)
        get_directory_property(libraries IMPORTED_TARGETS)
        list(FILTER libraries INCLUDE REGEX "^cyclescope::")
        list(REMOVE_ITEM libraries cyclescope::program)
        add_executable(outside main.cpp)
        target_link_libraries(outside PRIVATE ${libraries}))");
    build_project("outside", prefix);
    output_of({test::scratch_path("build/outside")});
}
