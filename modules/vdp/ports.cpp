// The data port, the control port and the counters, as the 68000 sees them.
#include "modules/vdp/vdp.hpp"

namespace cyclescope::vdp {
namespace {

enum class Port : std::uint8_t { data, control, hv_counter, other };

Port port_at(std::uint32_t offset) {
    offset &= 0x1F;
    if (offset < 8) {
        return offset < 4 ? Port::data : Port::control;
    }
    return offset < 16 ? Port::hv_counter : Port::other;
}

bool is_read(Target target) {
    return target == Target::vram_read || target == Target::vsram_read || target == Target::cram_read ||
           target == Target::vram_byte_read;
}

/// CD5. The status register shows it as "DMA busy".
constexpr std::uint8_t dma_code = 0x20;

} // namespace

[[gnu::flatten]] Reply Vdp::read(std::uint32_t offset, Tick at, std::uint16_t open_bus) {
    run_until(at);
    Reply reply{.data = open_bus, .ready = at};
    switch (port_at(offset)) {
    case Port::data: {
        const Tick asked = now_;
        reply = read_data();
        reply.ready = reply.ready == asked ? at : reply.ready;
        break;
    }
    case Port::control: reply.data = (open_bus & ~status_bits) | read_status(); break;
    case Port::hv_counter: reply.data = scene_.registers.latches_hv() ? latched_hv_ : hv_counter(); break;
    case Port::other: break;
    }
    show_signals();
    return reply;
}

[[gnu::flatten]] Reply Vdp::write(std::uint32_t offset, std::uint16_t data, Tick at) {
    run_until(at);
    Reply reply{.ready = at};
    switch (port_at(offset)) {
    case Port::data:
        reply.ready = fifo_.full() ? await_room() : at;
        write_data(data);
        break;
    case Port::control: write_control(data); break;
    case Port::hv_counter: reply.ready = never; break;
    case Port::other: break;
    }
    show_signals();
    return reply;
}

/// The chip reads one word ahead. If the code selects nothing to read, that word never comes.
[[gnu::noinline]] Reply Vdp::read_data() {
    awaiting_second_word_ = false;
    if (prefetch_ == Prefetch::idle) {
        if (!is_read(target())) {
            return {.ready = never};
        }
        prefetch_ = Prefetch::wanted;
    }
    while (prefetch_ != Prefetch::done) {
        run_until(next_external_tick());
    }
    prefetch_ = Prefetch::wanted;
    return {.data = read_buffer_, .ready = now_};
}

/// Returns when /DTACK comes.
Tick Vdp::await_room() {
    while (fifo_.full()) {
        run_until(next_external_tick());
    }
    // It follows a pixel later. No document gives this; it suits the FIFO ROM's test 16 best.
    return now_ + timing().slot_ticks / 2;
}

void Vdp::write_data(std::uint16_t data) {
    awaiting_second_word_ = false;
    enqueue(data, now_);
}

void Vdp::write_control(std::uint16_t data) {
    prefetch_ = Prefetch::idle;
    if (awaiting_second_word_) {
        awaiting_second_word_ = false;
        address_ = (address_ & 0x3FFF) | (data & 7) << 14;
        // All that the DMA enable bit does is to let CD5 be written.
        const std::uint8_t writable = scene_.registers.dma_enabled() ? 0x3C : 0x1C;
        code_ = (code_ & ~writable) | (data >> 2 & writable);
        start_dma();
        if (dma_ == Dma::idle && is_read(target())) {
            prefetch_ = Prefetch::wanted;
        }
        return;
    }
    // A register write passes through the code and address like any other first word.
    code_ = (code_ & 0x3C) | data >> 14;
    address_ = (address_ & 0x1C000) | (data & 0x3FFF);
    if (data >> 14 == 2) {
        write_register(data >> 8 & 0x1F, data);
    } else {
        awaiting_second_word_ = true;
    }
}

void Vdp::start_dma() {
    copied_byte_.reset();
    if ((code_ & dma_code) == 0) {
        dma_ = Dma::idle;
        return;
    }
    switch (scene_.registers.dma_kind()) {
    case DmaKind::transfer: dma_ = Dma::awaiting_bus; break;
    case DmaKind::fill: dma_ = Dma::awaiting_data; break;
    case DmaKind::copy: dma_ = Dma::copy; break;
    }
}

[[gnu::noinline]] void Vdp::write_register(unsigned number, std::uint8_t value) {
    Registers& registers = scene_.registers;
    const unsigned count = registers.mode5() ? registers.raw.size() : 11;
    if (number >= count || registers.raw[number] == value) {
        return;
    }
    if (Registers::affects_drawing(number)) {
        renderer_.catch_up(scene_, slot_);
    }
    const Registers before = registers;
    registers.raw[number] = value;
    scene_.sprite_cache.watch(registers.sprite_table(registers.wide()),
                              (registers.wide() ? h40 : h32).sprites_per_frame);
    if (registers.latches_hv() && !before.latches_hv()) {
        latched_hv_ = hv_counter();
    }
    if (registers.full_palette() != before.full_palette()) {
        scene_.cram.select_palette(registers.full_palette());
    }
}

std::uint16_t Vdp::read_status() {
    awaiting_second_word_ = false;
    renderer_.catch_up_sprites(scene_, slot_);
    const std::uint16_t word = status();
    renderer_.sprites().overflow = renderer_.sprites().collision = false;
    return word;
}

std::uint16_t Vdp::status() const {
    const Sprites& sprites = renderer_.sprites();
    return fifo_.empty() << 9 | fifo_.full() << 8 | vint_pending_ << 7 | sprites.overflow << 6 |
           sprites.collision << 5 | scene_.beam.odd_field << 4 | !scene_.drawing() << 3 | hblank() << 2 |
           (dma_ != Dma::idle) << 1 | (scene_.beam.region == Region::pal);
}

StatusOutlook Vdp::status_outlook(Tick at) {
    constexpr std::uint16_t hblank_flag = 0x04;
    constexpr std::uint16_t sprite_flags = 0x60;
    run_until(at);
    const bool sprites_flicker = scene_.drawing() || (status() & sprite_flags) != 0;
    const std::uint16_t flickering = hblank_flag | (sprites_flicker ? sprite_flags : 0);
    return {static_cast<std::uint16_t>(status() & ~flickering), flickering,
            wants_slots() ? now_ : next_blanking_change()};
}

/// Or the vertical interrupt, if that comes first.
Tick Vdp::next_blanking_change() const {
    Tick tick = next_beam_event_;
    if (tick == line_start_ + line_ticks) {
        Beam beam = scene_.beam;
        for (beam.next_line(scene_.registers); beam.vblank == scene_.beam.vblank;
             beam.next_line(scene_.registers)) {
            tick += line_ticks;
        }
    }
    return tick;
}

std::uint16_t Vdp::hv_counter() const {
    return scene_.beam.visible_v() << 8 | timing().h_counter(pixel()) >> 1;
}

} // namespace cyclescope::vdp
