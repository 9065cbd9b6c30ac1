#pragma once

#include "testbench/expression/syntax.hpp"

namespace cyclescope::expression {

/// Whose rules say what each operator means and how tightly it binds. asar works from left to right, and
/// `asar_ranked` is its `math pri on`.
enum class Precedence : std::uint8_t { c, as, asm68k, gnu, ca65, asar, asar_ranked };

constexpr bool is_comparison(Operator op) {
    return op >= Operator::equal && op <= Operator::greater_equal;
}

/// The name that users know: "C", "GNU as".
std::string_view name_of(Precedence precedence);

/// Turns the chains of a parsed expression into binary nodes, and sets every `op`. The same parse may be
/// grouped in several ways to see whether the readings differ. Throws Error for an operator that the rules
/// lack.
Node group(const Node& parsed, Precedence precedence);

/// Parses and groups a formula with C's operators. Where C would read it otherwise than it looks, as in
/// `A == B | 1` and `0 < A < 9`, it would prove the wrong thing: that is an Error too.
Node read_formula(std::string_view text);

} // namespace cyclescope::expression
