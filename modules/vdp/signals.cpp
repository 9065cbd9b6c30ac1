// What an observer sees. The chip runs the same code as ever, but stops and catches up at every slot.
#include "modules/vdp/vdp.hpp"

#include <algorithm>

namespace cyclescope::vdp {
namespace {

std::optional<std::uint8_t> sprite_number(bool slot_has_one, std::uint8_t number) {
    return slot_has_one && number != Sprites::none ? std::optional(number) : std::nullopt;
}

/// Whether a signal changes in the middle of a slot, at this odd pixel.
bool splits_slot(const LineTiming& line, int pixel) {
    return pixel == line.hblank_set || pixel == line.hblank_clear || pixel == line.vint ||
           line.h_counter(pixel) == line.jump_to;
}

} // namespace

void Vdp::attach(Observer& observer) {
    observers_.push_back(&observer);
    stepping_ |= observer.wants_signals();
    show_signals();
}

void Vdp::detach(Observer& observer) {
    std::erase(observers_, &observer);
    stepping_ = std::ranges::any_of(observers_, &Observer::wants_signals);
}

void Vdp::advance_observed(Tick tick) {
    while (now_ < tick) {
        int next_pixel = pixel() + 1;
        if (next_pixel % 2 != 0 && !splits_slot(timing(), next_pixel)) {
            ++next_pixel;
        }
        Tick next = line_start_ + timing().tick_of_pixel[next_pixel];
        if (z80_interrupt()) {
            next = std::min(next, next_z80_interrupt_change());
        }
        if (next > tick) {
            advance(tick);
        } else {
            advance(next);
            show_signals();
        }
    }
}

void Vdp::tell_signals() {
    renderer_.catch_up(scene_, slot_);
    tell(&Observer::on_signals, signals(), now_);
}

Signals Vdp::signals() const {
    const Beam& beam = scene_.beam;
    const Registers& registers = scene_.registers;
    const Sprites& sprites = renderer_.sprites();
    const Slot slot = (scene_.drawing() ? timing().drawing : timing().blanking)[slot_ - 1];
    const bool scanning = timing().progress[slot_ - 1].scanned != timing().progress[slot_].scanned;
    const bool fetching = slot == Slot::sprite_attributes || slot == Slot::sprite_pattern;
    return {.hcounter = static_cast<std::uint8_t>(timing().h_counter(pixel()) >> 1),
            .vcounter = static_cast<std::uint16_t>(beam.v),
            .hblank = hblank(),
            .vblank = beam.vblank,
            .odd_field = beam.odd_field,
            .interrupt_level = interrupt_level(),
            .z80_interrupt = z80_interrupt(),
            .slot = slot,
            .access =
                access_tick_ == line_start_ + timing().tick_of_slot(slot_ - 1) ? access_ : ExternalAccess{},
            .fifo = fifo_.size(),
            .dma = dma_,
            .dma_source = registers.dma_kind() == DmaKind::transfer ? registers.dma_bus_address()
                                                                    : registers.dma_source(),
            .dma_length = registers.dma_length(),
            .sprite_scanned = sprite_number(scanning && scene_.drawing(), sprites.last_scanned),
            .sprite_fetched = sprite_number(fetching, sprites.last_fetched),
            .overflow = sprites.overflow,
            .collision = sprites.collision};
}

} // namespace cyclescope::vdp
