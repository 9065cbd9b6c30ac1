#include "platforms/megadrive/arbiter.hpp"

#include <fmt/core.h>

namespace cyclescope::megadrive {
namespace {

// A Z80 cycle on the 68000's bus, from the moment that bus is free. Kabuto measured the means: the 68000
// loses 11 clocks, and the Z80 3.3, of which 2 remain when the 68000 is idle (Mask of Destiny).
constexpr Tick stolen_ticks = 11 * m68000_period;
constexpr Tick z80_wait_ticks = 2 * z80_period;
/// The VDP answers a little sooner, as testpico by notaz shows.
constexpr Tick z80_vdp_wait_ticks = 27;

} // namespace

Arbiter::Arbiter(const sc_core::sc_module_name& name, Sound& sound, Video& video)
    : sc_module(name), sound_(sound), video_(video) {
    sound_.bind(*this);
}

void Arbiter::set_longest_lag(Tick ticks) {
    longest_lag_ = ticks;
    next_catch_up_ = 0;
    next_event_ = 0;
}

void Arbiter::advance(Tick now, Tick bus_free) {
    vdp::Vdp& vdp = video_.vdp();
    if (dma_active_) {
        run_dma(now);
    }
    if (!dma_active_) {
        bus_free = std::max(bus_free, dma_end_);
        // The Z80 may write to the VDP, and so bring on another event.
        do {
            while (next_video_event() <= now) {
                take_video_event(bus_free);
            }
            if (sound_.promise() < now) {
                sound_.run_until(now, bus_free);
            }
        } while (next_video_event() <= now);
        if (vdp.bus_requested()) {
            dma_active_ = true;
            vdp.grant_bus(std::max(now, taken_until_));
        }
    }
    if (now >= next_catch_up_) {
        catch_up(now);
        next_catch_up_ = longest_lag_ == never ? never : now + longest_lag_;
    }
    next_event_ =
        dma_active_ || fault_ ? now : std::min({next_video_event(), sound_.promise(), next_catch_up_});
}

void Arbiter::advance_unnoticed(Turn first, Pacer& pacer) {
    unnoticed_ = true;
    sound_.run_paced(first, pacer);
    unnoticed_ = false;
}

void Arbiter::catch_up(Tick now) {
    sound_.settle(now);
    video_.vdp().run_until(now);
}

void Arbiter::take_video_event(Tick bus_free) {
    vdp::Vdp& vdp = video_.vdp();
    const Tick due = next_video_event();
    if (sound_.promise() < due) {
        sound_.run_until(due, bus_free);
    }
    vdp.run_until(due);
    const Tick at = vdp.now();
    if (z80_interrupt_change_ <= at) {
        z80_interrupt_change_ = vdp.next_z80_interrupt_change();
        sound_.set_interrupt(vdp.z80_interrupt(), at, z80_interrupt_change_);
    }
    if (const unsigned level = vdp.interrupt_level(); level != interrupt_.level) {
        interrupt_ = {level, at};
    }
    ipl_change_ = std::min(vdp.next_interrupt_change(), vdp.next_frame_end());
}

/// The Z80 goes on meanwhile, until it needs the bus.
void Arbiter::run_dma(Tick limit) {
    vdp::Vdp& vdp = video_.vdp();
    while (vdp.bus_requested() && vdp.now() < limit) {
        if (vdp.run_transfer(std::min(limit, next_video_event())) >= next_video_event()) {
            take_video_event(never);
        }
    }
    dma_active_ = vdp.bus_requested();
    dma_end_ = round_up(vdp.now(), m68000_period);
}

Tick Arbiter::finish_dma() {
    run_dma(never);
    return dma_end_;
}

void Arbiter::acknowledge_interrupt(Tick at) {
    video_.vdp().acknowledge_interrupt(at);
    ipl_change_ = 0;
    next_event_ = 0;
}

Tick Arbiter::lend_bus(bus::BusCycle& cycle, Tick asked) {
    if (!area::cartridge.holds(cycle.address) || !main_bus.is_direct(cycle)) {
        return unnoticed_ && !video_.is_psg_write(cycle) ? never : lend_bus_for_device(cycle, asked);
    }
    const Tick granted = std::max(asked, taken_until_);
    main_bus.transport(cycle, granted);
    taken_until_ = granted + stolen_ticks;
    return granted - asked + z80_wait_ticks;
}

Tick Arbiter::lend_bus_for_device(bus::BusCycle& cycle, Tick asked) {
    const Tick granted = std::max(asked, taken_until_);
    Tick held = 0;
    if (area::z80.holds(cycle.address)) {
        lock_up("Z80", cycle);
    } else if (is_write(cycle.kind) ||
               !area::ram_and_mirrors.holds(cycle.address)) { // it cannot read work RAM
        const Reply result =
            area::vdp.holds(cycle.address) ? access_vdp(cycle, granted) : main_bus.transport(cycle, granted);
        held = result.wait;
        if (result.response == bus::Response::error) {
            lock_up("Z80", cycle);
        }
    }
    taken_until_ = granted + held + stolen_ticks;
    return granted - asked + held + (area::vdp.holds(cycle.address) ? z80_vdp_wait_ticks : z80_wait_ticks);
}

/// The Z80's trace disassembles code in the window.
std::uint8_t Arbiter::peek(std::uint32_t address) {
    return area::cartridge.holds(address) ? main_bus.peek(address) : 0xFF;
}

void Arbiter::lock_up(std::string_view master, bus::BusCycle cycle) {
    next_event_ = 0;
    if (!fault_) {
        const bool locked = video_.locked && area::vdp.holds(cycle.address);
        fault_ = fmt::format("bus lock-up: the {}'s {} ${:06X} is never acknowledged{}", master,
                             is_write(cycle.kind) ? "write to" : "read of", cycle.address,
                             locked ? ", because TMSS has not been given its key" : "");
    }
}

} // namespace cyclescope::megadrive
