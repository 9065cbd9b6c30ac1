#pragma once

#include "modules/sdsp/envelope.hpp"
#include "modules/sdsp/gauss.hpp"

namespace cyclescope::sdsp {

/// The eight voices, each in a lane.
struct Voices {
    /// Frames from a key-on to the first update of the envelope.
    static constexpr int start_frames = 5;

    /// What the early stages of a frame read from the registers and RAM, for the later ones.
    struct Latches {
        Lanes source{};
        Lanes next_block{}; ///< from the directory: the sample's start while starting, else its loop
        Lanes pitch{};
        Lanes adsr1{};
        Lanes header{};
        Lanes first_byte{}; ///< of the next group
    };

    Latches latched;
    brr::Cursors cursors;
    brr::Windows windows;
    Lanes position{}; ///< in the window
    Envelopes envelopes;
    Lanes output{};   ///< after the envelope and before the volumes
    Lanes envx{};     ///< the top bits of the level that made `output`
    Lanes starting{}; ///< counts down from `start_frames`

    /// These will decode a group when they next move.
    Lanes decoding() const { return position > group_length - 1; }

    Lanes next_output(LaneSet noisy, Noise noise) const {
        return output_of(interpolate(windows, position), noisy, noise.sample(), envelopes.levels());
    }
    static Lanes output_of(Lanes samples, LaneSet noisy, Sample noise, Lanes levels) {
        if (noisy != 0) {
            assign(noisy, samples, splat(noise));
        }
        return apply_envelope(samples, levels);
    }
    /// However far modulation pushes it, a voice moves by at most one group a frame.
    Lanes next_position() const { return add_clamping(position & splat(group_length - 1), latched.pitch); }

    /// Moves past a group. Gives the voices whose sample that ended.
    LaneSet advance_cursors(Lanes mask) {
        return set_of(cursors.advance(mask, latched.header, latched.next_block));
    }

    /// Each goes by the output of the voice before it, which comes earlier in the frame. Voice 0 has none.
    void modulate_pitches(LaneSet set) {
        latched.pitch =
            modulate(latched.pitch, pick<7, 8, 9, 10, 11, 12, 13, 14>(Lanes{}, output) & mask_of(set));
    }

    /// A frame after key-on: the first points the voice at its sample, and the next three fill the window.
    void continue_start(Lanes mask) {
        const Lanes first = mask & (starting == start_frames);
        cursors.restart(first, latched.next_block);
        windows.rewind(first);
        latched.header &= ~first;

        starting -= mask & 1;
        const Lanes filling = (starting > 0) & (starting <= brr::Windows::size);
        position = mask ? filling & group_length : position;
        latched.pitch &= ~mask;
        envelopes.hold_at_zero(mask);
    }

    bool operator==(const Voices& other) const { return same_lanes(*this, other); }
};

inline Lanes outx_of(Lanes outputs) {
    return outputs >> 8 & 0xFF;
}

/// Where the directory at page `dir` has the start addresses of sources. The loop address follows each.
inline Lanes directory_entries(std::uint8_t dir, Lanes sources) {
    return add_wrapping(splat(dir * 0x100), sources * 4);
}

} // namespace cyclescope::sdsp
