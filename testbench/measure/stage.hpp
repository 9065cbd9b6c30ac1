#pragma once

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

/// All that matters of where a step has left the CPU. It is two numbers, to be quick to compare.
class Arrival {
public:
    Arrival() = default;

    template <class State>
    [[gnu::always_inline]] explicit Arrival(const State& state, bool returned = false)
        : where_(whereabouts(state)),
          how_(status_of(state).mode | status_of(state).event << 8 | (returned ? 1 : 0) << 16) {}

    bus::Whereabouts where() const { return where_; }
    std::uint32_t pc() const { return where_; }
    std::uint32_t stack_pointer() const { return where_ >> 32; }
    ModeKey mode() const { return how_; }
    std::uint8_t event() const { return how_ >> 8; }
    /// To the snippet's caller, by a return that could have led elsewhere.
    bool returned() const { return how_ >> 16 != 0; }

    bool operator==(const Arrival&) const = default;

private:
    bus::Whereabouts where_ = ~bus::Whereabouts{0};
    std::uint32_t how_ = 0;
};

/// A Progress that some run has come to: what must be done there, and what has followed it so far.
struct Stage : Leg {
    struct Exit {
        Arrival arrival;
        Stage* next = nullptr;
    };

    Progress progress;
    std::array<Exit, 4> exits;
    Lanes needs = 0;  ///< the pending lanes that the instruction reads
    Lanes doubts = 0; ///< those that it is the first that may overwrite
    bool may_return =
        false; ///< it returns to the snippet's caller, unless the run has written at `return_frame`
    bool careful = false;    ///< the instruction must be taken alone, or cannot be taken
    bool kept = false;       ///< otherwise it lasts only until the next step has been taken
    std::uint64_t batch = 0; ///< the number of the latest Batch in which a run has ended well here
    ReturnFrame return_frame;
    Decoded instruction{};
    Decoded* original = nullptr; ///< what the snippet has there, even if the run has written over it

    /// Null if it is not known.
    [[gnu::always_inline]] Stage* after(const Arrival& arrival) const {
#pragma GCC unroll 4
        for (const Exit& exit : exits) {
            if (exit.arrival == arrival) {
                return exit.next;
            }
        }
        return nullptr;
    }
};

} // namespace cyclescope::measure
