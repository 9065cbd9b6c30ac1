#pragma once

#include "modules/sdsp/registers.hpp"

/// When the DSP does what. Steps and the stages S1 to S9 are those of anomie's S-DSP document.
namespace cyclescope::sdsp {

/// A pass is the 32 steps from this one on. In it every voice makes its output, moves and is mixed, and no
/// RAM is written once that has begun, so each stage can be done for all voices at once.
inline constexpr unsigned first_step = 29;

/// How many steps of a pass come before this one.
constexpr unsigned place_of(unsigned step) {
    return (step - first_step) % steps_per_frame;
}

/// Some of the steps of a pass, with a bit for each place.
using Places = std::uint32_t;

/// Work that is done for each lane in turn.
class Stage {
public:
    explicit constexpr Stage(const std::array<unsigned, lane_count>& steps) {
        for (unsigned lane = 0; lane < lane_count; ++lane) {
            places_[lane] = place_of(steps[lane]);
            for (unsigned later = places_[lane] + 1; later <= steps_per_frame; ++later) {
                done_before_[later] |= 1U << lane;
            }
        }
    }

    constexpr Places place(unsigned lane) const { return Places{1} << places_[lane]; }
    constexpr LaneSet done_before(unsigned place) const { return done_before_[place]; }

private:
    std::array<std::uint8_t, lane_count> places_{};
    std::array<LaneSet, steps_per_frame + 1> done_before_{};
};

/// The chart of a frame.
namespace stage {
// clang-format off
//                             for voice      0   1   2   3   4   5   6   7
inline constexpr Stage select_source       {{17, 20, 31,  2,  5,  8, 11, 14}}; ///< S1: SRCN
inline constexpr Stage read_directory      {{21,  0,  3,  6,  9, 12, 15, 18}}; ///< S2: also PITCHL and ADSR1
inline constexpr Stage complete_pitch      {{22,  1,  4,  7, 10, 13, 16, 19}}; ///< S3a: PITCHH
inline constexpr Stage read_block          {{25,  1,  4,  7, 10, 13, 16, 19}}; ///< S3b
inline constexpr Stage make_output         {{30,  1,  4,  7, 10, 13, 16, 19}}; ///< S3c: ADSR2, GAIN and FLG
inline constexpr Stage move_and_mix_left   {{31,  2,  5,  8, 11, 14, 17, 20}}; ///< S4: VOLL
inline constexpr Stage mix_right           {{ 0,  3,  6,  9, 12, 15, 18, 21}}; ///< S5: VOLR
inline constexpr Stage prepare_outx        {{ 1,  4,  7, 10, 13, 16, 19, 22}}; ///< S6
inline constexpr Stage show_endx           {{ 2,  5,  8, 11, 14, 17, 20, 23}}; ///< S7
inline constexpr Stage show_outx           {{ 3,  6,  9, 12, 15, 18, 21, 24}}; ///< S8
inline constexpr Stage show_envx           {{ 4,  7, 10, 13, 16, 19, 22, 25}}; ///< S9

inline constexpr Stage take_coefficient    {{22, 23, 23, 24, 24, 24, 25, 25}}; ///< for each tap of the filter
inline constexpr Stage take_volume         {{26, 27, 26, 27, 26, 26, 26, 26}}; ///< see Mixer::volumes_in()
// clang-format on
} // namespace stage

/// The voices that begin their next frame at the end of a pass: with S1, and with S2 to S3b.
inline constexpr LaneSet selects_ahead = 0b11;
inline constexpr LaneSet prepares_ahead = 0b01;

/// The steps that belong to no lane.
namespace step {
inline constexpr unsigned read_left_echo = 22;
inline constexpr unsigned read_right_echo = 23;
inline constexpr unsigned finish_frame = 27;     ///< PMON and FLG
inline constexpr unsigned latch_routing = 28;    ///< NON, EON, DIR and FLG
inline constexpr unsigned write_left_echo = 29;  ///< KON, ESA, EDL and FLG
inline constexpr unsigned write_right_echo = 30; ///< KON, KOFF and FLG
} // namespace step

/// Steps in a row within a pass, by their places.
struct Span {
    unsigned from = 0;
    unsigned to = steps_per_frame;

    constexpr bool whole() const { return from == 0 && to == steps_per_frame; }
    constexpr bool has(unsigned step) const { return place_of(step) >= from && place_of(step) < to; }
    constexpr LaneSet lanes(const Stage& stage) const {
        return stage.done_before(to) ^ stage.done_before(from);
    }
    constexpr Places places() const { return (std::uint64_t{1} << to) - (std::uint64_t{1} << from); }
};

} // namespace cyclescope::sdsp
