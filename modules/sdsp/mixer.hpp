#pragma once

#include "modules/sdsp/echo.hpp"

namespace cyclescope::sdsp {

/// Adds up the voices and the filtered echo, for the output and for the echo buffer.
struct Mixer {
    std::array<Lanes, 2> voices{}; ///< after VOLL and VOLR
    Lanes volumes{};               ///< as volumes_in() gives them

    /// MVOLL, MVOLR, EVOLL and EVOLR, and EFB in the other lanes.
    static Lanes volumes_in(const RegisterFile& registers) {
        return pick<0, 1, 2, 3, 8, 8, 8, 8>(registers.column(reg::mvol), registers.column(reg::efb));
    }

    /// Left and right of all voices, and then of those in EON, in the first four lanes.
    Lanes add_voices(LaneSet eon) const {
        // The sums clamp after each voice, so the voices go in one by one.
        const auto all = interleave<1>(voices[left], voices[right]);
        const auto echoing = interleave<1>(voices[left] & mask_of(eon), voices[right] & mask_of(eon));
        Lanes sums{};
        const auto add_two = [&](Lanes two) {
            sums = add_clamping(add_clamping(sums, two), pick<4, 5, 6, 7, 4, 5, 6, 7>(two));
        };
        const auto add_four = [&](const std::array<Lanes, 2>& four) {
            add_two(four[0]);
            add_two(four[1]);
        };
        add_four(interleave<2>(all[0], echoing[0]));
        add_four(interleave<2>(all[1], echoing[1]));
        return sums;
    }

    /// The output, and then what goes into the echo buffer, in the first four lanes.
    Lanes add_echo(Lanes sums, Lanes echo) const {
        const Lanes scaled = scale(pick<0, 1, 8, 9, 8, 9, 8, 9>(sums, echo), volumes);
        const Lanes dry = pick<0, 1, 10, 11, 4, 5, 6, 7>(scaled, sums);
        return add_clamping(dry, pick<2, 3, 4, 5, 6, 7, 0, 1>(scaled));
    }

    bool operator==(const Mixer& other) const { return same_lanes(*this, other); }
};

} // namespace cyclescope::sdsp
