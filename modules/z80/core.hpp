#pragma once

#include "modules/bus/port.hpp"
#include "modules/z80/state.hpp"

namespace cyclescope::z80 {

/// A CPU cycle is one T-state.
inline constexpr bus::Geometry geometry{.address_bits = 16, .cycles_per_access = 3};

/// The inside of a Core.
struct Unit {
    State state;
    bus::Port& port;
};

/// The NMOS Z80, machine cycle by machine cycle. It needs no SystemC kernel.
///
/// The Port's Handler gives /WAIT with Port::stall(), and /BUSRQ with Port::delay() before a cycle for which
/// begins_machine_cycle() holds. It answers Access::acknowledge with the byte that the device puts on the
/// bus.
class Core {
public:
    explicit Core(bus::Port& port) : unit_{{}, port} {}

    State& state() { return unit_.state; }
    const State& state() const { return unit_.state; }

    /// What /RESET leaves behind. It takes no time.
    void reset();
    /// One instruction, the entry to one interrupt, or one idle fetch of HALT.
    void step();
    /// One step, and more until the Port's horizon.
    void run();

    /// True is asserted. Call these from the Handler or between steps.
    void set_int(bool asserted) { unit_.state.int_line = asserted; }
    void set_nmi(bool asserted) {
        unit_.state.nmi_edge = unit_.state.nmi_edge || (asserted && !unit_.state.nmi_line);
        unit_.state.nmi_line = asserted;
    }

private:
    Unit unit_;
};

} // namespace cyclescope::z80
