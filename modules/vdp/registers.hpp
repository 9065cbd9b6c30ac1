#pragma once

#include <array>
#include <cstdint>

namespace cyclescope::vdp {

enum class DmaKind : std::uint8_t { transfer, fill, copy };

/// The 24 write-only registers and their fields in mode 5.
struct Registers {
    std::array<std::uint8_t, 24> raw{};

    bool blanks_left_column() const { return bit(0, 5); }
    bool hint_enabled() const { return bit(0, 4); }
    bool full_palette() const { return bit(0, 2); }
    bool latches_hv() const { return bit(0, 1); }

    bool vram_128k() const { return bit(1, 7); }
    bool display_enabled() const { return bit(1, 6); }
    bool vint_enabled() const { return bit(1, 5); }
    bool dma_enabled() const { return bit(1, 4); }
    int picture_lines() const { return bit(1, 3) && mode5() ? 240 : 224; }
    bool mode5() const { return bit(1, 2); }

    /// The name table of plane A (0) or B (1).
    unsigned name_table(int plane) const { return plane == 0 ? (raw[2] & 0x38) << 10 : (raw[4] & 7) << 13; }
    unsigned window_table(bool wide) const { return (raw[3] & (wide ? 0x3C : 0x3E)) << 10; }
    unsigned sprite_table(bool wide) const {
        return (raw[5] & (wide ? 0xFE : 0xFF) & (vram_128k() ? 0xFF : 0x7F)) << 9;
    }
    std::uint8_t backdrop() const { return raw[7] & 0x3F; }
    std::uint8_t hint_interval() const { return raw[10]; }

    bool external_interrupt_enabled() const { return bit(11, 3); }
    bool scrolls_columns() const { return bit(11, 2); }
    unsigned hscroll_mode() const { return raw[11] & 3; }

    bool wide() const { return bit(12, 0); }
    bool shadow_highlight() const { return bit(12, 3); }
    unsigned interlace_mode() const { return raw[12] >> 1 & 3; }

    unsigned hscroll_table() const { return (raw[13] & 0x3F) << 10; }
    unsigned increment() const { return raw[15]; }
    unsigned plane_width_code() const { return raw[16] & 3; }
    unsigned plane_height_code() const { return raw[16] >> 4 & 3; }

    bool window_on_right() const { return bit(17, 7); }
    int window_column() const { return raw[17] & 0x1F; }
    bool window_below() const { return bit(18, 7); }
    int window_line() const { return (raw[18] & 0x1F) * 8; }

    // DMA counts in the registers themselves.
    std::uint16_t dma_length() const { return pair(19); }
    void set_dma_length(std::uint16_t length) { set_pair(19, length); }
    std::uint16_t dma_source() const { return pair(21); }
    void set_dma_source(std::uint16_t source) { set_pair(21, source); }
    std::uint32_t dma_bus_address() const { return (raw[23] & 0x7F) << 17 | dma_source() << 1; }
    DmaKind dma_kind() const {
        if (!bit(23, 7)) {
            return DmaKind::transfer;
        }
        return bit(23, 6) ? DmaKind::copy : DmaKind::fill;
    }

    /// Whether the picture or the sprites depend on a register.
    static constexpr bool affects_drawing(unsigned number) {
        return number < 19 && number != 10 && number != 15;
    }
    static constexpr bool affects_interrupts(unsigned number) {
        return number <= 1 || number == 10 || number == 11;
    }

private:
    bool bit(int number, int position) const { return (raw[number] >> position & 1) != 0; }
    std::uint16_t pair(int low) const { return raw[low] | raw[low + 1] << 8; }
    void set_pair(int low, std::uint16_t value) {
        raw[low] = value;
        raw[low + 1] = value >> 8;
    }
};

} // namespace cyclescope::vdp
