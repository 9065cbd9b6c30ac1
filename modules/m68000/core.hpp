#pragma once

#include "modules/bus/route.hpp"
#include "modules/m68000/bus_unit.hpp"

namespace cyclescope::m68000 {

constexpr bus::Whereabouts whereabouts(const State& state) {
    return bus::whereabouts(state.pc, state.a(7));
}

/// The MC68000, bus cycle by bus cycle. It needs no SystemC kernel.
///
/// The Port's Handler stands for the rest of the board. It gives wait states with Port::stall(), and takes
/// the bus away or holds /HALT with Port::delay(). It answers an Access::acknowledge cycle, whose level is in
/// A3-A1, with a vector in the data, Response::autovector, or Response::error for a spurious interrupt.
/// After Response::autovector, from any cycle, the core itself adds the wait for the E clock.
class Core {
public:
    explicit Core(bus::Port& port);

    /// Within run(), `pc` is current only while the Port is watched.
    State& state() { return unit_.state; }
    const State& state() const { return unit_.state; }

    /// The reset exception: reads the stack pointer and the program counter, and fills the prefetch queue.
    void reset();
    /// One instruction, with any exception that it raises, or the entry to one interrupt or trace exception.
    void step();
    /// One step, and more until the Port's horizon.
    void run();
    /// The same, but it returns after a few thousand clocks at most.
    void run_briefly();
    /// It must outlive the core.
    void set_shortcut(Shortcut& shortcut) { unit_.shortcut = &shortcut; }
    /// One step, and more for as long as `route` leads on. It stops, without asking the route, after an event
    /// and whenever the Port has no credit.
    void follow(bus::Route& route);

    /// The level that /IPL2-0 encode, 0 for none. Call it from the Handler or between steps. `since` is when
    /// the pins changed, by default now; the core must have been told by the end of the next cycle to start.
    void set_ipl(unsigned level, Tick since);
    void set_ipl(unsigned level) { set_ipl(level, unit_.port.now()); }

private:
    void advance(bool one_step, bus::Route* route = nullptr);
    bool needs_attention() const;
    void attend(bool one_step);
    void execute(bool one_step, bus::Route* route = nullptr);
    void wait(bool one_step);

    BusUnit unit_;
};

} // namespace cyclescope::m68000
