#pragma once

#include "modules/sdsp/brr.hpp"
#include "modules/sdsp/registers.hpp"

#include <cstring>

namespace cyclescope::sdsp {

/// A position is a place in a voice's window, in 4096ths of a sample. A voice decodes the next group of four
/// when its position has come this far.
inline constexpr int group_length = 0x4000;

/// A weight, which the chip has in 1024ths, less 1 and in 32768ths. In that form weigh() needs only the high
/// half of a 16-bit product.
using Weight = std::int16_t;

constexpr Weight weight_of(int in_1024ths) {
    return static_cast<Weight>((in_1024ths - 1024) * 32);
}

/// Four samples in a row, the oldest first, or their weights.
inline constexpr std::size_t gauss_taps = 4;
using Taps = std::array<Lanes, gauss_taps>;

/// Four for each 256th of a sample.
using WeightTable = std::array<Weight, 256 * gauss_taps>;
extern const WeightTable gauss_weights;

/// A sample's 15 bits times its weight, rounded down.
inline Lanes weigh(Lanes samples, Lanes weights) {
    return (samples >> 1) + multiply_high(samples, weights);
}

/// Taps as they are quickest to load: each Lanes has all four of two voices, in turn.
using PairedTaps = std::array<Lanes, voice_count / 2>;

/// For each voice, the four numbers in a row at its index in `table`.
inline PairedTaps taps_at(const std::int16_t* table, const auto& indices) {
    const auto of_voice = [&](unsigned voice) {
        std::int64_t half = 0;
        std::memcpy(&half, table + indices[voice], sizeof half);
        return reinterpret_cast<Lanes>(Halves{half, 0});
    };
    const auto of_pair = [&](unsigned voice) {
        return interleave<1>(of_voice(voice), of_voice(voice + 1))[0];
    };
    return {of_pair(0), of_pair(2), of_pair(4), of_pair(6)};
}

inline Taps unpair(const PairedTaps& pairs) {
    const auto low_voices = interleave<2>(pairs[0], pairs[1]);
    const auto high_voices = interleave<2>(pairs[2], pairs[3]);
    const auto early = interleave<4>(low_voices[0], high_voices[0]);
    const auto late = interleave<4>(low_voices[1], high_voices[1]);
    return {early[0], early[1], late[0], late[1]};
}

/// Each bit of a position's whole part in turn moves the samples along, until the first four are those
/// wanted.
inline Taps taps_in(const brr::Windows& windows, Lanes positions) {
    std::array<Lanes, gauss_taps + 3> near;
    const Lanes in_second_group = has_bit(positions, 14);
#pragma GCC unroll 8
    for (unsigned index = 0; index < near.size(); ++index) {
        near[index] = in_second_group ? windows.sample(index + 4) : windows.sample(index);
    }
    const auto by_two = [&](unsigned index) {
        return has_bit(positions, 13) ? near[index + 2] : near[index];
    };
    const auto by_one = [&](unsigned index) {
        return has_bit(positions, 12) ? by_two(index + 1) : by_two(index);
    };
    return {by_one(0), by_one(1), by_one(2), by_one(3)};
}

inline Lanes weight_indices(Lanes positions) {
    return positions >> 2 & 0xFF * 4;
}

/// Both are Taps, or both PairedTaps.
inline Taps weigh(const Taps& samples, const Taps& weights) {
    const auto term = [&](unsigned index) { return weigh(samples[index], weights[index]); };
    return {term(0), term(1), term(2), term(3)};
}

/// The sum of the first three weighed samples wraps, and the last one clamps.
inline Lanes gauss_sum(const Taps& terms) {
    return add_clamping(add_wrapping(add_wrapping(terms[0], terms[1]), terms[2]), terms[3]) & ~1;
}

inline Lanes interpolate(const brr::Windows& windows, Lanes positions) {
    const PairedTaps weights = taps_at(gauss_weights.data(), Indices(weight_indices(positions)));
    return gauss_sum(weigh(taps_in(windows, positions), unpair(weights)));
}

} // namespace cyclescope::sdsp
