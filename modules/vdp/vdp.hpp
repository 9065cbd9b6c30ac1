#pragma once

#include "modules/bus/stall.hpp"
#include "modules/vdp/fifo.hpp"
#include "modules/vdp/host.hpp"
#include "modules/vdp/observer.hpp"
#include "modules/vdp/renderer.hpp"

namespace cyclescope::vdp {

/// How a port access ended.
struct Reply {
    std::uint16_t data = 0;
    bus::Stall cause = bus::Stall::fifo_full; ///< why it was held up
    /// When /DTACK comes: the access's own tick unless it was held up, and `never` if the chip hangs the bus.
    Tick ready = 0;
};

/// The bits of the status register that the chip drives.
inline constexpr std::uint16_t status_bits = 0x03FF;

/// What reads of the status register will give, for as long as no other port is used and no interrupt is
/// taken.
struct StatusOutlook {
    std::uint16_t steady = 0;
    std::uint16_t flickering = 0; ///< these bits may be either way in each read, and are 0 in `steady`
    Tick until = 0;               ///< it holds for reads before this tick
};

/// The Mega Drive's video chip (315-5313) in mode 5, with no need of the SystemC kernel.
///
/// Time is in master clocks. Every call that takes a tick first brings the chip up to it; a tick in the
/// past counts as now(). How often run_until() is called never changes a result.
class Vdp {
public:
    Vdp(Region region, Host& host);

    Tick now() const { return now_; }
    void run_until(Tick tick) {
        if (tick >= next_beam_event_ || stepping_) {
            run_far(tick);
        } else if (tick > now_) {
            run_within_line(tick);
        }
    }

    /// A word access to $C00000 + `offset` ($00-$1F, the PSG aside), with `at` the tick of the data strobes.
    /// A byte write puts its byte on both halves. Bits that the chip does not drive come from `open_bus`.
    Reply read(std::uint32_t offset, Tick at, std::uint16_t open_bus = 0);
    Reply write(std::uint32_t offset, std::uint16_t data, Tick at);

    StatusOutlook status_outlook(Tick at);

    /// The level on the 68000's IPL pins: 0, 2, 4 or 6.
    int interrupt_level() const;
    void acknowledge_interrupt(Tick at);
    /// The first tick after now() at which interrupt_level() may change. Ask again after a control write.
    Tick next_interrupt_change() const;
    /// If not, a word written to the control port leaves those two as they were.
    static constexpr bool may_move_interrupts(std::uint16_t word) {
        return word >> 14 == 2 && Registers::affects_interrupts(word >> 8 & 0x1F);
    }
    /// The Z80's /INT, which is asserted for about a line in each frame.
    bool z80_interrupt() const;
    Tick next_z80_interrupt_change() const;
    /// The /HL pin falls, as for a light gun: latches the H/V counter and raises level 2 where enabled.
    void trigger_external(Tick at);

    /// /BR. Only a control write raises it, and it stays up until DMA has read its last word.
    bool bus_requested() const { return dma_ == Dma::awaiting_bus || dma_ == Dma::transfer; }
    /// The 68000 is off its bus from `at` on.
    void grant_bus(Tick at);
    /// Runs until the bus is given back or up to `limit`, and returns now().
    Tick run_transfer(Tick limit = never);

    /// Pictures completed so far, and a tick after now() no later than the next one's end.
    std::uint64_t frames() const { return frames_; }
    Tick next_frame_end() const;
    /// The last complete picture.
    const Frame& frame() const { return renderer_.frame(); }
    /// Lines since the last picture's first: 0..261 or 0..312.
    int line() const { return scene_.beam.line; }

    /// The memories in the console's byte order: 65,536, 128 and 80 bytes.
    std::vector<std::uint8_t> vram() const;
    std::vector<std::uint8_t> cram() const;
    std::vector<std::uint8_t> vsram() const;
    const Registers& registers() const { return scene_.registers; }
    const Scene& scene() const { return scene_; }

    /// An observer must stay alive until it is detached, or the chip has run for the last time.
    void attach(Observer& observer);
    void detach(Observer& observer);
    /// For a copy that belongs to another board.
    void set_host(Host& host) { host_ = &host; }

private:
    // vdp.cpp: time and interrupts.
    const LineTiming& timing() const { return *scene_.beam.timing; }
    int pixel() const { return timing().pixel_at[now_ - line_start_]; }
    Tick vint_tick() const { return line_start_ + timing().tick_of_pixel[timing().vint]; }
    Tick next_slot_tick() const { return line_start_ + timing().tick_of_slot(slot_); }
    Tick next_external_tick() const;
    Tick next_hint() const;
    [[gnu::noinline]] void run_far(Tick tick);
    void advance(Tick tick);
    void run_within_line(Tick tick) {
        now_ = tick;
        run_slots(pixel() / 2 + 1);
    }
    void raise_vint();
    void next_line();

    // signals.cpp: what an observer sees.
    void advance_observed(Tick tick);
    Signals signals() const;
    void show_signals() {
        if (stepping_) [[unlikely]] {
            tell_signals();
        }
    }
    [[gnu::noinline]] void tell_signals();
    template <class... Parameters, class... Arguments>
    void tell(void (Observer::*event)(Parameters...), const Arguments&... arguments) const {
        for (Observer* const observer : observers_) {
            (observer->*event)(arguments...);
        }
    }

    // ports.cpp: the 68000's side.
    Reply read_data();
    [[gnu::noinline]] Tick await_room();
    void write_data(std::uint16_t data);
    void write_control(std::uint16_t data);
    void write_register(unsigned number, std::uint8_t value);
    void start_dma();
    std::uint16_t read_status();
    std::uint16_t status() const;
    Tick next_blanking_change() const;
    std::uint16_t hv_counter() const;
    bool hblank() const { return pixel() >= timing().hblank_set && pixel() < timing().hblank_clear; }
    Target target() const { return static_cast<Target>(code_ & 0xF); }
    void enqueue(std::uint16_t data, Tick at);
    void step_address() { address_ = (address_ + scene_.registers.increment()) & 0x1FFFF; }

    // external.cpp: the external slots and DMA.
    bool wants_slots() const {
        return !fifo_.empty() || dma_ == Dma::transfer || dma_ == Dma::fill || dma_ == Dma::copy ||
               prefetch_ == Prefetch::wanted || prefetch_ == Prefetch::half_done;
    }
    /// Runs the slots of this line that come before `end`.
    void run_slots(int end) {
        if (wants_slots()) {
            use_slots(end);
        }
        slot_ = end;
    }
    void use_slots(int end);
    template <bool drawing, bool may_transfer>
    [[gnu::flatten, gnu::noinline]] void use_slots(int end);
    void use_external_slot(Tick at);
    void drain_fifo();
    void prefetch();
    void fill();
    void copy();
    void fetch_from_bus(Tick at);
    void count_dma();
    void write_word(Target target, std::uint32_t address, std::uint16_t data);
    void write_vram(std::uint32_t address, std::uint8_t value);
    std::uint8_t read_vram(std::uint16_t address);

    /// How far the data port's read-ahead has got.
    enum class Prefetch : std::uint8_t { idle, wanted, half_done, done };

    Host* host_;
    std::vector<Observer*> observers_;
    bool stepping_ = false;

    Tick now_ = 0; ///< all that happens at this tick or before has happened
    Tick line_start_ = 0;
    Tick next_beam_event_ = line_ticks; ///< the vertical interrupt, or else the end of the line
    int slot_ = 1;                      ///< the next slot of the line to begin
    std::uint64_t frames_ = 0;

    bool vint_pending_ = false;
    bool hint_pending_ = false;
    bool external_pending_ = false;
    std::uint8_t hint_counter_ = 0;
    std::uint16_t latched_hv_ = 0;

    std::uint8_t code_ = 0; ///< CD5..CD0
    std::uint32_t address_ = 0;
    bool awaiting_second_word_ = false;
    Fifo fifo_;
    Prefetch prefetch_ = Prefetch::idle;
    std::uint16_t read_buffer_ = 0;
    ExternalAccess access_; ///< the latest, for an observer
    Tick access_tick_ = never;

    Dma dma_ = Dma::idle;
    Tick first_bus_read_ = 0;
    std::optional<std::uint8_t> copied_byte_;

    Renderer renderer_;
    Scene scene_;
};

} // namespace cyclescope::vdp
