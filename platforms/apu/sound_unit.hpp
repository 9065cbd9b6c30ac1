#pragma once

#include "modules/bus/master.hpp"
#include "modules/bus/target.hpp"
#include "platforms/apu/machine.hpp"
#include "platforms/system.hpp"

namespace cyclescope::apu {

/// The SNES's sound unit as a module. `socket` is the main CPU's side of the four ports: the low two bits of
/// the address choose one, and an access takes no time.
///
/// It joins the Scheduler, and the main CPU may lead. Whenever that takes a turn, the SPC700 has made exactly
/// the port accesses that come before it; and when it pauses, exactly the cycles. Any other initiator may
/// simply call b_transport(), which then waits out the annotated delay.
class SoundUnit : public sc_core::sc_module, public bus::Target, Machine {
public:
    /// Takes the boot ROM and the crystal from `options`, and throws InputError if they are bad. With no
    /// load() it starts from reset.
    SoundUnit(const sc_core::sc_module_name& name, bus::Scheduler& scheduler,
              const platforms::Options& options = {});

    void load(const Snapshot& snapshot);

    /// If set, this gives a time before which the simulation will not pause. Up to then the SPC700 waits for
    /// the main CPU only when it uses a port, which makes a handshake much quicker to simulate.
    std::function<sc_core::sc_time()> earliest_pause;

    /// Gives `cpu` a way to the ports that takes far fewer turns than `socket`, with the same result. It must
    /// lead, and have joined the Scheduler before this unit. To use the socket instead, it clears
    /// earliest_pause.
    void link(bus::Master& cpu);
    /// `tick` is the linked CPU's.
    std::uint8_t read_port(Tick tick, std::uint32_t address);
    void write_port(Tick tick, std::uint32_t address, std::uint8_t data);

    /// Call this when the simulation has paused, before looking at dsp(), ram() or the sound.
    using Machine::catch_up;
    using Machine::dsp;
    using Machine::on_sound;
    using Machine::ram;
    /// For listen(), the registers, and probes on its Port.
    using Machine::smp;

    /// The SPC700's clock and stops, and debug access to its address space.
    bus::Master& master() { return master_; }

    /// "dsp.write", "smp.port_write", "smp.port_read" and "smp.timer", and the main CPU's "cpu.port_write"
    /// and "cpu.port_read". Those two are timed at the SPC700's next cycle, under a microsecond after the
    /// access.
    std::vector<platforms::EventSource> event_sources();

    /// Declares `smp` and `dsp` under `scope`, by default the module's name. Call both while paused.
    void start_trace(waves::Trace& trace, const std::string& scope = {});
    using Machine::stop_trace;

private:
    /// Answers the Master's debug access. No cycle of the SPC700 leaves the unit.
    struct Inside : sc_core::sc_module, bus::Target {
        Inside(const sc_core::sc_module_name& name, Machine& owner) : sc_module(name), machine(owner) {}
        void b_transport(tlm::tlm_generic_payload& /*payload*/, sc_core::sc_time& /*delay*/) override {}
        unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;

        Machine& machine;
    };

    /// Gives the Master's socket a scope of its own.
    struct Processor : sc_core::sc_module {
        Processor(const sc_core::sc_module_name& name, bus::Scheduler& scheduler, bus::Port& port,
                  Frequency rate)
            : sc_module(name), master(scheduler, port, rate) {}

        bus::Master master;
    };

    bool is_silent_at(Tick tick);
    [[gnu::noinline]] std::uint8_t settle_and_read(Tick tick, unsigned port);

    Tick keep_up(Tick now) override;
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;

    Processor processor_;
    bus::Master& master_ = processor_.master;
    Inside inside_{"inside", *this};
    Tick no_pause_before_ = 0;
    bus::Master* cpu_ = nullptr;
    Tick silent_until_ = 0;     ///< Smp::silent_until(), as last seen
    Tick cpu_silent_until_ = 0; ///< the same in the main CPU's ticks
    bool loaded_ = false;
};

} // namespace cyclescope::apu
