#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cyclescope {

/// Changes only ASCII letters.
std::string lower_case(std::string_view text);

/// Without the blanks and tabs at its ends.
std::string trimmed(std::string_view text);

/// Text that is pasted from a web page has no-break spaces; this makes them ordinary.
std::string with_plain_spaces(std::string_view text);

/// "1 run", "2 runs".
std::string counted(std::uint64_t count, std::string_view noun);

/// "3..6", or one number if they are the same.
std::string range_text(std::int64_t min, std::int64_t max);

/// Text that stays text in HTML, SVG and XML, in elements and in quoted attributes. Control characters that
/// XML forbids, and bytes that are not UTF-8, become U+FFFD.
std::string escape_markup(std::string_view text);

/// The text with U+FFFD for each byte that is not UTF-8.
std::string as_utf8(std::string_view text);

} // namespace cyclescope
