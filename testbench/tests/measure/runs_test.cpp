// Where runs start and end, what they take, and how they fault.

#include "testbench/tests/measure/snippets.hpp"

using namespace cyclescope;
using namespace cyclescope::test;

namespace {

std::string endings_of(const measure::Result& result) {
    std::string text;
    for (const measure::Ending& ending : result.endings) {
        text += ending.kind + ":" + std::to_string(ending.runs) + " ";
    }
    return text;
}

std::string fault_of(const measure::Result& result) {
    return result.faults.size() == 1 ? result.faults[0].kind
                                     : std::to_string(result.faults.size()) + " kinds";
}

} // namespace

BOOST_AUTO_TEST_CASE(times_that_tables_get_wrong) {
    const measure::Request few{.max_runs = 2000};
    const std::vector<std::pair<std::string, std::string>> cases{
        {"addq.w #1,a0", "8"},      {"subq.l #8,a3", "8"},      {"andi.l #$80008010,d0", "16"},
        {"btst d0,#5", "10"},       {"bset #3,d0", "10"},       {"bset #19,d0", "12"},
        {"bclr #0,d0", "12"},       {"bchg d1,d0", "6..8"},     {"mulu.w d1,d0", "38..70"},
        {"muls.w d1,d0", "38..70"}, {"lsl.w d1,d0", "6..132"},  {"seq d0", "4..6"},
        {"move.w 0(a0),d0", "12"},  {"move.w %d0,(%a0)+", "8"}, {"add.w #1,d0", "8"},
    };
    for (const auto& [code, cycles] : cases) {
        BOOST_TEST(cycles_of(time_68000(code, few)) == cycles, code);
    }
    BOOST_TEST(cycles_of(time_68000(" move.w 0(a0),d0", {.snippet = {.dialect = assembler::Dialect::as}})) ==
               "8");
    BOOST_TEST(cycles_of(time_65816("BRL + : +")) == "4");
    BOOST_TEST(time_65816("JSL sub : BRA + : sub: RTL : +").lines[0].worst.cycles == 8);
    BOOST_TEST(cycles_of(time_65816("LDA $10", {.set = {"D=1"}})) == "4");
    BOOST_TEST(cycles_of(time_65816("LDA $12F0,X")) == "4..5");
    BOOST_TEST(cycles_of(time_spc700("bra + : +")) == "4");
}

BOOST_AUTO_TEST_CASE(a_run_ends_in_one_of_three_ways) {
    const measure::Result result = time_65816("LDA $10 : BEQ + : BMI ++ : RTS : + JMP $9000 : ++ NOP");
    BOOST_TEST(endings_of(result) == "passed the end:128 returned:127 jumped out:1 ");
    BOOST_TEST(result.endings[1].max_cycles == 3 + 2 + 2 + 6);
    BOOST_TEST((result.endings[2].destination == 0x9000U));
    BOOST_TEST(inputs_of(result) == "mem8[$10]:8");
}

BOOST_AUTO_TEST_CASE(the_tool_supplies_the_return_address) {
    for (const measure::Result& result :
         {time_65816("RTL"), time_spc700("ret"), time_68000("rts"), time_68000("addq.l #4,sp\n rts"),
          time_65816("RTS", {.set = {"flag.e=1", "S=$1FF"}})}) {
        BOOST_TEST(endings_of(result) == "returned:1 ");
        BOOST_TEST(result.faults.empty());
    }
    BOOST_TEST(cycles_of(time_68000("rts")) == "16");
    BOOST_TEST(time_68000("rts").clobbers.empty());
    // The flags that a return pulls are the caller's, and so inputs.
    BOOST_TEST(time_65816("RTI", {.expect = {"flag.c == 0"}}).failures == 128);
    BOOST_TEST(time_68000("rtr", {.expect = {"flag.c == 0"}}).failures == 32768);
}

BOOST_AUTO_TEST_CASE(only_the_entrys_return_ends_a_run) {
    BOOST_TEST(cycles_of(time_65816("JSR sub : NOP : RTS : sub: RTS")) == "20");
    BOOST_TEST(cycles_of(time_65816("PEA there-1 : RTS : there: NOP")) == "13");
    // The subroutine returns at the entry's depth, but to the snippet.
    BOOST_TEST(cycles_of(time_68000("addq.l #4,sp\n bsr.s sub\n nop\n bra.s out\nsub: rts\nout:")) == "56");
    // It drops its return address, and so returns for the snippet.
    BOOST_TEST(endings_of(time_68000("bsr.s sub\n nop\nsub: addq.l #4,sp\n rts")) == "returned:1 ");
}

BOOST_AUTO_TEST_CASE(a_call_to_absent_code_is_an_error) {
    BOOST_TEST(contains(refusal([] { time_65816("NOP\nJSR $9000\nNOP"); }), "<code>:2"));
    BOOST_TEST(contains(refusal([] { time_65816("JSR end : end:"); }), "not there"));
    BOOST_TEST(contains(refusal([] { time_spc700("tcall 3"); }), "not there"));
    BOOST_TEST(contains(refusal([] { time_68000("tst.b d0\n bne.s ok\n jsr (a0)\nok:"); }), "d0=0"));
    BOOST_TEST(contains(refusal([] { time_65816("JSR sub : RTS : sub: JMP $9000"); }), "$9000"));
}

BOOST_AUTO_TEST_CASE(data_is_run_between_instructions_but_not_around_them) {
    BOOST_TEST(cycles_of(time_65816("NOP : db $EA, $EA : NOP")) == "8");
    BOOST_TEST(cycles_of(time_65816("db 0 : NOP : db 0")) == "2");
    BOOST_TEST(time_65816("db 0 : NOP : db 0").bytes == 3);
    BOOST_TEST(cycles_of(time_68000(" dc.w $4E71")) == "4");
    BOOST_TEST(fault_of(time_65816("NOP : db $AF : NOP")) == "incomplete instruction");
}

BOOST_AUTO_TEST_CASE(faults_are_reported_and_left_out) {
    const measure::Result odd = time_68000("tst.w (a0,d0.w)", {.ranges = {"d0=0..9"}, .expect = {"1"}});
    BOOST_TEST(fault_of(odd) == "address error");
    BOOST_TEST(measure::to_text(odd.faults.at(0).input) == "d0=1");
    BOOST_TEST(cycles_of(odd) == "14");
    BOOST_TEST(!proved(odd));
    BOOST_TEST(fault_of(time_68000("divu.w d1,d0", {.set = {"d0=1"}})) == "division by zero");
    BOOST_TEST(fault_of(time_68000("trap #1")) == "trap");
    BOOST_TEST(fault_of(time_68000("stop #$2700")) == "halt");
    BOOST_TEST(fault_of(time_68000("move #0,sr", {.set = {"flag.s=0"}})) == "privilege violation");
    BOOST_TEST(fault_of(time_65816("BRK")) == "brk");
    BOOST_TEST(fault_of(time_65816("WAI")) == "halt");
    BOOST_TEST(fault_of(time_spc700("sleep")) == "halt");
    BOOST_TEST(cycles_of(time_65816("STP")) == "none");
}

BOOST_AUTO_TEST_CASE(endless_loops_are_faults) {
    const measure::Result polling = time_68000("wait: tst.w (a0)\n bpl.s wait");
    BOOST_TEST(fault_of(polling) == "endless loop");
    BOOST_TEST(polling.faults.at(0).runs == 32768);
    BOOST_TEST(fault_of(time_68000("more: addq.l #1,d0\n bra.s more",
                                   {.max_runs = 100, .max_cycles = 10'000})) == "endless loop");
    BOOST_TEST(time_65816("NOP : NOP", {.max_cycles = 4}).holds());
    BOOST_TEST(!time_65816("NOP : NOP", {.max_cycles = 3}).holds());
    // Only memory tells one time round from the next.
    BOOST_TEST(proved(time_65816("STZ $10 : - INC $10 : LDA $10 : BEQ + : LDA #1 : BRA - : +")));
}

BOOST_AUTO_TEST_CASE(a_loop_through_memory_is_seen_to_repeat) {
    const measure::Result result = time_65816("- INC $10 : BRA -");
    BOOST_TEST(result.coverage.exhaustive);
    BOOST_TEST(result.faults.at(0).runs == 256);
    BOOST_TEST(contains(result.faults.at(0).detail, "same state"));
    // The registers and the low byte repeat long before the high byte ends it.
    BOOST_TEST(proved(time_65816("STZ $10 : STZ $11 : - INC $10 : BNE - : INC $11 : BPL -")));
}

BOOST_AUTO_TEST_CASE(runs_that_never_end_cut_a_sweep_short_at_one_place) {
    measure::Request request{.set = {"d1=0"}, .max_cycles = 2'000'000, .jobs = 1};
    const std::string code =
        " btst #0,d0\n beq.s even\nodd: addq.l #1,d1\n mulu d1,d2\n bra.s odd\neven: not.w d0";
    const measure::Result alone = time_68000(code, request);
    BOOST_TEST(!alone.coverage.exhaustive);
    BOOST_TEST(fault_of(alone) == "endless loop");
    BOOST_TEST(contains(alone.warnings.at(0), "cut short"));
    request.jobs = 3;
    BOOST_TEST(measure::to_json(time_68000(code, request)) == measure::to_json(alone));
}

BOOST_AUTO_TEST_CASE(a_wild_call_ends_the_sweep_at_once) {
    const std::string code = "JSR (table,X) : RTS : one: RTS : two: NOP : RTS : table: dw one, two";
    BOOST_TEST(contains(refusal([&] { time_65816(code); }), "with X=1"));
    BOOST_TEST(cycles_of(time_65816(code, {.ranges = {"X=0..2:2"}})) == "20..22");
}

BOOST_AUTO_TEST_CASE(the_edges_of_a_snippet_give_no_wrong_time) {
    const measure::Result call =
        time_65816("JSL there : there:", {.snippet = {.to = "there"}, .platform = "snes"});
    BOOST_TEST(cycles_of(call) == "8");
    BOOST_TEST(call.master_clocks.value_or(measure::Extremes()).max == 62);
    BOOST_TEST(time_68000(" bra.s done\n dc.w 1\ndone:").endings.at(0).kind == "passed the end");
    BOOST_TEST(fault_of(time_65816("NOP : NOP", {.origin = 0xFFFF})) == "end of the bank");
    BOOST_TEST(cycles_of(time_65816("NOP : NOP", {.origin = 0xFFFE})) == "4");
    BOOST_TEST(contains(time_68000(" move.l #on,(sp)\n rts\non: nop").warnings.at(0), "return address"));
    BOOST_TEST(contains(time_68000(" addq.w #2,2(sp)\n rts").warnings.at(0), "return address"));
}

BOOST_AUTO_TEST_CASE(a_return_address_is_as_long_as_its_return_makes_it) {
    const auto warns = [](const measure::Result& result) {
        return result.warnings.size() == 1 && contains(result.warnings[0], "return address");
    };
    BOOST_TEST(warns(time_65816("STA 2,S : RTS")));
    BOOST_TEST(!warns(time_65816("STA 3,S : RTS")));
    BOOST_TEST(warns(time_65816("STA 3,S : RTL")));
    BOOST_TEST(!warns(time_65816("STA 4,S : RTL")));
    BOOST_TEST(!warns(time_65816("STA 1,S : RTI"))); // that is P
    BOOST_TEST(warns(time_65816("STA 4,S : RTI")));
    BOOST_TEST(!warns(time_65816("STA 4,S : RTI", {.set = {"flag.e=1"}})));
    BOOST_TEST(warns(time_spc700("mov $1F2,a\n reti")));
    BOOST_TEST(!warns(time_spc700("mov $1F2,a\n ret")));
    BOOST_TEST(warns(time_68000(" clr.w 4(sp)\n rtr")));
    BOOST_TEST(!warns(time_68000(" clr.w 4(sp)\n rts")));
}

BOOST_AUTO_TEST_CASE(a_run_may_have_more_stages_than_are_kept) {
    const measure::Result result =
        time_68000("more: move.w d1,-(sp)\n dbf d0,more\n tst.b d2\n smi d2",
                   {.set = {"d0=9999", "d1=1"}, .expect = {"d2.b == in.d2.b / 128 * 255"}});
    BOOST_TEST(proved(result));
    BOOST_TEST(result.coverage.runs == 256);
    BOOST_TEST(cycles_of(result) == "180012..180014");
    BOOST_TEST(result.stack_bytes == 20'000);
}

BOOST_AUTO_TEST_CASE(an_option_that_another_overwrites_is_refused) {
    BOOST_TEST(
        contains(refusal([] { time_65816("NOP", {.set = {"A=1", "C=$202"}}); }), "overwritten by C=$202"));
    BOOST_TEST(contains(refusal([] { time_68000(" nop", {.set = {"d0.w=1"}, .ranges = {"d0=0..3"}}); }),
                        "overwritten"));
    BOOST_TEST(proved(time_65816("NOP", {.set = {"C=$202", "A=1"}, .expect = {"C == $201"}})));
}

BOOST_AUTO_TEST_CASE(a_range_of_a_cartridge_is_where_the_console_sees_it) {
    for (const std::string mapping : {"lorom", "hirom"}) {
        const std::string source = mapping +
                                   "\norg $008000\nsei : clc : xce\norg $818000\njsl $028000 : rts\n"
                                   "org $028000\nnop : rtl\norg $00FFD5\ndb " +
                                   (mapping == "lorom" ? "$20" : "$21") + "\norg $00FFFC\ndw $8000, 0";
        const std::vector<std::uint8_t> rom = assembler::assemble(source, {.cpu = isa::Cpu::w65c816}).image();
        measure::Request request{
            .snippet = {.file = scratch_file("game.sfc", std::string(rom.begin(), rom.end())),
                        .binary = true,
                        .range = "$818000..$818004"}};
        BOOST_TEST(cycles_of(time_65816("", request)) == "22");
        request.platform = "snes";
        if (mapping == "hirom") {
            BOOST_TEST(contains(refusal([&] { time_65816("", request); }), "map=hirom"));
        }
        request.settings["map"] = mapping;
        BOOST_TEST(cycles_of(time_65816("", request)) == "22");
    }
}

BOOST_AUTO_TEST_CASE(a_part_of_a_snippet_can_be_timed) {
    const std::string code = "first: LDX #3 : loop: DEX : BNE loop : after: NOP : last: NOP";
    BOOST_TEST(cycles_of(time_65816(code, {.snippet = {.entry = "after"}})) == "4");
    const measure::Result part = time_65816(code, {.snippet = {.from = "loop", .to = "after"}});
    BOOST_TEST(cycles_of(part) == "14");
    BOOST_TEST(part.bytes == 3);
    BOOST_TEST(cycles_of(time_65816(code, {.snippet = {.from = "loop", .to = "loop"}})) == "5");
    BOOST_TEST(time_65816("BCS + : here: NOP : +", {.snippet = {.from = "here"}}).coverage.excluded == 1);
    BOOST_TEST(contains(refusal([] { time_65816("BRA + : here: NOP : +", {.snippet = {.from = "here"}}); }),
                        "--from"));
    BOOST_TEST(
        contains(refusal([] { time_65816("NOP", {.snippet = {.entry = "$10"}}); }), "not in the code"));
}

BOOST_AUTO_TEST_CASE(a_range_of_a_binary_may_call_the_rest) {
    // RTS; then JSR $9000, NOP; then BRK.
    const auto file = scratch_file("code.bin", std::string("\x60\x20\x00\x90\xEA\x00", 6));
    const measure::Result result = time_65816(
        "", {.snippet = {.file = file, .binary = true, .range = "$9001..$9004"}, .origin = 0x9000});
    BOOST_TEST(cycles_of(result) == "14");
    BOOST_TEST(result.bytes == 4);
    BOOST_TEST(result.lines.size() == 3);
}

BOOST_AUTO_TEST_CASE(the_listing_accounts_for_every_cycle) {
    const measure::Result result = time_65816("CLC\nBCS never\nLDA $10\nBPL +\nINC $11\n+ RTS\nnever: NOP");
    std::int64_t best = 0;
    std::int64_t worst = 0;
    for (const measure::Line& line : result.lines) {
        best += line.best.cycles;
        worst += line.worst.cycles;
    }
    BOOST_TEST(std::to_string(best) + ".." + std::to_string(worst) == cycles_of(result));
    BOOST_TEST((result.lines.at(1).branch == measure::Line::Branch::never_taken));
    BOOST_TEST((result.lines.at(3).branch == measure::Line::Branch::both_ways));
    BOOST_TEST(result.lines.at(4).worst.bus == "ffr-w");
    BOOST_TEST(!result.lines.at(6).reached);
    BOOST_TEST(result.histogram.at(best) == 32768);
}

BOOST_AUTO_TEST_CASE(what_is_saved_and_restored_is_not_clobbered) {
    const measure::Result result = time_65816("PHP : PHA : LDA #1 : STA $20 : STA $21 : LDX #0 : PLA : PLP");
    BOOST_TEST(result.clobbers == (std::vector<std::string>{"X", "mem8[$20..$21]"}),
               boost::test_tools::per_element());
    BOOST_TEST(result.stack_bytes == 2);
}

BOOST_AUTO_TEST_CASE(code_that_runs_at_the_wrong_width_is_refused) {
    BOOST_TEST(contains(refusal([] { time_65816("LDA.w #$EA12"); }), "other width"));
    BOOST_TEST(time_65816("LDA #$1234", {.set = {"flag.m=0"}}).bytes == 3);
    BOOST_TEST(cycles_of(time_65816("REP #$20 : LDA #1 : SEP #$20 : LDA #1")) == "11");
}

BOOST_AUTO_TEST_CASE(a_jump_that_has_gone_to_a_mirror_of_the_stop_still_stops_at_the_stop) {
    // The jump's target is a mirror of `stop` for one input and `stop` itself for the other, in either order.
    for (const std::string mirrored : {"0", "1"}) {
        measure::Request request{
            .platform = "megadrive", .settings = {{"code", "ram"}}, .ranges = {"d1=0..3", "d0=0..1"}};
        request.snippet.to = "stop";
        const measure::Result result = time_68000(" lea stop(pc),a1\n cmp.b #" + mirrored +
                                                      ",d0\n bne.s go\n suba.l #$10000,a1\n"
                                                      "go: jmp (a1)\nstop: nop\n rts",
                                                  request);
        BOOST_TEST(cycles_of(result) == "34..68"); // the mirror is no stop, so that run goes on to the return
    }
}
