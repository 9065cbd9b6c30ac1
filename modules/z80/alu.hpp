#pragma once

#include "modules/z80/state.hpp"

#include <array>
#include <bit>

/// Results and flags. X and Y follow Sean Young's "The Undocumented Z80 Documented", and are held to the
/// vectors.
namespace cyclescope::z80::alu {

inline constexpr unsigned xy = flag::x | flag::y;
inline constexpr unsigned szp = flag::s | flag::z | flag::pv;

/// S, Z, X, Y and parity of each result.
inline constexpr auto logic_flags = [] {
    std::array<std::uint8_t, 256> table{};
    for (unsigned value = 0; value < table.size(); ++value) {
        const bool even = std::popcount(value) % 2 == 0;
        table[value] = (value & (flag::s | xy)) | (value == 0 ? flag::z : 0) | (even ? flag::pv : 0);
    }
    return table;
}();

/// The same without parity.
inline constexpr auto plain_flags = [] {
    std::array<std::uint8_t, 256> table = logic_flags;
    for (std::uint8_t& flags : table) {
        flags &= ~flag::pv;
    }
    return table;
}();

/// H, V and C of a sum, by the carries into its bits 4 to 8.
inline constexpr auto carry_flags = [] {
    std::array<std::uint8_t, 32> table{};
    for (unsigned index = 0; index < table.size(); ++index) {
        const unsigned carries = index << 4;
        table[index] =
            (carries & flag::h) | ((carries >> 5 ^ carries >> 6) & flag::pv) | (carries >> 8 & flag::c);
    }
    return table;
}();

constexpr unsigned value_flags(std::uint8_t value) {
    return plain_flags[value];
}

constexpr unsigned parity(std::uint8_t value) {
    return logic_flags[value] & flag::pv;
}

constexpr void set_flags(State& state, unsigned flags) {
    state.f = flags;
    state.last.q = flags;
}

/// The flags of `result`, which is `left` plus or minus `right` and a carry, not yet cut to a byte.
constexpr unsigned sum_flags(unsigned left, unsigned right, unsigned result) {
    return value_flags(result) | carry_flags[(left ^ right ^ result) >> 4 & 0x1F];
}

constexpr std::uint8_t add(State& state, unsigned left, unsigned right, unsigned carry = 0) {
    const unsigned result = left + right + carry;
    set_flags(state, sum_flags(left, right, result));
    return result;
}

constexpr std::uint8_t subtract(State& state, unsigned left, unsigned right, unsigned borrow = 0) {
    const unsigned result = left - right - borrow;
    set_flags(state, sum_flags(left, right, result) | flag::n);
    return result;
}

/// ADD, ADC, SUB, SBC, AND, XOR, OR and CP, in the order of their opcodes.
template <unsigned operation>
constexpr void accumulate(State& state, std::uint8_t value) {
    const unsigned carry = operation % 2 == 1 ? state.f & flag::c : 0;
    if constexpr (operation < 2) {
        state.a = add(state, state.a, value, carry);
    } else if constexpr (operation < 4) {
        state.a = subtract(state, state.a, value, carry);
    } else if constexpr (operation == 4) {
        state.a &= value;
        set_flags(state, logic_flags[state.a] | flag::h);
    } else if constexpr (operation < 7) {
        state.a = operation == 5 ? state.a ^ value : state.a | value;
        set_flags(state, logic_flags[state.a]);
    } else {
        subtract(state, state.a, value);
        set_flags(state, (state.f & ~xy) | (value & xy));
    }
}

/// The flags of INC or DEC of each value, but for the carry.
template <bool down>
inline constexpr auto count_flags = [] {
    std::array<std::uint8_t, 256> table{};
    for (unsigned value = 0; value < table.size(); ++value) {
        table[value] = (sum_flags(value, 1, down ? value - 1 : value + 1) & ~flag::c) | (down ? flag::n : 0);
    }
    return table;
}();

/// INC and DEC, which leave the carry alone.
template <bool down>
constexpr std::uint8_t count(State& state, std::uint8_t value) {
    set_flags(state, count_flags<down>[value] | (state.f & flag::c));
    return down ? value - 1 : value + 1;
}

/// ADC HL and SBC HL: a byte at a time, as the chip does it.
template <bool minus>
constexpr std::uint16_t sum16(State& state, unsigned left, unsigned right, unsigned carry) {
    constexpr auto sum = minus ? subtract : add;
    const unsigned low = sum(state, left & 0xFF, right & 0xFF, carry);
    const unsigned high = sum(state, left >> 8, right >> 8, state.f & flag::c);
    set_flags(state, low == 0 ? state.f : state.f & ~flag::z);
    return high << 8 | low;
}

constexpr std::uint16_t add16(State& state, unsigned left, unsigned right) {
    const unsigned kept = state.f & szp;
    const std::uint16_t result = sum16<false>(state, left, right, 0);
    set_flags(state, (state.f & ~szp) | kept);
    return result;
}

/// RLC, RRC, RL, RR, SLA, SRA, SLL and SRL, in the order of their opcodes.
constexpr std::uint8_t shift(State& state, unsigned operation, std::uint8_t value) {
    const bool right = operation % 2 == 1;
    const unsigned out = right ? value & 1 : value >> 7;
    unsigned in = right ? 0 : 1;
    switch (operation / 2) {
    case 0: in = out; break;
    case 1: in = state.f & flag::c; break;
    case 2: in = right ? value >> 7 : 0; break;
    default: break;
    }
    const std::uint8_t result = right ? value >> 1 | in << 7 : value << 1 | in;
    set_flags(state, logic_flags[result] | out);
    return result;
}

/// X and Y come from `leak`: the register itself, or the high byte of WZ for an operand in memory.
constexpr void test_bit(State& state, unsigned bit, std::uint8_t value, std::uint8_t leak) {
    set_flags(state, (logic_flags[value & 1U << bit] & szp) | (leak & xy) | flag::h | (state.f & flag::c));
}

constexpr void decimal_adjust(State& state) {
    const bool low = (state.f & flag::h) != 0 || (state.a & 0x0F) > 9;
    const bool high = (state.f & flag::c) != 0 || state.a > 0x99;
    const unsigned correction = (low ? 0x06 : 0) | (high ? 0x60 : 0);
    const unsigned minus = state.f & flag::n;
    const std::uint8_t result = minus != 0 ? state.a - correction : state.a + correction;
    set_flags(state, logic_flags[result] | ((state.a ^ result) & flag::h) | minus | (high ? flag::c : 0));
    state.a = result;
}

/// RLCA, RRCA, RLA, RRA, DAA, CPL, SCF and CCF, in the order of their opcodes. `q` is the last instruction's.
template <unsigned operation>
constexpr void adjust(State& state, std::uint8_t q) {
    const unsigned kept = state.f & szp;
    const unsigned carry = state.f & flag::c;
    if constexpr (operation < 4) {
        state.a = shift(state, operation, state.a);
        set_flags(state, (state.f & ~szp) | kept);
    } else if constexpr (operation == 4) {
        decimal_adjust(state);
    } else if constexpr (operation == 5) {
        state.a = ~state.a;
        set_flags(state, kept | carry | (state.a & xy) | flag::h | flag::n);
    } else {
        const unsigned leak = ((q ^ state.f) | state.a) & xy;
        set_flags(state, kept | leak | (operation == 7 && carry != 0 ? flag::h : flag::c));
    }
}

} // namespace cyclescope::z80::alu
