#pragma once

#include "modules/sdsp/arithmetic.hpp"

namespace cyclescope::sdsp {

/// Some of the 32 rates, with a bit for each.
using Rates = std::uint32_t;
/// One of these is due in every frame.
inline constexpr Rates all_rates = ~Rates{0};

/// The one counter that paces every envelope and the noise (anomie's S-DSP document, "Counters").
class Counter {
public:
    /// It counts down once a frame.
    void advance() {
        power_remainder_ = (power_remainder_ - 1) % power_part;
        odd_remainder_ = (odd_remainder_ == 0 ? odd_part : odd_remainder_) - 1;
    }

    Rates due() const { return due_by_power[power_remainder_] & due_by_odd[odd_remainder_]; }

    bool operator==(const Counter&) const = default;

private:
    /// Its range is 30720, the product of these. Every period is a power of two times 1, 3 or 5, and a rate
    /// is due when it is so by both factors.
    static constexpr unsigned power_part = 2048;
    static constexpr unsigned odd_part = 15;
    static const std::array<Rates, power_part> due_by_power;
    static const std::array<Rates, odd_part> due_by_odd;

    unsigned power_remainder_ = 0;
    unsigned odd_remainder_ = 0;
};

/// A rate for each lane, in a form that is quick to test.
class LaneRates {
public:
    LaneRates() = default;
    explicit LaneRates(Lanes rates)
        : slow_(power_of_two(rates, 0) & (rates < 16)), fast_(power_of_two(rates, 0) & (rates > 15)) {}

    Lanes among(Rates rates) const { return ((slow_ & splat(rates)) | (fast_ & splat(rates >> 16))) != 0; }

    /// The rates of some of the lanes.
    Rates of(Lanes mask) const {
        const auto [low, high] = interleave<1>(slow_ & mask, fast_ & mask);
        Lanes all = low | high;
        all |= pick<4, 5, 6, 7, 0, 1, 2, 3>(all);
        all |= pick<2, 3, 0, 1, 6, 7, 4, 5>(all);
        return without_sign(all)[0] | Rates{without_sign(all)[1]} << 16;
    }

private:
    Lanes slow_{}; ///< the rate's bit, if it is in the low half of Rates
    Lanes fast_{};
};

/// The noise generator: a 15-bit shift register.
class Noise {
public:
    void update(unsigned rate, Counter counter) {
        if ((counter.due() >> rate & 1) != 0) {
            bits_ = bits_ >> 1 | ((bits_ ^ bits_ >> 1) & 1) << 14;
        }
    }
    Sample sample() const { return static_cast<Sample>(bits_ << 1); }

    bool operator==(const Noise&) const = default;

private:
    std::uint16_t bits_ = 0x4000;
};

} // namespace cyclescope::sdsp
