#pragma once

#include "modules/bus/master.hpp"
#include "modules/ricoh5a22/tracer.hpp"

#include <tlm_utils/simple_initiator_socket.h>

namespace cyclescope::ricoh5a22 {

/// The pins of a 5A22 that are no bus.
struct Wiring {
    std::function<Line()> next_line;                     ///< see Board
    std::function<void(std::uint8_t, Tick)> set_io_pins; ///< likewise
    Controllers& controllers;
};

/// The 5A22 as a TLM-2.0 initiator. It resets itself at time zero. The chip alone decides how long a cycle
/// lasts, so wait states and delays that targets ask for are ignored.
class Cpu : public sc_core::sc_module, Board {
    Chip chip_{*this};

public:
    Cpu(const sc_core::sc_module_name& name, bus::Scheduler& scheduler, Frequency master_clock,
        Wiring wiring);

    /// Its socket carries the A bus, and $2140-$21FF of the B bus under those addresses.
    bus::Master master;
    /// $2100-$213F. No other master can reach the PPU, so no turn is taken: the time of an access is the
    /// `start` of its CycleExtension, whose `cycle` is left empty, and is not in its delay.
    tlm_utils::simple_initiator_socket<Cpu> ppu{"ppu"};

    Chip& chip() { return chip_; }
    const Chip& chip() const { return chip_; }

    /// Declares `cpu` and `bus` under `scope`. Call both while the simulation is paused, or before it starts.
    void start_trace(waves::Trace& trace, const std::string& scope);
    void stop_trace() { tracer_.reset(); }

protected:
    /// Both use the sockets.
    void access_a(bus::BusCycle& cycle, Tick tick) override;
    void access_b(bus::BusCycle& cycle, Tick tick) override;

private:
    Line next_line() override { return wiring_.next_line(); }
    void set_io_pins(std::uint8_t levels, Tick tick) override { wiring_.set_io_pins(levels, tick); }
    Controllers& controllers() override { return wiring_.controllers; }
    Tick keep_up(Tick now) override;
    Tick keep_up_in_dma(Tick now) override;

    Wiring wiring_;
    std::uint8_t ppu_data_ = 0;
    tlm::tlm_generic_payload ppu_payload_;
    bus::CycleExtension* ppu_extension_; ///< owned by the payload
    std::optional<Tracer> tracer_;
};

} // namespace cyclescope::ricoh5a22
