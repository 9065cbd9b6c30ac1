#include "testbench/tests/harness/lanes.hpp"
#include "testbench/tests/harness/required.hpp"
#include "testbench/tests/snes/cartridges.hpp"

using namespace cyclescope;
using test::every_memory;
using test::results_of;
using test::RomBytes;

namespace {

RomBytes upload_rom() {
    return assembler::assemble_file(test::source_path("testbench/claims/snes/upload.asm"),
                                    {.cpu = isa::Cpu::w65c816})
        .image();
}

} // namespace

BOOST_AUTO_TEST_CASE(the_workload_gives_its_checksums_and_cycle_total_on_the_console) {
    bus::Scheduler scheduler;
    snes::Console console({"mix", read_bytes(test::shared_path("workloads/w65816_mix.sfc"))}, {}, scheduler);
    const bus::Port& port = console.master().port();
    const auto word = [&](std::uint32_t address) {
        return *console.peek(address) | *console.peek(address + 1) << 8;
    };
    console.run({.frames = 60, .condition = [&] { return word(0) == 1; }});
    const std::uint64_t first_pass = port.cycles();
    BOOST_TEST(word(4) == 0x1E06);
    console.run({.cycles = first_pass + 21'000'000});
    console.run({.frames = 600, .condition = [&] { return word(0) == 1000; }});
    BOOST_TEST(word(4) == 0xDB20);
    BOOST_TEST(port.cycles() - first_pass == 21'016'350U);
}

BOOST_AUTO_TEST_CASE(scripted_buttons_are_held_in_their_frames) {
    const RomBytes rom = test::snes_rom("lda #$81 : sta $4200 : - : wai : bra -\n"
                                        "handler: lda #1 : - : bit $4212 : beq - : - : bit $4212 : bne -\n"
                                        "lda $4218 : sta $00,x : lda $4219 : sta $01,x : inx : inx : rti");
    BOOST_TEST(test::wram_after(test::rom_file(rom), 6,
                                {"--press", "A@0..1", "--press", "left@1", "--press", "b@2"}) ==
               (RomBytes{0x80, 0x00, 0x80, 0x02, 0x00, 0x80}));
}

BOOST_AUTO_TEST_CASE(a_device_of_the_users_answers_wherever_it_is_mapped) {
    const RomBytes rom = test::snes_rom("lda $2140 : sta $00 : lda $2191 : sta $01 : lda $5002 : sta $02\n"
                                        "lda #9 : sta $018003");
    bus::Scheduler scheduler;
    snes::Console console({"devices", rom}, {}, scheduler);
    bus::Memory device("device", RomBytes{5, 6, 7, 8}, bus::Memory::Kind::ram);
    for (const std::uint32_t first : {0x2140, 0x2190, 0x5000, 0x018000}) {
        console.timed_bus().map({.first = first, .last = first + 3}, device.socket);
    }
    console.run({.frames = 1});
    for (const std::uint32_t address : {0, 1, 2}) {
        BOOST_TEST(test::required(console.peek(address)) == 5 + address);
    }
    BOOST_TEST(device.bytes()[3] == 9);
}

BOOST_AUTO_TEST_CASE(an_upload_plays_and_one_trace_shows_both_cpus_and_the_dsp) {
    bus::Scheduler scheduler;
    snes::Console console({"upload", upload_rom()}, {}, scheduler);
    std::int16_t loudest = 0;
    console.on_sound = [&](std::span<const std::int16_t> sound) {
        loudest = std::max(loudest, std::ranges::max(sound));
    };
    std::map<std::string_view, std::vector<platforms::Event>> events;
    for (const platforms::EventSource& source : console.event_sources()) {
        source.subscribe(
            [&list = events[source.name]](const platforms::Event& event) { list.push_back(event); });
    }
    waves::Trace trace(test::scratch_path("both.vcd"),
                       {.signals = {"bus.pawr_n", "cpu.insn", "smp.insn", "smp.pc", "dsp.*"}});
    console.start_trace(trace);
    console.run({.frames = 1});
    console.stop_trace();
    trace.close(console.master().port().now(), ricoh5a22::ntsc_clock);

    BOOST_TEST(loudest > 10'000);
    const auto lane = [](std::string_view name) {
        return test::lane(waves::VcdSource::file(test::scratch_path("both.vcd")), name, 1e6);
    };
    BOOST_TEST(test::contains(lane("cpu.insn"), "$2140"));
    BOOST_TEST(test::contains(lane("smp.pc"), "=0400 "));
    BOOST_TEST(lane("dsp.step").size() > 100'000U);
    // The first write to a port is at the same microsecond on the B bus and in the sound unit.
    const std::string strobes = lane("bus.pawr_n");
    const double strobe_ends = std::stod(strobes.substr(strobes.find("=0 ") + 3));
    BOOST_TEST(std::abs(static_cast<double>(events["cpu.port_write"].at(0).time) / 1e6 - strobe_ends) < 1.7);
    for (const char* name : {"cpu.port_read", "smp.port_read", "smp.port_write", "dsp.write", "line"}) {
        BOOST_TEST(events[name].size() > 100U, name);
    }
}

BOOST_AUTO_TEST_CASE(lockstep_gives_the_same_trace_while_the_cpus_talk) {
    const std::vector<std::string> command{
        "run",   test::rom_file(upload_rom()), "--seconds", "0.008", "--wave", "out.vcd", "--wav", "out.wav",
        "--json"};
    const std::string ahead = results_of(command);
    BOOST_TEST(ahead.size() > 1'000'000U);
    BOOST_TEST((ahead == results_of(command, {"--lockstep"})));
}

BOOST_AUTO_TEST_CASE(lockstep_gives_the_same_result_as_an_untraced_run) {
    std::vector<std::string> command{"run",    test::rom_file(upload_rom()), "--frames", "5", "--wav",
                                     "out.wav"};
    command.insert(command.end(), every_memory.begin(), every_memory.end());
    BOOST_TEST((results_of(command) == results_of(command, {"--lockstep"})));
}

// The crystal is slow only to make the hour quick. Its ratio to the master clock is no rounder than the real
// one.
BOOST_AUTO_TEST_CASE(the_two_clocks_have_not_drifted_after_an_hour) {
    constexpr std::uint64_t crystal = 1'000'003;
    bus::Scheduler scheduler;
    const RomBytes rom = test::snes_rom("lda #$80 : sta $4200 : rep #$20 : - : wai : bra -\n"
                                        "handler: lda $2140 : inc $00 : bne + : inc $02 : + : rti");
    snes::Console console({"hour", rom}, {.apu_crystal = crystal}, scheduler);
    console.run({.tick = ricoh5a22::ntsc_clock.tick_at(3600, 1)});
    BOOST_TEST(std::abs(sc_core::sc_time_stamp().to_seconds() - 3600) < 1e-6);
    const Tick sound_cycles = console.sound_unit().master().port().now();
    BOOST_TEST(sound_cycles - crystal * 3600 / 24 <= 1U);
    const unsigned nmis = test::required(console.peek(0)) | test::required(console.peek(1)) << 8 |
                          test::required(console.peek(2)) << 16;
    BOOST_TEST(nmis == 216'355U); // 3600 s of 357,366 master clocks at 1.89e9/88 Hz are 216,355.7 frames
}

BOOST_AUTO_TEST_CASE(memory_does_not_grow_with_the_length_of_a_run) {
    const std::string file = test::rom_file(upload_rom());
    const auto peak = [&](const char* frames) {
        const test::Outcome outcome =
            test::run_cyclescope({"run", file, "--frames", frames, "--wav", "out.wav"});
        BOOST_TEST(outcome.status == 0);
        return outcome.peak_kilobytes;
    };
    BOOST_TEST(peak("600") < peak("30") + 600); // the sound alone would be 1,200
}
