// Seeded programs for each of the console's shortcuts. `--lockstep` takes none of them.

#include "testbench/tests/snes/cartridges.hpp"

#include <fmt/core.h>

#include <random>

using namespace cyclescope;
using test::every_memory;
using test::results_of;
using test::RomBytes;

namespace {

void check_against_lockstep(const RomBytes& rom, std::vector<std::string> command, int round) {
    command.insert(command.begin(), {"run", test::rom_file(rom), "--wav", "out.wav"});
    command.insert(command.end(), every_memory.begin(), every_memory.end());
    BOOST_TEST((results_of(command) == results_of(command, {"--lockstep"})), "round " << round);
}

struct Dice {
    std::mt19937 random;

    unsigned below(std::size_t count) { return random() % count; }
    template <class Value>
    Value one_of(std::initializer_list<Value> values) {
        return values.begin()[below(values.size())];
    }
};

/// A loop of writes to random registers and reads of them, with interrupts, DMA and HDMA as they fall.
std::string random_register_traffic(std::mt19937& random) {
    constexpr std::array<std::pair<unsigned, unsigned>, 7> ranges{{{0x2100, 0x44},
                                                                   {0x2180, 4},
                                                                   {0x4016, 2},
                                                                   {0x4200, 14},
                                                                   {0x4200, 32},
                                                                   {0x4300, 0x80},
                                                                   {0x4300, 0x80}}};
    std::string source =
        "ldx #$70 : - : stz $4306,x : stz $4304,x : txa : sec : sbc #16 : tax : bpl -\nagain: cli\n";
    for (int line = 0; line < 150; ++line) {
        const auto [first, count] = ranges[random() % ranges.size()];
        const std::string address = std::to_string(first + random() % count);
        source += random() % 3 == 0 ? "lda.w " + address + " : adc $10 : sta $10\n"
                                    : "lda.b #" + std::to_string(random() % 256 >> random() % 2 * 5) +
                                          " : sta.w " + address + "\n";
    }
    return source + "jmp again\nhandler: bit $4211 : inc $11 : rti";
}

/// DMAs of every mode between random places, with memory or without, under an HDMA and an IRQ.
std::string random_dmas(Dice& dice) {
    std::string source =
        fmt::format("rep #$10 : ldx.w #$2202 : stx $4370 : ldx #$9000 : stx $4372 : stz $4374\n"
                    "lda.b #{} : sta $420C : ldx.w #{} : stx $4207 : lda.b #{} : sta $4200\n"
                    "again: cli\n",
                    dice.one_of({0, 0x80}), dice.below(340), dice.one_of({0, 0x90}));
    for (int count = 0; count < 40; ++count) {
        const unsigned port = dice.one_of({0x04, 0x18, 0x22, 0x37, 0x39, 0x3E, 0x40, 0x7E, 0x80, 0xFE});
        const unsigned place = dice.one_of({0x001F00, 0x002000, 0x004200, 0x005F00, 0x009000, 0x80FF00,
                                            0x700700, 0x7E2F00, 0x7EFF00}) +
                               dice.below(0x100);
        source += fmt::format("lda.b #{} : sta $2100 : lda.b #{} : sta $2115 : lda.b #{} : sta $420D\n",
                              dice.one_of({0x0F, 0x80}), dice.below(256), dice.below(2));
        source += fmt::format("ldx.w #{} : stx $4300 : ldx.w #{} : stx $4302 : lda.b #{} : sta $4304\n",
                              port << 8 | dice.below(256), place & 0xFFFF, place >> 16);
        source +=
            fmt::format("ldx.w #{} : stx $4305 : lda.b #1 : sta $420B : lda.l {} : adc $4302 : adc $10\n"
                        "sta $10 : sta.l {}\n",
                        1 + dice.below(dice.one_of({8, 600})), place, place);
    }
    return source + "jml $800000+again\nhandler: bit $4210 : bit $4211 : inc $11 : rti";
}

/// Each CPU in turn waits for the other or for a timer, talks or idles. The 65816 logs how long it waited.
std::string random_conversation(Dice& dice, unsigned ports) {
    std::string source = "rep #$10 : ldx #$BBAA : - : cpx $2140 : bne -\n"
                         "ldx #$0400 : stx $2142 : lda #$CC : sta $2141 : jsr handshake : ldy.w #0\n"
                         "- : lda.w sound,y : sta $2141 : tya : jsr handshake\n"
                         "iny : cpy.w #sound_end-sound : bne -\n"
                         "stz $2141 : tya : inc : jsr handshake : ldy.w #0\nagain:\n";
    for (int count = 0; count < 30; ++count) {
        const unsigned port = 0x2140 + dice.below(ports);
        const unsigned times = 1 + dice.below(dice.one_of({4, 60, 900}));
        source += dice.one_of(
            {fmt::format("inc $00 : lda $00 : sta.w {}\n", port),
             fmt::format("ldx.w #{} : lda $00 : - : sta.w {} : dex : bne -\n", times, port),
             fmt::format("ldx.w #{} : - : dex : bne -\n", times),
             fmt::format("ldx.w #{} : - : stx.w {} : dex : bne -\n", times, port),
             fmt::format("ldx.w #{} : - : adc.w {} : dex : bne - : sta $0200,y : iny\n", times, port),
             fmt::format("ldx.w #{0} : lda.w {1} : - : cmp.w {1} : bne + : dex : bne - : + "
                         ": txa : sta $0200,y : iny\n",
                         times, port)});
    }
    source += "jmp again\nhandshake: sta $2140 : - : cmp $2140 : bne - : rts\n"
              "sound:\narch spc700\nbase $0400\n";
    source += fmt::format("mov $FA,#{} : mov $FC,#{} : mov $F1,#$05\nlisten:\n", 1 + dice.below(9),
                          5 + dice.below(60));
    for (int count = 0; count < 16; ++count) {
        const unsigned port = 0xF4 + dice.below(ports);
        const unsigned timer = dice.one_of({0xFD, 0xFF});
        source += dice.one_of(
            {fmt::format("mov a,{0}\n- : cmp a,{0} : beq -\n", port),
             fmt::format("mov a,{0}\n- : cbne {0},+ : mov y,{1} : beq -\n+ : inc x : mov {0},x\n", port,
                         timer),
             fmt::format("- : mov y,{} : beq -\n", timer), fmt::format("inc x : mov {},x\n", port),
             fmt::format("mov y,#{}\n- : mov {},y : dbnz y,-\n", 1 + dice.below(40), port),
             fmt::format("mov y,#{}\n- : adc a,{} : dbnz y,-\nmov $0900+x,a\n", 1 + dice.below(40), port),
             fmt::format("mov a,{0} : mov $0800+x,a : inc x : mov {0},x\n", port),
             fmt::format("mov $F1,#{}\n", dice.one_of({0x05, 0x15, 0x25}))});
    }
    return source + "jmp listen\nbase off\narch 65816\nsound_end:";
}

} // namespace

BOOST_AUTO_TEST_CASE(random_programs_run_to_their_end_and_alike_in_lockstep) {
    std::mt19937 random(5022);
    for (int round = 0; round < 15; ++round) {
        RomBytes rom = test::snes_rom(random_register_traffic(random));
        if (round % 3 == 0) { // any bytes but WAI and STP, with every vector leading into them
            std::generate_n(rom.begin() + 2, 0x7F00,
                            [&] { return random() % 256 % 0xCB + random() % 2 * 0x34; });
            std::ranges::replace(rom, 0xCB, 0x8D);
            std::ranges::replace(rom, 0xDB, 0x9D);
            for (std::size_t vector = 0x7FE5; vector < 0x7FFC; vector += 2) {
                rom[vector] = 0x80 + random() % 0x70;
            }
        }
        std::vector<std::string> command{"run", test::rom_file(rom), "--frames", "2"};
        command.insert(command.end(), every_memory.begin(), every_memory.end());
        const std::string ahead = results_of(command);
        BOOST_TEST((ahead == results_of(command, {"--lockstep"})), "round " << round);
        if (round < 2) {
            const std::vector<std::string> traced{"--wave", "trace.vcd", "--signals",
                                                  "bus",    "--signals", "stall"};
            const std::size_t memories = ahead.size() - ahead.find("\n}\n");
            BOOST_TEST(results_of(command, traced).ends_with(ahead.substr(ahead.size() - memories)),
                       "round " << round);
        }
    }
}

BOOST_AUTO_TEST_CASE(dma_in_bursts_is_the_same_as_byte_by_byte) {
    Dice dice{std::mt19937(4300)};
    for (int round = 0; round < 12; ++round) {
        RomBytes rom = test::snes_rom(random_dmas(dice));
        std::generate(&rom[0x1000], &rom[0x7FC0], std::ref(dice.random));
        rom[0x7FD6] = 2;             // it has SRAM,
        rom[0x7FD8] = 1 + round % 3; // of 2, 4 or 8 KiB
        check_against_lockstep(rom, {"--frames", "3", "--dump", "sram=out.sram"}, round);
    }
}

BOOST_AUTO_TEST_CASE(cpus_that_wait_for_each_other_do_the_same_in_lockstep) {
    Dice dice{std::mt19937(2140)};
    for (int round = 0; round < 16; ++round) {
        check_against_lockstep(test::snes_rom(random_conversation(dice, 1 << round % 3)),
                               {"--cycles", std::to_string(200'000 + dice.below(100'000))}, round);
    }
}

BOOST_AUTO_TEST_CASE(a_condition_sees_the_sound_ports_as_they_are_at_that_moment) {
    const RomBytes rom = test::snes_rom("- : inc $00 : bra -");
    check_against_lockstep(rom, {"--frames", "2", "--until", "mem8[$2141] == $BB"}, 0);
}
