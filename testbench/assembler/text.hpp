#pragma once

#include "support/text.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

/// Small operations on source text. Views point into their argument, so that an error can find its column.
namespace cyclescope::assembler {

/// A fault in the statement being assembled. The pass adds the file, line and column.
struct Fault {
    std::string_view at; ///< the offending text, or empty for the whole statement
    std::string cause;
};

constexpr bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

constexpr bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

constexpr bool is_word_character(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

constexpr char lower(char c) {
    return is_letter(c) ? static_cast<char>(c | 0x20) : c;
}

/// `known` must be in lower case.
bool same_word(std::string_view text, std::string_view known);

/// Whether `word` is in a list of words that are separated by single spaces.
bool is_among(std::string_view word, std::string_view list);

constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

/// The letters, digits and underscores at the start of `text`, and any of `others` among them.
constexpr std::string_view leading_word(std::string_view text, std::string_view others = "") {
    const auto belongs = [others](char c) {
        return is_word_character(c) || std::ranges::count(others, c) != 0;
    };
    return {text.begin(), std::ranges::find_if_not(text, belongs)};
}

/// The position of the mark that closes the one at `start`, or else `start`.
std::size_t closing_quote(std::string_view text, std::size_t start);

/// If a closed quotation starts at `start`, the position of its closing mark; otherwise `start`.
[[gnu::always_inline]] inline std::size_t quote_end(std::string_view text, std::size_t start) {
    return text[start] == '"' || text[start] == '\'' ? closing_quote(text, start) : start;
}

bool is_quoted(std::string_view text);

/// Without its quotes, if it has them.
std::string_view unquoted(std::string_view text);

/// The position of the bracket that closes the one at `open`, or npos.
std::size_t closing_bracket(std::string_view text, std::size_t open);

/// Whether all of `text` is within one pair of brackets, the first being `open`.
bool is_enclosed(std::string_view text, char open);

/// Without its first and last characters, and trimmed.
std::string_view inside(std::string_view text);

/// Splits at each `separator` outside quotes and brackets, and trims the parts. Blank text has none.
std::vector<std::string_view> split_list(std::string_view text, char separator = ',');

/// Splits at each colon that has blanks on both sides, as asar does.
std::vector<std::string_view> split_statements(std::string_view text);

/// `text` in quotes for a message, cut short if it is long.
std::string cite(std::string_view text);

/// The number of insertions, deletions, changes and swaps of neighbours that turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b);

} // namespace cyclescope::assembler
