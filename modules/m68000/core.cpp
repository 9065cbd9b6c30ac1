#include "modules/m68000/core.hpp"

#include "modules/m68000/decoder.hpp"
#include "modules/m68000/exceptions.hpp"

#include <algorithm>

namespace cyclescope::m68000 {
namespace {

/// Instructions jump to one another for this many clocks at most. That bounds the stack in a build which does
/// not turn their last calls into jumps.
constexpr unsigned longest_chain = 2048;

} // namespace

Core::Core(bus::Port& port) : unit_(port, Decoder::table()) {}

void Core::reset() {
    unit_.state.event = Event::held_in_reset;
    attend(true);
}

void Core::step() {
    advance(true);
}

void Core::run() {
    do {
        advance(false);
    } while (unit_.port.credit >= 0);
}

void Core::run_briefly() {
    advance(false);
}

void Core::follow(bus::Route& route) {
    advance(true, &route);
}

void Core::set_ipl(unsigned level, Tick since) {
    InterruptInputs& inputs = unit_.state.interrupts;
    if (level != inputs.level) {
        inputs.earlier_level = std::exchange(inputs.level, level);
        inputs.changed = since;
        inputs.level_7_taken = inputs.level_7_taken && level != 7;
        unit_.review_interrupts();
    }
}

[[gnu::always_inline]] inline void Core::advance(bool one_step, bus::Route* route) {
    if (needs_attention()) [[unlikely]] {
        attend(one_step);
    } else {
        unit_.port.begin();
        execute(one_step, route);
    }
}

/// The State is open to its owner between steps, so none of this can be remembered from the last one.
[[gnu::always_inline]] inline bool Core::needs_attention() const {
    const State& state = unit_.state;
    return (state.interrupts.level | state.interrupts.accepted) != 0 || state.trace_pending ||
           state.tracing() || state.event >= Event::stopped || unit_.watching();
}

/// A step in which an interrupt, tracing, a stop or a halt may play a part.
void Core::attend(bool one_step) {
    State& state = unit_.state;
    unit_.review_interrupts();
    unit_.port.begin();
    unit_.window.end = 0;
    switch (state.next_event()) {
    case Event::held_in_reset: take_reset(unit_); break;
    case Event::trace: take_trace(unit_); break;
    case Event::interrupt: take_interrupt(unit_); break;
    case Event::none:
        state.trace_pending = state.tracing();
        execute(one_step || state.tracing());
        break;
    default: wait(one_step); break;
    }
}

[[gnu::always_inline]] inline void Core::execute(bool one_step, bus::Route* route) {
    State& state = unit_.state;
    state.event = Event::none;
    unit_.floor = one_step ? BusUnit::no_further : unit_.port.credit - unit_.clock_cost * longest_chain;
    unit_.open_window(state.pc + 4);
    bus::Port& port = unit_.port;
    do {
        unit_.table[state.ir](unit_, port.credit, state.pc + 4, state.ir, state.irc, port.open_bus);
    } while (route != nullptr && port.credit >= 0 && state.event == Event::none && !state.tracing() &&
             state.interrupts.accepted == 0 && route->leads_on(whereabouts(state)));
    if (state.event != Event::none) [[unlikely]] {
        take_raised_exception(unit_);
    }
}

void Core::wait(bool one_step) {
    bus::Port& port = unit_.port;
    if (!one_step && port.credit > 0 && unit_.state.supervisor()) {
        port.credit %= unit_.clock_cost * BusUnit::waiting_clocks;
    }
    if (unit_.state.event == Event::halted) {
        unit_.signal(pin::halt, BusUnit::waiting_clocks);
    } else {
        unit_.wait_for_interrupt();
        // The chip waits by running STOP again and again, which it may not do if that has cleared S.
        if (!unit_.state.supervisor() && unit_.state.interrupts.accepted == 0) {
            unit_.state.event = Event::privilege_violation;
            take_raised_exception(unit_);
        }
    }
}

} // namespace cyclescope::m68000
