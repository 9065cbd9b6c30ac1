#pragma once

#include "modules/sdsp/lanes.hpp"

/// The DSP's products, from fullsnes, in forms that need only 16 bits. Where each one wraps is audible.
/// A sample of 15 bits is always kept in the top of 16.
namespace cyclescope::sdsp {

using Sample = std::int16_t;

/// Applies the signed 128ths in a register. -32768 times -128 wraps.
inline Lanes scale(Lanes samples, Lanes bytes) {
    const Lanes factors = shift_up(bytes, 8);
    return shift_up(multiply_high(samples, factors), 1) |
           with_sign(without_sign(samples) * without_sign(factors) >> 15);
}

/// The level has 11 bits, and the result 15.
inline Lanes apply_envelope(Lanes samples, Lanes levels) {
    return shift_up(multiply_high(samples, levels << 4), 1);
}

/// PMON: the top 11 bits of another voice's output scale the pitch by 0 to 2.
inline Lanes modulate(Lanes pitches, Lanes modulators) {
    return pitches + multiply_high(modulators & ~31, pitches << 1);
}

} // namespace cyclescope::sdsp
