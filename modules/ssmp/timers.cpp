#include "modules/ssmp/timers.hpp"

namespace cyclescope::ssmp {

void Timer::take(std::uint64_t pulses) {
    if (pulses < pulses_to_tick()) {
        count += pulses;
        return;
    }
    const std::uint64_t rest = pulses - pulses_to_tick();
    const unsigned period = target == 0 ? 256 : target;
    output = (output + 1 + rest / period) % 16;
    count = rest % period;
}

void Timers::deliver_pulses(Tick clock) {
    for (unsigned index = 0; index < count; ++index) {
        if (runs(index)) {
            timers_[index].take(pulses_by(clock, index) - pulses_by(clock_, index));
        }
    }
}

Tick Timers::next_tick(unsigned index) const {
    if (!runs(index)) {
        return never;
    }
    const Tick pulse = pulses_by(clock_, index) + timers_[index].pulses_to_tick();
    return ((pulse - 1) << period_bits(index)) + 1;
}

void Timers::set_target(unsigned index, std::uint8_t target) {
    timers_[index].target = target;
    known_ticks_[index] = 0;
}

void Timers::enable(unsigned index, bool on) {
    Timer& timer = timers_[index];
    if (on && !timer.enabled) {
        timer.count = 0;
        timer.output = 0;
    }
    timer.enabled = on;
    known_ticks_[index] = 0;
}

void Timers::gate(bool open) {
    // Stage 1 is a square wave, and stage 2 counts its falls. Closing the gate while it is high makes one.
    for (unsigned index = 0; index < count; ++index) {
        const bool high = ((clock_ - 1) >> (period_bits(index) - 1) & 1) != 0;
        if (runs(index) && !open && high) {
            timers_[index].take(1);
        }
    }
    open_ = open;
    known_ticks_ = {};
}

} // namespace cyclescope::ssmp
