#include "modules/sdsp/counter.hpp"

#include <numeric>

namespace cyclescope::sdsp {
namespace {

/// In frames. Rate 0 is never due.
constexpr std::array<unsigned, 32> periods{0,   2048, 1536, 1280, 1024, 768, 640, 512, 384, 320, 256,
                                           192, 160,  128,  96,   80,   64,  48,  40,  32,  24,  20,
                                           16,  12,   10,   8,    6,    5,   4,   3,   2,   1};
/// The periods that are 5, 1 and 3 times a power of two are out of phase with one another.
constexpr std::array<unsigned, 3> offsets{536, 0, 1040};

/// A rate is due when its period divides the counter plus its offset. This tests one factor of the period.
template <unsigned part>
constexpr std::array<Rates, part> due_by_remainder() {
    std::array<Rates, part> table{};
    for (unsigned rate = 1; rate < periods.size(); ++rate) {
        const unsigned factor = std::gcd(periods[rate], part);
        for (unsigned sum = 0; sum < part; sum += factor) {
            table[(sum + part - offsets[rate % 3] % part) % part] |= Rates{1} << rate;
        }
    }
    return table;
}

} // namespace

constexpr std::array<Rates, Counter::power_part> Counter::due_by_power = due_by_remainder<power_part>();
constexpr std::array<Rates, Counter::odd_part> Counter::due_by_odd = due_by_remainder<odd_part>();

} // namespace cyclescope::sdsp
