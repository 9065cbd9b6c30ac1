#pragma once

#include <array>
#include <cstdint>

namespace cyclescope::vdp {

/// The first half of a sprite's entry, which the chip keeps to itself.
struct CachedSprite {
    std::uint16_t y = 0;
    std::uint8_t size = 0;
    std::uint8_t link = 0;

    int cells_wide() const { return (size >> 2) + 1; }
    int cells_high() const { return (size & 3) + 1; }
};

/// It changes only when VRAM is written inside the sprite table. Moving the table reloads nothing.
class SpriteCache {
public:
    static constexpr int capacity = 80;

    const CachedSprite& operator[](unsigned number) const { return sprites_[number]; }
    /// Goes up with each write.
    std::uint64_t version() const { return version_; }

    /// Says where the table now is.
    void watch(unsigned table, int entries) {
        table_ = table;
        table_bytes_ = 8 * entries;
    }

    /// Sees a write to VRAM. It compares all 17 bits of the address, though VRAM has only 16.
    void snoop(std::uint32_t address, std::uint8_t value) {
        const unsigned offset = address - table_;
        if (offset >= table_bytes_) {
            return;
        }
        CachedSprite& sprite = sprites_[offset / 8];
        switch (offset % 8) {
        case 0: sprite.y = (sprite.y & 0xFF) | (value & 3) << 8; break;
        case 1: sprite.y = (sprite.y & 0x300) | value; break;
        case 2: sprite.size = value & 0xF; break;
        case 3: sprite.link = value & 0x7F; break;
        default: return;
        }
        ++version_;
    }

private:
    std::array<CachedSprite, capacity> sprites_{};
    std::uint64_t version_ = 0;
    unsigned table_ = 0;
    unsigned table_bytes_ = 8 * 64;
};

} // namespace cyclescope::vdp
