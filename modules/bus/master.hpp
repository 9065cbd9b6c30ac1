#pragma once

#include "modules/bus/clock_domain.hpp"
#include "modules/bus/cycle_extension.hpp"
#include "modules/bus/port.hpp"
#include "modules/bus/scheduler.hpp"

#include <functional>
#include <optional>

namespace cyclescope::bus {

/// Joins a core's Port to SystemC: its TLM-2.0 socket, its DMI pages and its turns with the Scheduler.
/// A chip module has one as a member:
///
///     Response transact(BusCycle& cycle) override { return master.serve(cycle); }
///     sc_spawn([this] { core.reset(); master.drive(core); });
class Master : tlm::tlm_bw_transport_if<> {
public:
    /// When drive() pauses the simulation: at the first instruction boundary where any of these holds.
    struct Stop {
        Tick tick = Port::never;
        std::uint64_t cycle = Port::never;
        std::function<bool()> condition; ///< tested after each instruction
    };

    /// What a target made of a cycle.
    struct Reply {
        Response response;
        Tick wait;
        Stall cause;
    };

    /// `frequency` is that of the Port's ticks. Construct it inside the module.
    Master(Scheduler& scheduler, Port& port, Frequency frequency);

    tlm::tlm_initiator_socket<> socket{"socket"};

    /// Set this if no other master of the Scheduler can touch this one's mapped pages or input lines. It then
    /// runs ahead of them between turns. Otherwise it only ever catches up with them.
    bool leads = false;

    /// Called on the master's thread just before it pauses the simulation.
    std::function<void()> on_pause;

    /// If set, this maps the memory that a target grants, for a chip that decides its own wait states.
    std::function<void(std::uint32_t address, std::span<std::uint8_t> memory, unsigned rights)> map_pages;

    Port& port() const { return port_; }
    const ClockDomain& clock() const { return clock_; }
    Scheduler& scheduler() const { return scheduler_; }

    /// Runs the core for ever. Call it from the module's thread.
    template <class Core>
    [[noreturn]] void drive(Core& core) {
        for (;;) {
            if (stop_is_due()) {
                pause();
            } else if (stop_.condition) {
                core.step();
                stop_requested_ = stop_.condition() || stop_requested_;
            } else {
                core.run();
            }
        }
    }

    /// Makes the rest of the module's thread, which must not return, a follower: see Scheduler::follow().
    [[noreturn]] void follow(std::function<void()> rest) { scheduler_.follow(member_, std::move(rest)); }

    /// Sets the next stop; it is cleared when reached. Call it while the simulation is paused, or before it
    /// starts.
    void stop_at(Stop stop);
    /// Stops at the end of the current instruction.
    void request_stop();

    /// The whole of a plain module's Handler: takes a turn if one is due, serves the cycle from a mapped page
    /// or through the socket, passes the time in whole CPU cycles, and sets the Port's horizon.
    Response serve(BusCycle& cycle);

    // ---- The parts of serve(), for a chip with events of its own. None passes time or sets the Port's
    // horizon.

    /// The tick at which the next turn is due. Keep the Port's horizon at or before it.
    Tick horizon() const { return horizon_; }
    /// The first tick that does not come before another master's turn.
    Tick next_turn() const { return next_turn_; }
    /// As horizon(), but with no regard to stops: for time in which no instruction can end.
    Tick free_until() const { return leads ? limit_ : turn_due_; }
    /// No stop comes before this tick, unless a target or the module itself calls request_stop().
    Tick earliest_stop() const { return stop_.condition || port_.probed() ? 0 : horizon_; }
    /// Takes a turn at `tick`, and so moves horizon().
    void synchronise(Tick tick);
    void synchronise() { synchronise(port_.now()); }
    /// Whether all that comes before `tick` has happened already, so that it needs no turn.
    bool has_turn(Tick tick) const { return tick < turn_due_; }
    /// A quicker synchronise(), for a caller that has notified no event and written no signal since its last
    /// turn.
    [[gnu::always_inline]] void take_turn(Tick tick) {
        scheduler_.take_turn(member_, clock_.value_of(tick));
        // The horizon of a master that leads does not depend on the others.
        if (leads && tick < horizon_ && limit_time_ == scheduler_.limit()) [[likely]] {
            find_next_turn();
        } else {
            update_horizon();
        }
    }
    /// Takes a turn at `tick` and sends the cycle through the socket. If the target allows DMI, maps its
    /// pages. A read that nobody answers gives the open bus; an acknowledge that nobody answers is
    /// autovectored; TLM_GENERIC_ERROR_RESPONSE is a bus error.
    Reply transport(BusCycle& cycle, Tick tick);

    // ---- Debug access, which takes no time and has no side effects. Possible once elaboration has ended.

    std::optional<std::uint8_t> peek(std::uint32_t address);
    bool poke(std::uint32_t address, std::uint8_t value);

private:
    bool stop_is_due() const {
        return stop_requested_ || port_.now() >= stop_.tick || port_.cycles() >= stop_.cycle;
    }
    void pause();
    [[gnu::always_inline]] void find_next_turn() {
        const Scheduler::Time next_turn = scheduler_.next_turn();
        next_turn_ = next_turn == Scheduler::never ? Port::never : clock_.tick_at_value(next_turn);
        turn_due_ = std::min(limit_, next_turn_);
    }
    void update_horizon();
    void map_direct_memory(std::uint32_t address);
    bool debug(tlm::tlm_command command, std::uint32_t address, std::uint8_t& value);

    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;

    Scheduler& scheduler_;
    Scheduler::Member member_;
    Port& port_;
    ClockDomain clock_;
    // As of the last turn.
    Scheduler::Time limit_time_ = 0;
    Tick limit_ = 0;
    Tick next_turn_ = 0;
    Tick turn_due_ = 0; ///< the earlier of those two
    Tick horizon_ = 0;
    Stop stop_;
    bool stop_requested_ = false;
    std::array<std::uint8_t, 2> bytes_{};
    tlm::tlm_generic_payload payload_;
    CycleExtension* extension_; ///< owned by payload_
};

} // namespace cyclescope::bus
