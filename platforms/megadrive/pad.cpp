#include "platforms/megadrive/pad.hpp"

#include "support/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cyclescope::megadrive {
namespace {

/// In the order in which the data lines show them.
constexpr std::array<std::string_view, 12> button_names{"up", "down",  "left", "right", "b", "c",
                                                        "a",  "start", "z",    "y",     "x", "mode"};
constexpr unsigned first_extra_button = 8;

/// A capacitor sets this, so pads differ: 1.1 to 1.8 ms have been measured.
constexpr Tick pad_timeout = 80'000;

} // namespace

Pad::Pad(const std::vector<platforms::Press>& script, bool six_buttons) : six_buttons_(six_buttons) {
    for (const platforms::Press& press : script) {
        const std::size_t number = std::ranges::find(button_names, press.button) - button_names.begin();
        if (number == button_names.size()) {
            throw InputError(fmt::format("a Mega Drive pad has no button '{}'; choose from {}", press.button,
                                         fmt::join(button_names, ", ")));
        }
        script_.push_back({1U << number, press.first, press.last});
        six_buttons_ = six_buttons_ || number >= first_extra_button;
    }
}

unsigned Pad::phase(Tick now) const {
    return six_buttons_ && now - changed_ < pad_timeout ? falls_ : 0;
}

Tick Pad::steady_until(Tick now) const {
    return phase(now) != 0 ? changed_ + pad_timeout : never;
}

void Pad::select(bool th, Tick now) {
    if (th != th_) {
        falls_ = phase(now) + (th ? 0 : 1);
        th_ = th;
        changed_ = now;
    }
}

std::uint8_t Pad::pins(std::uint64_t frame, Tick now) const {
    unsigned released = 0xFFF;
    for (const Hold& hold : script_) {
        if (hold.first <= frame && frame <= hold.last) {
            released &= ~hold.button;
        }
    }
    const unsigned falls = phase(now);
    if (th_) {
        return 0x40 | (released & 0x30) | (falls == 3 ? released >> first_extra_button : released & 0x0F);
    }
    // Two low lines show that there is a pad; four low and then four high, that it has six buttons.
    const unsigned low_lines = falls == 3 ? 0x00 : falls == 4 ? 0x0F : released & 0x03;
    return (released >> 2 & 0x30) | low_lines;
}

} // namespace cyclescope::megadrive
