#pragma once

#include "modules/vdp/sprite_scan.hpp"

namespace cyclescope::vdp {

/// The sprite pipeline. In the line above the one on which a sprite shows, a scan of the cached list finds it
/// and an attribute slot fetches its X and name. In the blanking between them, pattern slots draw it into a
/// line buffer, one cell each.
class Sprites {
public:
    /// Does what lies between two points of a line.
    void run(const Scene& scene, const Progress& from, const Progress& to);
    /// The beam has moved to a new line.
    void next_line(const Beam& beam);

    const SpriteLine& this_line() const { return stage(0).list; }
    /// The line buffer from x = 0 on, of this line (0) or the one above (-1). At least 32 bytes can be read
    /// past its end.
    const std::uint8_t* pixels(int line) const { return stage(line).pixels.data() + margin; }

    /// The sprites that the latest slots dealt with; `none` where a slot had nothing to do.
    static constexpr std::uint8_t none = 0xFF;
    std::uint8_t last_scanned = none;
    std::uint8_t last_fetched = none;

    // The status flags, which a read clears.
    bool overflow = false;
    bool collision = false;

private:
    static constexpr int margin = 16;

    struct Stage {
        SpriteLine list;
        bool masking = false;
        std::array<std::uint8_t, margin + 320 + 32> pixels{};
        int used = 0; ///< the pixels from here on are blank
    };

    const Stage& stage(int line) const { return stages_[(current_ + line) % stages_.size()]; }
    Stage& stage(int line) { return stages_[(current_ + line) % stages_.size()]; }

    void scan(const Scene& scene, SpriteLine& list, int links);
    void fetch_attributes(const Scene& scene, SpriteLine& list, int slots);
    void fetch_patterns(const Scene& scene, Stage& stage, int slots);
    void draw_cells(const Scene& scene, Stage& stage, const SpriteLine::Sprite& sprite, int count);

    SpriteScan scan_;
    std::array<Stage, 4> stages_{};
    unsigned current_ = 0;
    bool may_mask_ = false; ///< the last pattern slot held a sprite whose X was not 0
};

} // namespace cyclescope::vdp
