#pragma once

#include "platforms/megadrive/board.hpp"

namespace cyclescope::megadrive {

/// A 3- or 6-button pad whose buttons follow a script. The sequence of its answers is that of Charles
/// MacDonald's gen-hw.txt.
class Pad {
public:
    /// It has six buttons if asked to, or if the script uses one of the extra ones. Throws InputError for a
    /// button that no pad has.
    explicit Pad(const std::vector<platforms::Press>& script = {}, bool six_buttons = false);

    /// The console drives the select line TH.
    void select(bool th, Tick now);
    /// TH and the six data lines.
    std::uint8_t pins(std::uint64_t frame, Tick now) const;
    /// Until then only select() or a new frame changes them.
    Tick steady_until(Tick now) const;

private:
    struct Hold {
        unsigned button; ///< as a mask
        std::uint64_t first;
        std::uint64_t last;
    };

    unsigned phase(Tick now) const;

    std::vector<Hold> script_;
    bool six_buttons_;
    bool th_ = true;
    unsigned falls_ = 0; ///< of TH, since it last rested
    Tick changed_ = 0;
};

} // namespace cyclescope::megadrive
