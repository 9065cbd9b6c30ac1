#pragma once

#include "testbench/measure/chooser.hpp"
#include "testbench/measure/sparse_array.hpp"

#include <span>

namespace cyclescope::measure {

/// What memory held before the run, as far as anything has asked.
class InitialMemory {
public:
    struct Byte {
        std::uint32_t address;
        std::uint8_t value;
        bool chosen; ///< false if the request gave it
    };

    InitialMemory(Chooser& chooser, unsigned address_bits)
        : chooser_(chooser), cells_(std::size_t{1} << address_bits) {}

    /// The byte's value if it has one, and otherwise 0.
    std::uint8_t peek(std::uint32_t address) const { return cells_[address].value; }

    bool knows(std::uint32_t address) const { return cells_[address].known; }
    /// Gives a byte that has a value another, for the next run only: known() keeps the old one.
    void vary(std::uint32_t address, std::uint8_t value) { cells_[address].value = value; }

    /// Null if the byte has no value. It is quick for one that was added lately.
    const Byte* find(std::uint32_t address) const {
        return cells_[address].known
                   ? &*std::ranges::find(known_.rbegin(), known_.rend(), address, &Byte::address)
                   : nullptr;
    }

    /// Makes the byte an input if it has no value yet.
    std::uint8_t need(std::uint32_t address) {
        const Cell cell = cells_[address];
        return cell.known ? cell.value : choose(address);
    }

    void add(std::uint32_t address, std::uint8_t value, bool chosen) {
        cells_[address] = {value, true};
        known_.push_back({address, value, chosen});
    }

    const std::vector<Byte>& known() const { return known_; }
    /// Forgets all but the first `count` bytes.
    void rewind(std::size_t count) {
        for (const Byte& byte : std::span(known_).subspan(count)) {
            cells_[byte.address] = {};
        }
        known_.erase(known_.begin() + count, known_.end());
    }

private:
    struct Cell {
        std::uint8_t value;
        bool known;
    };

    [[gnu::noinline]] std::uint8_t choose(std::uint32_t address) {
        const std::uint8_t value = chooser_.choose(256, Chooser::Purpose::byte);
        add(address, value, true);
        return value;
    }

    Chooser& chooser_;
    SparseArray<Cell> cells_; ///< known_ again, by address
    std::vector<Byte> known_;
};

} // namespace cyclescope::measure
