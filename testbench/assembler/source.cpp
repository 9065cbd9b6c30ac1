#include "testbench/assembler/source.hpp"

#include "testbench/assembler/text.hpp"

#include <algorithm>
#include <array>

namespace cyclescope::assembler {
namespace {

/// What editors and web pages put in place of plain characters. Strings keep theirs.
constexpr auto lookalikes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"\r\n", "\n"},  {"\r", "\n"},    {"\f", " "},      {"\x1A", " "},    {"\u00A0", " "},
    {"\u2002", " "}, {"\u2003", " "}, {"\u2007", " "},  {"\u2009", " "},  {"\u202F", " "},
    {"\u3000", " "}, {"\u200B", ""},  {"\uFEFF", ""},   {"\u2212", "-"},  {"\u2013", "-"},
    {"\u2018", "'"}, {"\u2019", "'"}, {"\u201C", "\""}, {"\u201D", "\""},
});

std::string with_plain_characters(std::string_view text) {
    std::string plain;
    plain.reserve(text.size() + 1);
    bool in_string = false;
    for (std::size_t at = 0; at < text.size();) {
        const char c = text[at];
        in_string = c != '\n' && c != '\r' && in_string != (c == '"');
        if ((c & 0x80) != 0 ? !in_string : c < ' ' && c != '\n' && c != '\t') {
            const auto* found = std::ranges::find_if(
                lookalikes, [&](const auto& entry) { return text.substr(at).starts_with(entry.first); });
            if (found != lookalikes.end()) {
                plain += found->second;
                at += found->first.size();
                continue;
            }
        }
        // Latin-1's no-break space; in UTF-8 this byte would follow another high one.
        const bool latin_space = c == '\xA0' && !in_string && (plain.empty() || (plain.back() & 0x80) == 0);
        plain += latin_space ? ' ' : c;
        ++at;
    }
    return plain + '\n';
}

/// A line number at the start of a row, with its full stop.
std::string_view line_number(std::string_view row) {
    row = trim(row);
    const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(row, is_digit) - row.begin());
    if (digits == 0 || digits == row.size() || is_blank(row[digits])) {
        return row.substr(0, digits);
    }
    return row.substr(0, row[digits] == '.' || row[digits] == ')' ? digits + 1 : 0);
}

bool is_fence(std::string_view row) {
    row = trim(row);
    return row.starts_with("```") ||
           (row.size() <= 12 && (row.ends_with('>') || row.ends_with(']') || row.ends_with("):")) &&
            (is_among(lower_case(row), "<pre> </pre> <code> </code> [code] [/code]") ||
             same_word(row, "code (asm):")));
}

/// `|` starts a comment for GNU as and is an operator for the others, which it cannot be after a register.
bool bar_is_comment(std::string_view before, const Dialects& dialects) {
    if (!dialects.may_be(Dialect::gnu)) {
        return false;
    }
    const std::string_view code = trim(before);
    if (code.empty()) {
        return true;
    }
    if (!is_blank(before.back())) {
        return false;
    }
    if (dialects.is(Dialect::gnu)) {
        const std::size_t bracket = code.find_last_of("()");
        return bracket == code.npos || code[bracket] == ')';
    }
    const std::size_t start = code.find_last_of(" \t,(") + 1;
    const std::string last = lower_case(code.substr(start));
    return (start == 0 || is_among(last.substr(0, last.find(')')),
                                   "d0 d1 d2 d3 d4 d5 d6 d7 a0 a1 a2 a3 a4 a5 a6 a7 sp sr"));
}

} // namespace

SourceFile::SourceFile(std::string name, std::string_view text, int first_line, Dialects& dialects)
    : name_(std::move(name)), first_line_(first_line), shown_(with_plain_characters(text)), code_(shown_) {
    if (shown_.find('\0') != std::string::npos) {
        throw InputError({.file = name_}, "this is a binary file, not assembly source");
    }
    for (std::size_t start = 0; start < code_.size(); start = code_.find('\n', start) + 1) {
        row_starts_.push_back(start);
    }
    row_starts_.push_back(code_.size());
    const std::vector<std::size_t> margins = erase_margins();
    for (std::size_t index = 0; index < margins.size(); ++index) {
        dialects.observe(row(index));
    }
    erase_comments(dialects);
    lines_.reserve(margins.size());

    for (std::size_t index = 0; index < margins.size(); ++index) {
        const std::size_t first = index;
        const std::string_view start = trim(row(first));
        std::string_view last = start;
        // asar goes on after a backslash or a comma.
        while (!dialects.is_68000() && index + 1 < margins.size() &&
               (last.ends_with('\\') || last.ends_with(','))) {
            erase(last.substr(last.size() - (last.ends_with('\\') ? 1 : 0)));
            code_[row_starts_[++index] - 1] = ' ';
            last = trim(row(index));
        }
        const std::string_view whole = trim({start.begin(), last.end()});
        add_statements(whole, first, whole.data() == row(first).data() + margins[first], dialects);
    }
}

std::string_view SourceFile::row(std::size_t index) const {
    return std::string_view(code_).substr(row_starts_[index],
                                          row_starts_[index + 1] - 1 - row_starts_[index]);
}

void SourceFile::erase(std::string_view part) {
    std::fill_n(code_.begin() + (part.data() - code_.data()), part.size(), ' ');
}

/// Gives the column at which each row really starts.
std::vector<std::size_t> SourceFile::erase_margins() {
    std::vector<std::size_t> margins(row_starts_.size() - 1);
    std::ptrdiff_t lead_of_numbered = 0;
    for (std::size_t index = 0; index < margins.size(); ++index) {
        if (is_fence(row(index))) {
            erase(row(index));
        } else if (!trim(row(index)).empty()) {
            lead_of_numbered += line_number(row(index)).empty() ? -1 : 1;
        }
    }
    for (std::size_t index = 0; index < margins.size(); ++index) {
        const std::string_view number = line_number(row(index));
        if (!number.empty() && (lead_of_numbered > 0 || number.ends_with('.'))) {
            erase(number);
            margins[index] = number.data() + number.size() + 1 - row(index).data();
        }
    }
    return margins;
}

void SourceFile::erase_comments(const Dialects& dialects) {
    std::size_t block_start = std::string::npos;
    for (std::size_t index = 0; index + 1 < row_starts_.size(); ++index) {
        const std::string_view text = row(index);
        const std::string_view code = trim(text);
        const bool starred =
            code.starts_with('*') && (dialects.is_68000() || !trim(code.substr(1)).starts_with('='));
        if (block_start == std::string::npos &&
            (starred || (code.starts_with("# ") && dialects.is_68000()))) {
            erase(text);
        }
        for (std::size_t at = 0; at < text.size(); ++at) {
            const char c = text[at];
            const char next = at + 1 < text.size() ? text[at + 1] : '\n';
            if (block_start != std::string::npos) {
                const bool ends = c == '*' && next == '/';
                erase(text.substr(at, ends ? 2 : 1));
                block_start = ends ? std::string::npos : block_start;
            } else if (c == '/' && next == '*' && (at == 0 || is_blank(text[at - 1]))) {
                block_start = index;
                erase(text.substr(at++, 2));
            } else if ((c == ';' && (!dialects.is(Dialect::gnu) ||
                                     (!dialects.any_named() && trim(text.substr(0, at)).empty()))) ||
                       (c == '/' && next == '/') ||
                       (c == '|' && bar_is_comment(text.substr(0, at), dialects))) {
                if (c == ';' && row_starts_.size() == 2) {
                    lone_comment_ = trim(std::string_view(shown_).substr(at + 1, text.size() - at - 1));
                }
                erase(text.substr(at));
                break;
            } else {
                at = quote_end(text, at);
            }
        }
    }
    if (block_start != std::string::npos) {
        throw InputError(locate({this, first_line_ + static_cast<int>(block_start)}),
                         "this comment is never closed");
    }
}

void SourceFile::add_statements(std::string_view text, std::size_t index, bool flush_left,
                                const Dialects& dialects) {
    if (text.empty()) {
        return;
    }
    for (const std::string_view part :
         dialects.is(Dialect::gnu) ? split_list(text, ';') : split_statements(text)) {
        if (!part.empty()) {
            const bool is_first = part.data() == text.data();
            lines_.push_back({this, first_line_ + static_cast<int>(index), part, flush_left && is_first,
                              !is_first && dialects.is(Dialect::gnu)});
        }
        // `label: .byte` and `name .set` are no references, but `bra .end` is.
        const std::size_t first_word = leading_word(part, ".@?").size();
        for (std::size_t at = part.find('.', first_word); at != part.npos; at = part.find('.', at + 1)) {
            const std::string_view word = leading_word(part.substr(at), ".");
            const std::string_view before = trim(part.substr(0, at));
            const std::string_view after = trim(part.substr(at + word.size()));
            const bool is_operand = !is_word_character(part[at - 1]) &&
                                    before.find_first_not_of("+-") != before.npos && !before.ends_with(':') &&
                                    (after.empty() || at + word.size() + after.size() == part.size());
            if (is_operand) {
                dotted_operands_.insert(lower_case(word));
            }
            at += word.size() - 1;
        }
    }
}

Location SourceFile::locate(const Line& line, std::string_view part) const {
    const auto holds = [this](std::string_view text) {
        return std::less_equal()(code_.data(), text.data()) &&
               std::less()(text.data(), code_.data() + code_.size());
    };
    const std::size_t index = line.number - first_line_;
    const std::size_t start = row_starts_[index];
    const std::string_view place = holds(part) ? part : line.text;
    const std::size_t column = holds(place) ? place.data() - code_.data() - start : row(index).size() + 1;
    // A line may hold any number of statements, and each has a Location.
    constexpr std::size_t longest_kept = 400;
    return {name_, line.number, column <= row(index).size() ? static_cast<int>(column) + 1 : 0,
            shown_.substr(start, std::min(row(index).size(), longest_kept))};
}

} // namespace cyclescope::assembler
