#pragma once

#include "modules/sdsp/batch.hpp"
#include "support/frequency.hpp"

#include <limits>
#include <memory>

namespace cyclescope::sdsp {

/// A DSP that lags behind whoever uses its registers, so that it can run in whole passes.
///
/// Most registers are read once in a pass. A write before that step may as well come at the start of the
/// pass, and one after it at the end. Most reads of a status can be told from the start of the pass too, and
/// many in a row from a Batch that is played ahead.
///
/// In every call the steps before `tick` come first, and ticks never go back.
class Follower {
public:
    explicit Follower(Ram ram) : ram_(ram) {}

    /// Takes the place of a reset.
    void load(const Registers& registers);

    std::uint8_t read(std::uint8_t address, Tick tick) {
        return reg::is_status(address) ? read_status(address, tick) : written_[address % written_.size()];
    }
    /// Returns false if the write changed nothing. Drivers write many registers over again on each tick.
    bool write(std::uint8_t address, std::uint8_t data, Tick tick);
    void allow_ram_writes(bool allowed, Tick tick);

    /// The last tick at which this access is sure to read what it would at `tick`, or to change nothing, or
    /// else 0. That holds until anything is written or the DSP catches up.
    Tick read_repeats_until(std::uint8_t address, Tick tick);
    Tick write_repeats_until(std::uint8_t address, std::uint8_t data, Tick tick);

    /// Catches up, at least as far as the last write. Call it before writing RAM that the DSP might read.
    void run_to(Tick tick);
    /// A hint that run_to() will be called then, so that to play further ahead would be wasted.
    void expect_run_to(Tick tick) { expected_ = tick; }
    /// Catches up by calling `step(dsp)` for each step. Reads and writes must then be at now().
    template <class Step>
    void step_to(Tick tick, Step step) {
        for (; now_ < tick; ++now_) {
            step(dsp_);
        }
        run_to(tick);
    }

    /// The DSP has run the steps before now().
    const Dsp& dsp() const { return dsp_; }
    Tick now() const { return now_; }

    /// The output so far. The owner takes it away.
    Sound sound;

private:
    static constexpr Tick never = std::numeric_limits<Tick>::max();

    struct Write {
        std::uint8_t address;
        std::uint8_t data;
    };

    void catch_up(Tick tick);
    void run_dsp(Tick end);
    /// Runs up to the last end of a pass, and gives the steps that are left before `tick`.
    Span approach(Tick tick);
    bool endx_holds_at(Tick tick);
    void fade(std::uint8_t address, std::uint8_t data, Tick tick);
    void write_in_pass(std::uint8_t address, std::uint8_t data, Tick tick);
    void consider_preview();
    std::uint8_t read_status(std::uint8_t address, Tick tick);

    Ram ram_;
    Dsp dsp_;
    Tick now_ = 0;
    Registers written_ = dsp_.registers(); ///< with the late writes, and without the DSP's own
    std::vector<Write> late_;              ///< to registers that this pass has done with
    std::vector<Fades::Write> fades_;
    Tick last_change_ = 0; ///< to a register, or perhaps to the RAM
    Tick endx_holds_until_ = 0;
    Tick expected_ = never;
    std::unique_ptr<Batch> preview_; ///< prepared from now(), for reads of ENVX and OUTX
    unsigned watched_passes_ = 0;    ///< with such reads, since the last write
};

} // namespace cyclescope::sdsp
