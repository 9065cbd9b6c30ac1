#pragma once

#include "modules/sppu/beam.hpp"

#include <array>
#include <optional>

namespace cyclescope::sppu {

inline constexpr unsigned register_count = 0x40;

/// In the byte order of their ports.
struct Memories {
    std::array<std::uint8_t, 0x10000> vram{};
    std::array<std::uint8_t, 0x220> oam{};
    std::array<std::uint8_t, 0x200> cgram{};
};

/// The registers that the CPU can see the effect of.
struct State {
    Beam beam;
    bool forced_blank = true;
    std::uint8_t obsel = 0;
    std::uint8_t setini = 0;

    std::uint16_t oam_reload = 0; ///< OAMADD, with the priority bit
    std::uint16_t oam_address = 0;
    std::uint8_t oam_low = 0;
    std::uint8_t overflow = 0; ///< bits 7 and 6 of STAT77
    unsigned lines_judged = 0; ///< those of this frame that `overflow` takes account of

    std::uint8_t vmain = 0x0f;
    std::uint16_t vram_address = 0;
    std::uint16_t vram_prefetch = 0;

    std::uint16_t cgram_address = 0; ///< of a byte
    std::uint8_t cgram_low = 0;

    std::int16_t m7a = -1;
    std::int8_t m7b = -1;
    std::uint8_t m7_low = 0;

    std::array<std::uint16_t, 2> counters{0x1ff, 0x1ff}; ///< OPHCT and OPVCT
    std::array<bool, 2> counter_high{};
    bool latched = false;
    bool latch_input = true;

    std::uint8_t ppu1_bus = 0;
    std::uint8_t ppu2_bus = 0;
};

/// The S-PPU1 and S-PPU2 as far as the CPU can tell: they draw nothing. Needs no SystemC kernel.
/// The registers are those of fullsnes. Each call's `now` must lie in the current line.
class Ppu {
public:
    explicit Ppu(Standard standard) { state_.beam.standard = standard; }

    /// Ask for these afresh for each change: the sprites of the current line are remembered until then.
    State& state() {
        on_line_.reset();
        return state_;
    }
    Memories& memories() {
        on_line_.reset();
        return memories_;
    }
    const Beam& beam() const { return state_.beam; }

    const Beam& next_line();

    /// `address` is $00 to $3F.
    std::uint8_t read(std::uint8_t address, std::uint8_t open_bus, Tick now);
    void write(std::uint8_t address, std::uint8_t value, Tick now);
    /// The /EXTLATCH pin.
    void set_latch_input(bool high, Tick now);

private:
    bool drawing() const { return !state_.forced_blank && !state_.beam.vblank; }
    void latch_counters(Tick now);
    std::uint8_t read_counter(unsigned which);
    std::uint8_t read_stat78(Tick now);

    std::uint8_t& vram_byte(unsigned half);
    void step_vram_address(unsigned half);
    void prefetch_vram(Tick now);
    std::uint8_t read_vram(unsigned half, Tick now);
    void write_vram(unsigned half, std::uint8_t value, Tick now);

    std::uint16_t next_cgram_address(Tick now);

    // objects.cpp
    using Objects = __uint128_t; ///< a bit for each
    struct Footprint;
    struct Search;
    Footprint footprint(unsigned index) const;
    void find_on_line(unsigned first, unsigned count);
    Search search_line();
    void judge_lines(unsigned first, unsigned end);
    void judge_overflow();
    std::uint8_t read_overflow(Tick now);
    std::uint16_t next_oam_address(Tick now);
    void write_oam(std::uint8_t value, Tick now);

    State state_;
    Memories memories_;
    std::optional<Objects> on_line_; ///< those in the current line, once somebody has asked
};

} // namespace cyclescope::sppu
