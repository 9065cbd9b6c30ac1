#pragma once

#include "modules/bus/port.hpp"
#include "modules/bus/route.hpp"
#include "modules/spc700/state.hpp"

namespace cyclescope::spc700 {

inline constexpr bus::Geometry geometry{.address_bits = 16, .cycles_per_access = 1};

constexpr bus::Whereabouts whereabouts(const State& state) {
    return bus::whereabouts(state.pc, state.sp);
}

/// The Sony SPC700, exact in every bus cycle. Its only input is reset. Needs no SystemC kernel.
class Core {
public:
    explicit Core(bus::Port& port) : port_(port) {}

    /// Current between instructions.
    State& state() { return state_; }
    const State& state() const { return state_; }

    /// Clears the registers and reads the vector at $FFFE, in two cycles.
    void reset();
    /// Runs one instruction. A halted core goes once round its loop: a read at pc and an idle cycle.
    void step();
    /// Runs at least one instruction, and goes on until the Port's horizon, a BRK or a halt.
    void run();
    /// One step, and more for as long as `route` leads on. It stops, without asking the route, after an event
    /// and whenever the Port has no credit.
    void follow(bus::Route& route);

private:
    bus::Port& port_;
    State state_;
};

} // namespace cyclescope::spc700
