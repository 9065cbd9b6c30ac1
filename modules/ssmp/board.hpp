#pragma once

#include "modules/bus/port.hpp"

namespace cyclescope::ssmp {

/// The unit in which RAM is mapped. The registers at $F0-$FF are exactly one page.
inline constexpr unsigned page_size = 16;

/// What an S-SMP is wired to. In each call `now` is the cycle that is making its access.
class Board {
public:
    virtual ~Board() = default;

    /// Lets all that comes before this cycle happen, and gives the first tick at which to ask again.
    virtual Tick keep_up(Tick now) = 0;

    /// Reads or writes RAM, in no time. The Board may map this page in the Port, for this kind of access and
    /// for as long as nothing else touches it, unless it is the registers' page. For that there is
    /// Smp::share_ram_under_registers().
    virtual void serve_ram(bus::BusCycle& cycle, Tick now) = 0;

    virtual std::uint8_t read_dsp(std::uint8_t address, Tick now) = 0;
    virtual void write_dsp(std::uint8_t address, std::uint8_t data, Tick now) = 0;
    /// For passing over a polling loop: the first cycle in which this access might read something else than
    /// it would now, or might change anything.
    virtual Tick dsp_read_repeats_until(std::uint8_t /*address*/, Tick now) { return now; }
    virtual Tick dsp_write_repeats_until(std::uint8_t /*address*/, std::uint8_t /*data*/, Tick now) {
        return now;
    }
    /// TEST protects the RAM from the DSP too.
    virtual void allow_ram_writes(bool allowed, Tick now) = 0;
};

} // namespace cyclescope::ssmp
