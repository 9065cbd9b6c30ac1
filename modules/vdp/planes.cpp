#include "modules/vdp/planes.hpp"

#include <algorithm>

namespace cyclescope::vdp {
namespace {

/// What the high byte of a name means, for cells of 2^`shift` rows.
struct HighBytes {
    std::array<std::uint64_t, 256> attributes{};
    /// The pattern row that shows at the top of the cell, if the low byte is 0. The low byte and the row
    /// within the cell then flip bits of it.
    std::array<std::uint32_t, 256> top_row{};

    explicit constexpr HighBytes(int shift) {
        for (unsigned byte = 0; byte < 256; ++byte) {
            const unsigned name = byte << 8;
            attributes[byte] = attributes_of(name);
            top_row[byte] = pattern_row_of(name, upside_down_mask(name) & ((1 << shift) - 1), shift);
        }
    }
};

} // namespace

void Plane::run(const Scene& scene, const Progress& from, const Progress& to) {
    if (from.hscroll != to.hscroll) {
        fetch_scroll(scene);
    }
    if (from.columns[number_] != to.columns[number_]) {
        fetch_names(scene, from.columns[number_], to.columns[number_]);
    }
    int cell = from.cells[number_];
    if (const int end = 2 * after_window_ + 2; after_window_ != 0 && cell < end && end <= to.cells[number_]) {
        fetch_patterns(scene, cell, end);
        fill_after_window();
        cell = end;
    }
    if (cell != to.cells[number_]) {
        fetch_patterns(scene, cell, to.cells[number_]);
    }
}

void Plane::fetch_scroll(const Scene& scene) {
    // One value for the screen, the first eight over and over, one for each cell row, one for each line.
    static constexpr std::array<unsigned, 4> line_masks{0x00, 0x07, 0xF8, 0xFF};
    const unsigned entry = scene.beam.v & line_masks[scene.registers.hscroll_mode()];
    hscroll_ = scene.vram.word(scene.registers.hscroll_table() + 4 * entry + 2 * number_) & 0x3FF;
    vscroll_ = scene.vsram[number_];
    after_window_ = 0;
}

void Plane::fetch_names(const Scene& scene, int from, int to) {
    const Registers& registers = scene.registers;
    if (number_ == 1) {
        fetch_scrolled_names(scene, from, to);
    } else if ((scene.beam.v >= registers.window_line()) == registers.window_below()) {
        fetch_window_names(scene, from, to);
    } else {
        const int edge = registers.window_column() + 1;
        const int split = std::clamp(edge, from, to);
        if (registers.window_on_right()) {
            fetch_scrolled_names(scene, from, split);
            fetch_window_names(scene, split, to);
        } else if (edge == 1) {
            fetch_scrolled_names(scene, from, to);
        } else {
            fetch_window_names(scene, from, split);
            fetch_scrolled_names(scene, split, to);
            after_window_ = edge >= from && edge < to ? edge : after_window_;
        }
    }
}

void Plane::fetch_scrolled_names(const Scene& scene, int from, int to) {
    // Bytes in a row of names. The undefined width 2 shows the first row of 32 cells everywhere.
    static constexpr std::array<unsigned, 4> strides{64, 128, 0, 256};
    const Registers& registers = scene.registers;
    const unsigned stride = strides[registers.plane_width_code()];
    const unsigned row_bytes = std::max(stride, 64U);
    const unsigned down_mask = registers.plane_height_code() << 5 | 0x1F;
    const unsigned table = registers.name_table(number_);
    const unsigned screen_row = scene.beam.row_of(scene.beam.v);
    const int shift = scene.beam.cell_shift();

    for (int column = from; column < to;) {
        const int count = registers.scrolls_columns() ? 1 : to - column;
        const unsigned y = screen_row + vscroll(scene, column);
        const unsigned row_address = table | (((y >> shift & down_mask) * stride) & 0x1FFF);
        take_names(std::span(scene.vram.bytes()).subspan(row_address, row_bytes), hscroll_,
                   y & ((1 << shift) - 1), column, column + count);
        column += count;
    }
}

void Plane::fetch_window_names(const Scene& scene, int from, int to) {
    const Beam& beam = scene.beam;
    const unsigned stride = beam.wide() ? 128 : 64;
    const unsigned row_address = scene.registers.window_table(beam.wide()) + beam.v / 8 * stride;
    take_names(std::span(scene.vram.bytes()).subspan(row_address, stride), 0, beam.row_of(beam.v % 8), from,
               to);
}

/// The row of names repeats across the screen.
inline void Plane::take_names(std::span<const std::uint8_t> names, unsigned scroll, std::uint8_t row,
                              int from, int to) {
    std::size_t across = std::size_t{4} * (from - 1 - (scroll >> 4));
    const std::uint16_t fine_scroll = scroll & 15;
#pragma GCC unroll 3
    for (Column& column : std::span(columns_).subspan(from, to - from)) {
        std::memcpy(column.names.data(), &names[across & (names.size() - 1)], sizeof column.names);
        column.row = row;
        column.fine_scroll = fine_scroll;
        across += sizeof column.names;
    }
}

unsigned Plane::vscroll(const Scene& scene, int column) const {
    if (!scene.registers.scrolls_columns()) {
        return vscroll_;
    }
    if (column > 0) {
        return scene.vsram[2 * (column - 1) + number_];
    }
    // The column left of the picture has no entry. In H40 it gets what the last two leave on the lines.
    return scene.beam.wide() ? scene.vsram[38] & scene.vsram[39] : 0;
}

void Plane::fetch_patterns(const Scene& scene, int from, int to) {
    if (scene.beam.doubled) {
        fetch_patterns<4>(scene.vram, from, to);
    } else {
        fetch_patterns<3>(scene.vram, from, to);
    }
}

template <int shift>
void Plane::fetch_patterns(const Vram& vram, std::size_t from, std::size_t to) {
    static constexpr HighBytes high_bytes(shift);
    const auto row_of = [&](const Column& column, std::size_t side) {
        const unsigned high = column.names[2 * side];
        const unsigned low = column.names[2 * side + 1];
        return vram.pattern_row(high_bytes.top_row[high] ^ ((low << shift) + column.row)) |
               high_bytes.attributes[high];
    };
    const auto fetch_cell = [&](std::size_t cell) {
        const Column& column = columns_[cell / 2];
        const std::uint64_t row = row_of(column, cell % 2);
        std::memcpy(&pixels_[8 * cell + column.fine_scroll], &row, sizeof row);
    };
    if (from % 2 != 0) {
        fetch_cell(from);
    }
    for (std::size_t number = (from + 1) / 2; number < to / 2; ++number) {
        const Column& column = columns_[number];
        const std::array rows{row_of(column, 0), row_of(column, 1)};
        std::memcpy(&pixels_[16 * number + column.fine_scroll], &rows, sizeof rows);
    }
    if (to % 2 != 0) {
        fetch_cell(to - 1);
    }
}

/// The window has taken the slots of the partly hidden column that should follow it, so those pixels repeat
/// the end of the next column.
void Plane::fill_after_window() {
    std::uint8_t* const gap = &pixels_[16 * after_window_];
    std::copy_n(gap + 16, columns_[after_window_].fine_scroll, gap);
}

} // namespace cyclescope::vdp
