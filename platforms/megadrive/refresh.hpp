#pragma once

#include "platforms/megadrive/board.hpp"

#include <algorithm>

namespace cyclescope::megadrive {

/// The two refreshes that slow the 68000. The rules and their standing are in docs/models/megadrive.md.
struct Refresh {
    static constexpr Tick cartridge_period = 128 * m68000_period;
    static constexpr Tick cartridge_wait = 2 * m68000_period;
    static constexpr Tick ram_period = 115 * m68000_period;
    static constexpr Tick ram_wait = 3 * m68000_period;

    /// On a fixed grid. The next bus cycle takes it up, and waits if it is for the cartridge.
    Tick cartridge_due = cartridge_period;
    /// The next cycle for work RAM waits, and the period counts from that cycle.
    Tick ram_due = ram_period;

    /// No bus cycle that ends before this is concerned: the first to start at or after a tick ends a cycle
    /// later.
    constexpr Tick horizon(bool with_ram) const {
        return std::min(cartridge_due, with_ram ? ram_due : never) + 4 * m68000_period;
    }

    /// The wait states of a bus cycle that starts at `now`.
    constexpr Tick wait(std::uint32_t address, Tick now) {
        Tick ticks = 0;
        if (now >= cartridge_due) {
            cartridge_due += ((now - cartridge_due) / cartridge_period + 1) * cartridge_period;
            ticks = area::cartridge.holds(address) ? cartridge_wait : 0;
        }
        if (now >= ram_due && area::ram_and_mirrors.holds(address)) {
            ram_due = now + ram_period;
            ticks = ram_wait;
        }
        return ticks;
    }
};

} // namespace cyclescope::megadrive
