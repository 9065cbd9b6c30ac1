#pragma once

#include "modules/bus/route.hpp"
#include "testbench/measure/code_map.hpp"
#include "testbench/measure/outcome.hpp"

namespace cyclescope::measure {

/// How far a run has come. It depends on the path that the run has taken, and not on its data.
struct Progress {
    Lanes pending = 0;  ///< data lanes whose initial value is neither in place nor overwritten
    Lanes doubtful = 0; ///< of those, the ones that an instruction may or may not have overwritten
    Lanes changed = 0;
    std::uint32_t watched = Subject::nowhere; ///< where the clock starts, or after that where the run stops
    std::uint32_t last = 0; ///< the address of the instruction about to run, or of the one that ended the run
    std::uint32_t entry_stack = 0;
    std::uint32_t open_calls = 0;
    std::int32_t depth = 0;   ///< of the stack, not counting the return that ends the run
    std::int32_t deepest = 0; ///< that pushes have taken it
    End end = End::running;
    std::uint8_t event = 0;
    ModeKey mode = 0;
    bool timing = false;

    bool operator==(const Progress&) const = default;
};

/// All that matters of where a step has left the CPU.
struct Arrival {
    bus::Whereabouts whereabouts = ~bus::Whereabouts{0};
    ModeKey mode = 0;
    std::uint8_t event = 0;
    bool returned = false; ///< to the snippet's caller

    bool operator==(const Arrival&) const = default;
};

template <class State>
[[gnu::always_inline]] inline Arrival arrival_of(const State& state, bool returned = false) {
    const Status status = status_of(state);
    return {whereabouts(state), status.mode, status.event, returned};
}

/// A Progress that some run has come to: what must be done there, and what has followed it so far.
struct Stage : bus::Waypoint {
    struct Exit {
        Arrival arrival;
        Stage* next = nullptr;
    };

    Progress progress;
    std::array<Exit, 4> exits;
    Lanes needs = 0;         ///< the pending lanes that the instruction reads
    Lanes doubts = 0;        ///< those that it is the first that may overwrite
    bool may_return = false; ///< it is a return that may go to the snippet's caller
    bool plain = false;      ///< none of these, and complete: the core can simply run it
    bool kept = false;       ///< otherwise it lasts only until the next step has been taken
    Decoded instruction{};
    Decoded* original = nullptr; ///< what the snippet has there, even if the run has written over it

    /// Null if it is not known.
    Stage* after(const Arrival& arrival) const {
        for (const Exit& exit : exits) {
            if (exit.arrival == arrival) {
                return exit.next;
            }
        }
        return nullptr;
    }
};

} // namespace cyclescope::measure
