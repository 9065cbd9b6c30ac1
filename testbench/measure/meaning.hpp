#pragma once

#include "testbench/measure/experiment.hpp"

namespace cyclescope::measure {

/// When a formula is evaluated. Before the run, every name gives its initial value.
enum class Moment { before, after };

/// What a name in a formula stands for, if it is no constant.
struct Meaning {
    enum class Kind { view, memory, cycles, master_clocks };

    struct Byte {
        unsigned offset; ///< from the address in the brackets
        unsigned shift;  ///< to its place in the value
    };

    bool is_one_byte() const { return bytes.size() == 1 && bytes[0].offset == 0 && bytes[0].shift == 0; }

    Kind kind = Kind::view;
    bool initial = false;
    View view;
    std::vector<Byte> bytes; ///< of memory
};

/// It leaves out the lanes and bytes that hold none of the `wanted` bits. Throws expression::Error.
Meaning meaning_of(const expression::Node& name, std::uint64_t wanted, Moment moment,
                   const Experiment& experiment);

} // namespace cyclescope::measure
