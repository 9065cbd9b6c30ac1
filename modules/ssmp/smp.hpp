#pragma once

#include "modules/ssmp/board.hpp"
#include "modules/ssmp/boot_rom.hpp"
#include "modules/ssmp/early_writes.hpp"
#include "modules/ssmp/event.hpp"
#include "modules/ssmp/io.hpp"
#include "modules/ssmp/loop_skipper.hpp"

#include <optional>
#include <utility>

namespace cyclescope::ssmp {

/// The S-SMP: an SPC700 with its timers, ports and boot ROM. Needs no SystemC kernel.
/// One tick of its Port is one cycle with no wait states.
class Smp : bus::Tap, bus::Handler {
public:
    Smp(Board& board, const BootRom& rom);

    bus::Port& port() { return port_; }
    const bus::Port& port() const { return port_; }
    spc700::Core& core() { return core_; }
    const spc700::Core& core() const { return core_; }

    /// The timers are as of the last catch_up().
    const Io& io() const { return io_; }
    void set_io(const Io& io);
    /// Brings the timers up to the last cycle that has ended.
    void catch_up() { run_timers(port_.now()); }

    /// As the core's. run() may return early, and passes over polling loops.
    void step() { core_.step(); }
    void run() { skipper_.run(cpu_turn_); }

    /// The main CPU's side of the four ports. Call them between runs or from Board::keep_up().
    std::uint8_t read_port(unsigned port) {
        const std::uint8_t data = early_writes_.undone(port, io_.to_cpu[port]);
        report_cpu(Event::Kind::cpu_read, port, data);
        return data;
    }
    void write_port(unsigned port, std::uint8_t data) {
        report_cpu(Event::Kind::cpu_write, port, data);
        if (std::exchange(io_.from_cpu[port], data) != data) {
            skipper_.disturb();
        }
    }
    /// The SPC700 is in a loop that changes no port before this tick, unless write_port() changes one. So
    /// an earlier read_port() need not wait for it to catch up.
    Tick silent_until() const { return std::min(skipper_.loops_until(), port_.horizon()); }
    /// For a Board that lets the SPC700 run ahead of the main CPU. From this tick on, a cycle that uses the
    /// ports calls Board::keep_up() first, even before the horizon.
    void set_cpu_turn(Tick tick) { cpu_turn_ = tick; }
    /// Exempts writes to the ports from that. The main CPU must then make early_writes() forget those that it
    /// has passed, before each read_port().
    void allow_early_writes() { writes_early_ = true; }
    EarlyWrites& early_writes() { return early_writes_; }

    /// Until the horizon, writes to the registers may go straight to these 16 bytes of RAM too. Null takes
    /// that back, and they go to the Board.
    void share_ram_under_registers(std::uint8_t* bytes) { under_registers_ = bytes; }

    /// What the SPC700 would read from the ROM or a register, with no side effect. RAM and DSPDATA are the
    /// Board's.
    std::optional<std::uint8_t> peek(std::uint16_t address) const;

    void listen(Listener listener);
    bool has_listeners() const { return !listeners_.empty(); }

private:
    bus::Response transact(bus::BusCycle& cycle) override;
    /// All that may have to come before a cycle's access.
    [[gnu::noinline]] void prepare(const bus::BusCycle& cycle);
    bool try_early_write(const bus::BusCycle& cycle);
    void pass_cycle() {
        if (!port_.try_idle(port_.credit)) {
            port_.spend(1);
        }
    }
    void wait_as_test_says(const bus::BusCycle& cycle);

    bool in_rom(std::uint16_t address) const { return io_.rom_mapped && address >= boot_rom_address; }
    void read_memory(bus::BusCycle& cycle, Tick now);
    void serve_write(bus::BusCycle& cycle, Tick now);

    // The registers, in smp_registers.cpp. The Tap is a quick way to them, for when prepare() has nothing to
    // do and nobody listens.
    int read(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind) override;
    bool write(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind,
               std::uint16_t data) override;
    bool take_shortcut(bus::Credit& left, std::uint32_t address);
    bool must_wait_for_cpu(std::uint16_t address, Tick now) const {
        return reg::meets_cpu(address) && now >= cpu_turn_;
    }
    [[gnu::noinline]] void judge_read(std::uint8_t address, Tick now);
    [[gnu::noinline]] void judge_write(std::uint8_t address, std::uint8_t data, Tick now);
    [[gnu::noinline]] void write_setting(std::uint8_t address, std::uint8_t data, Tick now);
    std::uint8_t read_register(std::uint8_t address, bus::Access kind, Tick now);
    void write_register(std::uint8_t address, std::uint8_t data, Tick now);

    /// Runs the timers through the cycles before `tick`.
    void run_timers(Tick tick) {
        report_timers(tick);
        io_.timers.run_to(tick - io_.timer_lag);
    }
    /// Runs them only as far as the listeners need.
    void report_timers(Tick tick) {
        if (!listeners_.empty()) {
            report_timer_ticks(tick);
        }
    }
    void report_timer_ticks(Tick tick);
    void report(const Event& event) const {
        if (!listeners_.empty()) {
            tell_listeners(event);
        }
    }
    void report_cpu(Event::Kind kind, unsigned port, std::uint8_t data) {
        if (!listeners_.empty()) [[unlikely]] {
            tell_of_cpu(kind, port, data);
        }
    }
    void tell_of_cpu(Event::Kind kind, std::uint8_t port, std::uint8_t data);
    void tell_listeners(const Event& event) const;

    Board& board_;
    BootRom rom_;
    bus::Port port_{*this, spc700::geometry};
    spc700::Core core_{port_};
    LoopSkipper skipper_{core_, port_};
    Io io_;
    std::uint8_t* under_registers_ = nullptr;
    Tick cpu_turn_ = bus::Port::never;
    bool writes_early_ = false;
    EarlyWrites early_writes_;
    std::vector<Listener> listeners_;
    bool reports_reads_ = false;
};

} // namespace cyclescope::ssmp
