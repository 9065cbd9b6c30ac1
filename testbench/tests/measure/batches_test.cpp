// Random programs and options, measured with batches and with each run made by itself.

#include "testbench/tests/measure/snippets.hpp"

using namespace cyclescope;
using namespace cyclescope::test;

namespace {

/// What to draw from. An empty text leaves its option out.
struct Menu {
    isa::Cpu cpu;
    std::vector<std::string> platforms;
    std::vector<std::string> statements;
    /// Values for all the usual inputs. One is left open or ranged in each round, which keeps the sweeps
    /// small.
    std::vector<std::string> set;
    std::vector<std::string> ranges; ///< for the first of those, in order
    std::vector<std::string> assume;
    std::vector<std::string> expect;
};

std::string report_of(const measure::Request& request) {
    std::string report;
    const std::string refused = refusal([&] { report = measure::to_json(measure::measure(request)); });
    return report.empty() ? refused : report;
}

void require_same_with_batches(const Menu& menu, unsigned seed) {
    constexpr int rounds = 150;
    std::mt19937 random(seed);
    const auto draw = [&](const std::vector<std::string>& texts, unsigned count) {
        std::vector<std::string> drawn;
        std::ranges::sample(texts, std::back_inserter(drawn), count, random);
        std::erase(drawn, "");
        return drawn;
    };
    int exhaustive = 0;
    for (int round = 0; round < rounds; ++round) {
        std::vector<std::string> set = menu.set;
        const std::size_t open = random() % menu.ranges.size();
        set.erase(set.begin() + static_cast<std::ptrdiff_t>(open));
        measure::Request request = with_code(menu.cpu, random_program(random, menu.statements),
                                             {.platform = draw(menu.platforms, 1).at(0),
                                              .set = set,
                                              .ranges = draw({menu.ranges[open], ""}, 1),
                                              .assume = draw(menu.assume, 1),
                                              .expect = draw(menu.expect, 2),
                                              .max_runs = 5'000,
                                              .max_cycles = 400,
                                              .with_stalls = false,
                                              .jobs = 1});
        request.snippet.from = round % 8 == 0 ? "L3" : "";
        const std::string batched = report_of(request);
        request.batches = false;
        BOOST_TEST_INFO_SCOPE("round " << round << "\n" << request.snippet.text);
        BOOST_REQUIRE_EQUAL(batched, report_of(request));
        exhaustive += contains(batched, "\"exhaustive\": true") ? 1 : 0;
    }
    BOOST_TEST(exhaustive > rounds / 2); // only a walk has batches
}

} // namespace

BOOST_AUTO_TEST_CASE(batches_change_nothing_on_the_65816) {
    require_same_with_batches(
        {.cpu = isa::Cpu::w65c816,
         .platforms = {"flat", "snes", "sa1"},
         .statements = {"adc $10",
                        "eor $10",
                        "lda $10",
                        "sta $11",
                        "ror $10",
                        "rol",
                        "txa",
                        "cmp #$40",
                        "tax",
                        "sta $20,x",
                        "lda $8001",
                        "phx : plx",
                        "pha",
                        "pla",
                        "rts",
                        "bcc >",
                        "bmi >",
                        "bne >",
                        "inc",
                        "bit #$60 : bne + : brk : +",
                        "cmp #9 : bne + : sta $4202 : +",
                        "- : dec : bpl -",
                        "cmp #77 : bne + : lda $12 : +",
                        "cmp #5 : bne + : sta L7 : +"},
         .set = {"A=99", "X=1", "mem8[$10]=7", "mem16[$1F0]=0", "flag.c=0", "flag.z=0", "flag.n=0",
                 "mem8[$11]=1"},
         .ranges = {"A=-20..90:3", "X=0..40", "mem8[$10]=0..255", "mem16[$1F0]=200..900"},
         .assume = {"", "", "", "A % 5 != 1", "mem8[$10] > 9 || X < 2", "100 / (A % 16)"},
         .expect = {"", "A != 7", "mem8[$11] >= in.A", "A != 200 || in.mem8[$13] != 4", "cycles % 3",
                    "mem16[$10] % 7", "flag.c ? A > 3 : 9 / A", "mem8[$10 + A % 2] != 5", "X == in.X"}},
        1);
}

BOOST_AUTO_TEST_CASE(batches_change_nothing_on_the_spc700) {
    require_same_with_batches(
        {.cpu = isa::Cpu::spc700,
         .platforms = {"flat", "apu"},
         .statements = {"adc a,$10", "mov a,$10", "mov $11,a", "inc $10", "xcn a", "mov a,#3", "mul ya",
                        "mov x,a", "push a", "pop x", "ret", "bcc >", "beq >", "bbs $10.2,>", "mov $20+x,a",
                        "cmp a,#9", "mov $F4,a"},
         .set = {"A=5", "Y=3", "mem8[$10]=200", "SP=$EF", "X=1", "flag.c=0", "flag.z=0", "mem16[$1F0]=0",
                 "mem8[$11]=1"},
         .ranges = {"A=0..99", "Y=0..40", "mem8[$10]=0..255", "SP=$80..$90"},
         .assume = {"", "", "", "YA % 5 != 1", "mem8[$10] != 77"},
         .expect = {"", "YA != 7", "mem8[$11] >= in.A", "in.YA % 9", "flag.z || mem8[$10] > 3"}},
        2);
}

BOOST_AUTO_TEST_CASE(batches_change_nothing_on_the_68000) {
    require_same_with_batches(
        {.cpu = isa::Cpu::m68000,
         .platforms = {"flat", "megadrive"},
         .statements = {"add.b d0,d1", "addx.b d0,d0", "lsl.b d0,d1", "move.b (a0)+,d0", "move.b d0,(a1)",
                        "move.w d1,-(sp)", "move.w (sp)+,d1", "moveq #3,d0", "divu d1,d2", "mulu d1,d2",
                        "tst.b d0", "bmi.s >", "bhi.s >", "beq.s >", "rts", "tst.w (a0)", "not.b d0",
                        "tas (a1)", "exg d1,d2"},
         .set = {"d0=3", "d1=1", "mem32[$FF1000]=9", "ccr=0", "a0=$FF1000", "a1=$FF1002", "d2=1000",
                 "mem16[sp]=1"},
         .ranges = {"d0=-70..70", "d1=0..99", "mem32[$FF1000]=0..$7FFFFFFF:$1234567", "ccr=0..31",
                    "a0=$FF1000..$FF1008"},
         .assume = {"", "", "", "d0.b % 5 != 1", "mem8[a0] < 99"},
         .expect = {"", "d1.b != 7", "d0.b >= in.d0.b", "mem8[in.a1] % 3", "d0.b != 9 || (d3 & 31) != 1",
                    "ccr != 4", "flag.x == in.flag.x", "mem16[in.a1] != in.mem8[in.a0]"}},
        3);
}
