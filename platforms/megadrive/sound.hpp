#pragma once

#include "modules/z80/tracer.hpp"
#include "platforms/megadrive/checkpoint.hpp"
#include "platforms/megadrive/device.hpp"
#include "support/coroutine.hpp"

namespace cyclescope::megadrive {

/// The Z80's way to the 68000's bus.
class Window {
public:
    virtual ~Window() = default;

    /// Serves a cycle that could start at `asked`, and returns the ticks that it waits from then on. With
    /// `never`, nothing has happened and the Z80 must ask again when it is next run.
    virtual Tick lend_bus(bus::BusCycle& cycle, Tick asked) = 0;
    /// A debug read.
    virtual std::uint8_t peek(std::uint32_t address) = 0;
};

/// How far the Z80 may run, and from when it may have the 68000's bus.
struct Turn {
    Tick limit = 0;
    Tick bus_free = never;
};

/// Knows the 68000's cycles in advance, and so can give the Z80 one Turn after another with no switch of
/// stacks.
class Pacer {
public:
    virtual ~Pacer() = default;

    /// Moves `turn` on to the first whose limit is after `tick`, or returns false.
    virtual bool next_turn(Tick tick, Turn& turn) = 0;
};

/// The Z80 with its RAM, its bank register and the YM2612. It answers area::z80.
///
/// The Z80's Coroutine only runs inside run_until(), and takes no shared cycle at or after the tick given
/// there. On its own bus it runs ahead, in the hope that its inputs stay as they are; if they do not, it goes
/// back to a Checkpoint. In lockstep, and while it is traced, it never does.
class Sound : bus::Tap, bus::Handler, public Device {
public:
    Sound(const sc_core::sc_module_name& name, bool lockstep);

    void bind(Window& window) { window_ = &window; }

    /// The Z80 will not ask for the 68000's bus before this, unless one of its inputs changes.
    Tick promise() const { return stopped() ? never : port_.now(); }
    /// Runs the cycles that start before `limit`. One that needs the 68000's bus may have it from `bus_free`
    /// on; with `never` it waits for a later call.
    void run_until(Tick limit, Tick bus_free = never);
    /// Runs for as long as the Pacer gives turns and the Window serves cycles.
    void run_paced(Turn first, Pacer& pacer);
    /// As run_until(), and undoes any cycles that start later.
    void settle(Tick at);

    // ---- The inputs. Each first settles the Z80 at `at`.

    void set_bus_request(bool asserted, Tick at);
    /// Resets the YM2612 too.
    void set_reset(bool asserted, Tick at);
    /// The line will stay as it is until `next_change` at least.
    void set_interrupt(bool asserted, Tick at, Tick next_change);

    /// /BUSAK as the 68000 reads it.
    bool bus_acknowledged(Tick at);
    /// The bus has been asked for, and the Z80 is still on it.
    bool grant_pending() const { return bus_requested_ && !stopped(); }

    std::span<const std::uint8_t> ram() const { return sound_bus_.ram; }
    const bus::Port& port() const { return port_; }
    const z80::State& state() const { return core_.state(); }

    void start_trace(waves::Trace& trace, Frequency master_clock);
    void stop_trace() { tracer_.reset(); }

private:
    /// What the Z80 must do when it next wakes. Within an instruction, a reset throws Abandon. A rewind is
    /// too common for that: the rest of the instruction runs with its cycles ignored.
    enum class Order : std::uint8_t { none, reset, rewind };
    struct Abandon {};

    /// How far it runs ahead: twice as far each time that nothing has disturbed it.
    static constexpr Tick shortest_lead = 16'000;
    static constexpr Tick longest_lead = 128'000;

    bool stopped() const { return in_reset_ || granted_at_ != never; }
    void resume(Tick limit, Tick bus_free);
    void show(z80::Input input, Tick at, bool asserted);

    // For the 68000.
    void access(Transaction& transaction) override;
    std::uint8_t* find(std::uint32_t address) override;

    // In the Z80's Coroutine. Those that return a bool give false once the instruction is to be undone.
    [[noreturn]] void run();
    void start_stretch();
    bus::Response transact(bus::BusCycle& cycle) override;
    // The Tap, for the YM2612 and the bank register while the Z80 is ahead.
    int read(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind) override;
    bool write(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind,
               std::uint16_t data) override;
    bool try_serve(bus::Credit& left, bus::BusCycle& cycle);
    void serve(bus::BusCycle& cycle);
    void end_cycle(const bus::BusCycle& cycle, Tick wait);
    [[gnu::noinline]] void await_interrupt_line();
    bool await_turn(const bus::BusCycle& cycle);
    bool ask_main_bus(bus::BusCycle cycle, Checkpoint::Answer& answer);
    void hand_back();
    bool suspend();
    void obey_order();
    Tick horizon() const { return std::min(ahead_ ? ahead_until_ : turn_.limit, interrupt_change_); }

    SoundBus sound_bus_;
    bus::Port port_{*this, z80::geometry, z80_period};
    z80::Core core_{port_};
    Checkpoint checkpoint_{core_, port_, sound_bus_};
    Window* window_ = nullptr;
    bool lockstep_;
    std::optional<z80::Tracer> tracer_;

    bool in_reset_ = true;
    bool bus_requested_ = false;
    Tick requested_at_ = 0;
    Tick granted_at_ = never;
    Tick interrupt_change_ = 0;

    Turn turn_;
    Pacer* pacer_ = nullptr;
    bool ahead_ = false;    ///< cycles since the checkpoint may have to be undone
    bool settling_ = false; ///< so it may not go ahead again
    Tick ahead_until_ = 0;
    Tick lead_ = shortest_lead;
    std::uint64_t served_ = 0; ///< cycles that were not inline
    Order order_ = Order::none;
    bool running_ = false; ///< it is the Z80 that has the turn
    Coroutine coroutine_{[this] { run(); }};
};

} // namespace cyclescope::megadrive
