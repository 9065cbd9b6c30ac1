#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

namespace cyclescope::expression {

/// What an operator does, however it is spelled.
enum class Operator : std::uint8_t {
    // One operand
    identity,
    negate,
    complement,
    logical_not,
    low_byte,
    high_byte,
    bank_byte,
    signed_8,
    signed_16,
    signed_32,
    absolute,
    // Two operands
    add,
    subtract,
    multiply,
    divide,
    remainder,
    power,
    shift_left,
    shift_right,
    bit_and,
    bit_or,
    bit_xor,
    bit_or_not,
    logical_and,
    logical_or,
    logical_xor,
    equal,
    not_equal,
    less,
    less_equal,
    greater,
    greater_equal,
    minimum,
    maximum,
};

/// `base` to the power `exponent`, modulo 2^64.
constexpr std::uint64_t wrapping_power(std::uint64_t base, std::uint64_t exponent) {
    std::uint64_t product = 1;
    for (; exponent != 0; exponent >>= 1, base *= base) {
        product *= (exponent & 1) != 0 ? base : 1;
    }
    return product;
}

/// Applies an operator to signed 64-bit values; one that takes a single operand ignores `b`. Results wrap,
/// division rounds to zero, and shifts by 64 or more move every bit out. Returns false, with `result`
/// unchanged, for division by zero and for a negative shift count or exponent.
[[gnu::always_inline]] constexpr bool apply(Operator op, std::int64_t a, std::int64_t b,
                                            std::int64_t& result) {
    const auto bits_a = static_cast<std::uint64_t>(a);
    const auto bits_b = static_cast<std::uint64_t>(b);
    const auto give = [&result](auto value) {
        result = static_cast<std::int64_t>(value);
        return true;
    };
    switch (op) {
    case Operator::identity: return give(a);
    case Operator::negate: return give(0 - bits_a);
    case Operator::complement: return give(~a);
    case Operator::logical_not: return give(a == 0);
    case Operator::low_byte: return give(a & 0xFF);
    case Operator::high_byte: return give(a >> 8 & 0xFF);
    case Operator::bank_byte: return give(a >> 16 & 0xFF);
    case Operator::signed_8: return give(((a & 0xFF) ^ 0x80) - 0x80);
    case Operator::signed_16: return give(static_cast<std::int16_t>(a));
    case Operator::signed_32: return give(static_cast<std::int32_t>(a));
    case Operator::absolute: return give(a < 0 ? 0 - bits_a : bits_a);
    case Operator::add: return give(bits_a + bits_b);
    case Operator::subtract: return give(bits_a - bits_b);
    case Operator::multiply: return give(bits_a * bits_b);
    // Dividing the most negative value by -1 would trap.
    case Operator::divide: return b == -1 ? give(0 - bits_a) : b != 0 && give(a / b);
    case Operator::remainder: return b == -1 ? give(0) : b != 0 && give(a % b);
    case Operator::power: return b >= 0 && give(wrapping_power(bits_a, bits_b));
    case Operator::shift_left: return b >= 0 && give(b < 64 ? bits_a << b : 0);
    case Operator::shift_right: return b >= 0 && give(a >> std::min<std::int64_t>(b, 63));
    case Operator::bit_and: return give(a & b);
    case Operator::bit_or: return give(a | b);
    case Operator::bit_xor: return give(a ^ b);
    case Operator::bit_or_not: return give(a | ~b);
    case Operator::logical_and: return give(a != 0 && b != 0);
    case Operator::logical_or: return give(a != 0 || b != 0);
    case Operator::logical_xor: return give((a != 0) != (b != 0));
    case Operator::equal: return give(a == b);
    case Operator::not_equal: return give(a != b);
    case Operator::less: return give(a < b);
    case Operator::less_equal: return give(a <= b);
    case Operator::greater: return give(a > b);
    case Operator::greater_equal: return give(a >= b);
    case Operator::minimum: return give(std::min(a, b));
    case Operator::maximum: return give(std::max(a, b));
    }
    return false;
}

/// The same, as a value that is empty where the operation has none.
constexpr std::optional<std::int64_t> apply(Operator op, std::int64_t a, std::int64_t b = 0) {
    std::int64_t result = 0;
    return apply(op, a, b, result) ? std::optional(result) : std::nullopt;
}

/// `Code<op>::run`, for an operator that is known only at run time.
template <template <Operator> class Code>
auto code_for(Operator op) {
    static constexpr auto table = []<std::size_t... ops>(std::index_sequence<ops...>) {
        return std::array{Code<static_cast<Operator>(ops)>::run...};
    }(std::make_index_sequence<static_cast<std::size_t>(Operator::maximum) + 1>());
    return table[static_cast<std::size_t>(op)];
}

} // namespace cyclescope::expression
