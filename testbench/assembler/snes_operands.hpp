#pragma once

#include "testbench/assembler/pass.hpp"

/// What the 65816's and the SPC700's operands have in common.
namespace cyclescope::assembler {

/// The width in bytes that the digits of an expression's longest hexadecimal or binary number show, or 0.
unsigned written_width(std::string_view text);

/// Whether the text is one hexadecimal or binary number.
bool is_plain_literal(std::string_view text);

/// The bytes that a value needs, unsigned or negative.
unsigned width_of_value(std::int64_t value);

/// The width that a suffix or ca65's `z:`, `a:` or `f:` asks for, or 0. Takes the prefix off `text`.
unsigned forced_width(const Statement& statement, std::string_view& text);

/// The width of an address that nothing forces, by the dialect's rules.
unsigned natural_width(Pass& pass, std::string_view text, const Value& value);

/// The operand of a branch, which has `width` bytes and counts from `next`. Objects if it is out of reach.
std::int64_t branch_offset(Pass& pass, std::string_view text, std::int64_t next, unsigned width);

/// Objects unless the value fits in `width` bytes, and gives it.
std::int64_t require_fit(Pass& pass, std::string_view text, const Value& value, unsigned width);

/// The codes in a table of 256 opcodes that have this mnemonic.
template <const auto& opcodes>
std::span<const int> opcodes_named(std::string_view mnemonic) {
    static const auto index = [] {
        std::unordered_map<std::string_view, std::vector<int>> codes;
        for (int code = 0; code < 256; ++code) {
            codes[opcodes[code].mnemonic()].push_back(code);
        }
        return codes;
    }();
    const auto found = index.find(mnemonic);
    return found == index.end() ? std::span<const int>() : found->second;
}

} // namespace cyclescope::assembler
