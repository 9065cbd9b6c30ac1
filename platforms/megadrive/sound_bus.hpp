#pragma once

#include "modules/bus/port.hpp"
#include "platforms/megadrive/device.hpp"
#include "platforms/megadrive/ym2612.hpp"

namespace cyclescope::megadrive {

/// The part of the Z80's address space that nobody else can touch while the Z80 runs.
struct SoundBus {
    static constexpr std::uint32_t ram_size = 0x2000;
    static constexpr Area ram_area{0x0000, 0x3FFF};
    static constexpr Area ym2612_area{0x4000, 0x5FFF};
    static constexpr Area bank_register{0x6000, 0x60FF};
    static constexpr Area vdp_area{0x7F00, 0x7FFF};
    static constexpr Area window{0x8000, 0xFFFF};

    std::array<std::uint8_t, ram_size> ram{};
    Ym2612 ym2612;
    std::uint32_t bank = 0; ///< A23-A15 of the window

    static constexpr bool is_memory(bus::Access kind) {
        using enum bus::Access;
        return kind != idle && kind != acknowledge && kind != io_read && kind != io_write;
    }

    /// Whether the cycle needs the 68000's bus instead.
    static constexpr bool is_shared(const bus::BusCycle& cycle) {
        return cycle.address >= vdp_area.first && is_memory(cycle.kind);
    }

    /// Where such a cycle goes.
    std::uint32_t shared_address(std::uint32_t address) const {
        return window.holds(address) ? bank << 15 | (address - window.first)
                                     : area::vdp.first | (address & 0xFF);
    }

    void map_ram(bus::Port& port) {
        for (std::uint32_t mirror = 0; ram_area.holds(mirror); mirror += ram_size) {
            port.map(mirror, ram, bus::as_ram);
        }
    }

    std::uint8_t read(std::uint32_t address, Tick now) {
        if (ram_area.holds(address)) {
            return ram[address % ram_size];
        }
        return ym2612_area.holds(address) ? ym2612.status(now) : 0xFF;
    }

    void write(std::uint32_t address, std::uint8_t value, Tick now) {
        if (ram_area.holds(address)) {
            ram[address % ram_size] = value;
        } else if (ym2612_area.holds(address)) {
            ym2612.write(address % 4, value, now);
        } else if (bank_register.holds(address)) {
            bank = (value & 1) << 8 | bank >> 1; // it takes a bit at a time, the lowest first
        }
    }

    /// Serves a cycle in area::z80. The bus is eight bits wide: of a word, only the high byte gets there.
    void serve_68000(Transaction& transaction, bool granted) {
        bus::BusCycle& cycle = transaction.cycle;
        const std::uint32_t address = cycle.address % window.first;
        transaction.wait = m68000_period;
        if (!granted) {
            return;
        }
        if (vdp_area.holds(address)) {
            transaction.response = bus::Response::error;
        } else if (is_write(cycle.kind)) {
            write(address, cycle.bytes == 2 ? cycle.data >> 8 : cycle.data, strobe_tick(transaction));
        } else {
            answer_byte(cycle, read(address, strobe_tick(transaction)));
        }
    }

    /// Serves a Z80 cycle that is not shared. No chip answers I/O or an acknowledge.
    void serve(bus::BusCycle& cycle, Tick start) {
        if (is_memory(cycle.kind) && is_write(cycle.kind)) {
            write(cycle.address, cycle.data, start + 2 * z80_period);
        } else if (is_memory(cycle.kind)) {
            cycle.data = read(cycle.address, start + 2 * z80_period);
        }
    }
};

} // namespace cyclescope::megadrive
