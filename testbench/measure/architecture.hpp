#pragma once

#include "testbench/measure/processor.hpp"

#include <bit>

namespace cyclescope::measure {

using isa::Lanes;

/// Neighbouring lanes of one register.
struct Field {
    unsigned index = 0; ///< of the register
    std::uint32_t mask = 0;
    Lanes lanes = 0;
};

/// A register by one of its names, such as "A", "YA" or "d0.w".
struct View {
    /// What it is in one mode.
    struct Shape {
        std::uint32_t bits = 0; ///< that exist
        Lanes lanes = 0;
    };

    std::string name;
    unsigned index = 0;
    std::uint32_t mask = ~0U;
    std::array<Shape, mode_keys> shapes{};
};

/// What the engine needs to know of a CPU, found from its core and its instruction set.
class Architecture {
public:
    explicit Architecture(isa::Cpu cpu);

    /// Takes any letter case. The view's lanes are only those that reach the `wanted` bits.
    std::optional<View> find(std::string_view name, std::uint64_t wanted = ~std::uint64_t{0}) const;

    const Field& field_of(unsigned lane) const { return fields_[lane]; }
    /// Removes the first field from `lanes`, which is not empty, and gives it.
    [[gnu::always_inline]] Field take_field(Lanes& lanes) const {
        const unsigned lane = std::countr_zero(lanes);
        const Field& low = fields_[lane];
        const Field& high = fields_[lane + std::countr_one((lanes & joined_) >> lane >> 1)];
        // Joined lanes leave no gap in their register.
        const Field field{low.index,
                          low.mask | high.mask | ((high.mask & -high.mask) - (low.mask & -low.mask)),
                          high.lanes | (high.lanes - low.lanes)};
        lanes &= ~field.lanes;
        return field;
    }

    /// A register for each one that `lanes` touch, by its narrowest name, with the lanes that it holds of
    /// them.
    std::vector<std::pair<View, Lanes>> name_lanes(Lanes lanes, ModeKey mode) const;
    unsigned bits_in(Lanes lanes) const;

    /// Where the byte at `offset` lies in a value of `bytes` in memory.
    unsigned shift_of_byte(unsigned offset, unsigned bytes) const {
        return 8 * (big_endian ? bytes - 1 - offset : offset);
    }

    /// How far the stack has grown from `entry` to `pointer`; negative if it has shrunk.
    std::int32_t stack_depth(std::uint32_t entry, std::uint32_t pointer) const {
        return static_cast<std::int32_t>((entry - pointer) << stack_shift_) >> stack_shift_;
    }

    const isa::InstructionSet& instructions;
    unsigned address_bits;
    std::uint32_t address_mask;
    bool big_endian;
    Lanes data_lanes = 0;
    Lanes mode_lanes = 0;
    std::array<Lanes, mode_keys> absent_lanes{}; ///< data lanes that a mode holds at zero
    View stack_pointer;
    std::int32_t longest_push; ///< the most that one instruction adds to the stack
    std::vector<std::string_view> register_names;
    std::vector<std::string_view> modes_and_pointers; ///< whose defaults a result lists

private:
    View make_view(std::string name, unsigned index, std::uint32_t mask, std::uint32_t wanted) const;

    std::vector<Field> fields_;            ///< one for each lane
    Lanes joined_ = 0;                     ///< lanes that go on from the one before
    std::vector<SavedState> blank_states_; ///< one in each mode
    unsigned stack_shift_;
};

} // namespace cyclescope::measure
