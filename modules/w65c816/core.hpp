#pragma once

#include "modules/bus/port.hpp"
#include "modules/bus/route.hpp"
#include "modules/w65c816/state.hpp"

namespace cyclescope::w65c816 {

inline constexpr bus::Geometry geometry{.address_bits = 24, .cycles_per_access = 1};

/// The second cycle of WDM. The published vectors have it idle; in a 5A22 it takes the time of a fetch
/// (test_hdmatiming, row 2).
enum class Wdm : std::uint8_t { idles, fetches };

constexpr bus::Whereabouts whereabouts(const State& state) {
    return bus::whereabouts(state.address(), state.s);
}

/// The WDC 65c816, with no need of a SystemC kernel. All that it does is a sequence of cycles on its Port.
///
/// The Port's Handler plays RDY by lengthening a cycle, and ABORT by answering Response::error.
class Core {
public:
    explicit Core(bus::Port& port, Wdm wdm = Wdm::idles) : port_(port), wdm_(wdm) {}

    State& state() { return state_; }
    const State& state() const { return state_; }

    /// Runs the reset sequence at once: seven cycles, of which the last two read the vector.
    void reset();
    /// One instruction, one byte of a block move, one exception entry, or one cycle of a halt.
    void step();
    /// At least one step, and more while the Port has credit.
    void run();
    /// One step, and more for as long as `route` leads on. It stops, without asking the route, after an
    /// event, after an instruction that may change M, X or E, and whenever the Port has no credit.
    void follow(bus::Route& route);

    // Inputs, true when asserted (the pin is low). Change them in the Handler or between runs.
    void set_irq(bool asserted);
    void set_nmi(bool asserted);
    /// Abandons the instruction. The CPU idles until this is released, then runs the reset sequence.
    void set_reset(bool asserted);

private:
    friend class BusUnit;

    void advance(bus::Credit stop, bus::Route* route);
    bool attend(bus::Credit stop);
    void finish();
    void enter(Event exception);
    void halt(bus::Credit stop);
    void wait_cycle(std::uint16_t next, std::uint16_t pins);

    /// A cycle that could not be done inline.
    [[gnu::always_inline]] std::uint8_t transact(bus::BusCycle&& cycle) {
        if (watching_ && !sample_lines()) [[unlikely]] {
            return 0;
        }
        cycle.pins |= mode_pins_;
        if (port_.transact(cycle) == bus::Response::error) [[unlikely]] {
            take_abort();
        }
        return cycle.data;
    }
    [[gnu::noinline]] bool sample_lines();
    [[gnu::noinline]] void take_abort();
    Event most_urgent() const;
    void watch_lines();
    void abandon();

    State state_;
    bus::Port& port_;
    Wdm wdm_;
    std::uint16_t mode_pins_ = 0; ///< E, M and X, which hold for a whole instruction
    bool watching_ = false;
    bool abandoned_ = false; ///< ABORT or RESET came within this step, which is to be undone
    State undone_;
};

} // namespace cyclescope::w65c816
