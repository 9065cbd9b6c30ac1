#include "modules/sppu/ppu.hpp"

#include <algorithm>
#include <bit>
#include <utility>

// What the CPU can see of the sprites: the OAM port, and the overflow flags (fullsnes, "Sprites (OBJs)").
namespace cyclescope::sppu {
namespace {

constexpr unsigned object_count = 128;
constexpr unsigned high_table = 0x200;
constexpr unsigned most_objects = 32; ///< in a line
constexpr unsigned most_tiles = 34;
constexpr Tick ticks_per_object = 8;
constexpr std::uint8_t range_over = 0x40;
constexpr std::uint8_t time_over = 0x80;

struct Size {
    std::uint8_t width;
    std::uint8_t height;
};

/// Small and large, by the top bits of OBSEL.
constexpr std::array<std::array<Size, 2>, 8> object_sizes{{{{{8, 8}, {16, 16}}},
                                                           {{{8, 8}, {32, 32}}},
                                                           {{{8, 8}, {64, 64}}},
                                                           {{{16, 16}, {32, 32}}},
                                                           {{{16, 16}, {64, 64}}},
                                                           {{{32, 32}, {64, 64}}},
                                                           {{{16, 32}, {32, 64}}},
                                                           {{{16, 32}, {32, 32}}}}};

constexpr unsigned tallest(const State& state) {
    return object_sizes[state.obsel >> 5][1].height;
}

constexpr unsigned first_object(const State& state) {
    return (state.oam_reload & 0x8000) != 0 ? state.oam_reload / 2 % object_count : 0;
}

} // namespace

/// The lines that an object is in, which wrap round at 256, and its tiles in each.
struct Ppu::Footprint {
    unsigned top;
    unsigned height; ///< 0 if it is off the screen
    unsigned tiles;
};

/// What the search of OAM finds in a line.
struct Ppu::Search {
    unsigned last; ///< how far it had come at its last find
    bool too_many;
};

inline Ppu::Footprint Ppu::footprint(unsigned index) const {
    const unsigned extra = memories_.oam[high_table + index / 4] >> index % 4 * 2;
    const Size size = object_sizes[state_.obsel >> 5][extra >> 1 & 1];
    const int left = memories_.oam[index * 4] - static_cast<int>(extra & 1) * 256;
    const int x = left == -256 ? 0 : left; // such an object counts as if it were on the screen
    const int tiles = (std::min(x + size.width, 256) - x + 7) / 8 - std::max(-x, 0) / 8;
    const unsigned height = (state_.setini & 0x02) != 0 ? size.height / 2 : size.height;
    return {memories_.oam[index * 4 + 1], tiles > 0 ? height : 0, static_cast<unsigned>(tiles)};
}

/// Brings `count` bits of on_line_ up to date.
void Ppu::find_on_line(unsigned first, unsigned count) {
    Objects found = on_line_.value_or(0);
    for (unsigned index = first; index < first + count; ++index) {
        const std::uint8_t row = state_.beam.line - memories_.oam[index * 4 + 1];
        const bool present = row < tallest(state_) && row < footprint(index).height;
        found = (found & ~(Objects{1} << index)) | Objects{present} << index;
    }
    on_line_ = found;
}

/// The search ends at the first object that is too many.
Ppu::Search Ppu::search_line() {
    if (!on_line_) {
        find_on_line(0, object_count);
    }
    const Objects found = on_line_.value_or(0);
    const unsigned first = first_object(state_);
    const Objects in_turn = found >> first | found << (object_count - first) % object_count;
    unsigned finds = 0;
    unsigned last = 0;
    for (const unsigned start : {0, 64}) {
        for (auto half = static_cast<std::uint64_t>(in_turn >> start); half != 0 && finds <= most_objects;
             half &= half - 1, ++finds) {
            last = start + std::countr_zero(half);
        }
    }
    return {last, finds > most_objects};
}

/// Adds the flags of the lines from `first` to before `end`.
void Ppu::judge_lines(unsigned first, unsigned end) {
    struct Tally {
        std::uint8_t objects;
        std::uint16_t tiles;
    };
    std::array<Tally, 256> lines{};
    unsigned overflow = state_.overflow;
    const unsigned start = first_object(state_);
    const unsigned reach = end - first - 1 + tallest(state_); // an object whose top is further up is in none
    for (unsigned turn = 0; turn < object_count && overflow != (range_over | time_over); ++turn) {
        const unsigned index = (start + turn) % object_count;
        if (static_cast<std::uint8_t>(end - 1 - memories_.oam[index * 4 + 1]) >= reach) {
            continue;
        }
        const Footprint object = footprint(index);
        const unsigned bottom = object.top + object.height;
        const auto count_in = [&](unsigned from, unsigned until) {
            for (unsigned line = std::max(from, first); line < std::min(until, end); ++line) {
                Tally& tally = lines[line];
                tally.tiles += ++tally.objects <= most_objects ? object.tiles : 0;
                overflow |= (tally.objects > most_objects ? range_over : 0) |
                            (tally.tiles > most_tiles ? time_over : 0);
            }
        };
        count_in(object.top, bottom);
        count_in(0, std::max(bottom, 256U) - 256);
    }
    state_.overflow = overflow;
}

/// Brings the flags up to the start of this line. Call it before anything that they depend on changes.
void Ppu::judge_overflow() {
    State& s = state_;
    const unsigned end = std::min(s.beam.line, (s.setini & 0x04) != 0 ? 239U : 224U);
    if (s.lines_judged < end) {
        if (!s.forced_blank) {
            judge_lines(s.lines_judged, end);
        }
        s.lines_judged = end;
    }
}

/// Range over is set as the search meets the 33rd object, and time over when the line has ended.
std::uint8_t Ppu::read_overflow(Tick now) {
    judge_overflow();
    if (drawing() && state_.beam.line < 239 && (state_.overflow & range_over) == 0) {
        const Search search = search_line();
        if (search.too_many && now - state_.beam.start >= search.last * ticks_per_object) {
            state_.overflow |= range_over;
        }
    }
    return state_.overflow;
}

/// While the PPU draws, it chooses the address: the object that it is looking at, and after the search the
/// high-table byte of the last that it found. This is from emulators, and approximate.
std::uint16_t Ppu::next_oam_address(Tick now) {
    const unsigned address = state_.oam_address++ % 0x400;
    if (!drawing()) [[likely]] {
        return address < high_table ? address : high_table + address % 32;
    }
    const Tick turn = (now - state_.beam.start) / ticks_per_object;
    if (turn < object_count) {
        return (first_object(state_) + turn) % object_count * 4 + address % 2;
    }
    return high_table + (first_object(state_) + search_line().last) % object_count / 4;
}

void Ppu::write_oam(std::uint8_t value, Tick now) {
    judge_overflow();
    const bool low_byte = state_.oam_address % 2 == 0;
    const std::uint16_t address = next_oam_address(now);
    if (low_byte) {
        state_.oam_low = value;
    }
    if (address >= high_table) {
        if (std::exchange(memories_.oam[address], value) != value && on_line_) {
            find_on_line((address - high_table) * 4, 4);
        }
    } else if (!low_byte) {
        memories_.oam[address - 1] = state_.oam_low;
        memories_.oam[address] = value;
        if (on_line_) {
            find_on_line(address / 4, 1);
        }
    }
}

} // namespace cyclescope::sppu
