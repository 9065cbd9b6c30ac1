// The 68000's waiting loops are skipped, and that changes nothing.
#include "support/input_file.hpp"
#include "testbench/tests/megadrive/rig.hpp"

#include <fmt/core.h>

#include <random>

using namespace cyclescope;

namespace {

/// Two sprites that collide on some lines, and handlers that record the registers and the beam, and set
/// flags.
constexpr std::string_view waiting_set_up = R"(
flag equ $FF7000
pad  equ $A10003
    move.b #$40,pad+6
    lea results,a2
    lea vdp_control,a4
    lea $FF8000,a0
    move.w #$4EF9,(a0)
    move.l #interrupt,2(a0)
    move.w #$4EF9,$10(a0)
    move.l #interrupt,$12(a0)
    move.l #$4A6D0000,$20(a0)           ; tst.w 0(a5) : beq.s *-4 : rts
    move.l #$67FA4E75,$24(a0)
    lea flag,a5
    move.l #$80048174,(a4)
    move.l #$8F028501,(a4)
    move.l #$40200000,(a4)
    moveq #15,d0
.pattern:
    move.w #$1111,vdp_data
    dbf d0,.pattern
    move.l #$42000000,(a4)
    move.l #$015B0001,vdp_data
    move.l #$00010090,vdp_data
    move.l #$015C0000,vdp_data
    move.l #$00010094,vdp_data
    move.w #$2300,sr
    bra.w again
sixth_step:
    moveq #2,d0
.pulse:
    move.b #$40,pad
    move.b #0,pad
    dbf d0,.pulse
    rts
interrupt:
    move.l (sp),(a2)+
    move.l 4(sp),(a2)+
    move.l d1,(a2)+
    move.l d2,(a2)+
    move.w vdp_counter,(a2)+
    move.w #1,(a5)
    rte
again:
)";

std::string waiting_program(unsigned seed) {
    const std::vector<std::string> waits{
        "move.w (a4),d1\n  btst #3,d1\n  beq.s .wait",
        "move.w vdp_control,d1\n  btst #3,d1\n  bne.s .wait",
        "btst #3,1(a4)\n  beq.s .wait",
        "move.w (a4),d1\n  andi.w #8,d1\n  beq.s .wait",
        "tst.w (a5)\n  beq.s .wait",
        "move.b 1(a4),d1\n  move.w (a5),d2\n  beq.s .wait",
        "move.l #70000,d2\n  divu.w #9,d2\n  tst.l (a5)\n  beq.s .wait",
        "jsr $FF8020",
        "move.b pad,d1\n  move.b (a4),d2\n  btst #4,d1\n  beq.s *+6\n  tst.w (a5)\n  beq.s .wait",
        // Until the six-button pad starts its sequence again.
        "bsr.w sixth_step\n.pad:\n  move.b pad,d1\n  andi.b #3,d1\n  beq.s .pad",
        // These only look like waiting loops.
        "move.w (a4),d1\n  andi.w #$28,d1\n  beq.s .wait",
        "move.w d1,d2\n  move.w (a4),d1\n  tst.w (a5)\n  beq.s .wait",
        "or.w (a4),d1\n  tst.w (a5)\n  beq.s .wait",
        "addq.l #1,d2\n  tst.w (a5)\n  beq.s .wait",
        "move.w (a4),d1\n  mulu.w d1,d2\n  tst.w (a5)\n  beq.s .wait",
    };
    const std::vector<std::string> chores{
        "nop",
        "move.w #$8C81,(a4)",
        "move.w #$8C00,(a4)",
        "move.l #$80148A50,(a4)",
        "move.w #$8004,(a4)",
        "move.w #$8134,(a4)\n  move.w #$8174,(a4)",
        // A fill.
        ("move.l #$94089300,(a4)\n  move.w #$9780,(a4)\n"
         "  move.l #$60000080,(a4)\n  move.w d1,vdp_data"),
        "move.w #$100,z80_request\n  move.w #0,z80_request",
    };
    const std::vector<std::string> z80_pieces{
        "$3A,$00,$81, $86, $77", // add a byte of ROM to (hl)
        "$ED,$5B,$00,$82",       // a word of ROM
        "$32,$11,$7F",           // the PSG
        "$06,$30, $10,$FE",      // a while on its own
        "$3A,$00,$40, $2C, $77", // record the YM2612's status
    };
    // Once in 256 rounds, something that the 68000 can notice.
    const std::vector<std::string> z80_rarities{
        "$00",
        "$3A,$05,$7F, $2C, $77", // read the status
        "$3A,$09,$7F, $2C, $77", // and the H counter
        // Move the window to work RAM, set the flag, and move it back.
        "$3E,$00, $32,$00,$60, $3C, $06,$08, $32,$00,$60, $10,$FB, $32,$01,$F0, $AF, $06,$09, $32,$00,$60, "
        "$10,$FB",
    };
    std::mt19937 random(seed);
    const auto pick = [&](const std::vector<std::string>& from) { return from[random() % from.size()]; };
    std::string code = std::string(test::start_z80) + std::string(waiting_set_up);
    for (int step = 0; step < 12; ++step) {
        const std::string chore = pick(chores);
        code += fmt::format("step{}:\n  {}\n  clr.w (a5)\n.wait:\n  {}\n", step, chore, pick(waits));
        code += "  move.w d1,(a2)+\n  move.w d2,(a2)+\n  move.l (a4),(a2)+\n  move.w vdp_counter,(a2)+\n";
    }
    code += "  bra.w again\nz80_code:\n  dc.b $21,$00,$10\n";
    for (unsigned piece = 0; piece < seed % 6; ++piece) {
        code += "  dc.b " + pick(z80_pieces) + "\n";
    }
    return code + "  dc.b $0D, $C2,$03,$00, " + pick(z80_rarities) + ", $C3,$03,$00\nz80_end:\n";
}

std::string waiting_result(std::vector<std::string> command) {
    command.insert(command.begin(),
                   {"run", "waiting.md", "--json", "--dump", "ram=ram", "--dump", "z80ram=z80ram"});
    const test::Outcome outcome = test::run_cyclescope(command);
    BOOST_TEST_REQUIRE(outcome.status == 0, outcome.out + outcome.err);
    return outcome.out + test::as_text(read_bytes(test::scratch_path("ram"))) +
           test::as_text(read_bytes(test::scratch_path("z80ram")));
}

/// Sets the flag that the 68000 waits for, from a process of the user's.
struct FlagSetter : sc_core::sc_module {
    FlagSetter(const sc_core::sc_module_name& name, megadrive::Console& console) : sc_module(name) {
        sc_core::sc_spawn([&console] {
            sc_core::wait(10, sc_core::SC_MS);
            console.poke(0xFF7001, 1);
        });
    }
};

} // namespace

BOOST_AUTO_TEST_CASE(skipping_a_waiting_loop_equals_lockstep) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        test::scratch_file("waiting.md",
                           test::as_text(test::assemble_cartridge(waiting_program(seed)).image()));
        std::vector<std::string> options{"--cycles",     std::to_string(900'000 + 7'919 * seed),
                                         "--region",     seed % 5 == 0 ? "pal" : "ntsc",
                                         "--press",      "b@3..4",
                                         "--six-buttons"};
        const std::string skipped = waiting_result(options);
        options.emplace_back("--lockstep");
        BOOST_TEST((waiting_result(options) == skipped), "seed " << seed);
    }
}

BOOST_AUTO_TEST_CASE(most_of_a_wait_is_skipped_though_the_z80_reads_rom) {
    test::Rig rig(std::string(test::start_z80) + std::string(waiting_set_up) + R"(
    move.w (a4),d1
    btst #3,d1
    beq.s again
    clr.w (a5)
.wait:
    tst.w (a5)
    beq.s .wait
    bra.s again
z80_code:
    dc.b $3A,$00,$81, $06,$08, $10,$FE, $18,$F7
z80_end:
)");
    rig.scheduler.quantum = {50, sc_core::SC_MS};
    rig.console->run({.frames = 10});
    BOOST_TEST(rig.port().lost(bus::Stall::bus_granted) > rig.port().now() / 50);
    BOOST_TEST(rig.console->main_cpu().skipped_clocks() > rig.port().cycles() * 8 / 10);
}

BOOST_AUTO_TEST_CASE(a_skipped_loop_sees_another_module_on_time) {
    test::Rig rig(R"(
    tst.w $FF7000
    beq.s start
    move.w vdp_counter,results
    bra.s *
)");
    const FlagSetter setter("setter", *rig.console);
    rig.scheduler.quantum = {50, sc_core::SC_MS};
    rig.console->run({.frames = 1});
    BOOST_TEST(rig.console->main_cpu().skipped_clocks() > 80'000U);
    // 10 ms is 156.997 lines, and the read comes less than a line later.
    rig.expect_results({157});
}
