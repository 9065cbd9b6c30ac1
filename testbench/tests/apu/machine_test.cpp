#include "testbench/tests/apu/programs.hpp"

#include <random>

using namespace cyclescope;
using test::Recording;
using Kind = ssmp::Event::Kind;

namespace {

/// Runs a program in lockstep, ahead with a listener, and as fast as it goes.
void require_same_in_lockstep(const apu::Snapshot& snapshot, Tick ticks, std::mt19937& random) {
    Recording lockstep(snapshot);
    Recording heard(snapshot);
    Recording unheard(snapshot, false);
    lockstep.keep_lockstep();
    for (Tick end = 0; end < ticks;) {
        end += random() % 20'000;
        const unsigned bits = random();
        for (Recording* machine : {&lockstep, &heard, &unheard}) {
            machine->run_to(end);
            machine->smp().write_port(bits % 4, bits >> 8 & 3);
        }
        for (Recording* ahead : {&heard, &unheard}) {
            BOOST_REQUIRE_EQUAL(ahead->smp().port().now(), lockstep.smp().port().now());
            BOOST_REQUIRE_EQUAL(ahead->smp().port().cycles(), lockstep.smp().port().cycles());
            BOOST_REQUIRE(ahead->smp().core().state() == lockstep.smp().core().state());
            BOOST_REQUIRE(ahead->smp().io().to_cpu == lockstep.smp().io().to_cpu);
        }
    }
    BOOST_REQUIRE(heard.events == lockstep.events);
    for (const Recording* ahead : {&heard, &unheard}) {
        BOOST_REQUIRE(ahead->sound == lockstep.sound);
        BOOST_REQUIRE(ahead->dsp().registers() == lockstep.dsp().registers());
        BOOST_REQUIRE(std::ranges::equal(ahead->ram(), lockstep.ram()));
    }
}

/// A loop of random DSP writes, waits, and reads and writes of the pages that the DSP is likely to be using.
std::string random_meddler(std::mt19937& random) {
    const auto number = [&](unsigned limit, unsigned base = 0) {
        return std::to_string(base + random() % limit);
    };
    std::string source = "mov $FC, #" + number(40) + "\n mov $F1, #4\n top:\n";
    for (int line = 0; line < 120; ++line) {
        const unsigned address = random() % 0x80;
        const bool places_ram = address == sdsp::reg::dir || address == sdsp::reg::esa;
        const bool small =
            address == sdsp::reg::edl || address == sdsp::reg::koff || address % 0x10 == sdsp::reg::srcn;
        switch (random() % 12) {
        case 0: source += "mov $F2, #$4C\n mov $F3, a\n"; break;
        case 1: source += "-: mov y, $FF\n beq -\n"; break;
        case 2: source += "mov $F2, #" + number(0x100) + "\n adc a, $F3\n"; break;
        case 3: source += "adc a, !" + number(0x800, 0x2000) + "+x\n inc x\n"; break;
        case 4: source += "mov !" + number(0x800, 0x2000) + "+x, a\n"; break;
        case 5:
            source +=
                "mov y, #" + number(0x100) + "\n -: mov !" + number(0x800, 0x2000) + "+y, a\n dbnz y, -\n";
            break;
        case 6: source += "mov !" + number(8, 0x2000) + ", a\n"; break;
        default:
            source += "mov $F2, #" + std::to_string(address) + "\n mov $F3, #" +
                      (places_ram ? number(8, 0x20)
                                  : number(small                       ? 2
                                           : address == sdsp::reg::flg ? 0x40
                                                                       : 0x100)) +
                      "\n";
        }
    }
    return source + "jmp !top";
}

} // namespace

BOOST_AUTO_TEST_CASE(running_ahead_of_the_dsp_changes_nothing) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        std::mt19937 random(seed);
        apu::Snapshot snapshot = test::snapshot_of(random_meddler(random));
        // Any two of these bytes point back among them.
        std::generate_n(&snapshot.ram[0x2000], 0x1000, [&] { return 0x20 + random() % 8; });
        std::ranges::generate(snapshot.dsp, [&] { return random(); });
        for (const auto& [address, data] : {std::pair{sdsp::reg::dir, 0x20},
                                            {sdsp::reg::esa, 0x24},
                                            {sdsp::reg::edl, 1},
                                            {sdsp::reg::flg, 0},
                                            {sdsp::reg::koff, 0}}) {
            snapshot.dsp[address] = data;
        }
        BOOST_TEST_CONTEXT("seed " << seed) {
            require_same_in_lockstep(snapshot, 200'000, random);
        }
    }
}

BOOST_AUTO_TEST_CASE(passing_over_a_polling_loop_changes_nothing) {
    const std::string start = "mov $FA, #9\n mov $FB, #0\n mov $FC, #77\n mov $F1, #7\n top: inc $10\n";
    std::mt19937 random(1);
    for (const char* loop :
         {"-: mov a, $FD\n beq -", "-: movw ya, $FE\n beq -", "-: cbne $F4, -\n inc a\n and a, #3",
          "-: mov a, $F5\n or a, $FD\n beq -", "-: mov $FD, a\n mov y, $FE\n beq -", "-: bra -",
          "-: call !poll\n beq -\n bra top\n poll: mov a, $FF\n ret", "-: inc x\n mov a, $FD\n beq -",
          "mov $F0, #$5A\n -: mov a, $FD\n beq -\n mov $F0, #$0A\n -: mov a, $FD\n beq -", "sleep",
          "mov $F2, #$7C\n mov $F3, a\n -: mov a, $F3\n beq -"}) {
        BOOST_TEST_CONTEXT(loop) {
            require_same_in_lockstep(test::snapshot_of(start + loop + "\n mov $F4, $10\n bra top"), 150'000,
                                     random);
        }
    }
}

BOOST_AUTO_TEST_CASE(passing_over_a_drivers_main_loop_changes_nothing) {
    // Some of these leave all as it was, some only at times, and some never.
    const std::array pieces{"mov $F2, #$7C\n mov a, $F3\n mov $F3, a\n or a, $11\n mov $11, a\n",
                            "mov $F2, #$7C\n mov a, $F3\n beq +\n mov $F3, a\n inc $12\n +:\n",
                            "mov a, $F4\n mov $F5, a\n",
                            "mov $F6, #1\n mov $F6, #2\n",
                            "mov $F6, $12\n",
                            "mov a, $FD\n beq +\n inc $13\n mov $F2, #$12\n mov $F3, $13\n +:\n",
                            "mov a, $FE\n beq +\n mov $F2, #$4C\n mov $F3, $13\n +:\n",
                            "mov $14, #1\n call !sub\n mov $14, #2\n call !sub\n",
                            "mov a, !$1234\n inc a\n mov !$1234, a\n mov a, #0\n",
                            "mov a, #3\n mov !$2109, a\n",
                            "mov $F2, #$08\n mov $15, $F3\n",
                            "mov $F2, #$00\n mov $F3, #$40\n"};
    for (unsigned seed = 0; seed < 40; ++seed) {
        std::mt19937 random(seed);
        std::string source = "mov $FA, #20\n mov $FB, #150\n mov $F1, #3\n top:\n";
        for (unsigned count = 1 + random() % 4; count > 0; --count) {
            source += pieces[random() % pieces.size()];
        }
        apu::Snapshot snapshot = test::snapshot_of(source + "jmp !top\n sub: ret");
        // Two voices at once on a sample of eight blocks, which loops.
        snapshot.ram[0x2001] = snapshot.ram[0x2003] = 0x21;
        std::generate_n(&snapshot.ram[0x2100], 8 * 9, [&] { return random() & 0xBC; });
        snapshot.ram[0x2100 + 7 * 9] |= 3;
        snapshot.dsp[sdsp::reg::dir] = snapshot.dsp[sdsp::reg::flg] = snapshot.dsp[sdsp::reg::mvol] = 0x20;
        snapshot.dsp[sdsp::reg::kon] = 3;
        for (const unsigned voice : {0, 1}) {
            snapshot.dsp[sdsp::reg::of(voice, sdsp::reg::voll)] = 0x40;
            snapshot.dsp[sdsp::reg::of(voice, sdsp::reg::pitchh)] = 1 + random() % 16;
            snapshot.dsp[sdsp::reg::of(voice, sdsp::reg::gain)] = 0xD8;
        }
        BOOST_TEST_CONTEXT(source) {
            require_same_in_lockstep(snapshot, 60'000, random);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_page_set_holds_the_pages_of_an_extent_even_across_the_top) {
    std::mt19937 random(4);
    for (int trial = 0; trial < 100; ++trial) {
        const sdsp::Extent extent{static_cast<std::uint16_t>(random()),
                                  static_cast<std::uint32_t>(1 + random() % (2U << trial % 17))};
        apu::PageSet pages;
        apu::PageSet rest;
        pages.insert(extent);
        rest.insert({0, sdsp::ram_size});
        std::vector<unsigned> removed;
        rest.remove(pages, [&](unsigned page) { removed.push_back(page); });
        std::vector<unsigned> expected;
        for (unsigned page = 0; page < sdsp::ram_size; page += ssmp::page_size) {
            if (extent.overlaps({static_cast<std::uint16_t>(page), ssmp::page_size})) {
                expected.push_back(page);
            }
        }
        BOOST_REQUIRE(removed == expected);
        BOOST_REQUIRE(pages.contains(extent.first) && !rest.contains(extent.first));
    }
}

BOOST_AUTO_TEST_CASE(timers_tick_at_their_targets_and_clear_when_read) {
    Recording machine(
        "mov $FA, #3\n mov $FC, #0\n mov $F1, #5\n"
        "mov x, #8\n -: dbnz y, -\n dec x\n bne -\n mov a, $FF\n mov x, $FF\n mov y, $FD\n stop");
    machine.run_to_stop();
    BOOST_TEST(machine.ticks_of(Kind::timer_tick, 2) == (std::vector<Tick>{4096, 8192, 12288}));
    BOOST_TEST(machine.ticks_of(Kind::timer_tick, 0).at(1) == 2U * 3 * 128);
    BOOST_TEST(machine.ticks_of(Kind::timer_tick, 1).empty());
    const spc700::State& state = machine.smp().core().state();
    BOOST_TEST(state.a == 3);
    BOOST_TEST(state.x == 0);
    BOOST_TEST(state.y == 32 % 16);
}

BOOST_AUTO_TEST_CASE(control_clears_the_input_ports_and_switches_the_rom) {
    Recording machine("mov a, #7\n mov !$FFC0, a\n mov $F6, a\n mov $F1, #$A0\n mov x, !$FFC0\n mov $F1, #0\n"
                      "mov y, !$FFC0\n mov $10, $F5\n mov $11, $F6\n mov $12, $F1\n stop");
    machine.smp().write_port(1, 0x11);
    machine.smp().write_port(2, 0x22);
    machine.run_to_stop();
    BOOST_TEST(machine.smp().core().state().x == 0xCD);
    BOOST_TEST(machine.smp().core().state().y == 7);
    BOOST_TEST(std::ranges::equal(machine.ram().subspan(0x10, 3), test::Bytes{0x11, 0, 0}));
    BOOST_TEST(machine.smp().read_port(2) == 7);
    BOOST_TEST(machine.ram()[0xF6] == 7);
}

BOOST_AUTO_TEST_CASE(test_adds_wait_states_unless_p_is_set) {
    // mul ya has two cycles in RAM and seven internal ones.
    BOOST_TEST(Recording("mov $F0, #$1A\n mul ya\n stop").run_to_stop() == 5U + 2 * 2 + 7);
    BOOST_TEST(Recording("mov $F0, #$BA\n mul ya\n stop").run_to_stop() == 5U + 2 * 10 + 7 * 5);
    BOOST_TEST(Recording("setp\n mov a, #$FA\n mov !$00F0, a\n mul ya\n stop").run_to_stop() ==
               2U + 2 + 5 + 9);
}

BOOST_AUTO_TEST_CASE(test_protects_the_ram_and_stops_the_timers) {
    Recording machine(
        "mov $FC, #1\n mov $F0, #$00\n mov $F1, #4\n mov $10, #1\n mov $F8, #2\n -: dbnz y, -\n stop");
    machine.run_to_stop();
    BOOST_TEST(machine.ram()[0x10] == 0);
    BOOST_TEST(machine.peek(0xF8) == 2);
    BOOST_TEST(machine.ticks_of(Kind::timer_tick, 2).empty());
}

BOOST_AUTO_TEST_CASE(time_on_apu_knows_the_registers) {
    const auto time = [](const std::string& code, const std::string& expectation) {
        return test::run_cyclescope(
            {"time", "--cpu", "spc700", "--on", "apu", "-e", code, "--expect", expectation});
    };
    BOOST_TEST(time("mov $F2, #$0C : mov $F3, a : mov x, $F3", "X == in.A && cycles == 12").status == 0);
    BOOST_TEST(time("mov $F4, a : mov a, $F4", "A == 0").status == 0);
    BOOST_TEST(time("mov $F4, a : mov a, $F4", "A == in.A").status == 1);
    BOOST_TEST(time("mov $FA, #1 : mov $F1, #1 : - mov a, $FD : beq -", "master_clocks == 134").status == 0);
    BOOST_TEST(time("mov $FA, #1 : mov $F1, #1 : - mov a, $FD : beq -", "cycles == 134").status == 1);
}
