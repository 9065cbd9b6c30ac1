#include "modules/ssmp/smp.hpp"

namespace cyclescope::ssmp {
namespace {

/// What RAM gives while bit 2 of TEST is set. Emulators use this value; the documents only say that it
/// crashes.
constexpr std::uint8_t unreadable_ram = 0x5A;

const std::uint8_t* mapped_byte(const bus::PageTable& pages, std::uint16_t address) {
    const unsigned page = address / page_size;
    return pages.cost[page] == bus::PageTable::unmapped ? nullptr : pages.memory[page] + address % page_size;
}

} // namespace

Smp::Smp(Board& board, const BootRom& rom) : board_(board), rom_(rom) {
    port_.set_horizon(0);
    port_.tap = this;
}

void Smp::set_io(const Io& io) {
    if (io.rom_mapped != io_.rom_mapped) {
        port_.unmap(boot_rom_address, 0xFFFF, bus::as_rom);
    }
    io_ = io;
    port_.watch(bus::Port::Watcher::handler, !io_.test.leaves_bus_alone());
}

[[gnu::always_inline]] inline bool Smp::try_early_write(const bus::BusCycle& cycle) {
    if (!bus::is_write(cycle.kind) || cycle.address == reg::control || !writes_early_ ||
        early_writes_.full()) {
        return false;
    }
    const std::uint8_t port = cycle.address - reg::cpuio;
    early_writes_.add(port_.now(), port, io_.to_cpu[port]);
    return true;
}

bus::Response Smp::transact(bus::BusCycle& cycle) {
    // With credit in hand, the horizon is ahead and nobody is watching.
    if (port_.credit < 0 || (cycle.kind != bus::Access::idle &&
                             must_wait_for_cpu(cycle.address, port_.now()) && !try_early_write(cycle))) {
        prepare(cycle);
    }
    const Tick now = port_.now();
    const std::uint16_t address = cycle.address;
    if (cycle.kind == bus::Access::idle) {
        // Nothing is selected.
    } else if (bus::is_write(cycle.kind)) {
        serve_write(cycle, now);
    } else if (reg::is_register(address)) {
        report_timers(now + 1);
        cycle.data = read_register(address, cycle.kind, now);
        if (cycle.kind != bus::Access::dummy_read) {
            report({now, Event::Kind::smp_read, static_cast<std::uint8_t>(address),
                    static_cast<std::uint8_t>(cycle.data)});
        }
    } else {
        read_memory(cycle, now);
    }
    pass_cycle();
    return bus::Response::done;
}

void Smp::prepare(const bus::BusCycle& cycle) {
    if (!io_.test.leaves_bus_alone()) [[unlikely]] {
        wait_as_test_says(cycle);
    }
    const Tick now = port_.now();
    const bool at_horizon = now >= port_.horizon();
    if (at_horizon || (cycle.kind != bus::Access::idle && must_wait_for_cpu(cycle.address, now))) {
        port_.set_horizon(board_.keep_up(now));
        early_writes_.clear(); // the main CPU is past them now
        report_timers(now + 1);
    }
    if (at_horizon) {
        skipper_.disturb(); // others may have changed the RAM
        skipper_.suspect(); // a loop that touches no register only ever comes here
    }
}

/// A cycle takes 1, 2, 5 or 10 ticks (fullsnes), of which the timers count 1, 2, 4 or 8 (anomie's rates).
void Smp::wait_as_test_says(const bus::BusCycle& cycle) {
    constexpr std::array<Tick, 4> waits{0, 1, 4, 9};
    constexpr std::array<Tick, 4> missed_by_timers{0, 0, 1, 2};
    const bool internal =
        cycle.kind == bus::Access::idle || reg::is_register(cycle.address) || in_rom(cycle.address);
    const unsigned slowness = io_.test.slowness(internal);
    catch_up();
    port_.stall(bus::Stall::slow_region, waits[slowness]);
    io_.timer_lag += missed_by_timers[slowness];
}

void Smp::read_memory(bus::BusCycle& cycle, Tick now) {
    if (in_rom(cycle.address)) {
        if (mapped_byte(port_.read_pages, cycle.address) == nullptr) {
            port_.map(boot_rom_address, rom_, bus::as_rom);
        }
        cycle.data = rom_[cycle.address - boot_rom_address];
    } else if (!io_.test.ram_readable()) {
        cycle.data = unreadable_ram;
    } else if (const std::uint8_t* const byte = mapped_byte(port_.read_pages, cycle.address)) {
        cycle.data = *byte;
    } else {
        skipper_.repeats_until(0); // the DSP may change it
        board_.serve_ram(cycle, now);
    }
}

void Smp::serve_write(bus::BusCycle& cycle, Tick now) {
    const bool to_register = reg::is_register(cycle.address);
    const std::uint8_t address = cycle.address;
    const std::uint8_t data = cycle.data;
    if (to_register && skipper_.trying()) {
        judge_write(address, data, now);
    }
    // The RAM under the registers and the ROM takes writes too.
    if (io_.test.ram_writable()) {
        board_.serve_ram(cycle, now);
    }
    if (!to_register) {
        skipper_.wrote_slowly(cycle.address);
        return;
    }
    report_timers(now + 1);
    report({now, Event::Kind::smp_write, address, data});
    write_register(address, data, now);
    if (address == reg::dspdata && io_.dsp_address < 0x80) {
        report({now, Event::Kind::dsp_write, io_.dsp_address, data});
    }
}

std::optional<std::uint8_t> Smp::peek(std::uint16_t address) const {
    if (in_rom(address)) {
        return rom_[address - boot_rom_address];
    }
    if (!reg::is_register(address) || address == reg::dspdata) {
        return std::nullopt;
    }
    Io current = io_;
    current.timers.run_to(port_.now() - io_.timer_lag);
    return current.peek(address);
}

// ---- Listeners

void Smp::listen(Listener listener) {
    catch_up();
    reports_reads_ |= listener.smp_reads;
    listeners_.push_back(std::move(listener));
}

void Smp::report_timer_ticks(Tick tick) {
    Timers& timers = io_.timers;
    for (;;) {
        const std::array next{timers.next_tick(0), timers.next_tick(1), timers.next_tick(2)};
        const Tick clock = std::ranges::min(next);
        if (clock > tick - io_.timer_lag) {
            return;
        }
        timers.run_to(clock);
        for (std::uint8_t index = 0; index < Timers::count; ++index) {
            if (next[index] == clock) {
                report({clock - 1 + io_.timer_lag, Event::Kind::timer_tick, index, timers[index].output});
            }
        }
    }
}

void Smp::tell_of_cpu(Event::Kind kind, std::uint8_t port, std::uint8_t data) {
    report_timer_ticks(port_.now());
    tell_listeners({port_.now(), kind, port, data});
}

void Smp::tell_listeners(const Event& event) const {
    for (const Listener& listener : listeners_) {
        if (listener.smp_reads || event.kind != Event::Kind::smp_read) {
            listener.hear(event);
        }
    }
}

} // namespace cyclescope::ssmp
