#include "modules/sppu/ppu.hpp"

#include <utility>

namespace cyclescope::sppu {
namespace {

enum Register : std::uint8_t {
    inidisp = 0x00,
    obsel = 0x01,
    oamaddl = 0x02,
    oamaddh = 0x03,
    oamdata = 0x04,
    m7hofs = 0x0d,
    m7vofs = 0x0e,
    vmain = 0x15,
    vmaddl = 0x16,
    vmaddh = 0x17,
    vmdatal = 0x18,
    vmdatah = 0x19,
    m7a = 0x1b,
    m7b = 0x1c,
    m7c = 0x1d,
    m7d = 0x1e,
    m7x = 0x1f,
    m7y = 0x20,
    cgadd = 0x21,
    cgdata = 0x22,
    setini = 0x33,
    mpyl = 0x34,
    mpym = 0x35,
    mpyh = 0x36,
    slhv = 0x37,
    rdoam = 0x38,
    rdvraml = 0x39,
    rdvramh = 0x3a,
    rdcgram = 0x3b,
    ophct = 0x3c,
    opvct = 0x3d,
    stat77 = 0x3e,
    stat78 = 0x3f,
};

constexpr std::uint8_t ppu1_version = 1;
constexpr std::uint8_t ppu2_version = 3;

constexpr unsigned first_blank_line(const State& state) {
    return (state.setini & 0x04) != 0 ? 240 : 225;
}

constexpr std::uint16_t with_half(std::uint16_t word, unsigned half, std::uint8_t value) {
    return half == 0 ? (word & 0xff00) | value : value << 8 | (word & 0xff);
}

} // namespace

const Beam& Ppu::next_line() {
    State& s = state_;
    const bool was_vblank = s.beam.vblank;
    if (s.beam.line + 1 == s.beam.lines()) {
        if (s.forced_blank) {
            judge_overflow();
        } else {
            s.overflow = 0;
        }
        s.lines_judged = 0;
    }
    on_line_.reset();
    s.beam.advance((s.setini & 0x01) != 0, (s.setini & 0x04) != 0);
    if (s.beam.vblank && !was_vblank && !s.forced_blank) {
        s.oam_address = s.oam_reload * 2;
    }
    return s.beam;
}

std::uint8_t Ppu::read(std::uint8_t address, std::uint8_t open_bus, Tick now) {
    State& s = state_;
    switch (address) {
    case mpyl:
    case mpym:
    case mpyh: return s.ppu1_bus = s.m7a * s.m7b >> 8 * (address - mpyl);
    case slhv:
        if (s.latch_input) {
            latch_counters(now);
        }
        return open_bus;
    case rdoam: return s.ppu1_bus = memories_.oam[next_oam_address(now)];
    case rdvraml:
    case rdvramh: return s.ppu1_bus = read_vram(address - rdvraml, now);
    case rdcgram: {
        const std::uint16_t place = next_cgram_address(now);
        return s.ppu2_bus = memories_.cgram[place] | (place % 2 == 1 ? s.ppu2_bus & 0x80 : 0);
    }
    case ophct:
    case opvct: return s.ppu2_bus = read_counter(address - ophct);
    case stat77: return s.ppu1_bus = read_overflow(now) | (s.ppu1_bus & 0x10) | ppu1_version;
    case stat78: return s.ppu2_bus = read_stat78(now);
    default: {
        // PPU1 answers at $x4-$x6 and $x8-$xA with the last byte that it gave.
        constexpr unsigned answered = 0b0111'0111'0000;
        return address < 0x30 && (answered >> address % 16 & 1) != 0 ? s.ppu1_bus : open_bus;
    }
    }
}

void Ppu::write(std::uint8_t address, std::uint8_t value, Tick now) {
    State& s = state_;
    switch (address) {
    case inidisp:
        if (s.forced_blank != ((value & 0x80) != 0)) {
            judge_overflow();
            s.forced_blank = !s.forced_blank;
            if (!s.forced_blank && s.beam.line == first_blank_line(s)) {
                s.oam_address = s.oam_reload * 2;
            }
        }
        break;
    case obsel:
        judge_overflow();
        if (std::exchange(s.obsel, value) != value) {
            on_line_.reset();
        }
        break;
    case oamaddl:
    case oamaddh:
        s.oam_reload = with_half(s.oam_reload, address - oamaddl, value);
        s.oam_address = s.oam_reload * 2;
        break;
    case oamdata: write_oam(value, now); break;
    case vmain: s.vmain = value; break;
    case vmaddl:
    case vmaddh:
        s.vram_address = with_half(s.vram_address, address - vmaddl, value);
        prefetch_vram(now);
        break;
    case vmdatal:
    case vmdatah: write_vram(address - vmdatal, value, now); break;
    case m7a: s.m7a = value << 8 | std::exchange(s.m7_low, value); break;
    case m7b: s.m7b = s.m7_low = value; break;
    case m7hofs:
    case m7vofs:
    case m7c:
    case m7d:
    case m7x:
    case m7y: s.m7_low = value; break;
    case cgadd: s.cgram_address = value * 2; break;
    case cgdata:
        if (const std::uint16_t place = next_cgram_address(now); place % 2 == 0) {
            s.cgram_low = value;
        } else {
            memories_.cgram[place - 1] = s.cgram_low;
            memories_.cgram[place] = value & 0x7f;
        }
        break;
    case setini:
        if (value != s.setini) {
            judge_overflow();
            s.setini = value;
            on_line_.reset();
        }
        break;
    default: break;
    }
}

// ---- The counters

void Ppu::set_latch_input(bool high, Tick now) {
    if (std::exchange(state_.latch_input, high) && !high) {
        latch_counters(now);
    }
}

void Ppu::latch_counters(Tick now) {
    state_.counters = {static_cast<std::uint16_t>(state_.beam.dot(now)),
                       static_cast<std::uint16_t>(state_.beam.line)};
    state_.latched = true;
}

std::uint8_t Ppu::read_counter(unsigned which) {
    State& s = state_;
    s.counter_high[which] = !s.counter_high[which];
    return s.counter_high[which] ? s.counters[which] : (s.ppu2_bus & 0xfe) | s.counters[which] >> 8;
}

std::uint8_t Ppu::read_stat78(Tick now) {
    State& s = state_;
    const bool field = s.beam.odd_field != (s.beam.line == 0 && s.beam.dot(now) == 0); // it changes at dot 1
    const bool latched = !s.latch_input || std::exchange(s.latched, false);
    s.counter_high = {};
    return (field ? 0x80 : 0) | (latched ? 0x40 : 0) | (s.ppu2_bus & 0x20) |
           (s.beam.standard == Standard::pal ? 0x10 : 0) | ppu2_version;
}

// ---- VRAM. The windows in which the CPU can reach it were measured with test_vram_timing.

inline std::uint8_t& Ppu::vram_byte(unsigned half) {
    unsigned word = state_.vram_address;
    if (const unsigned mode = state_.vmain >> 2 & 3; mode != 0) {
        const unsigned bits = 7 + mode; // the low bits, which rotate left by three
        const unsigned mask = (1U << bits) - 1;
        word = (word & ~mask) | (word << 3 & mask) | (word & mask) >> (bits - 3);
    }
    return memories_.vram[(word * 2 + half) % memories_.vram.size()];
}

inline void Ppu::step_vram_address(unsigned half) {
    static constexpr std::array<std::uint8_t, 4> steps{1, 32, 128, 128};
    if (half == state_.vmain >> 7U) {
        state_.vram_address += steps[state_.vmain & 3];
    }
}

void Ppu::prefetch_vram(Tick now) {
    const Beam& beam = state_.beam;
    const unsigned line = now + 2 - beam.start < beam.ticks() ? beam.line : (beam.line + 1) % beam.lines();
    const bool free = state_.forced_blank || line >= first_blank_line(state_);
    state_.vram_prefetch = free ? vram_byte(0) | vram_byte(1) << 8 : 0;
}

std::uint8_t Ppu::read_vram(unsigned half, Tick now) {
    const std::uint8_t value = state_.vram_prefetch >> 8 * half;
    if (half == state_.vmain >> 7U) {
        prefetch_vram(now);
    }
    step_vram_address(half);
    return value;
}

inline void Ppu::write_vram(unsigned half, std::uint8_t value, Tick now) {
    const Beam& beam = state_.beam;
    // The window closes and opens 6 ticks into a line; unsigned, the line before line 0 is a late one.
    const unsigned line = now - beam.start < 6 ? beam.line - 1 : beam.line;
    if (state_.forced_blank || line >= first_blank_line(state_)) {
        vram_byte(half) = value;
    }
    step_vram_address(half);
}

/// While pixels are put out, the PPU chooses the colour. With no picture, that is always the backdrop.
std::uint16_t Ppu::next_cgram_address(Tick now) {
    const std::uint16_t address = state_.cgram_address++ % memories_.cgram.size();
    const unsigned dot = state_.beam.dot(now);
    return drawing() && state_.beam.line > 0 && dot >= 22 && dot < 274 ? address % 2 : address;
}

} // namespace cyclescope::sppu
