#include "modules/vdp/vdp.hpp"

#include <algorithm>
#include <span>

namespace cyclescope::vdp {
namespace {

std::vector<std::uint8_t> big_endian(std::span<const std::uint16_t> words) {
    std::vector<std::uint8_t> bytes;
    for (const std::uint16_t word : words) {
        bytes.push_back(word >> 8);
        bytes.push_back(word);
    }
    return bytes;
}

} // namespace

Vdp::Vdp(Region region, Host& host) : host_(&host) {
    scene_.beam.region = region;
    scene_.cram.select_palette(scene_.registers.full_palette());
    renderer_.begin_line(scene_.beam);
}

void Vdp::run_far(Tick tick) {
    if (stepping_) {
        advance_observed(tick);
    } else {
        advance(tick);
    }
}

/// Goes from one event of the beam to the next, with the external slots between them.
void Vdp::advance(Tick tick) {
    while (tick >= next_beam_event_) {
        if (next_beam_event_ == line_start_ + line_ticks) {
            now_ = next_beam_event_;
            run_slots(timing().slots);
            next_line();
            run_slots(1);
        } else {
            run_within_line(next_beam_event_);
            raise_vint();
        }
    }
    if (tick > now_) {
        run_within_line(tick);
    }
}

void Vdp::next_line() {
    Beam& beam = scene_.beam;
    renderer_.catch_up(scene_, slot_);
    line_start_ += line_ticks;
    if (beam.in_picture()) {
        tell(&Observer::on_sprite_line, renderer_.sprites().this_line(), scene_, now_);
    }
    slot_ = 0;
    beam.next_line(scene_.registers);
    next_beam_event_ = beam.first_blank_line ? vint_tick() : line_start_ + line_ticks;
    renderer_.begin_line(beam);
    tell(&Observer::on_line, beam, now_);

    // The line counter runs from line 0 to the first blank line, and is reloaded on all the others.
    const bool counting = beam.in_picture() || beam.first_blank_line;
    if (counting && hint_counter_ > 0) {
        --hint_counter_;
    } else {
        hint_pending_ |= counting;
        hint_counter_ = scene_.registers.hint_interval();
    }
}

void Vdp::raise_vint() {
    Beam& beam = scene_.beam;
    vint_pending_ = true;
    next_beam_event_ = line_start_ + line_ticks;
    beam.odd_field = beam.interlaced && !beam.odd_field;
    renderer_.catch_up(scene_, slot_);
    renderer_.end_frame(now_);
    ++frames_;
    tell(&Observer::on_frame, frame());
    host_->on_frame(frame());
}

/// A pending interrupt waits for as long as it is disabled.
int Vdp::interrupt_level() const {
    const Registers& registers = scene_.registers;
    if (vint_pending_ && registers.vint_enabled()) {
        return 6;
    }
    if (hint_pending_ && registers.hint_enabled()) {
        return 4;
    }
    return external_pending_ && registers.external_interrupt_enabled() ? 2 : 0;
}

/// The chip does not see which level is acknowledged: it clears the one that it is asking for by then.
void Vdp::acknowledge_interrupt(Tick at) {
    run_until(at);
    switch (interrupt_level()) {
    case 6: vint_pending_ = false; break;
    case 4: hint_pending_ = false; break;
    case 2: external_pending_ = false; break;
    default: break;
    }
    show_signals();
}

void Vdp::trigger_external(Tick at) {
    run_until(at);
    external_pending_ = true;
    latched_hv_ = hv_counter();
    show_signals();
}

Tick Vdp::next_interrupt_change() const {
    const Registers& registers = scene_.registers;
    return std::min(registers.vint_enabled() && !vint_pending_ ? next_frame_end() : never,
                    registers.hint_enabled() && !hint_pending_ ? next_hint() : never);
}

/// Never late. Each reload is a line away at least, and takes the interval as it is now.
Tick Vdp::next_hint() const {
    const Beam& beam = scene_.beam;
    if (beam.vblank) {
        return line_start_ + (scene_.registers.hint_interval() + 2) * line_ticks;
    }
    const Tick after_count = line_start_ + (hint_counter_ + 1) * line_ticks;
    return std::min(after_count, next_frame_end());
}

/// Exact on the first blank line. Before it, this allows for any change of mode.
Tick Vdp::next_frame_end() const {
    const Beam& beam = scene_.beam;
    if (beam.first_blank_line && now_ < vint_tick()) {
        return vint_tick();
    }
    int lines = 225;
    if (beam.in_picture()) {
        lines = (beam.v < 224 ? 224 : 240) - beam.v;
    }
    return line_start_ + lines * line_ticks + h32.tick_of_pixel[h32.vint];
}

bool Vdp::z80_interrupt() const {
    return scene_.beam.first_blank_line && now_ >= vint_tick() &&
           now_ < line_start_ + timing().z80_interrupt_end;
}

Tick Vdp::next_z80_interrupt_change() const {
    return z80_interrupt() ? line_start_ + timing().z80_interrupt_end : next_frame_end();
}

std::vector<std::uint8_t> Vdp::vram() const {
    return {scene_.vram.bytes().begin(), scene_.vram.bytes().end()};
}

std::vector<std::uint8_t> Vdp::cram() const {
    return big_endian(scene_.cram.words());
}

std::vector<std::uint8_t> Vdp::vsram() const {
    return big_endian(scene_.vsram);
}

} // namespace cyclescope::vdp
