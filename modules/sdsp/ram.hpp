#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace cyclescope::sdsp {

inline constexpr std::size_t ram_size = 0x10000;
using Ram = std::span<std::uint8_t, ram_size>;

/// What a RAM access is for.
enum class Use : std::uint8_t { directory, brr_header, brr_data, echo_read, echo_write };

/// Serves the DSP's accesses one by one: a step makes at most two.
class RamBus {
public:
    virtual ~RamBus() = default;

    virtual std::uint8_t read(std::uint16_t address, Use use) = 0;
    virtual void write(std::uint16_t address, std::uint8_t data) = 0;
};

/// The same, inline, for RAM that nobody watches.
struct PlainRam {
    Ram bytes;

    std::uint8_t read(std::uint16_t address, Use /*use*/) const { return bytes[address]; }
};

// No word begins at $FFFF: the DSP's are all at even addresses.

inline std::uint16_t read_word(RamBus& ram, std::uint16_t address, Use use) {
    const std::uint8_t low = ram.read(address, use);
    return low | ram.read(address + 1, use) << 8;
}

inline void write_word(RamBus& ram, std::uint16_t address, std::uint16_t word) {
    ram.write(address, word);
    ram.write(address + 1, word >> 8);
}

inline std::uint16_t read_word(PlainRam ram, std::uint16_t address, Use /*use*/) {
    const std::uint8_t* const bytes = &ram.bytes[address];
    return bytes[0] | bytes[1] << 8;
}

inline void write_word(PlainRam ram, std::uint16_t address, std::uint16_t word) {
    std::uint8_t* const bytes = &ram.bytes[address];
    bytes[0] = word;
    bytes[1] = word >> 8;
}

/// Addresses in a row, which may wrap past $FFFF. Never empty.
struct Extent {
    std::uint16_t first = 0;
    std::uint32_t size = 1;

    bool overlaps(Extent other) const {
        return static_cast<std::uint16_t>(other.first - first) < size ||
               static_cast<std::uint16_t>(first - other.first) < other.size;
    }
};

/// A set of addresses, made of at most `capacity` extents.
template <std::size_t capacity>
class Extents {
public:
    void clear() { count_ = 0; }

    /// An extent that goes on from the last one only makes that longer.
    void add(Extent extent) {
        if (count_ > 0) {
            Extent& last = extents_[count_ - 1];
            const std::uint16_t distance = extent.first - last.first;
            if (distance <= last.size) {
                last.size = std::max(last.size, distance + extent.size);
                return;
            }
        }
        extents_[count_++] = extent;
    }

    bool overlap(Extent extent) const {
        for (const Extent own : *this) {
            if (own.overlaps(extent)) {
                return true;
            }
        }
        return false;
    }

    const Extent* begin() const { return extents_.data(); }
    const Extent* end() const { return extents_.data() + count_; }

private:
    std::array<Extent, capacity> extents_;
    std::size_t count_ = 0;
};

} // namespace cyclescope::sdsp
