// Claims that are easy to get wrong with confidence.

#include "testbench/tests/verify/claims.hpp"

using namespace cyclescope::test;

namespace {

std::string verdict_of(const std::string& body) {
    return judge(body)["verdict"];
}

std::string on_snes(const std::string& code) {
    return "cpu = '65816'\nrun = { system = 'snes', cycles = 500 }\n"
           "code = 'lorom : org $8000 : reset: : " +
           code + " : org $FFFC : dw reset,0'\n";
}

void is_refused(const std::string& body, std::string_view cause) {
    const Outcome outcome = verify_text(one_claim(body));
    BOOST_TEST(outcome.status == 2);
    BOOST_TEST(contains(outcome.err, cause), outcome.err);
}

} // namespace

BOOST_AUTO_TEST_CASE(one_moment_of_a_device_proves_nothing) {
    const std::string blank = "cpu = '65816'\non = 'snes'\ncode = 'LDA $4212 : AND #$80'\n";
    BOOST_TEST(verdict_of(blank + "expect = 'A == 0'") == "refuted");
    BOOST_TEST(verdict_of(blank + "versus = { code = 'LDA #0', same = 'A' }") == "held");
    BOOST_TEST(verdict_of(blank + "max_runs = 100\ncycles = 6") == "held");
    BOOST_TEST(verdict_of(blank + "cycles = 6") == "proved", "every moment was tried");
    BOOST_TEST(verdict_of(blank + "max_runs = 100\nexpect = 'A <= $80'") == "held");
}

// The loop waits out 37 lines of 1364 master clocks, less refresh, at 52 clocks and 7 cycles a turn.
BOOST_AUTO_TEST_CASE(a_wait_has_the_worst_case_of_any_moment) {
    const std::string wait = "cpu = '65816'\non = 'snes'\nmax_runs = 300\ncode = '- LDA $4212 : BMI -'\n";
    BOOST_TEST(verdict_of(wait + "cycles = 6") == "refuted");
    BOOST_TEST(verdict_of(wait + "expect = 'cycles < 6000'") == "refuted");
    BOOST_TEST(verdict_of(wait + "expect = 'cycles < 7000'") == "held");
    BOOST_TEST(verdict_of(wait + "with_stalls = 50400") == "refuted");
}

BOOST_AUTO_TEST_CASE(a_routine_that_faults_is_the_same_as_no_other) {
    BOOST_TEST(
        verdict_of(
            "cpu = '65816'\ncode = 'BRK #0'\nfaults = 'brk'\nversus = { code = 'LDA #5', same = true }") ==
        "refuted");
}

BOOST_AUTO_TEST_CASE(a_sample_does_not_refute_a_time_that_other_data_could_reach) {
    BOOST_TEST(verdict_of("cpu = '68000'\ncode = 'mulu d1,d0'\nmax_runs = 1\ncycles = 70") == "unsettled");
    BOOST_TEST(verdict_of("cpu = '68000'\ncode = 'lsl.l d1,d0'\nmax_runs = 1\ncycles = 134") == "unsettled");
    BOOST_TEST(verdict_of("cpu = '65816'\ncode = 'LDA $1080,x'\nmax_runs = 1\ncycles = 5") == "unsettled");
    BOOST_TEST(verdict_of("cpu = '65816'\ncode = 'BCS + : +'\nmax_runs = 1\ncycles = 3") == "unsettled");
    BOOST_TEST(verdict_of("cpu = '68000'\ncode = 'add.l d1,d0'\nmax_runs = 100\ncycles = 10") == "refuted");
}

BOOST_AUTO_TEST_CASE(a_request_left_unanswered_is_the_longest_interval) {
    const std::string gap =
        "events = { a = 'cpu.write if address == $10', b = 'cpu.write if address == $11' }\n"
        "intervals.gap = { from = 'a', to = 'b', unit = 'cycles', is = 3 }";
    BOOST_TEST(verdict_of(on_snes("STA $10 : STA $11 : - : BRA -") + gap) == "held");
    BOOST_TEST(verdict_of(on_snes("STA $10 : STA $11 : STA $10 : - : BRA -") + gap) == "refuted");
}

BOOST_AUTO_TEST_CASE(events_on_one_tick_keep_their_order) {
    BOOST_TEST(verdict_of(on_snes("STA $10 : - : BRA -") +
                          "events = { w = 'cpu.write', i = 'cpu.instruction' }\n"
                          "intervals.gap = { from = 'w', to = 'i', unit = 'cycles', is = 0 }") == "held");
}

BOOST_AUTO_TEST_CASE(a_wait_is_no_instruction) {
    BOOST_TEST(verdict_of(on_snes("NOP : WAI : NOP") +
                          "events.i = 'cpu.instruction'\n"
                          "expect = ['i.count == 2', 'i.address[0] == reset']") == "held");
}

BOOST_AUTO_TEST_CASE(a_claims_interval_replaces_the_default) {
    BOOST_TEST(
        verdict_of(on_snes("- : STA $10 : BRA -") +
                   "events.w = 'cpu.write'\n"
                   "intervals.gap = { from = 'w', nth = 2, unit = 'cycles' }\nexpect = 'gap.max == 12'\n"
                   "[defaults]\nintervals.gap = { from = 'w', unit = 'cycles' }") == "held");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_judged_is_refused) {
    is_refused(on_snes("STP") + "expect = 'mem8[$4216] == 0'", "no memory at $004216");
    is_refused(on_snes("STP") + "parameters.x = '1..3'\nexpect = 'A == x'", "another name");
    is_refused("cpu = '65816'\ncode = 'TXA'\nparameters.X = '1..3'\nexpect = 'A == X'", "another name");
    is_refused(on_snes("STP") + "events.i = 'cpu.instruction'\neach.i.expect = []", "claims nothing");
}
