#pragma once

#include "modules/vdp/name.hpp"
#include "modules/vdp/scene.hpp"

#include <span>

namespace cyclescope::vdp {

/// Fetches plane A with the window, or plane B, into a line of pixels.
///
/// A line takes one column of two cells more than the picture is wide. Column 0 lies left of the picture,
/// and fine scrolling brings up to 15 of its pixels into view.
class Plane {
public:
    /// 0 for plane A and 1 for B.
    explicit Plane(int number) : number_(number) {}

    /// Does the fetches that lie between two points of a line.
    void run(const Scene& scene, const Progress& from, const Progress& to);

    /// The line from x = 0 on. At least 32 bytes can be read past its end.
    const std::uint8_t* pixels() const { return pixels_.data() + 16; }

private:
    static constexpr int most_columns = 21;

    /// What a name slot leaves for the two pattern slots that follow it.
    struct Column {
        std::array<std::uint8_t, 4> names{}; ///< two, high byte first
        std::uint16_t row = 0;               ///< within the cell
        std::uint16_t fine_scroll = 0;
    };

    void fetch_scroll(const Scene& scene);
    void fetch_names(const Scene& scene, int from, int to);
    void fetch_scrolled_names(const Scene& scene, int from, int to);
    void fetch_window_names(const Scene& scene, int from, int to);
    unsigned vscroll(const Scene& scene, int column) const;
    void take_names(std::span<const std::uint8_t> names, unsigned scroll, std::uint8_t row, int from, int to);
    void fetch_patterns(const Scene& scene, int from, int to);
    template <int shift>
    void fetch_patterns(const Vram& vram, std::size_t from, std::size_t to);
    void fill_after_window();

    int number_;
    unsigned hscroll_ = 0;
    unsigned vscroll_ = 0;
    int after_window_ = 0; ///< the column that follows a window on the left, or 0
    std::array<Column, most_columns> columns_{};
    std::array<std::uint8_t, 16 * (most_columns + 3)> pixels_{};
};

} // namespace cyclescope::vdp
