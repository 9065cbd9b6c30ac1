#pragma once

#include "modules/sdsp/lanes.hpp"

namespace cyclescope::sdsp {

inline constexpr unsigned voice_count = lane_count;
inline constexpr unsigned steps_per_frame = 32;

/// Register addresses, named as in fullsnes. A right-hand volume is 0x10 above the left, except a voice's.
namespace reg {
// Of voice 0. Each further voice is 0x10 higher.
inline constexpr std::uint8_t voll = 0x00;
inline constexpr std::uint8_t volr = 0x01;
inline constexpr std::uint8_t pitchl = 0x02;
inline constexpr std::uint8_t pitchh = 0x03;
inline constexpr std::uint8_t srcn = 0x04;
inline constexpr std::uint8_t adsr1 = 0x05;
inline constexpr std::uint8_t adsr2 = 0x06;
inline constexpr std::uint8_t gain = 0x07;
inline constexpr std::uint8_t envx = 0x08;
inline constexpr std::uint8_t outx = 0x09;

inline constexpr std::uint8_t mvol = 0x0C;
inline constexpr std::uint8_t evol = 0x2C;
inline constexpr std::uint8_t kon = 0x4C;
inline constexpr std::uint8_t koff = 0x5C;
inline constexpr std::uint8_t flg = 0x6C;
inline constexpr std::uint8_t endx = 0x7C;
inline constexpr std::uint8_t efb = 0x0D;
inline constexpr std::uint8_t pmon = 0x2D;
inline constexpr std::uint8_t non = 0x3D;
inline constexpr std::uint8_t eon = 0x4D;
inline constexpr std::uint8_t dir = 0x5D;
inline constexpr std::uint8_t esa = 0x6D;
inline constexpr std::uint8_t edl = 0x7D;
inline constexpr std::uint8_t fir = 0x0F; ///< each further tap is 0x10 higher

/// The address of `first`'s counterpart for a voice, tap or side.
constexpr std::uint8_t of(unsigned row, std::uint8_t first) {
    return first + row * 0x10;
}

/// The voice, tap or side that a register or its mirror belongs to.
constexpr unsigned row_of(std::uint8_t address) {
    return address % 0x80 / 0x10;
}

/// Whether the DSP itself writes this register, or the one that it mirrors.
constexpr bool is_status(std::uint8_t address) {
    return address % 0x10 == envx || address % 0x10 == outx || address % 0x80 == endx;
}
} // namespace reg

/// The bits of FLG.
namespace flg {
inline constexpr std::uint8_t noise_rate = 0x1F;
inline constexpr std::uint8_t no_echo_writes = 0x20;
inline constexpr std::uint8_t mute = 0x40;
inline constexpr std::uint8_t soft_reset = 0x80;
} // namespace flg

using Registers = std::array<std::uint8_t, 128>;

/// The registers, laid out so that the same one of every voice, or every tap of the FIR filter, is one Lanes.
class RegisterFile {
public:
    std::uint8_t operator[](std::uint8_t address) const { return column(address)[address / 0x10]; }
    void set(std::uint8_t address, std::uint8_t data) { column(address)[address / 0x10] = data; }

    const Lanes& column(std::uint8_t first) const { return columns_[first % 0x10]; }
    Lanes& column(std::uint8_t first) { return columns_[first % 0x10]; }

    Lanes pitches() const { return column(reg::pitchl) | (column(reg::pitchh) & 0x3F) << 8; }

    bool operator==(const RegisterFile& other) const { return same_lanes(*this, other); }

private:
    std::array<Lanes, 0x10> columns_{};
};

} // namespace cyclescope::sdsp
