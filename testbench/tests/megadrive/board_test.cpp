#include "support/input_file.hpp"
#include "testbench/tests/megadrive/rig.hpp"

using namespace cyclescope;
using test::Rig;

namespace {

/// Reads the pad with TH high and low in turn, nine times, once frame 2 has begun.
const std::string pad_reader = R"(
    lea results,a0
    lea $A10003,a1
    move.b #$40,6(a1)
    move.b #$40,(a1)
    move.b (a1),(a0)+
waiting:
    moveq #8,d1
    moveq #$40,d0
.read:
    move.b d0,(a1)
    move.b (a1),(a0)+
    eori.b #$40,d0
    dbf d1,.read
done:
    bra.s done
)";

void read_pad_in_frame_two(Rig& rig) {
    rig.run_to("waiting");
    const m68000::State waiting = rig.console->core().state();
    rig.console->run({.frames = 2});
    rig.console->core().state() = waiting;
    rig.run_to("done");
}

const std::string tmss_user = R"(
    move.b $A10001,results
    tst.b $1FF
    beq.s .no_key
    move.l #$53454741,$A14000
.no_key:
    tst.w vdp_control
done:
    bra.s done
)";

} // namespace

BOOST_AUTO_TEST_CASE(a_long_loop_in_rom_loses_two_clocks_in_each_128) {
    Rig rig("  bra.s start");
    rig.console->run({.tick = Tick{1000} * 128 * 7 + 100});
    BOOST_TEST(rig.port().lost(bus::Stall::refresh) == 1000U * 2 * 7);
    BOOST_TEST(rig.port().lost(bus::Stall::slow_region) == 0U);
}

BOOST_AUTO_TEST_CASE(a_loop_in_a_mirror_of_ram_loses_three_clocks_at_each_refresh) {
    Rig rig("  move.w #$60FE,results\n  jmp $E00000");
    rig.console->run({.cycles = 200});
    const Tick before = rig.port().lost(bus::Stall::refresh);
    rig.console->run({.cycles = 200 + 114'000});
    // The loop's fetches start 4 and 6 clocks apart, so the first after 115 clocks is 3 + 114 from the last.
    BOOST_TEST(static_cast<double>(rig.port().lost(bus::Stall::refresh) - before) == 1000.0 * 3 * 7,
               boost::test_tools::tolerance(0.02));
}

BOOST_AUTO_TEST_CASE(the_board_shows_its_quirks) {
    Rig rig(R"(
    tas results
    move.b #$5A,$E00001
    lea $400000,a0
    move.w (a0),d0
    move.w d0,results+2
    move.b $A10001,results+4
    move.b #$A5,$C00011
    move.b #$12,$C00011
done:
    bra.s done
)",
            {.region = platforms::Region::pal});
    rig.run_to("done");
    // TAS does not write; RAM has mirrors; the open bus is the next opcode; the version says PAL and
    // overseas.
    rig.expect_results({0x00, 0x5A, 0x33, 0xC0, 0xE0});
    BOOST_TEST(rig.console->psg().registers()[2] == 0x125);
}

// As notaz's testpico shows on a console.
BOOST_AUTO_TEST_CASE(an_interrupt_that_a_write_enables_comes_one_instruction_later) {
    Rig rig(R"(
    move.w #$4E73,$FF8010
    lea vdp_control,a0
    move.w #$8144,(a0)
.blank:
    btst #7,1(a0)
    beq.s .blank
    moveq #0,d0
    move.w #$2000,sr
    move.w #$8164,(a0)
    addq.w #1,d0
    addq.w #1,d0
    bra.s *
)");
    const m68000::State& state = rig.console->core().state();
    rig.console->run({.frames = 2, .condition = [&] { return state.pc == 0xFF8010; }});
    BOOST_TEST(state.pc == 0xFF8010U);
    BOOST_TEST(rig.console->core().state().d(0) == 1U);
}

BOOST_AUTO_TEST_CASE(an_unanswered_cycle_is_a_fault) {
    Rig rig("  tst.w $800000\n  bra.s start");
    rig.console->run({.frames = 1});
    BOOST_TEST(rig.console->fault().value_or("") ==
               "bus lock-up: the 68000's read of $800000 is never acknowledged");
    BOOST_TEST(rig.console->frames() == 0U);
}

BOOST_AUTO_TEST_CASE(tmss_opens_the_vdp_for_the_key) {
    Rig rig(tmss_user, {.tmss = true});
    rig.run_to("done");
    rig.expect_results({0xA1});
    BOOST_TEST(!rig.console->fault());
}

BOOST_AUTO_TEST_CASE(tmss_locks_the_vdp_without_the_key) {
    Rig rig(tmss_user, {.tmss = true, .pokes = {{0x1FF, {0}}}});
    rig.console->run({.frames = 1});
    BOOST_TEST(test::contains(rig.console->fault().value_or(""), "TMSS"));
}

BOOST_AUTO_TEST_CASE(a_three_button_pad_follows_its_script) {
    Rig rig(pad_reader, {.presses = {{"start", 2, 2}, {"left", 1, 5}, {"b", 3, 4}}});
    read_pad_in_frame_two(rig);
    rig.expect_results({0x7F, 0x7B, 0x13, 0x7B, 0x13, 0x7B, 0x13, 0x7B, 0x13, 0x7B});
}

BOOST_AUTO_TEST_CASE(a_six_button_pad_shows_its_extra_buttons_after_the_third_fall) {
    Rig rig(pad_reader, {.presses = {{"x", 2, 2}, {"up", 2, 2}}});
    read_pad_in_frame_two(rig);
    rig.expect_results({0x7F, 0x7E, 0x32, 0x7E, 0x32, 0x7E, 0x30, 0x7B, 0x3F, 0x7E});
}

BOOST_AUTO_TEST_CASE(a_six_button_pad_starts_again_after_a_rest) {
    megadrive::Pad pad({}, true);
    for (const Tick start : {0, 1'000'000}) {
        for (Tick edge = 0; edge < 5; ++edge) {
            pad.select(edge % 2 != 0, start + edge);
        }
        BOOST_TEST(pad.pins(0, start + 5) == 0x30);
        pad.select(true, start + 6);
    }
    BOOST_CHECK_THROW(megadrive::Pad({{"select"}}), InputError);
}

BOOST_AUTO_TEST_CASE(a_device_of_the_users_answers_at_the_expansion_port) {
    Rig rig("  move.w #$1234,$400000\n  move.w $400000,results\ndone:\n  bra.s done");
    bus::Memory expansion("expansion", 0x1000);
    rig.console->main_bus().map({.first = 0x400000, .last = 0x400FFF, .wait = 14}, expansion.socket);
    rig.run_to("done");
    rig.expect_results({0x12, 0x34});
    BOOST_TEST(rig.port().lost(bus::Stall::slow_region) == 28U);
}

BOOST_AUTO_TEST_CASE(a_device_of_the_users_may_replace_a_pad) {
    Rig rig(R"(
    move.b $A10001,results
    move.b #$5A,$A10003
    move.b $A10003,results+1
    move.b $A10003,results+2
    bra.s *
)");
    bus::Memory pad("pad", 2);
    rig.console->main_bus().map({.first = 0xA10002, .last = 0xA10003}, pad.socket);
    rig.console->run({.frames = 1});
    rig.expect_results({0xA0, 0x5A, 0x5A});
}

BOOST_AUTO_TEST_CASE(code_runs_on_from_the_top_of_ram_to_address_0) {
    // Work RAM's zeros are ORI.B #0,D0. The reset vector's stack pointer becomes a JMP to the code.
    Rig rig(R"(
    addq.b #1,results
    cmpi.b #100,results
    beq.s *
    jmp ($FFFFFFC0).w
)",
            {}, [](std::vector<std::uint8_t>& rom) {
                std::ranges::copy(std::array{0x4E, 0xF8, 0x02, 0x00}, rom.begin());
            });
    rig.console->run({.frames = 1});
    rig.expect_results({100});
}

BOOST_AUTO_TEST_CASE(the_sprite_workload_gives_its_checksums) {
    const platforms::Image image{"md_sprites.bin", read_bytes(test::shared_path("workloads/md_sprites.bin"))};
    bus::Scheduler scheduler;
    const std::unique_ptr<platforms::System> console = megadrive::build(image, {}, scheduler);
    const auto long_word = [&](std::uint32_t address) {
        std::uint32_t value = 0;
        for (std::uint32_t byte = 0; byte < 4; ++byte) {
            value = value << 8 | console->peek(address + byte).value_or(0);
        }
        return value;
    };
    for (const auto& [pass, checksum] : {std::pair{290U, 0x4720D4DCU}, {1190U, 0x282F33AFU}}) {
        console->run({.frames = pass + 9});
        console->run(
            {.frames = pass + 20, .condition = [&, wanted = pass] { return long_word(0xFF0000) == wanted; }});
        BOOST_TEST(long_word(0xFF0000) == pass);
        BOOST_TEST(long_word(0xFF0004) == checksum);
    }
}
