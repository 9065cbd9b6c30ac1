#pragma once

#include "modules/ssmp/timers.hpp"

namespace cyclescope::ssmp {

/// The registers at $F0-$FF, named as in fullsnes.
namespace reg {
inline constexpr std::uint8_t test = 0xF0;
inline constexpr std::uint8_t control = 0xF1;
inline constexpr std::uint8_t dspaddr = 0xF2;
inline constexpr std::uint8_t dspdata = 0xF3;
inline constexpr std::uint8_t cpuio = 0xF4; ///< four ports
inline constexpr std::uint8_t auxio = 0xF8; ///< two
inline constexpr std::uint8_t tdiv = 0xFA;  ///< three timer targets
inline constexpr std::uint8_t tout = 0xFD;  ///< three timer outputs

constexpr bool is_register(std::uint16_t address) {
    return address / 0x10 == test / 0x10;
}

/// Whether it matters if an access comes before or after one of the main CPU.
constexpr bool meets_cpu(std::uint16_t address) {
    return (address >= cpuio && address < auxio) || address == control;
}
} // namespace reg

/// The TEST register.
struct Test {
    std::uint8_t bits = 0x0A;

    /// Whether every cycle is as quick, and RAM as plain, as after reset.
    bool leaves_bus_alone() const { return (bits & 0xF6) == 0x02; }
    bool timers_run() const { return (bits & 0x09) == 0x08; }
    bool ram_readable() const { return (bits & 0x04) == 0; }
    bool ram_writable() const { return (bits & 0x06) == 0x02; }
    /// 0 to 3. The internal setting covers idle cycles, the registers and the boot ROM.
    unsigned slowness(bool internal) const { return bits >> (internal ? 6 : 4) & 3; }
};

/// All that the S-SMP holds beside its core. A plain copyable value, here as it is after reset.
struct Io {
    Test test;
    bool rom_mapped = true;
    std::uint8_t dsp_address = 0;
    std::array<std::uint8_t, 4> from_cpu{};
    std::array<std::uint8_t, 4> to_cpu{};
    std::array<std::uint8_t, 2> aux{0xFF, 0xFF};
    Timers timers;
    Tick timer_lag = 0; ///< ticks that the timers have missed in long wait states

    /// The value of any register but DSPDATA, with no side effect. Those that are write-only give 0.
    std::uint8_t peek(std::uint8_t address) const;
    /// Writes any register but DSPDATA.
    void write(std::uint8_t address, std::uint8_t data);
    /// The same, but an input port or a timer's output takes the value too, so that it can be read back.
    void preset(std::uint8_t address, std::uint8_t data);
};

} // namespace cyclescope::ssmp
