// The 68000's quick way to memory, the VDP and the I/O chip. Each call does what transact() would, less what
// can only matter while the Port is watched, an interrupt is possible or a turn is due.
#include "platforms/megadrive/main_cpu.hpp"

namespace cyclescope::megadrive {

[[gnu::flatten]] void MainCpu::idle(unsigned clocks) {
    end_hastened(port_.now(), 0, clocks, false);
}

[[gnu::flatten]] int MainCpu::fetch(std::uint32_t address) {
    return hasten<bus::Access::fetch>(address, 2, 0);
}

[[gnu::flatten]] int MainCpu::read(std::uint32_t address, unsigned bytes) {
    return hasten<bus::Access::read>(address, bytes, 0);
}

[[gnu::flatten]] int MainCpu::write(std::uint32_t address, unsigned bytes, std::uint16_t data) {
    return hasten<bus::Access::write>(address, bytes, data);
}

/// Most often the cycle is for memory, and only refresh concerns it.
template <bus::Access kind>
int MainCpu::hasten(std::uint32_t address, unsigned bytes, std::uint16_t data) {
    bus::BusCycle cycle{address, data, kind, static_cast<std::uint8_t>(bytes)};
    if (!is_fetch(kind) && has_port_at(address)) {
        return hasten_port<kind>(address, bytes, data);
    }
    std::uint8_t* const memory = find_memory(cycle);
    if (memory == nullptr) {
        return declined;
    }
    const Tick start = port_.now();
    if (start + Refresh::ram_wait + access_ticks >= calm_until_) {
        return hasten_near_event<kind>(address, bytes, data);
    }
    const Tick wait = refresh_.wait(address, start);
    port_.leap(bus::Stall::refresh, wait, access_clocks,
               std::min(calm_until_, refresh_horizon(start + wait + access_ticks)));
    is_write(kind) ? store(cycle, memory) : load(cycle, memory);
    return cycle.data;
}

template <bus::Access kind>
int MainCpu::hasten_near_event(std::uint32_t address, unsigned bytes, std::uint16_t data) {
    bus::BusCycle cycle{address, data, kind, static_cast<std::uint8_t>(bytes)};
    if (!await_z80()) {
        return declined;
    }
    const Tick start = port_.now();
    std::uint8_t* const memory = memory_.find(cycle);
    is_write(kind) ? store(cycle, memory) : load(cycle, memory);
    end_hastened(start, refresh_.wait(address, start), access_clocks, true);
    return cycle.data;
}

template <bus::Access kind>
int MainCpu::hasten_port(std::uint32_t address, unsigned bytes, std::uint16_t data) {
    bus::BusCycle cycle{address, data, kind, static_cast<std::uint8_t>(bytes)};
    if (port_.credit < plain_cost) { // it reaches the horizon
        if (!await_z80()) {
            return declined;
        }
        refresh_.wait(area::vdp.first, port_.now()); // which only takes the cartridge's up
    }
    serve_port(cycle);
    if (arbiter_.is_reconsidering() || !bus::Port::try_pay(port_.credit, plain_cost)) {
        end_hastened(port_.now(), 0, access_clocks, true);
    }
    return cycle.data;
}

/// False if it is the VDP that has the bus.
bool MainCpu::await_z80() {
    const Tick now = port_.now();
    if (arbiter_.bus_taken(now)) {
        if (arbiter_.dma_active()) {
            return false;
        }
        port_.leap(bus::Stall::bus_granted, arbiter_.wait_for_z80(now), 0, 0);
    }
    return true;
}

/// `now` is the Port's time.
void MainCpu::end_hastened(Tick now, Tick refresh, unsigned clocks, bool on_bus) {
    const Tick end = now + refresh + Tick{clocks} * m68000_period;
    if (end >= arbiter_.next_event()) [[unlikely]] {
        end_with_arbiter(refresh, clocks, on_bus ? end : now);
    } else {
        port_.leap(bus::Stall::refresh, refresh, clocks, horizon_at(end));
    }
}

[[gnu::flatten]] void MainCpu::end_with_arbiter(Tick refresh, unsigned clocks, Tick bus_free) {
    port_.leap(bus::Stall::refresh, refresh, clocks, 0);
    advance_arbiter(bus_free);
    port_.set_horizon(horizon_at(port_.now()));
}

} // namespace cyclescope::megadrive
