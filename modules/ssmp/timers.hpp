#pragma once

#include "support/frequency.hpp"

#include <array>
#include <limits>
#include <utility>

namespace cyclescope::ssmp {

/// Stages 2 and 3 of one timer (anomie's SPC700 document, at TnTARGET).
struct Timer {
    bool enabled = false;
    std::uint8_t target = 0; ///< 0 means 256
    std::uint8_t count = 0;
    std::uint8_t output = 0; ///< 4 bits

    /// The comparison is for equality, so a count that is past its target goes all the way round.
    unsigned pulses_to_tick() const { return static_cast<std::uint8_t>(target - count - 1) + 1U; }

    void take(std::uint64_t pulses);
};

/// The three timers, which are only brought up to date when somebody looks.
///
/// Their clock is the number of cycles that have begun, so 1 in the first cycle. Stage 1 pulses when the
/// clock reaches 1, and then every 128, 128 and 16 cycles.
class Timers {
public:
    static constexpr unsigned count = 3;
    static constexpr Tick never = std::numeric_limits<Tick>::max();

    const Timer& operator[](unsigned index) const { return timers_[index]; }

    /// Ignores a clock that has already passed.
    void run_to(Tick clock) {
        if (clock <= clock_) {
            return;
        }
        if (pulses_by(clock, 2) != pulses_by(clock_, 2)) {
            deliver_pulses(clock);
        }
        clock_ = clock;
    }

    /// The clock at which a timer's output next goes up.
    Tick next_tick(unsigned index) const;

    /// Reads an output at `clock`, which clears it. Drivers poll, so the timers only run if it has gone up.
    std::uint8_t take_output(unsigned index, Tick clock) {
        if (clock >= known_ticks_[index]) {
            run_to(clock);
            known_ticks_[index] = next_tick(index);
        }
        return std::exchange(timers_[index].output, 0);
    }

    void set_output(unsigned index, std::uint8_t output) { timers_[index].output = output % 16; }
    void set_target(unsigned index, std::uint8_t target);
    /// A bit of CONTROL. Switching a timer on clears stages 2 and 3.
    void enable(unsigned index, bool on);
    /// Bits 0 and 3 of TEST, which gate stage 1 of all three.
    void gate(bool open);

private:
    static constexpr unsigned period_bits(unsigned index) { return index == 2 ? 4 : 7; }
    static constexpr Tick pulses_by(Tick clock, unsigned index) {
        return (clock + (Tick{1} << period_bits(index)) - 1) >> period_bits(index);
    }
    bool runs(unsigned index) const { return open_ && timers_[index].enabled; }
    void deliver_pulses(Tick clock);

    std::array<Timer, count> timers_{};
    std::array<Tick, count> known_ticks_{}; ///< no later than next_tick()
    Tick clock_ = 0;
    bool open_ = true;
};

} // namespace cyclescope::ssmp
