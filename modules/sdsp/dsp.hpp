#pragma once

#include "modules/sdsp/fades.hpp"
#include "modules/sdsp/mixer.hpp"
#include "modules/sdsp/schedule.hpp"
#include "modules/sdsp/voices.hpp"

#include <optional>
#include <vector>

namespace cyclescope::sdsp {

/// Frames of output: left and right samples in turn.
using Sound = std::vector<Sample>;

/// The RAM that a DSP may come to touch. Whoever shares the RAM can leave the DSP behind while it keeps
/// clear of this.
struct Reach {
    /// Each voice may go by the old or the new value of both DIR and VxSRCN.
    static constexpr std::size_t most_entries = 4 * voice_count;

    Extents<EchoRing::most_extents + 2 * voice_count + 4 * most_entries> touched; ///< read or written
    Extents<EchoRing::most_extents> written; ///< of those, the echo buffer while it is written
    Extents<most_entries> directory;         ///< of those, the bytes that the rest was worked out from
    LaneSet resting = 0;                     ///< voices left out, because they are silent and do not move

    /// Whether a write to this register can make the DSP go beyond it.
    bool depends_on(std::uint8_t address) const;
};

/// The S-DSP: a plain copyable value that needs no SystemC kernel. A frame has 32 steps, one to a cycle of
/// the S-SMP, numbered as in anomie's S-DSP document.
class Dsp {
public:
    /// As after reset: FLG is $E0, and every voice is released.
    Dsp();
    /// From a snapshot that has only the registers. The voices in KON start afresh, and the others are
    /// silent.
    explicit Dsp(const Registers& registers);

    /// $80-$FF are read-only mirrors of $00-$7F.
    std::uint8_t read(std::uint8_t address) const { return registers_[address % 0x80]; }
    void write(std::uint8_t address, std::uint8_t data);
    /// Bit 1 of the S-SMP's TEST register.
    void allow_ram_writes(bool allowed) { echo_.ring.may_write = allowed; }

    /// Runs one step. Step 27 adds a frame to `sound`.
    void step(RamBus& ram, Sound& sound);
    /// Runs `steps` of them, with the same result. It is fastest from one `first_step` to another.
    void run(std::uint64_t steps, Ram bytes, Sound& sound, Fades fades = {});

    /// What read() would give after `steps` more of this pass, if that is quick to tell.
    std::optional<std::uint8_t> foresee(std::uint8_t address, unsigned steps) const;
    /// How many passes, up to `most`, will go by before a voice starts or one of those `among` ends its
    /// sample. It may say too few, and says 0 within a pass. It holds until a register or the RAM is written.
    unsigned passes_with_no_end(LaneSet among, unsigned most, Ram ram) const;
    /// Finds all that the next `frames` can touch, unless a register that it depends on is written.
    void find_reach(unsigned frames, Ram ram, Reach& reach) const;

    unsigned next_step() const { return (done_ + first_step) % steps_per_frame; }
    /// The steps of this pass that have run.
    unsigned steps_done() const { return done_; }
    Registers registers() const;
    const Voices& voices() const { return voices_; }

    bool operator==(const Dsp&) const = default;

private:
    friend class Batch;

    /// Registers of one bit a voice, and DIR, as they were last read.
    struct Latches {
        LaneSet pmon = 0;
        LaneSet non = 0;
        LaneSet eon = 0;
        LaneSet kon = 0;
        LaneSet koff = 0;
        std::uint8_t dir = 0;

        bool operator==(const Latches&) const = default;
    };

    /// Values on their way to ENVX and OUTX. On the chip all voices share them, so a write replaces them all.
    struct Status {
        Lanes envx{};
        Lanes outx{};

        bool operator==(const Status& other) const { return same_lanes(*this, other); }
    };

    template <class Memory>
    void run_span(Span span, Memory& ram, Sound& sound);

    // The voices' stages, in stages.hpp.
    template <class Memory>
    void prepare_voices(Span span, LaneSet among, Memory& ram);
    template <class Memory>
    void read_directory(LaneSet set, Memory& ram);
    void make_output(LaneSet set);
    Envelopes::Settings envelope_settings() const;
    void follow_keys(LaneSet set);
    template <class Memory>
    void move(LaneSet set, bool whole_pass, Memory& ram);
    void show_status(Span span);

    // The steps that belong to no voice, also there.
    template <class Memory>
    void run_echo(Span span, Memory& ram);
    Stereo finish_frame();
    void latch_routing();
    void retire_keys();
    void poll_keys();
    void count(Counter& counter, Noise& noise) const;

    RegisterFile registers_;
    Voices voices_;
    Status status_;
    Mixer mixer_;
    Echo echo_;
    Counter counter_;
    Noise noise_;
    Latches latched_;
    LaneSet pending_kon_ = 0; ///< written to KON and not yet acted on
    LaneSet looped_ = 0;      ///< in this frame
    LaneSet ending_ = 0;      ///< of those, on their way to ENDX
    bool polling_ = true;     ///< KON and KOFF count in every other frame
    unsigned done_ = place_of(0);
};

} // namespace cyclescope::sdsp
