#pragma once

#include "support/frequency.hpp"

/// What the 5A22 makes of an address (fullsnes, "Memory Map"; anomie's memory map). Ticks are master clocks.
namespace cyclescope::ricoh5a22 {

inline constexpr Frequency ntsc_clock{1'890'000'000, 88};
inline constexpr Frequency pal_clock{21'281'370};

inline constexpr unsigned fast_ticks = 6;
inline constexpr unsigned slow_ticks = 8;
inline constexpr unsigned joypad_ticks = 12;
/// A read samples the bus this long before its cycle ends (anomie; test_irq). A write lands at the end.
inline constexpr Tick read_lead = 4;

inline constexpr std::uint32_t page_size = 0x1000; ///< of the Port
inline constexpr std::uint32_t wram_address = 0x7e0000;
inline constexpr std::uint32_t wram_size = 0x20000;
inline constexpr std::uint32_t b_bus_address = 0x2100;

/// Whether the address is in `first..last` of banks $00-$3F or $80-$BF.
constexpr bool in_system_area(std::uint32_t address, std::uint32_t first, std::uint32_t last) {
    return (address & 0x40ffff) - first <= last - first;
}

constexpr bool on_b_bus(std::uint32_t address) {
    return in_system_area(address, 0x2100, 0x21ff);
}

constexpr bool on_ppu(std::uint32_t address) {
    return in_system_area(address, 0x2100, 0x213f);
}

constexpr bool on_sound_ports(std::uint32_t address) {
    return in_system_area(address, 0x2140, 0x217f);
}

constexpr bool on_chip(std::uint32_t address) {
    return in_system_area(address, 0x4000, 0x43ff);
}

/// /WRAMSEL
constexpr bool selects_wram(std::uint32_t address) {
    return address - wram_address < wram_size || in_system_area(address, 0x0000, 0x1fff);
}

/// /ROMSEL
constexpr bool selects_rom(std::uint32_t address) {
    return !selects_wram(address) && !in_system_area(address, 0x0000, 0x7fff);
}

/// The length of a CPU cycle that reads or writes there. `fast_rom` is bit 0 of MEMSEL.
constexpr unsigned access_ticks(std::uint32_t address, bool fast_rom) {
    if (in_system_area(address, 0x2000, 0x5fff)) {
        return in_system_area(address, 0x4000, 0x41ff) ? joypad_ticks : fast_ticks;
    }
    return fast_rom && address >= 0x800000 && selects_rom(address) ? fast_ticks : slow_ticks;
}

} // namespace cyclescope::ricoh5a22
