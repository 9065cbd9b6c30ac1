// The external slots, which empty the FIFO, read ahead for the data port, fill and copy; and DMA from the
// 68000's bus, which feeds the FIFO.
#include "modules/vdp/vdp.hpp"

#include <algorithm>

namespace cyclescope::vdp {
namespace {

// These two give Kabuto's measured costs of a transfer: 2.4 CPU clocks a word + 5.6, or to VRAM 4.7 - 6.

/// Slots from a word's arrival in the FIFO to the first that can write it.
constexpr Tick fifo_latency = 3;
/// Slots from the grant of the bus to the first that can end a read of it.
constexpr Tick bus_latency = 3;

/// Where a word goes when the chip expects 128 KiB and the console has only the half with the low bytes.
std::uint32_t address_in_128k_mode(std::uint32_t address) {
    return (~address >> 1 & 1) | (address >> 9 & 2) | (address & 0x3FC) | (address >> 1 & 0xFC00);
}

} // namespace

void Vdp::grant_bus(Tick at) {
    run_until(at);
    if (dma_ == Dma::awaiting_bus) {
        dma_ = Dma::transfer;
        first_bus_read_ = now_ + bus_latency * timing().slot_ticks;
        show_signals();
    }
}

Tick Vdp::run_transfer(Tick limit) {
    while (dma_ == Dma::transfer && now_ < limit) {
        // No slot reads more than one word, so the transfer cannot end sooner.
        const std::uint16_t words_after_next = scene_.registers.dma_length() - 1;
        run_until(std::min(limit, next_slot_tick() + words_after_next * h40.slot_ticks));
    }
    return now_;
}

/// Or the end of the line, if that comes first.
Tick Vdp::next_external_tick() const {
    return line_start_ + timing().tick_of_slot(scene_.drawing() ? timing().next_external[slot_] : slot_);
}

void Vdp::use_slots(int end) {
    const bool transfer = dma_ == Dma::transfer;
    if (scene_.drawing()) {
        transfer ? use_slots<true, true>(end) : use_slots<true, false>(end);
    } else {
        transfer ? use_slots<false, true>(end) : use_slots<false, false>(end);
    }
}

/// Passes over the slots in which nothing can happen. A transfer may end on the way, but none starts.
template <bool drawing, bool may_transfer>
void Vdp::use_slots(int end) {
    const LineTiming& line = timing();
    const auto& schedule = drawing ? line.drawing : line.blanking;
    const auto reads_bus = [this] { return may_transfer && dma_ == Dma::transfer && !fifo_.full(); };
    for (int slot = slot_; slot < end && wants_slots(); ++slot) {
        if (drawing && !reads_bus()) {
            slot = line.next_external[slot];
            if (slot >= end) {
                break;
            }
        }
        slot_ = slot;
        const Tick at = line_start_ + line.tick_of_slot(slot);
        if (schedule[slot] == Slot::external) {
            use_external_slot(at);
        }
        // A refresh holds up the reads of the bus for its own slot and the next.
        if (reads_bus() && at >= first_bus_read_ && schedule[slot] != Slot::refresh &&
            (slot == 0 || schedule[slot - 1] != Slot::refresh)) {
            fetch_from_bus(at);
        }
    }
}

void Vdp::use_external_slot(Tick at) {
    if (!fifo_.empty() && fifo_.front().ready > at) {
        return;
    }
    access_ = {};
    if (!fifo_.empty()) {
        drain_fifo();
    } else if (dma_ == Dma::fill) {
        fill();
    } else if (dma_ == Dma::copy) {
        copy();
    } else if (prefetch_ == Prefetch::wanted || prefetch_ == Prefetch::half_done) {
        prefetch();
    }
    access_tick_ = at;
    if (!observers_.empty() && access_.use != Use::none) [[unlikely]] {
        tell(&Observer::on_access, access_, at);
    }
}

void Vdp::enqueue(std::uint16_t data, Tick at) {
    fifo_.push({.ready = at + fifo_latency * timing().slot_ticks,
                .address = address_,
                .data = data,
                .target = target()});
    step_address();
}

/// A word for VRAM goes low byte first, and an odd address swaps its bytes.
void Vdp::drain_fifo() {
    Fifo::Entry& entry = fifo_.front();
    if (entry.target != Target::vram_write) {
        write_word(entry.target, entry.address, entry.data);
    } else if (scene_.registers.vram_128k()) {
        write_vram(address_in_128k_mode(entry.address), entry.data);
    } else if (entry.half_written) {
        write_vram(entry.address, entry.data >> 8);
    } else {
        write_vram(entry.address ^ 1, entry.data);
        entry.half_written = true;
        return;
    }
    fifo_.pop();
    if (dma_ == Dma::awaiting_data) {
        dma_ = Dma::fill;
    }
}

/// The bits that a memory lacks come from the oldest word in the FIFO.
void Vdp::prefetch() {
    const auto read_word = [this](Use use, std::uint16_t word, std::uint16_t bits) {
        access_ = {use, static_cast<std::uint16_t>(address_ & 0x7E), word};
        read_buffer_ = word | (fifo_.oldest_word() & ~bits);
    };
    const unsigned number = address_ >> 1 & 0x3F;
    switch (target()) {
    case Target::cram_read: read_word(Use::cram_read, scene_.cram.word(number), Cram::bits); break;
    case Target::vsram_read:
        read_word(Use::vsram_read, scene_.vsram[number < scene_.vsram.size() ? number : 0], vsram_bits);
        break;
    case Target::vram_byte_read:
        read_buffer_ = (fifo_.oldest_word() & 0xFF00) | read_vram(address_ ^ 1);
        break;
    default:
        if (prefetch_ == Prefetch::wanted) {
            read_buffer_ = read_vram(address_ & ~1) << 8;
            prefetch_ = Prefetch::half_done;
            return;
        }
        read_buffer_ |= read_vram(address_ | 1);
    }
    prefetch_ = Prefetch::done;
    step_address();
}

/// VRAM gets the high byte of the last word written. For the other two memories the FIFO has moved on by
/// then, and they get its oldest word.
void Vdp::fill() {
    if (target() == Target::vram_write) {
        write_vram(address_ ^ 1, fifo_.newest_word() >> 8);
    } else {
        write_word(target(), address_, fifo_.oldest_word());
    }
    step_address();
    count_dma();
}

/// One slot reads a byte and the next writes it, always in VRAM.
void Vdp::copy() {
    if (!copied_byte_) {
        copied_byte_ = read_vram(scene_.registers.dma_source() ^ 1);
        return;
    }
    write_vram(address_ ^ 1, *copied_byte_);
    copied_byte_.reset();
    step_address();
    count_dma();
}

void Vdp::fetch_from_bus(Tick at) {
    const std::uint32_t address = scene_.registers.dma_bus_address();
    const std::uint16_t data = host_->dma_read(address, at);
    tell(&Observer::on_dma_read, address, data, at);
    enqueue(data, at);
    count_dma();
}

/// Every kind steps the source, and only in its low 16 bits. A length of 0 means 65,536.
void Vdp::count_dma() {
    Registers& registers = scene_.registers;
    registers.set_dma_source(registers.dma_source() + 1);
    registers.set_dma_length(registers.dma_length() - 1);
    if (registers.dma_length() == 0) {
        dma_ = Dma::idle;
        code_ &= 0x1F;
    }
}

/// To CRAM or VSRAM. A word for any other target uses up its slot and is lost.
void Vdp::write_word(Target target, std::uint32_t address, std::uint16_t data) {
    const unsigned number = address >> 1 & 0x3F;
    if (target == Target::cram_write) {
        renderer_.catch_up(scene_, slot_);
        access_ = {Use::cram_write, static_cast<std::uint16_t>(2 * number), data};
        scene_.cram.write(number, data);
        renderer_.show_dot(scene_.cram.colour(number));
    } else if (target == Target::vsram_write && number < scene_.vsram.size()) {
        renderer_.catch_up_scrolling(scene_, slot_);
        access_ = {Use::vsram_write, static_cast<std::uint16_t>(2 * number), data};
        scene_.vsram[number] = data & vsram_bits;
    }
}

void Vdp::write_vram(std::uint32_t address, std::uint8_t value) {
    if (scene_.drawing()) { // else nothing is fetched
        renderer_.catch_up_fetches(scene_, slot_);
    }
    access_ = {Use::vram_write, static_cast<std::uint16_t>(address), value};
    scene_.sprite_cache.snoop(address, value);
    scene_.vram.write(address, value);
}

std::uint8_t Vdp::read_vram(std::uint16_t address) {
    access_ = {Use::vram_read, address, scene_.vram.byte(address)};
    return access_.data;
}

} // namespace cyclescope::vdp
