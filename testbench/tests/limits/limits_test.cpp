// Each stated limit is refused by name, in bounded memory, and failed output loses nothing.

#include "support/input_file.hpp"
#include "testbench/tests/harness/harness.hpp"

#include <dlfcn.h>

using namespace cyclescope;
using namespace cyclescope::test;

namespace {

/// Runs a shell script in which `c` is the program, with at most 2 GB of memory.
Outcome capped(const std::string& script) {
    // AddressSanitizer reserves terabytes, so it has to keep the limit itself.
    const std::string cap = dlsym(RTLD_DEFAULT, "__asan_init") != nullptr
                                ? "export ASAN_OPTIONS+=:hard_rss_limit_mb=2048"
                                : "ulimit -d 2097152";
    return run_tool({"bash", "-c", cap + R"(; c() { "$0" "$@"; }; )" + script, program_path()});
}

void refused(const std::string& script, std::string_view cause) {
    const Outcome outcome = capped(script);
    BOOST_TEST_CONTEXT(script << "\n" << outcome.err.substr(0, 1000)) {
        BOOST_TEST(outcome.status == 2);
        BOOST_TEST(contains(outcome.err, cause));
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(endless_files_are_refused) {
    for (const char* command :
         {"asm /dev/zero --cpu 68000 -o out", "disasm /dev/zero --cpu 68000", "time /dev/zero --cpu 65816",
          "verify /dev/zero", "run /dev/zero --frames 1", "profile /dev/zero --frames 1"}) {
        refused(std::string("c ") + command, "limit");
    }
    refused("c wave diff /dev/zero /dev/zero", "/dev/zero");
    refused("echo ' incbin \"/dev/zero\"' > a.s; c asm a.s --cpu 68000 -o out", "/dev/zero");
}

BOOST_AUTO_TEST_CASE(archives_that_expand_too_far_are_refused) {
    refused("truncate -s 65M a.md; cmake -E tar cf a.zip --format=zip a.md; c run a.zip --frames 1", "limit");
    refused(
        "head -c 8M /dev/zero | tr '\\0' ' ' | gzip > part; for i in {1..80}; do cat part; done > a.json.gz;"
        "c conform --cpu 68000 a.json.gz",
        "limit");
}

BOOST_AUTO_TEST_CASE(deep_nesting_is_refused) {
    const std::string brackets = "deep=$(printf '%.0s(' {1..50000}); square=$(printf '%.0s[' {1..50000});";
    refused(brackets + R"(c time --cpu 65816 -e NOP --expect "$deep")", "nested more than 64");
    refused(brackets + R"(c time --cpu 65816 -e "LDA #$deep")", "nested more than 64");
    refused(brackets + R"(echo "version = $square" > a.toml; c verify a.toml)", "a.toml:1");
    refused(R"(printf '%.0sa.' {1..500000} > a.toml; echo "a = 1" >> a.toml; c verify a.toml)", "a.toml:1");
    refused(brackets + R"(echo "$square" > a.json; c conform --cpu 68000 a.json)", "a.json");
    refused("echo 'incsrc a.s' > a.s; c time a.s --cpu 65816", "200 deep");
}

BOOST_AUTO_TEST_CASE(huge_counts_are_refused) {
    refused("c time --cpu 65816 -e 'NOP #2000000000'", "262144");
    refused("c time --cpu 68000 -e ' dcb.l 2000000000,0'", "must be from");
    refused(
        R"(printf 'version=1\n[[claim]]\nid="a"\ncpu="65816"\ncode="NOP"\nbytes=1\nparameters={n="0..4000000000"}' > a.toml; c verify a.toml)",
        "65536 cases");
    refused("printf '\\352' > a.bin; c run a.bin --system flat --cpu 65816 --seconds 1e30", "seconds");
}

BOOST_AUTO_TEST_CASE(an_endless_loop_is_a_fault) {
    const Outcome outcome = capped("c time --cpu 65816 -e '- : INX : BRA -'");
    BOOST_TEST(outcome.status == 1);
    BOOST_TEST(contains(outcome.out, "endless loop"));
}

BOOST_AUTO_TEST_CASE(a_failed_write_is_status_2_and_keeps_the_earlier_file) {
    refused("c time --cpu 65816 -e NOP > /dev/full", "No space left");
    refused("head -c 1M /dev/zero > a.bin; set -o pipefail; c disasm a.bin --cpu 65816 | true",
            "Broken pipe");
    scratch_file("out.bin", "earlier");
    refused("echo ' dcb.b 100000,1' > a.s; ulimit -f 8; c asm a.s --cpu 68000 -o out.bin", "out.bin");
    BOOST_TEST(read_text(scratch_path("out.bin")) == "earlier");
}
