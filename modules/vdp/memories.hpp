#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace cyclescope::vdp {

/// The 64 KiB of video RAM, in the 68000's byte order.
class Vram {
public:
    std::uint8_t byte(std::uint16_t address) const { return bytes_[address]; }
    /// At an even address.
    std::uint16_t word(std::uint16_t address) const {
        const std::uint8_t* const at = bytes_.data() + address;
        return at[0] << 8 | at[1];
    }

    /// Added to the number of a pattern row, it gives the pixels from right to left.
    static constexpr std::uint16_t mirror = 0x4000;

    /// The pixels at 4 times `number`, as eight bytes that lie in memory from left to right.
    std::uint64_t pattern_row(std::size_t number) const {
        std::uint64_t row = 0;
        std::memcpy(&row, &pixels_[8 * number], sizeof row);
        return row;
    }

    void write(std::uint16_t address, std::uint8_t value) {
        bytes_[address] = value;
        const std::size_t left = std::size_t{2} * address;
        std::memcpy(&pixels_[left], &pairs[value].plain, 2);
        std::memcpy(&pixels_[std::size_t{8} * mirror + (left ^ 6)], &pairs[value].mirrored, 2);
    }

    const std::array<std::uint8_t, 0x10000>& bytes() const { return bytes_; }

private:
    /// The two pixels of a byte.
    struct Pair {
        std::array<std::uint8_t, 2> plain;
        std::array<std::uint8_t, 2> mirrored;
    };

    static constexpr std::array<Pair, 256> pairs = [] {
        std::array<Pair, 256> table{};
        for (unsigned value = 0; value < table.size(); ++value) {
            const std::uint8_t left = value >> 4;
            const std::uint8_t right = value & 0xF;
            table[value] = {{left, right}, {right, left}};
        }
        return table;
    }();

    std::array<std::uint8_t, 0x10000> bytes_{};
    std::array<std::uint8_t, 0x40000> pixels_{}; ///< for speed, with a byte for each pixel, and then mirrored
};

/// Vertical scroll values of planes A and B in turn, for 20 columns.
using Vsram = std::array<std::uint16_t, 40>;
inline constexpr std::uint16_t vsram_bits = 0x07FF;

} // namespace cyclescope::vdp
