#pragma once

#include <array>
#include <cstdint>

namespace cyclescope::expression {

/// A set of the rows of a Column, a bit for each.
using Rows = std::uint64_t;

inline constexpr unsigned column_height = 64;

constexpr Rows first_rows(unsigned count) {
    return count < column_height ? (Rows{1} << count) - 1 : ~Rows{0};
}

/// One quantity in many cases. It knows when they all have the same value, so that work on it is done once.
class Column {
public:
    std::int64_t operator[](unsigned row) const { return values_[row]; }
    bool uniform() const { return uniform_; }

    void fill(std::int64_t value) {
        if (!uniform_ || values_[0] != value) {
            values_.fill(value);
            uniform_ = true;
        }
    }

    void set(unsigned row, std::int64_t value) {
        values_[row] = value;
        uniform_ = false;
    }

    /// Sets every row to `value_of(row)`.
    template <class Function>
    [[gnu::always_inline]] void generate(Function value_of) {
#pragma GCC unroll 8
        for (unsigned row = 0; row < column_height; ++row) {
            values_[row] = value_of(row);
        }
        uniform_ = false;
    }

    Rows nonzero() const {
        if (uniform_) {
            return values_[0] != 0 ? ~Rows{0} : 0;
        }
        Rows rows = 0;
#pragma GCC unroll 8
        for (unsigned row = column_height; row-- > 0;) {
            rows = 2 * rows + (values_[row] != 0 ? 1 : 0);
        }
        return rows;
    }

private:
    std::array<std::int64_t, column_height> values_{};
    bool uniform_ = true;
};

} // namespace cyclescope::expression
