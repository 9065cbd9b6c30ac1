#include "testbench/assembler/text.hpp"

#include <algorithm>

namespace cyclescope::assembler {
namespace {

int bracket_step(char c) {
    if (c == '(' || c == '[' || c == '{') {
        return 1;
    }
    return c == ')' || c == ']' || c == '}' ? -1 : 0;
}

} // namespace

bool same_word(std::string_view text, std::string_view known) {
    return std::ranges::equal(text, known, [](char a, char b) { return lower(a) == b; });
}

bool is_among(std::string_view word, std::string_view list) {
    for (std::size_t at = list.find(word); !word.empty() && at != list.npos; at = list.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) {
            return true;
        }
    }
    return false;
}

std::size_t closing_quote(std::string_view text, std::size_t start) {
    const char mark = text[start];
    if (text.substr(start, 3) == "'''") {
        return start + 2;
    }
    for (std::size_t at = start + 1; at < text.size(); ++at) {
        // Only some dialects have backslash escapes, so a quote that ends an operand is never taken as one.
        const bool escaped = text[at] == '\\' && at + 2 < text.size() &&
                             std::string_view(",) \t").find(text[at + 2]) == text.npos;
        const bool doubled = text[at] == mark && at + 1 < text.size() && text[at + 1] == mark;
        if ((escaped && text[at + 1] == mark) || doubled) {
            ++at;
        } else if (text[at] == mark) {
            return at;
        }
    }
    return start;
}

bool is_quoted(std::string_view text) {
    return text.size() >= 2 && quote_end(text, 0) == text.size() - 1;
}

std::string_view unquoted(std::string_view text) {
    return is_quoted(text) ? text.substr(1, text.size() - 2) : text;
}

std::size_t closing_bracket(std::string_view text, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < text.size(); at = quote_end(text, at) + 1) {
        depth += bracket_step(text[at]);
        if (depth == 0) {
            return at;
        }
    }
    return text.npos;
}

bool is_enclosed(std::string_view text, char open) {
    return text.starts_with(open) && closing_bracket(text, 0) == text.size() - 1;
}

std::string_view inside(std::string_view text) {
    return trim(text.substr(1, text.size() - 2));
}

std::vector<std::string_view> split_list(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    if (trim(text).empty()) {
        return parts;
    }
    parts.reserve(4);
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size(); at = quote_end(text, at) + 1) {
        depth += bracket_step(text[at]);
        if (text[at] == separator && depth <= 0) {
            parts.push_back(trim(text.substr(start, at - start)));
            start = at + 1;
        }
    }
    parts.push_back(trim(text.substr(start)));
    return parts;
}

std::vector<std::string_view> split_statements(std::string_view text) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size(); at = quote_end(text, at) + 1) {
        const bool ends_statement = at > start && is_blank(text[at - 1]) && text[at] == ':' &&
                                    (at + 1 == text.size() || is_blank(text[at + 1]));
        if (ends_statement) {
            parts.push_back(trim(text.substr(start, at - start)));
            start = at + 1;
        }
    }
    parts.push_back(trim(text.substr(start)));
    return parts;
}

std::string cite(std::string_view text) {
    constexpr std::size_t longest = 80;
    return '\'' + std::string(text.substr(0, longest)) + (text.size() > longest ? "...'" : "'");
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    const std::size_t width = b.size() + 1;
    std::vector<std::size_t> cost((a.size() + 1) * width);
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            const std::size_t here = i * width + j;
            if (i == 0 || j == 0) {
                cost[here] = i + j;
                continue;
            }
            const std::size_t changed = cost[here - width - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            cost[here] = std::min({cost[here - 1] + 1, cost[here - width] + 1, changed});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[here] = std::min(cost[here], cost[here - 2 * width - 2] + 1);
            }
        }
    }
    return cost.back();
}

} // namespace cyclescope::assembler
