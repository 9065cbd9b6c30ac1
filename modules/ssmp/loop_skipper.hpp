#pragma once

#include "modules/spc700/core.hpp"
#include "modules/ssmp/written_pages.hpp"

#include <algorithm>

namespace cyclescope::ssmp {

/// Passes over a polling loop in one go, with the same result as running it.
///
/// It runs one round, in which each access to a register says how long it would go on doing just what it did.
/// If the round ends with the registers and the RAM that it began with, more rounds can only repeat it.
class LoopSkipper {
public:
    LoopSkipper(spc700::Core& core, bus::Port& port) : core_(core), port_(port) {}

    /// Core::run(), and then a trial of a loop if one is due. From `cpu_turn` on, which may move meanwhile,
    /// the main CPU may yet change the ports.
    void run(const Tick& cpu_turn);

    /// The core did something that an idle loop would. May make the current run end after its instruction.
    void suspect() {
        if (mode_ == Mode::running && --patience_ == 0) {
            port_.watch(bus::Port::Watcher::core, true);
        }
    }

    bool trying() const { return mode_ == Mode::trying; }
    /// During a trial: if this cycle ran again before `tick`, it would change nothing and read the same.
    void repeats_until(Tick tick) { until_ = std::min(until_, tick); }
    /// During a trial: this cycle reads what the main CPU may change.
    void reads_port() { reads_port_ = true; }

    /// A write to RAM went to the Board, which may have mapped its page.
    void wrote_slowly(std::uint16_t address) {
        repeats_until(0);
        written_.note(address);
    }

    /// Something that a loop might read has been changed from outside.
    void disturb() { until_ = loops_until_ = 0; }
    /// The core is known to go on with a loop that changes nothing until this tick, unless it is disturbed.
    Tick loops_until() const { return loops_until_; }

private:
    enum class Mode : std::uint8_t { stepped_by_others, running, trying };

    /// Gives the ticks in one round, or 0 if the core is not in a loop that repeats.
    Tick try_round();

    spc700::Core& core_;
    bus::Port& port_;
    WrittenPages written_{port_};
    Tick until_ = 0;
    Tick loops_until_ = 0;
    bool reads_port_ = false;
    Mode mode_ = Mode::stepped_by_others;
    int patience_ = 1;      ///< suspicions left before the next trial
    unsigned failures_ = 0; ///< in a row
};

} // namespace cyclescope::ssmp
