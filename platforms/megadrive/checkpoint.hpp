#pragma once

#include "modules/z80/core.hpp"
#include "platforms/megadrive/sound_bus.hpp"

#include <vector>

namespace cyclescope::megadrive {

/// The Z80 and all that is private to it, between two instructions, and what the 68000's bus has answered it
/// since. That is enough to run it again to any later cycle.
class Checkpoint {
public:
    /// How a cycle on the 68000's bus ended.
    struct Answer {
        std::uint8_t data;
        Tick wait;
    };

    Checkpoint(z80::Core& core, bus::Port& port, SoundBus& sound_bus)
        : core_(core), port_(port), sound_bus_(sound_bus) {}

    void take();
    /// Goes back to it. The answers noted since then come again from repeat().
    void rewind();

    void note(Answer answer);
    /// Gives the next of those, if one is left.
    bool repeat(Answer& answer) {
        const bool left = repeated_ < answers_.size();
        answer = left ? answers_[repeated_++] : answer;
        return left;
    }

    /// Call it just after take(). Runs a few instructions; if they come back to the checkpoint, the Z80 can
    /// only go round again, and so it skips the whole turns that end before the Port's horizon. `served`
    /// counts the cycles that were not plain RAM.
    void skip_idle_loop(const std::uint64_t& served);

private:
    z80::Core& core_;
    bus::Port& port_;
    SoundBus& sound_bus_;

    z80::State state_;
    bus::Port::Account account_;
    SoundBus saved_bus_;
    std::vector<Answer> answers_;
    std::size_t repeated_ = 0;
};

} // namespace cyclescope::megadrive
