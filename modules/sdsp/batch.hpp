#pragma once

#include "modules/sdsp/dsp.hpp"

namespace cyclescope::sdsp {

/// Makes many frames at once, in which only Fades are written and no voice starts or is cut off.
///
/// Then the latches never change, and the envelopes, the voices, the mixer and the echo can each do all the
/// frames in turn, in short loops over what the stages use.
class Batch {
public:
    static constexpr unsigned fewest_frames = 3;
    static constexpr unsigned most_frames = 64;

    /// To be asked just after a whole pass, which has loaded every latch.
    static bool may_follow(const Dsp& dsp);

    Batch(Dsp& dsp, PlainRam ram, unsigned frames);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    unsigned steps() const { return frames_.size() * steps_per_frame; }

    /// Plays the voices, and changes nothing outside the batch. Returns false if a voice meets the end of its
    /// sound or reads what the echo writes.
    bool prepare();
    /// Once prepared: what an ENVX or OUTX will show after fewer than steps().
    std::uint8_t read(std::uint8_t address, unsigned steps) const;
    /// Once prepared: moves the DSP past the batch, which begins when the run has `steps_left`.
    void commit(Sound& sound, Fades& fades, std::uint64_t steps_left);

private:
    static constexpr int row_size = (brr::Windows::size + most_frames) * brr::group_size;
    static constexpr Lanes row_starts = Lanes{0, 1, 2, 3, 4, 5, 6, 7} * std::int16_t{row_size};

    struct Frame {
        UnsignedLanes samples; ///< their indices in the rows
        UnsignedLanes weights;
        Lanes levels;
        Lanes sound; ///< the voices' outputs, and then their sums
        Sample noise;
    };

    Lanes meeting_echo(Lanes first, int size) const;
    bool read_directory();
    bool read_headers();
    brr::Decoder read_group() const;
    bool advance(Lanes mask);

    void shape();
    bool play();
    bool decode(Lanes groups);
    void put_in_rows(const brr::Group& samples, std::size_t place);
    bool play_modulated(LaneSet modulated);

    std::span<Frame> heard_frames() const;
    void mix(Fades& fades, std::uint64_t steps_left);
    void run_echo(Sound& sound);
    void finish();

    Dsp& dsp_;
    PlainRam ram_;
    std::array<Frame, most_frames> room_;
    std::span<Frame> frames_;
    std::array<Sample, voice_count * row_size> rows_; ///< for each voice, its window and all that it decodes
    Extents<EchoRing::most_extents> echo_writes_;

    // Copies, until the commit.
    Voices voices_;
    Counter counter_;
    Noise noise_;
    LaneSet looped_ = 0;

    Lanes heard_;
    Lanes reading_; ///< the voices for which the RAM matters
};

} // namespace cyclescope::sdsp
