#pragma once

#include "modules/sdsp/dsp.hpp"
#include "support/frequency.hpp"

#include <limits>

namespace cyclescope::sdsp {

/// A DSP that lags behind whoever uses its registers, so that it can run in whole passes.
///
/// Most registers are read once in a pass. A write before that step may as well come at the start of the
/// pass, and one after it at the end. Most reads of a status can be told from the start of the pass too.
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
    /// Catches up by calling `step(dsp)` for each step. The DSP must be past the last write.
    template <class Step>
    void step_to(Tick tick, Step step) {
        endx_holds_until_ = 0;
        for (; now_ < tick; ++now_) {
            step(dsp_);
        }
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

    /// Runs up to the last end of a pass, and gives the steps that are left before `tick`.
    Span approach(Tick tick);
    bool endx_holds_at(Tick tick);
    std::uint8_t read_status(std::uint8_t address, Tick tick);

    Ram ram_;
    Dsp dsp_;
    Tick now_ = 0;
    Registers written_ = dsp_.registers(); ///< with the late writes, and without the DSP's own
    std::vector<Write> late_;              ///< to registers that this pass has done with
    Tick last_write_ = 0;
    Tick endx_holds_until_ = 0;
};

} // namespace cyclescope::sdsp
