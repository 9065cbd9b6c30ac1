#pragma once

#include "modules/m68000/bus_unit.hpp"
#include "platforms/megadrive/board.hpp"

namespace cyclescope::megadrive {

/// A bus cycle of the 68000 with no wait states.
inline constexpr unsigned access_clocks = m68000::geometry.cycles_per_access;
inline constexpr Tick access_ticks = access_clocks * m68000_period;
inline constexpr bus::Cost plain_cost = bus::cost_of(access_ticks, access_clocks);

/// What the 68000 reaches with no transaction: work RAM, and mapped pages that have no wait states.
struct PlainMemory {
    const bus::Port& port;
    std::span<std::uint8_t> ram;

    /// Where the cycle's data lies, or null.
    std::uint8_t* find(const bus::BusCycle& cycle) const {
        if (area::ram_and_mirrors.holds(cycle.address)) {
            // Never through the socket, which would map a mirror where refresh could not hide it.
            return &ram[cycle.address % area::ram.size()];
        }
        const std::size_t page = m68000::BusUnit::page_of(cycle.address);
        const bool plain = !is_write(cycle.kind) && port.read_pages.cost[page] == plain_cost;
        return plain ? port.read_pages.memory[page] + cycle.address % m68000::BusUnit::page_size : nullptr;
    }
};

} // namespace cyclescope::megadrive
