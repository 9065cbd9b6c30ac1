#pragma once

#include "testbench/measure/architecture.hpp"
#include "testbench/measure/chooser.hpp"

namespace cyclescope::measure {

/// What the registers held before the run, as far as anything has asked.
class InitialRegisters {
public:
    struct Knowledge {
        Lanes known = 0;    ///< lanes that have their value
        Lanes given = 0;    ///< of those, the ones that are no input: set, ranged, or no data at all
        Lanes needed = 0;   ///< whose value something has used
        Lanes foreseen = 0; ///< whose value had to be in place before it was known to matter
    };

    InitialRegisters(const Architecture& architecture, Chooser& chooser)
        : processor(make_processor(architecture.instructions.cpu)), architecture_(architecture),
          chooser_(chooser) {}

    /// Makes inputs of the lanes that have no value yet.
    void need(Lanes lanes) {
        knowledge.needed |= lanes;
        if ((lanes & ~knowledge.known) != 0) {
            choose(lanes);
        }
    }

    /// The same for lanes of which none has a value yet, or has been foreseen. Tells `placed` each field's
    /// bits.
    template <class Listener>
    [[gnu::always_inline]] void need_fresh(Lanes lanes, Listener placed) {
        knowledge.needed |= lanes;
        knowledge.known |= lanes;
        choose_fields(lanes, placed);
    }

    void give(Lanes lanes) {
        knowledge.known |= lanes;
        knowledge.given |= lanes;
    }

    /// Puts into `processor` the value that one lane will have if it is ever needed.
    void foresee(Lanes lane) {
        if ((knowledge.known & lane) != 0) {
            return;
        }
        if (const std::optional<std::uint64_t> choice = chooser_.foresee(std::bit_width(lane))) {
            knowledge.foreseen |= lane;
            put(architecture_.take_field(lane), *choice);
        } else {
            choose(lane);
        }
    }

    /// Call it once the modes are set.
    void settle_mode() {
        mode = processor->status().mode;
        give(architecture_.absent_lanes[mode]);
    }

    Lanes inputs() const { return knowledge.needed & ~knowledge.given; }

    const std::unique_ptr<Processor> processor;
    Knowledge knowledge;
    ModeKey mode = 0;

private:
    template <class Listener>
    [[gnu::always_inline]] void choose_fields(Lanes lanes, Listener placed) {
        while (lanes != 0) {
            const Field field = architecture_.take_field(lanes);
            placed(field,
                   put(field, chooser_.choose(values_of(field), Chooser::Purpose::lanes, field.lanes)));
        }
    }

    void choose(Lanes lanes) {
        const Lanes missing = lanes & ~knowledge.known;
        knowledge.known |= missing;
        choose_fields(missing & ~knowledge.foreseen, [](const Field&, std::uint32_t) {});
        for (Lanes rest = missing & knowledge.foreseen; rest != 0; rest &= rest - 1) {
            Lanes lane = rest & -rest;
            const unsigned tag = std::bit_width(lane);
            const Field field = architecture_.take_field(lane);
            put(field, chooser_.choose_foreseen(values_of(field), tag));
        }
    }

    static std::uint64_t values_of(const Field& field) {
        return std::uint64_t{field.mask >> std::countr_zero(field.mask)} + 1;
    }

    [[gnu::always_inline]] std::uint32_t put(const Field& field, std::uint64_t choice) {
        const std::uint32_t bits = choice << std::countr_zero(field.mask);
        processor->deposit(field.index, field.mask, bits);
        return bits;
    }

    const Architecture& architecture_;
    Chooser& chooser_;
};

} // namespace cyclescope::measure
