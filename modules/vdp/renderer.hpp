#pragma once

#include "modules/vdp/planes.hpp"
#include "modules/vdp/sprites.hpp"

namespace cyclescope::vdp {

/// Draws the picture, lagging behind the rest of the chip until something is about to change the Scene.
///
/// While the Scene stands still the order of the slots cannot matter, so each unit does all its slots in one
/// go. The same code therefore runs one slot or a whole line.
class Renderer {
public:
    /// Does the slots of this line that come before `slot`.
    void catch_up(const Scene& scene, int slot) {
        if (slot > picture_slot_) {
            draw(scene, slot);
        }
    }
    /// The same without putting pixels out, which is enough before VRAM changes.
    void catch_up_fetches(const Scene& scene, int slot) {
        if (slot > fetch_slot_) {
            fetch(scene, slot);
        }
    }
    /// Enough before VSRAM changes. Unless columns scroll by themselves, only one slot of a line reads it.
    void catch_up_scrolling(const Scene& scene, int slot) {
        const auto& progress = scene.beam.timing->progress;
        if (slot > fetch_slot_ &&
            (scene.registers.scrolls_columns() || progress[fetch_slot_].hscroll != progress[slot].hscroll)) {
            fetch(scene, slot);
        }
    }
    /// Enough for the sprites' status flags.
    void catch_up_sprites(const Scene& scene, int slot);

    /// Call when the beam has moved to a new line, having caught up with the old one.
    void begin_line(const Beam& beam);
    /// A colour that is written while the beam is in the picture shows for one pixel. Catch up first.
    void show_dot(Colour colour);
    /// Makes the rows drawn so far the complete frame.
    void end_frame(Tick tick);

    Sprites& sprites() { return sprites_; }
    const Sprites& sprites() const { return sprites_; }
    const Frame& frame() const { return complete_; }

private:
    /// A row of the frame. Its last pixels are put out after the V counter has stepped.
    struct Row {
        int number = 0;
        int width = 0; ///< 0 outside the picture
        int x = 0;     ///< the next pixel
    };

    [[gnu::noinline]] void fetch(const Scene& scene, int slot);
    [[gnu::noinline]] void draw(const Scene& scene, int slot);
    void put_out(const Scene& scene, Row& row, int to, const std::uint8_t* sprite_pixels);
    void begin_frame(const Beam& beam);
    void widen_frame(int width);
    std::uint8_t* pixels_of(const Row& row) { return drawing_.rgb.data() + drawing_.offset(0, row.number); }

    // The first slot that each stage has yet to do.
    int picture_slot_ = 0;
    int fetch_slot_ = 0;
    int sprite_slot_ = 0;
    Row row_above_;
    Row row_;
    std::array<Plane, 2> planes_{Plane(0), Plane(1)};
    Sprites sprites_;
    Frame drawing_;
    Frame complete_;
};

} // namespace cyclescope::vdp
