#pragma once

#include "support/frequency.hpp"

#include <systemc>

#include <numeric>

namespace cyclescope::bus {

/// Converts between one clock's ticks and kernel time, without drift. Tick 0 is time 0.
class ClockDomain {
public:
    explicit ClockDomain(Frequency frequency)
        : frequency_(frequency), units_per_second_(sc_core::sc_time(1, sc_core::SC_SEC).value()) {
        std::uint64_t units = 0;
        if (!__builtin_mul_overflow(frequency.seconds, units_per_second_, &units)) {
            const std::uint64_t common = std::gcd(units, frequency.ticks);
            units_ = Divisor(units / common);
            ticks_ = Divisor(frequency.ticks / common);
            quick_ticks_ = ~std::uint64_t{0} / units_.value;
            quick_units_ = (~std::uint64_t{0} - units_.value) / ticks_.value;
        }
    }

    Frequency frequency() const { return frequency_; }

    sc_core::sc_time time_of(Tick tick) const { return sc_core::sc_time::from_value(value_of(tick)); }
    /// The first tick that begins at or after `time`.
    Tick tick_at(const sc_core::sc_time& time) const { return tick_at_value(time.value()); }

    // The same two, on an sc_time's value().
    std::uint64_t value_of(Tick tick) const {
        return tick < quick_ticks_ ? ticks_.divide(tick * units_.value)
                                   : frequency_.time_of(tick, units_per_second_);
    }
    Tick tick_at_value(std::uint64_t value) const {
        return value < quick_units_ ? units_.divide(value * ticks_.value + units_.value - 1)
                                    : frequency_.tick_at(value, units_per_second_);
    }

    /// The ticks needed to cover `span`. A thousandth of a tick is forgiven, because a delay given as
    /// n rounded periods is meant as n ticks.
    Tick ticks_in(const sc_core::sc_time& span) const {
        const std::uint64_t slack = value_of(1) / 1000;
        return span.value() <= slack ? 0 : tick_at_value(span.value() - slack);
    }

private:
    /// Divides by multiplying. The reciprocal is a little too small, by less than the added 1 makes up for.
    struct Divisor {
        using Wide = __uint128_t;

        explicit Divisor(std::uint64_t divisor) : value(divisor), reciprocal(~Wide{0} / divisor) {}

        /// Exact for any dividend but the greatest.
        std::uint64_t divide(std::uint64_t dividend) const {
            const Wide factor = dividend + 1;
            const Wide low = factor * static_cast<std::uint64_t>(reciprocal);
            return (factor * static_cast<std::uint64_t>(reciprocal >> 64) + (low >> 64)) >> 64;
        }

        std::uint64_t value;
        Wide reciprocal;
    };

    Frequency frequency_;
    std::uint64_t units_per_second_;
    // In lowest terms, `ticks_` ticks last `units_`. Below the quick limits, which for the consoles are hours
    // away, 64 bits are enough.
    Divisor ticks_{1};
    Divisor units_{1};
    Tick quick_ticks_ = 0;
    std::uint64_t quick_units_ = 0;
};

} // namespace cyclescope::bus
