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

/// Whether it matters if this cycle comes before or after an access of the main CPU.
bool meets_cpu(const bus::BusCycle& cycle) {
    const bool port = cycle.address >= reg::cpuio && cycle.address < reg::auxio;
    return (port || cycle.address == reg::control) && cycle.kind != bus::Access::idle;
}

} // namespace

Smp::Smp(Board& board, const BootRom& rom) : board_(board), rom_(rom) {
    port_.set_horizon(0);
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
    const bool plain = port_.credit >= 0;
    if (plain && cycle.kind == bus::Access::dummy_read && cycle.address >= reg::test &&
        cycle.address < reg::tout) {
        pass_cycle(); // it has no effect, and its data goes nowhere
        return bus::Response::done;
    }
    if (!plain || (port_.now() >= cpu_turn_ && meets_cpu(cycle) && !try_early_write(cycle))) {
        prepare(cycle);
    }
    const Tick now = port_.now();
    const std::uint16_t address = cycle.address;
    if (cycle.kind == bus::Access::idle) {
        // Nothing is selected.
    } else if (bus::is_write(cycle.kind)) {
        // The RAM under the registers and the ROM takes writes too.
        if (io_.test.ram_writable()) {
            board_.serve_ram(cycle, now);
        }
        if (reg::is_register(address)) {
            write_register(address, cycle.data, now);
        }
    } else if (reg::is_register(address)) {
        cycle.data = read_register(address, cycle.kind, now);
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
    if (at_horizon || (now >= cpu_turn_ && meets_cpu(cycle))) {
        port_.set_horizon(board_.keep_up(now));
        early_writes_.clear(); // the main CPU is past them now
        report_timers(now + 1);
    }
    if (at_horizon) {
        skipper_.disturb(); // others may have changed the RAM
        skipper_.suspect(); // a loop that touches no register only ever comes here
    }
    if (skipper_.trying()) {
        judge_for_skipping(cycle, now);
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

void Smp::judge_for_skipping(const bus::BusCycle& cycle, Tick now) {
    if (cycle.kind == bus::Access::idle) {
        return;
    }
    // Until the horizon, a mapped page is the SPC700's own.
    Tick until = port_.horizon();
    if (meets_cpu(cycle)) {
        skipper_.reads_port();
    }
    const std::uint16_t address = cycle.address;
    if (!reg::is_register(address)) {
        const bool writes = bus::is_write(cycle.kind);
        const std::uint8_t* const byte = mapped_byte(writes ? port_.write_pages : port_.read_pages, address);
        if (byte == nullptr || (writes && *byte != cycle.data)) {
            until = 0;
        }
    } else if (bus::is_write(cycle.kind) || address == reg::dspdata || reports_reads_) {
        until = 0;
    } else if (address >= reg::tout) {
        run_timers(now + 1);
        const unsigned index = address - reg::tout;
        // A clock of n is the cycle at tick n - 1.
        const Tick tick = std::min(io_.timers.next_tick(index) - 1, until - io_.timer_lag) + io_.timer_lag;
        until = io_.timers[index].output == 0 ? tick : 0;
    }
    skipper_.repeats_until(until);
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
        board_.serve_ram(cycle, now);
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

// ---- Registers

std::uint8_t Smp::read_register(std::uint8_t address, bus::Access kind, Tick now) {
    address >= reg::tout ? run_timers(now + 1) : report_timers(now + 1);
    const std::uint8_t data =
        address == reg::dspdata ? board_.read_dsp(io_.dsp_address, now) : io_.peek(address);
    if (address >= reg::tout) {
        io_.timers[address - reg::tout].output = 0;
    }
    if (kind != bus::Access::dummy_read) {
        report({now, Event::Kind::smp_read, address, data});
        if (address >= reg::tout ? data == 0 : address >= reg::cpuio) {
            skipper_.suspect();
        }
    }
    return data;
}

void Smp::write_register(std::uint8_t address, std::uint8_t data, Tick now) {
    address <= reg::control || address >= reg::tdiv ? run_timers(now + 1) : report_timers(now + 1);
    report({now, Event::Kind::smp_write, address, data});
    if (address == reg::dspdata) {
        board_.write_dsp(io_.dsp_address, data, now);
        if (io_.dsp_address < 0x80) {
            report({now, Event::Kind::dsp_write, io_.dsp_address, data});
        }
    } else if (address > reg::control) {
        io_.write(address, data);
    } else if (address == reg::control || (core_.state().psw & spc700::flag::p) == 0) {
        // TEST ignores writes while the P flag is set.
        Io next = io_;
        next.write(address, data);
        if (next.test.ram_writable() != io_.test.ram_writable()) {
            board_.allow_ram_writes(next.test.ram_writable(), now);
        }
        set_io(next);
    }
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
