#pragma once

#include "modules/sdsp/registers.hpp"

namespace cyclescope::sdsp {

/// Writes to VOLL and VOLR in the course of a run. Only the mixer reads those, so they need not end a Batch.
class Fades {
public:
    struct Write {
        std::uint64_t tick; ///< the start of the first pass that uses it
        std::uint8_t address;
        std::uint8_t data;
    };

    Fades() = default;
    /// The writes are in order, and the run ends at the tick `end`.
    Fades(std::span<const Write> writes, std::uint64_t end) : writes_(writes), end_(end) {}

    /// Makes those that are due when the run has so many steps left.
    void apply(RegisterFile& registers, std::uint64_t steps_left) {
        for (; !writes_.empty() && writes_.front().tick + steps_left <= end_; writes_ = writes_.subspan(1)) {
            registers.set(writes_.front().address, writes_.front().data);
        }
    }

private:
    std::span<const Write> writes_;
    std::uint64_t end_ = 0;
};

} // namespace cyclescope::sdsp
