#pragma once

#include <cstdint>

namespace cyclescope::m68000 {

/// A quicker way to a board that must see many cycles, as the Mega Drive does for its refreshes.
///
/// The core offers it the cycles that could not be done inline although the Port had credit, so that nobody
/// is watching and no interrupt is possible. They are aligned, and no part of TAS. Each call does just what
/// the Handler would, and the cycle must end without a fault. Or it declines and changes nothing.
class Shortcut {
public:
    static constexpr int declined = -1;

    virtual ~Shortcut() = default;

    virtual void idle(unsigned clocks) = 0;
    // These return the data.
    virtual int fetch(std::uint32_t address) = 0;
    virtual int read(std::uint32_t address, unsigned bytes) = 0;
    virtual int write(std::uint32_t address, unsigned bytes, std::uint16_t data) = 0;
};

} // namespace cyclescope::m68000
