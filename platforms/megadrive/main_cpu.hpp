#pragma once

#include "modules/bus/master.hpp"
#include "platforms/megadrive/skipper.hpp"

namespace cyclescope::megadrive {

/// The 68000 as the console wires it: with refresh, the arbiter, the VDP's interrupts and no /BERR.
/// It is the one master that takes turns with the Scheduler; the other chips follow it.
class MainCpu final : m68000::Shortcut, bus::Handler, public sc_core::sc_module {
    bus::Port port_{*this, m68000::geometry, m68000_period};
    m68000::Core core_{port_};

public:
    MainCpu(const sc_core::sc_module_name& name, bus::Scheduler& scheduler, Frequency master_clock,
            Arbiter& arbiter, Video& video, Io& io, std::span<std::uint8_t> ram);

    bus::Master master;

    m68000::Core& core() { return core_; }
    const m68000::Core& core() const { return core_; }
    /// Whether the caller is on the 68000's thread.
    bool is_running() const {
        return sc_core::sc_get_status() == sc_core::SC_RUNNING &&
               sc_core::sc_get_current_process_handle() == thread_;
    }
    /// The clocks of waiting loops that were passed over.
    std::uint64_t skipped_clocks() const { return skipper_.skipped(); }

    // For Master::drive().
    void step() { core_.step(); }
    void run();

private:
    // main_cpu.cpp
    bool registers_are_still();
    void skip_if_waiting();
    bus::Response transact(bus::BusCycle& cycle) override;
    bus::Response run_cycle(bus::BusCycle& cycle);
    void run_owed_cycle(bus::BusCycle& cycle);
    [[gnu::noinline]] void take_turn();
    void catch_up();
    [[gnu::noinline]] void await_bus();
    std::uint8_t* find_memory(const bus::BusCycle& cycle);
    bool has_port_at(std::uint32_t address) const { return area::vdp.holds(address) || io_.answers(address); }
    void serve(bus::BusCycle& cycle);
    void serve_port(bus::BusCycle& cycle);
    void show_open_bus(bus::BusCycle& cycle);
    void take_reply(const bus::BusCycle& cycle, const Reply& reply);
    [[gnu::noinline]] Reply transport(bus::BusCycle& cycle);
    void advance_arbiter(Tick bus_free);
    Tick horizon_at(Tick now, bool refreshes = true);
    Tick refresh_horizon(Tick now);

    // main_cpu_shortcut.cpp. It runs for every refresh, so the rarer work is kept out of line.
    void idle(unsigned clocks) override;
    int fetch(std::uint32_t address) override;
    int read(std::uint32_t address, unsigned bytes) override;
    int write(std::uint32_t address, unsigned bytes, std::uint16_t data) override;
    template <bus::Access kind>
    int hasten(std::uint32_t address, unsigned bytes, std::uint16_t data);
    template <bus::Access kind>
    [[gnu::flatten, gnu::noinline]] int hasten_near_event(std::uint32_t address, unsigned bytes,
                                                          std::uint16_t data);
    template <bus::Access kind>
    [[gnu::flatten, gnu::noinline]] int hasten_port(std::uint32_t address, unsigned bytes,
                                                    std::uint16_t data);
    bool await_z80();
    void end_hastened(Tick now, Tick refresh, unsigned clocks, bool on_bus);
    [[gnu::noinline]] void end_with_arbiter(Tick refresh, unsigned clocks, Tick bus_free);

    Arbiter& arbiter_;
    Io& io_;
    PlainMemory memory_;
    sc_core::sc_process_handle thread_;
    Refresh refresh_;
    Tick calm_until_ = 0;      ///< the Port's horizon, but for refresh
    bool ram_hidden_ = false;  ///< its refresh is due, so its pages are out of the tables
    bool runs_in_ram_ = false; ///< until it does, they need never go into the table for fetches
    LoopFinder loop_finder_;
    Skipper skipper_{port_, refresh_, arbiter_};
    Tick next_search_ = 0;
    decltype(m68000::State::r) last_registers_{}; ///< as run() last left them
};

} // namespace cyclescope::megadrive
