#pragma once

#include "modules/bus/port.hpp"

namespace cyclescope::ricoh5a22 {

/// A scan line, as the PPU's HBLANK and VBLANK outputs show it.
struct Line {
    static constexpr Tick hblank_from = 1096;
    static constexpr Tick hblank_until = 4;
    static constexpr Tick refresh_ticks = 40;

    Tick start = 0;
    unsigned ticks = 1364;
    unsigned number = 0;
    bool vblank = false;

    constexpr Tick end() const { return start + ticks; }
    // Refresh and HDMA's set-up keep to the DMA unit's clock, a period of 8 that runs from power-on (anomie).
    constexpr Tick refresh_at() const { return start + 538 - start % 8; }
    constexpr Tick hdma_init_at() const { return start + 12 + start % 8; }
    constexpr Tick hdma_at() const { return start + 1104; }
};

/// Bits of BusCycle::pins, beside the 65c816's, in an access that is not the CPU's own.
namespace pin {
inline constexpr std::uint16_t dma = 0x4000;
inline constexpr std::uint16_t to_b_bus =
    0x8000; ///< the byte is read to be written to a device other than WRAM
} // namespace pin

/// What is plugged into the controller ports.
class Controllers {
public:
    virtual ~Controllers() = default;

    virtual void set_strobe(bool high) = 0;
    /// Gives the two data lines of port 0 or 1, with 1 for low, and clocks the port.
    virtual unsigned clock(unsigned port) = 0;
};

/// All that a 5A22 is wired to. Calls come in time order.
class Board {
public:
    virtual ~Board() = default;

    /// An access to the A bus outside the mapped pages. `cycle.data` holds the open bus for a read, which is
    /// sampled at `tick`; a write lands then.
    virtual void access_a(bus::BusCycle& cycle, Tick tick) = 0;
    /// The same for the B bus, whose addresses are given as $2100-$21FF.
    virtual void access_b(bus::BusCycle& cycle, Tick tick) = 0;
    /// Moves the PPU on to its next line.
    virtual Line next_line() = 0;
    /// The programmable I/O pins. Bit 7 is also the PPU's latch input.
    virtual void set_io_pins(std::uint8_t levels, Tick tick) = 0;
    virtual Controllers& controllers() = 0;

    /// Lets the rest of the machine catch up if it is due to, and says when that is next needed.
    virtual Tick keep_up(Tick /*now*/) { return bus::Port::never; }
    /// The same while DMA has the bus, when no instruction can end.
    virtual Tick keep_up_in_dma(Tick now) { return keep_up(now); }
    /// Told of each access to the chip's own registers and the WRAM port, before it takes effect.
    virtual void before_register(const bus::BusCycle& /*cycle*/, Tick /*tick*/) {}
};

/// One cycle of the A and B buses, which share their data lines.
struct Transfer {
    enum class By : std::uint8_t { cpu, dma, hdma };
    enum class Strobe : std::uint8_t { none, read, write };

    Tick start;
    Tick end;
    std::uint32_t address;
    std::uint8_t b_address;
    std::uint8_t data;
    Strobe a;
    Strobe b;
    By by = By::cpu;
    std::uint8_t channel = 0;
};

/// Sees what happens on the buses, and changes none of it.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void on_transfer(const Transfer& transfer) = 0;
    virtual void on_refresh(Tick start, Tick end) = 0;
    virtual void on_line(const Line& line) = 0;
};

} // namespace cyclescope::ricoh5a22
