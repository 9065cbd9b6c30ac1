#pragma once

#include "platforms/megadrive/sound.hpp"
#include "platforms/megadrive/video.hpp"

namespace cyclescope::megadrive {

/// Shares the 68000's bus with the Z80 and with DMA, carries the VDP's interrupts, and brings the Z80 and the
/// VDP up to the 68000's time whenever either could affect it.
class Arbiter final : public sc_core::sc_module, Window {
public:
    /// The VDP's /IPL pins.
    struct Interrupt {
        unsigned level = 0;
        Tick since = 0;
    };

    Arbiter(const sc_core::sc_module_name& name, Sound& sound, Video& video);

    Link main_bus{"main_bus"};

    /// How far the Z80 and the VDP may fall behind. It never changes a result.
    void set_longest_lag(Tick ticks);

    // ---- For the 68000

    /// advance() must follow any cycle that ends at or after this.
    Tick next_event() const { return next_event_; }
    /// Makes advance() due, after a cycle that may have changed an input of the Z80.
    void reconsider() { next_event_ = 0; }
    bool is_reconsidering() const { return next_event_ == 0; }
    /// Lets all happen that is due by `now`. The 68000 has been off its bus since `bus_free`.
    void advance(Tick now, Tick bus_free);
    /// Brings the Z80 and the VDP up to `now`, after advance().
    [[gnu::noinline]] void catch_up(Tick now);

    /// The VDP has the bus. finish_dma() returns the tick at which it gives it back.
    bool dma_active() const { return dma_active_; }
    Tick finish_dma();
    /// How long a bus cycle that the 68000 wants to start at `now` must wait for the Z80.
    Tick wait_for_z80(Tick now) const {
        return taken_until_ > now ? round_up(taken_until_ - now, m68000_period) : 0;
    }
    /// Another master has the bus.
    bool bus_taken(Tick now) const { return dma_active_ || taken_until_ > now; }
    /// The 68000 cannot reach the Z80's space yet.
    bool z80_grant_pending() const { return sound_.grant_pending(); }

    Reply access_vdp(bus::BusCycle& cycle, Tick start) {
        const Reply reply = video_.access(cycle, start);
        if (is_write(cycle.kind) && selects_control_port(cycle.address) &&
            (video_.vdp().bus_requested() || vdp::Vdp::may_move_interrupts(m68000::data_lines(cycle)))) {
            // /IPL follows a register as the cycle ends: too late for the next one to see.
            ipl_change_ = std::min(ipl_change_, start + m68000::geometry.cycles_per_access * m68000_period);
            next_event_ = 0;
        }
        return reply;
    }
    void acknowledge_interrupt(Tick at);
    Interrupt interrupt() const { return interrupt_; }

    /// Notes a cycle that was never acknowledged. The first one is kept.
    [[gnu::cold, gnu::noinline]] void lock_up(std::string_view master, bus::BusCycle cycle);
    const std::optional<std::string>& fault() const { return fault_; }

    // ---- For a 68000 that is being skipped, before quiet_until()

    /// Until then nothing is due, the Z80's cycles aside.
    Tick quiet_until() const { return dma_active_ ? 0 : std::min(next_video_event(), next_catch_up_); }
    /// The Z80 will not ask for the bus before this.
    Tick next_loan() const { return sound_.promise(); }
    /// advance(), turn after turn, as far as the 68000 can tell it only by the time that it loses.
    void advance_unnoticed(Turn first, Pacer& pacer);

private:
    Tick lend_bus(bus::BusCycle& cycle, Tick asked) override;
    [[gnu::noinline]] Tick lend_bus_for_device(bus::BusCycle& cycle, Tick asked);
    std::uint8_t peek(std::uint32_t address) override;

    Tick next_video_event() const { return std::min(ipl_change_, z80_interrupt_change_); }
    [[gnu::noinline]] void take_video_event(Tick bus_free);
    [[gnu::noinline]] void run_dma(Tick limit);

    Sound& sound_;
    Video& video_;
    Interrupt interrupt_;
    std::optional<std::string> fault_;

    bool unnoticed_ = false; ///< within advance_unnoticed()
    bool dma_active_ = false;
    Tick dma_end_ = 0;
    Tick taken_until_ = 0;

    // No event comes earlier than these.
    Tick ipl_change_ = 0; ///< or the end of a frame
    Tick z80_interrupt_change_ = 0;
    Tick next_catch_up_ = 0;
    Tick next_event_ = 0;
    Tick longest_lag_ = never;
};

} // namespace cyclescope::megadrive
