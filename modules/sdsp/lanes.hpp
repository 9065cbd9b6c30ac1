#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace cyclescope::sdsp {

inline constexpr unsigned lane_count = 8;

/// Eight 16-bit numbers: mostly one for each voice. The operators work lane by lane. A comparison gives a
/// mask, which has -1 where it holds and 0 elsewhere, and `mask ? a : b` chooses in each lane.
using Lanes = std::int16_t __attribute__((vector_size(2 * lane_count)));
using UnsignedLanes = std::uint16_t __attribute__((vector_size(2 * lane_count)));
/// The same bits, four lanes at a time.
using Halves = std::int64_t __attribute__((vector_size(2 * lane_count)));

/// Some of the lanes, with a bit for each, as in KON.
using LaneSet = std::uint8_t;
inline constexpr LaneSet all_lanes = 0xFF;

constexpr bool has_lane(LaneSet set, unsigned lane) {
    return (set >> lane & 1) != 0;
}

inline Lanes splat(int value) {
    return Lanes{} + static_cast<std::int16_t>(value);
}

inline Lanes mask_of(LaneSet set) {
    constexpr Lanes bits{1, 2, 4, 8, 16, 32, 64, 128};
    return (splat(set) & bits) == bits;
}

/// Lanes for indexing with. It is quicker to store them and load each than to move them one by one between
/// registers, but the compiler has to be kept from doing the latter.
class Indices {
public:
    explicit Indices(Lanes lanes) {
        std::memcpy(each_.data(), &lanes, sizeof lanes);
        asm("" : "+m"(each_));
    }
    std::uint16_t operator[](unsigned lane) const { return each_[lane]; }

private:
    std::array<std::uint16_t, lane_count> each_;
};

/// Changes only the lanes in `set`.
inline void assign(LaneSet set, Lanes& target, Lanes value) {
    target = mask_of(set) ? value : target;
}

/// Lanes 0 to 7 are those of `first`, and 8 to 15 those of `second`.
template <int... lanes>
Lanes pick(Lanes first, Lanes second = Lanes{}) {
#if __has_builtin(__builtin_shufflevector)
    return __builtin_shufflevector(first, second, lanes...);
#else
    return __builtin_shuffle(first, second, Lanes{lanes...});
#endif
}

/// Takes `width` lanes from each in turn, out of their lower halves and then their upper ones.
template <int width>
std::array<Lanes, 2> interleave(Lanes first, Lanes second) {
    constexpr auto from = [](int lane) {
        return lane / width % 2 * 8 + lane / width / 2 * width + lane % width;
    };
    return [&]<int... lane>(std::integer_sequence<int, lane...>) {
        return std::array{pick<from(lane)...>(first, second), pick<from(lane) + 4 ...>(first, second)};
    }(std::make_integer_sequence<int, lane_count>{});
}

// Whatever may overflow is done without a sign, where it is defined to wrap.

inline UnsignedLanes without_sign(Lanes lanes) {
    return __builtin_convertvector(lanes, UnsignedLanes);
}
inline Lanes with_sign(UnsignedLanes lanes) {
    return __builtin_convertvector(lanes, Lanes);
}
inline Lanes add_wrapping(Lanes first, Lanes second) {
    return with_sign(without_sign(first) + without_sign(second));
}
inline Lanes shift_up(Lanes lanes, int bits) {
    return with_sign(without_sign(lanes) << bits);
}

/// A mask of the lanes that have this bit set.
inline Lanes has_bit(Lanes lanes, int bit) {
    return shift_up(lanes, 15 - bit) < 0;
}

/// 2 to the power of the four bits from `first_bit` up.
inline Lanes power_of_two(Lanes lanes, int first_bit) {
    Lanes power = has_bit(lanes, first_bit) ? splat(2) : splat(1);
    power = has_bit(lanes, first_bit + 1) ? power << 2 : power;
    power = has_bit(lanes, first_bit + 2) ? power << 4 : power;
    return has_bit(lanes, first_bit + 3) ? shift_up(power, 8) : power;
}

inline Lanes lower_of(Lanes first, Lanes second) {
    return first < second ? first : second;
}
inline Lanes higher_of(Lanes first, Lanes second) {
    return first > second ? first : second;
}

/// What has no operator, for any processor.
namespace portable {

inline Lanes add_clamping(Lanes first, Lanes second) {
    const Lanes wrapped = add_wrapping(first, second);
    return ((wrapped ^ first) & (wrapped ^ second)) < 0 ? first >> 15 ^ 0x7FFF : wrapped;
}

/// The top half of the 32-bit product.
inline Lanes multiply_high(Lanes first, Lanes second) {
    for (unsigned lane = 0; lane < lane_count; ++lane) {
        first[lane] = static_cast<std::int16_t>(first[lane] * second[lane] >> 16);
    }
    return first;
}

inline LaneSet set_of(Lanes mask) {
    unsigned set = 0;
    for (unsigned lane = 0; lane < lane_count; ++lane) {
        set |= mask[lane] & 1 << lane;
    }
    return set;
}

} // namespace portable

#if defined(__SSE2__)
inline Lanes add_clamping(Lanes first, Lanes second) {
    return reinterpret_cast<Lanes>(
        _mm_adds_epi16(reinterpret_cast<__m128i>(first), reinterpret_cast<__m128i>(second)));
}
inline Lanes multiply_high(Lanes first, Lanes second) {
    return reinterpret_cast<Lanes>(
        _mm_mulhi_epi16(reinterpret_cast<__m128i>(first), reinterpret_cast<__m128i>(second)));
}
inline LaneSet set_of(Lanes mask) {
    return _mm_movemask_epi8(_mm_packs_epi16(reinterpret_cast<__m128i>(mask), __m128i{}));
}
#else
using portable::add_clamping;
using portable::multiply_high;
using portable::set_of;
#endif

/// Equality for a type that holds nothing but Lanes, whose own == gives a mask.
template <class Value>
bool same_lanes(const Value& first, const Value& second) {
    return std::ranges::equal(std::as_bytes(std::span(&first, 1)), std::as_bytes(std::span(&second, 1)));
}

} // namespace cyclescope::sdsp
