#pragma once

#include "modules/sdsp/brr.hpp"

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

/// For each voice, the four numbers in a row at its index in `table`.
inline Taps taps_at(const std::int16_t* table, Lanes indices) {
    const auto each = unpack(indices);
    const auto of_voice = [&](unsigned voice) {
        using Halves = std::int64_t __attribute__((vector_size(sizeof(Lanes))));
        std::int64_t half = 0;
        std::memcpy(&half, table + each[voice], sizeof half);
        return reinterpret_cast<Lanes>(Halves{half, 0});
    };
    const auto of_pair = [&](unsigned voice) {
        return interleave<1>(of_voice(voice), of_voice(voice + 1))[0];
    };
    const auto low_voices = interleave<2>(of_pair(0), of_pair(2));
    const auto high_voices = interleave<2>(of_pair(4), of_pair(6));
    const auto early = interleave<4>(low_voices[0], high_voices[0]);
    const auto late = interleave<4>(low_voices[1], high_voices[1]);
    return {early[0], early[1], late[0], late[1]};
}

/// Each bit of a position's whole part in turn moves the samples along, until the first four are those
/// wanted.
inline Taps taps_in(const brr::Windows& windows, Lanes positions) {
    const auto along = [&]<unsigned bit>(const auto& samples) {
        constexpr unsigned distance = 1 << bit;
        const Lanes moves = has_bit(positions, 12 + bit);
        return [&]<std::size_t... index>(std::index_sequence<index...>) {
            return std::array{(moves ? samples[index + distance] : samples[index])...};
        }(std::make_index_sequence<gauss_taps + distance - 1>{});
    };
    return along.operator()<0>(along.operator()<1>(along.operator()<2>(windows.samples)));
}

/// The sum of the first three weighed samples wraps, and the last one clamps.
inline Lanes interpolate(const Taps& samples, Lanes positions) {
    const Taps weights = taps_at(gauss_weights.data(), positions >> 2 & 0xFF * 4);
    const auto term = [&](unsigned tap) { return weigh(samples[tap], weights[tap]); };
    return add_clamping(add_wrapping(add_wrapping(term(0), term(1)), term(2)), term(3)) & ~1;
}

} // namespace cyclescope::sdsp
