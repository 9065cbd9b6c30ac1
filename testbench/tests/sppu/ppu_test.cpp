#include "modules/sppu/ppu.hpp"
#include "testbench/tests/harness/harness.hpp"

#include <random>

// The expected figures are those of fullsnes and anomie's timing notes.

using namespace cyclescope;

namespace {

struct Bench {
    sppu::Ppu ppu;
    Tick position = 100; ///< in the line

    explicit Bench(sppu::Standard standard = sppu::Standard::ntsc) : ppu(standard) {}

    void write(std::uint8_t address, const std::vector<std::uint8_t>& values) {
        for (const std::uint8_t value : values) {
            ppu.write(address, value, ppu.beam().start + position);
        }
    }
    unsigned read(std::uint8_t address) { return ppu.read(address, 0xA5, ppu.beam().start + position); }
    void go_to_line(unsigned line) {
        while (ppu.next_line().line != line) {
        }
    }
    std::vector<Tick> two_frames() {
        go_to_line(0);
        const Tick first = ppu.beam().start;
        go_to_line(0);
        const Tick second = ppu.beam().start;
        go_to_line(0);
        return {second - first, ppu.beam().start - second};
    }
};

} // namespace

BOOST_AUTO_TEST_CASE(frames_have_their_lengths) {
    const auto lengths = [](sppu::Standard standard, std::uint8_t setini) {
        Bench bench(standard);
        bench.write(0x33, {setini});
        return bench.two_frames();
    };
    using Two = std::vector<Tick>;
    BOOST_TEST(lengths(sppu::Standard::ntsc, 0) == (Two{357'364, 357'368}));
    BOOST_TEST(lengths(sppu::Standard::ntsc, 1) == (Two{357'368, 358'732}));
    BOOST_TEST(lengths(sppu::Standard::pal, 0) == (Two{425'568, 425'568}));
    BOOST_TEST(lengths(sppu::Standard::pal, 1) == (Two{425'572, 426'932}));
}

BOOST_AUTO_TEST_CASE(dots_323_and_327_are_long_but_not_in_the_short_line) {
    const auto long_dots = [](const sppu::Beam& beam) {
        std::vector<unsigned> ticks(341);
        for (Tick tick = 0; tick < beam.ticks(); ++tick) {
            ++ticks.at(beam.dot(tick));
        }
        std::vector<unsigned> dots;
        for (unsigned dot = 0; dot < 340; ++dot) {
            if (ticks[dot] != 4) {
                dots.push_back(dot);
            }
        }
        return dots;
    };
    BOOST_TEST(long_dots({}) == (std::vector<unsigned>{323, 327}));
    BOOST_TEST(long_dots({.line = 240, .odd_field = true}).empty());
}

BOOST_AUTO_TEST_CASE(the_counters_latch_and_stat78_resets_their_halves) {
    Bench bench(sppu::Standard::pal);
    bench.go_to_line(300);
    bench.position = 4 * 260;
    BOOST_TEST(bench.read(0x37) == 0xA5U);
    bench.position += 100;
    BOOST_TEST(bench.read(0x3C) == 260U % 256);
    BOOST_TEST(bench.read(0x3C) == (260U % 256 | 1)); // the other bits are the chip's own open bus
    BOOST_TEST(bench.read(0x3D) == 300U % 256);
    BOOST_TEST((bench.read(0x3F) & 0xDF) == 0x53U);
    BOOST_TEST((bench.read(0x3F) & 0xDF) == 0x13U);
    BOOST_TEST(bench.read(0x3D) == 300U % 256);
    bench.go_to_line(1);
    BOOST_TEST((bench.read(0x3F) & 0x80) == 0x80U);
}

BOOST_AUTO_TEST_CASE(the_mode_7_multiplier_is_signed) {
    Bench bench;
    bench.write(0x1B, {0x00, 0x80});
    bench.write(0x1C, {0x7F});
    const unsigned low = bench.read(0x34);
    const unsigned middle = bench.read(0x35);
    BOOST_TEST((low | middle << 8 | bench.read(0x36) << 16) == (-0x8000 * 0x7F & 0xFFFFFF));
}

BOOST_AUTO_TEST_CASE(vram_reads_lag_by_a_word) {
    Bench bench;
    bench.write(0x15, {0x01}); // 32 words on, after the low byte
    bench.write(0x18, {1, 2, 3});
    BOOST_TEST(bench.ppu.memories().vram[2 * 64] == 3);
    bench.write(0x16, {0});
    for (const unsigned expected : {1, 1, 2, 3}) {
        BOOST_TEST(bench.read(0x39) == expected);
    }
}

BOOST_AUTO_TEST_CASE(vram_addresses_can_be_rotated) {
    for (const auto& [vmain, word] : {std::pair{0x04, 0x01EF}, {0x08, 0x01EF}, {0x0C, 0x03EB}}) {
        Bench bench;
        bench.write(0x15, {static_cast<std::uint8_t>(vmain)});
        bench.write(0x16, {0xFD});
        bench.write(0x17, {0x01});
        bench.write(0x18, {0x77});
        BOOST_TEST(bench.ppu.memories().vram[2 * word] == 0x77, "VMAIN = " << vmain);
    }
}

BOOST_AUTO_TEST_CASE(vram_is_closed_while_the_ppu_draws) {
    const auto lands = [](unsigned line, Tick position, std::uint8_t inidisp, std::uint8_t setini = 0) {
        Bench bench;
        bench.write(0x00, {inidisp});
        bench.write(0x33, {setini});
        bench.go_to_line(line);
        bench.position = position;
        bench.write(0x18, {1});
        BOOST_TEST(bench.ppu.state().vram_address != 0);
        return bench.ppu.memories().vram[0] == 1;
    };
    BOOST_TEST(!lands(100, 1200, 0x0F));
    BOOST_TEST(lands(100, 1200, 0x8F));
    BOOST_TEST(!lands(225, 4, 0x0F));
    BOOST_TEST(lands(225, 6, 0x0F));
    BOOST_TEST(!lands(239, 6, 0x0F, 0x04));
    BOOST_TEST(lands(0, 4, 0x0F));
    BOOST_TEST(!lands(0, 6, 0x0F));
}

BOOST_AUTO_TEST_CASE(cgram_takes_whole_colours_and_is_open_in_horizontal_blank) {
    Bench bench;
    bench.write(0x00, {0x0F});
    bench.go_to_line(10);
    bench.position = 1200;
    bench.write(0x21, {5});
    bench.write(0x22, {0x34, 0xFF, 0x56});
    const auto& cgram = bench.ppu.memories().cgram;
    BOOST_TEST((cgram[10] == 0x34 && cgram[11] == 0x7F && cgram[12] == 0));
    bench.position = 600;
    bench.write(0x22, {0x11});
    BOOST_TEST(cgram[13] == 0);
}

BOOST_AUTO_TEST_CASE(oam_takes_words_below_its_high_table_and_reloads_its_address) {
    Bench bench;
    const auto& oam = bench.ppu.memories().oam;
    bench.write(0x02, {0xFF});
    bench.write(0x04, {1});
    BOOST_TEST(oam[0x1FE] == 0);
    bench.write(0x04, {2, 3});
    BOOST_TEST((oam[0x1FE] == 1 && oam[0x1FF] == 2 && oam[0x200] == 3));
    bench.write(0x00, {0x0F});
    bench.go_to_line(225);
    BOOST_TEST(bench.read(0x38) == 1U);
}

BOOST_AUTO_TEST_CASE(stat77_shows_too_many_objects_or_tiles) {
    const auto flags = [](unsigned objects, std::uint8_t obsel) {
        Bench bench;
        for (unsigned index = 0; index < 128; ++index) {
            bench.ppu.memories().oam[4 * index + 1] = index < objects ? 50 : 230;
        }
        bench.write(0x01, {obsel});
        bench.write(0x00, {0x0F});
        bench.go_to_line(40);
        BOOST_TEST(bench.read(0x3E) == 0x01U);
        bench.go_to_line(225);
        return bench.read(0x3E) & 0xC0;
    };
    BOOST_TEST(flags(32, 0x00) == 0x00U);
    BOOST_TEST(flags(33, 0x00) == 0x40U);
    BOOST_TEST(flags(17, 0x60) == 0x00U);
    BOOST_TEST(flags(18, 0x60) == 0x80U);
}

BOOST_AUTO_TEST_CASE(remembering_a_lines_objects_changes_nothing) {
    std::mt19937 random(0x213E);
    Bench remembers;
    Bench forgets;
    unsigned flags_seen = 0;
    for (int step = 0; step < 200'000; ++step) {
        constexpr std::array<std::uint8_t, 8> settings{0x00, 0x00, 0x00, 0x01, 0x01, 0x02, 0x03, 0x33};
        const unsigned action = random() % 64;
        const std::uint8_t address = action == 0 ? settings[random() % settings.size()] : 0x04;
        // Small values crowd the objects into the first lines.
        const std::uint8_t value = random() % 256 >> (address == 0x04 ? step / 20'000 % 3 : 0);
        remembers.position = forgets.position = random() % 1360;
        forgets.ppu.state(); // which ends its memory
        if (action < 48) {
            remembers.write(address, {value});
            forgets.write(address, {value});
        } else if (action < 60) {
            const std::uint8_t source = action < 54 ? 0x38 : 0x3E;
            const unsigned read = remembers.read(source);
            flags_seen |= source == 0x3E ? read : 0;
            if (read != forgets.read(source)) {
                BOOST_FAIL("a read differs in step " << step);
            }
        } else {
            remembers.ppu.next_line();
            forgets.ppu.next_line();
        }
    }
    BOOST_TEST((remembers.ppu.memories().oam == forgets.ppu.memories().oam));
    BOOST_TEST((flags_seen & 0xC0) == 0xC0U);
}
