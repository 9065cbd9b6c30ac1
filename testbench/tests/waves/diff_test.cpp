#include "testbench/tests/waves/samples.hpp"
#include "waves/diff.hpp"

#include <bitset>
#include <random>

using namespace cyclescope;
using namespace cyclescope::test;
using namespace cyclescope::waves;

namespace {

DiffResult compare(const std::string& a, const std::string& b, const DiffOptions& options = {}) {
    return diff(VcdSource::text(a), VcdSource::text(b), options);
}

std::string wire_trace(const std::string& changes, const std::string& timescale = "1ns") {
    return "$timescale " + timescale + " $end $var wire 1 ! w $end $enddefinitions $end " + changes;
}

/// ToyCpu's pins as a design of someone else's has them: other names, its own clock rate, an address with no
/// bit 0, a strobe of the other sense, outputs that settle late, and cycles of reset before the first.
std::string rtl_trace(int reset_cycles, int wrong_cycle = -1) {
    std::string text = "$timescale 1ns $end $scope module tb $end $var wire 1 c CLK $end\n"
                       "$scope module dut $end $var wire 7 a eab [7:1] $end $var wire 4 d DATA [3:0] $end\n"
                       "$var wire 1 r read $end $var wire 1 s spare $end $upscope $end $upscope $end\n"
                       "$enddefinitions $end\n#0 0c b0 a b0 d 0r\n";
    for (int number = -reset_cycles; number < 200; ++number) {
        const int start = 8 * (number + reset_cycles + 1);
        text += "#" + std::to_string(start) + " 1c\n";
        if (number >= 0) {
            text += "#" + std::to_string(start + 1) + " b" +
                    std::bitset<7>(ToyCpu::address(number) / 2).to_string() + " a b" +
                    std::bitset<4>(ToyCpu::data(number) ^ (number == wrong_cycle ? 8 : 0)).to_string() +
                    " d " + (number % 3 == 0 ? "0r\n" : "1r\n");
        }
        text += "#" + std::to_string(start + 4) + " 0c\n";
    }
    return text;
}

const std::string rtl_map = "# pins\naddr = dut.eab\nrd_n = !read  # the other sense\n";

} // namespace

BOOST_AUTO_TEST_CASE(the_first_divergence_comes_with_its_instruction_and_cycle) {
    BOOST_TEST(compare(ToyCpu{}.vcd(), ToyCpu{}.vcd()).same());
    const DiffResult result = compare(ToyCpu{}.vcd(), ToyCpu{.wrong_cycle = 42}.vcd());
    const std::string report = describe(result);
    BOOST_TEST(!result.same());
    BOOST_TEST(report.starts_with("The traces diverge at 4.25 us, in cycle 3 of `lda <a&b>` at $800A.\n"),
               report);
    BOOST_TEST(contains(report, "top.cpu.data  6  7\n"), report);
    BOOST_TEST(contains(report, "3.6 us            $8009  nop\n"), report);
    BOOST_TEST(contains(report, "4.2 us              cycle 3   addr=08 data=z rd_n=1\n"), report);
    BOOST_TEST(compare(ToyCpu{}.vcd(), ToyCpu{.wrong_cycle = 42}.vcd(), {.ignore = {"data"}}).same());
    BOOST_TEST(compare(ToyCpu{}.vcd(), ToyCpu{.wrong_cycle = 42}.vcd(), {.from = 4'300'000}).same());
}

BOOST_AUTO_TEST_CASE(a_trace_that_stops_within_an_instant_ends_early_and_does_not_diverge) {
    const std::string stopped = wire_trace("#0 0! #5 1! #10");
    const std::string longer = wire_trace("#0 0! #5 1! #10 0! #15 1!");
    BOOST_TEST(compare(stopped, longer, {.overlap = true}).same());
    BOOST_TEST(!compare(stopped, longer).divergence);
    BOOST_TEST((compare(stopped, longer).ends_early == 0U));
    BOOST_TEST((compare(longer, stopped).ends_early == 1U));
    // Any earlier instant counts, and so does the last if nothing follows it.
    for (const char* other : {"#0 0! #5 1! #9 0! #15 1!", "#0 0! #5 1! #10 0!", "#0 0! #5 1! #10 0! #15"}) {
        BOOST_TEST(compare(stopped, wire_trace(other), {.overlap = true}).divergence.has_value(), other);
    }
}

BOOST_AUTO_TEST_CASE(a_wrong_bit_is_found_in_any_cycle) {
    const std::string right = ToyCpu{.cycles = 40}.vcd();
    for (int cycle = 0; cycle < 40; ++cycle) {
        const DiffResult result = compare(right, ToyCpu{.cycles = 40, .wrong_cycle = cycle}.vcd());
        BOOST_TEST(result.divergence.value_or(Divergence{}).times[0] == cycle * 100'000U + 50'000);
    }
}

BOOST_AUTO_TEST_CASE(a_trace_that_lacks_a_part_is_not_the_same) {
    const std::string whole = ToyCpu{}.vcd();
    const std::string middle = ToyCpu{}.vcd({.from = 1'234'567, .to = 9'000'000});
    const DiffResult result = compare(whole, middle);
    BOOST_TEST(describe(result).starts_with(
        "The traces agree where they overlap, but B starts later and B ends sooner"));
    BOOST_TEST(compare(whole, middle, {.overlap = true}).same());
    BOOST_TEST(contains(refusal([&] { compare(ToyCpu{.cycles = 5}.vcd(), middle); }), "no time in common"));
    BOOST_TEST(compare(wire_trace("#0 1! #5 0! #9"), wire_trace("#0 1! #5 0! #7 0! #20")).same());
    BOOST_TEST(!compare(wire_trace("#0 1! #5 0!"), wire_trace("#0 1! #5 0! #6 1!")).same());
    BOOST_TEST(!compare(wire_trace("#0 1! #5 0!"), wire_trace("#0 1! #5")).same());
}

BOOST_AUTO_TEST_CASE(only_what_a_timescale_rounds_off_is_tolerated_unasked) {
    const std::string coarse = wire_trace("#0 0! #10 1! #20");
    BOOST_TEST(compare(coarse, wire_trace("#0 0! #10999 1! #20000", "1ps")).same());
    BOOST_TEST(!compare(coarse, wire_trace("#0 0! #11000 1! #20000", "1ps")).same());
    BOOST_TEST(!compare(coarse, wire_trace("#0 0! #11 1! #20")).same());
    BOOST_TEST(compare(coarse, wire_trace("#0 0! #13 1! #20"), {.tolerance = 3000}).same());
    BOOST_TEST(!compare(coarse, wire_trace("#0 0! #14 1! #20"), {.tolerance = 3000}).same());
    BOOST_TEST(!compare(coarse, wire_trace("#0 0! #20"), {.tolerance = 3000}).same());
}

BOOST_AUTO_TEST_CASE(undriven_bits_differ_unless_excused) {
    const std::string floating = wire_trace("#0 0! #5 z! #9");
    const std::string pulled_up = wire_trace("#0 0! #5 1! #9");
    BOOST_TEST(contains(describe(compare(floating, pulled_up)), "--ignore-undriven"));
    BOOST_TEST(compare(floating, pulled_up, {.ignore_undriven = true}).same());
}

BOOST_AUTO_TEST_CASE(rtl_is_mapped_sampled_and_aligned) {
    const DiffOptions options{.map = rtl_map, .clock = "clk", .align = true};
    for (const int reset_cycles : {0, 1, 37, 3000}) {
        const DiffResult result = compare(ToyCpu{}.vcd(), rtl_trace(reset_cycles), options);
        BOOST_TEST(result.same(), describe(result));
        BOOST_TEST(result.offset == -1 - reset_cycles);
        BOOST_TEST(result.compared.size() == 3U);
        BOOST_TEST(result.steps == 199U);
        BOOST_TEST(result.unmatched[1] == std::vector<std::string>{"tb.dut.spare"});
    }
    for (const int wrong_cycle : {2, 9, 30, 197}) {
        const DiffResult result = compare(ToyCpu{}.vcd(), rtl_trace(37, wrong_cycle), options);
        BOOST_TEST(result.divergence.value_or(Divergence{}).times[0] == (wrong_cycle + 1) * 100'000U,
                   describe(result));
    }
}

BOOST_AUTO_TEST_CASE(a_capture_from_the_middle_is_found_by_time) {
    // Sampled every 7 ns, from an unknown time on.
    std::string table = "Time [ns],CLK,A7,A6,A5,A4,A3,A2,A1,A0,RD#\n";
    constexpr int start = 5'432;
    for (int time = start; time < start + 6000; time += 7) {
        table += std::to_string(time - start) + (time % 100 < 50 ? ",1" : ",0");
        for (const char bit : std::bitset<8>(ToyCpu::address(time / 100)).to_string()) {
            table += {',', bit};
        }
        table += time % 100 < 30 || time / 100 % 3 == 0 ? ",1\n" : ",0\n";
    }
    const VcdSource capture = VcdSource::file(scratch_file("capture.csv", table));
    const DiffOptions options{.map = "addr = A7..A0\nrd_n = RD#", .tolerance = 7000, .align = true};
    const DiffResult result = diff(VcdSource::text(ToyCpu{}.vcd()), capture, options);
    BOOST_TEST(result.same(), describe(result));
    BOOST_TEST(std::abs(result.offset - start * 1000) < 7000);
    BOOST_TEST(result.compared.size() == 3U);
}

BOOST_AUTO_TEST_CASE(unrelated_traces_are_not_aligned) {
    const auto noise = [](unsigned seed) {
        std::mt19937 random(seed);
        std::string text = "$var wire 8 ! bus $end $enddefinitions $end ";
        for (int time = 0; time < 2000; ++time) {
            text += "#" + std::to_string(time) + " b" + std::bitset<8>(random()).to_string() + " !\n";
        }
        return text;
    };
    BOOST_TEST(contains(refusal([&] { compare(noise(1), noise(2), {.align = true}); }), "cannot be aligned"));
}

BOOST_AUTO_TEST_CASE(a_map_slices_joins_and_inverts) {
    const std::string a = "$var wire 8 ! bus $end $enddefinitions $end #0 b10110010 ! #1";
    const std::string b = "$var wire 3 ! top [7:5] $end $var wire 1 a x 1 $end $var wire 1 b low[0] $end "
                          "$var wire 1 c low[1] $end $enddefinitions $end #0 b101 ! 0a 0b 1c #1";
    for (const char* map : {"bus = top, !x 1, 0, 0, low", "bus[1:0] = low", "\"bus[7]\"\u00A0=\tTOP[5]"}) {
        BOOST_TEST(compare(a, b, {.map = map}).same(), map);
    }
    for (const char* map : {"bus = top, x 1, 0, 0, low", "bus[2:1] = low", "bus = low"}) {
        BOOST_TEST(!compare(a, b, {.map = map}).same(), map);
    }
    for (const auto& [map, cause] : std::vector<std::array<std::string, 2>>{
             {"", "no signals match"},
             {"\nbus top", ":2: a line must read"},
             {"bus = tip", ":1: the trace on this side has no signal 'tip'"},
             {"bus = top[4]", "is not within [7:5]"}}) {
        const DiffOptions options{.map = map};
        const std::string message = refusal([&] { compare(a, b, options); });
        BOOST_TEST(contains(message, cause), message);
    }
}
