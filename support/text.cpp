#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace cyclescope {

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return result;
}

std::string trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(blanks) + 1));
}

std::string with_plain_spaces(std::string_view text) {
    constexpr std::string_view no_break = "\u00A0";
    std::string result;
    for (std::size_t at = text.find(no_break); at != std::string_view::npos; at = text.find(no_break)) {
        result.append(text.substr(0, at)).push_back(' ');
        text.remove_prefix(at + no_break.size());
    }
    return result.append(text);
}

std::string as_utf8(std::string_view text) {
    if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) {
        return std::string(text);
    }
    using nlohmann::json;
    return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string range_text(std::int64_t min, std::int64_t max) {
    return std::to_string(min) + (min == max ? "" : ".." + std::to_string(max));
}

std::string escape_markup(std::string_view text) {
    std::string result;
    for (const char c : as_utf8(text)) {
        switch (c) {
        case '&': result += "&amp;"; break;
        case '<': result += "&lt;"; break;
        case '>': result += "&gt;"; break;
        case '"': result += "&quot;"; break;
        case '\'': result += "&#39;"; break;
        case '\t':
        case '\n': result += c; break;
        default: result += static_cast<unsigned char>(c) < ' ' ? "\uFFFD" : std::string(1, c);
        }
    }
    return result;
}

} // namespace cyclescope
