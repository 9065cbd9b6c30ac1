#pragma once

#include "testbench/expression/column.hpp"
#include "testbench/measure/stage.hpp"

namespace cyclescope::measure {

using expression::Column;
using expression::Rows;

/// Where a choice puts its value: in some bits of a register, or else in bytes of memory.
struct Slot {
    Field field;
    std::uint32_t place = 0;
    unsigned bytes = 0;
    std::int64_t first = 0; ///< the value of choice 0; that of a register is at the field's own bits
    std::int64_t step = 1;
    bool before_entry = false; ///< so that the assumptions may depend on it
};

/// Runs that differ only in their last choice, side by side: a row for each.
struct Batch {
    struct Run {
        const Progress* end = nullptr;
        std::uint64_t cycles = 0;
        Tick ticks = 0;
        Tick total_ticks = 0;
    };

    /// The final values of a register that some check names.
    struct Output {
        unsigned index = 0;
        std::array<std::uint32_t, expression::column_height> values{};
    };

    /// What those from `row` up to `end` that ended well wrote after the point where they part, each newest
    /// first.
    std::span<const Change> writes_of(unsigned row, unsigned end) const {
        return writes.entries().subspan(first_writes[row], first_writes[end] - first_writes[row]);
    }

    void admit(const Progress& end) {
        pending |= end.pending;
        modes |= 1U << end.mode;
    }

    std::uint64_t number = 0; ///< counts from 1
    Slot slot;
    std::uint64_t first_choice = 0; ///< that of row 0
    unsigned size = 0;
    Column values; ///< of the slot

    std::array<Run, expression::column_height> runs;
    Rows ended_well = 0;
    Lanes pending = 0;  ///< at the end of any of those
    unsigned modes = 0; ///< a bit for each ModeKey in which one of those ended
    std::vector<Output> outputs;
    Journal writes;
    std::array<std::size_t, expression::column_height + 1> first_writes{};
    std::array<std::uint64_t, expression::column_height> failed{}; ///< a bit for each check
};

} // namespace cyclescope::measure
