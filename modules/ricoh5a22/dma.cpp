#include "modules/ricoh5a22/chip.hpp"

#include <bit>

// Times are from anomie's timing notes; the special cases from test_dma, test_dmavalid and test_hdma.
namespace cyclescope::ricoh5a22 {
namespace {

constexpr unsigned channel_count = 8;
constexpr std::uint8_t wram_port_address = 0x80;

/// DMA cannot reach the B bus or its own registers through the A bus.
constexpr bool reachable(std::uint32_t address) {
    return !on_b_bus(address) && !in_system_area(address, 0x4000, 0x421f) &&
           !in_system_area(address, 0x4300, 0x437f);
}

constexpr bool has(std::uint8_t mask, unsigned channel) {
    return (mask >> channel & 1) != 0;
}

constexpr void put(std::uint8_t& mask, unsigned channel, bool set) {
    mask = (mask & ~(1U << channel)) | (set ? 1U << channel : 0);
}

} // namespace

[[gnu::always_inline]] inline void Chip::dma_access_a(bus::BusCycle& cycle) {
    if (reachable(cycle.address)) [[likely]] {
        access_a(cycle);
    }
}

/// Passes time while DMA has the bus. Refresh takes it from DMA as it does from the CPU.
[[gnu::always_inline]] inline void Chip::dma_pass(Tick ticks) {
    pass(ticks);
    if (now_ >= state_.refresh_at) [[unlikely]] {
        book(dma_cause_);
        refresh();
        book(bus::Stall::refresh);
    }
    if (now_ >= keep_up_at_) [[unlikely]] {
        keep_up_at_ = board_.keep_up_in_dma(now_);
    }
}

/// Moves a byte from the B bus to the A bus if `inward`, else the other way, and leaves it on the open bus.
template <bool inward, class Pass>
[[gnu::always_inline]] inline void Chip::move_byte(std::uint32_t address, std::uint8_t b_address,
                                                   Pass pass_half) {
    const bool to_wram_port = b_address == wram_port_address;
    const bool b_answers = !to_wram_port || !selects_wram(address); // WRAM cannot serve both buses at once
    const std::uint32_t port = b_bus_address + b_address;

    pass_half();
    bus::BusCycle from{inward ? port : address, static_cast<std::uint8_t>(port_.open_bus), bus::Access::read};
    from.pins = inward || to_wram_port ? pin::dma : pin::dma | pin::to_b_bus;
    if constexpr (!inward) {
        dma_access_a(from);
    } else if (b_answers) {
        access_b(from);
    } else {
        from.data = 0;
    }
    const std::uint8_t data = port_.open_bus = from.data;

    pass_half();
    bus::BusCycle to{inward ? address : port, data, bus::Access::write, 1, pin::dma};
    if constexpr (inward) {
        dma_access_a(to);
    } else if (b_answers) {
        access_b(to);
    }
}

/// One byte, with whatever else happens meanwhile.
void Chip::transfer(unsigned channel, std::uint32_t address, std::uint8_t b_address) {
    using enum Transfer::Strobe;
    const bool inward = state_.dma.channels[channel].reads_b_bus();
    const auto pass_half = [this] { pass(slow_ticks / 2); };
    inward ? move_byte<true>(address, b_address, pass_half) : move_byte<false>(address, b_address, pass_half);
    if (observer_ != nullptr) [[unlikely]] {
        observer_->on_transfer({now_ - slow_ticks, now_, address, b_address,
                                static_cast<std::uint8_t>(port_.open_bus), inward ? write : read,
                                inward ? read : write,
                                dma_cause_ == bus::Stall::dma ? Transfer::By::dma : Transfer::By::hdma,
                                static_cast<std::uint8_t>(channel)});
    }
    dma_pass(0);
}

/// Moves the bytes of a DMA, from number `index` on, in which nothing else happens, short of the last. Gives
/// their count.
template <bool inward>
unsigned Chip::run_burst(unsigned number, unsigned index) {
    const Tick calm_until = std::min(std::min(next_event_, keep_up_at_), state_.refresh_at);
    if (observer_ != nullptr || calm_until <= now_) {
        return 0;
    }
    Channel& channel = state_.dma.channels[number];
    const std::uint16_t left = channel.word(Channel::das);
    const unsigned count =
        std::min<Tick>((calm_until - now_ - 1) / slow_ticks, static_cast<std::uint16_t>(left - 1));
    const std::uint32_t bank = channel.bytes[Channel::a1b] << 16;
    const int step = channel.step();
    std::uint16_t offset = channel.word(Channel::a1t);
    std::uint32_t ports = 0; // the next four, from the right
    for (unsigned byte = 0; byte < 4; ++byte) {
        ports |= std::uint32_t{channel.b_address(index + byte)} << 8 * byte;
    }
    for (unsigned moved = 0; moved < count; ++moved) {
        move_byte<inward>(bank | offset, ports, [this] { now_ += slow_ticks / 2; });
        offset += step;
        ports = std::rotr(ports, 8);
    }
    channel.set_word(Channel::a1t, offset);
    channel.set_word(Channel::das, left - count);
    return count;
}

/// The CPU's clock runs on unused meanwhile, so the CPU resumes after a whole number of its next cycle.
void Chip::lend_bus(unsigned cpu_cycle_ticks) {
    Dma& dma = state_.dma;
    if (dma.hdmaen == 0) {
        dma.job = Dma::HdmaJob::none;
    }
    if (dma.wants_bus()) {
        const Tick pause = now_;
        dma_cause_ = dma.mdmaen != 0 ? bus::Stall::dma : bus::Stall::hdma;
        keep_up_at_ = board_.keep_up_in_dma(now_);
        dma_pass(slow_ticks - now_ % slow_ticks);
        run_hdma(0);
        run_dma();
        dma_pass(cpu_cycle_ticks - (now_ - pause) % cpu_cycle_ticks);
        book(dma_cause_);
    }
    dma.halts_cpu = dma.wants_bus();
}

void Chip::finish_dma(unsigned next_cycle_ticks) {
    if (state_.dma.mdmaen == 0) {
        return;
    }
    const bus::Port::Account before = port_.account();
    const Tick fetch = state_.dma.halts_cpu ? 0 : access_ticks(core_.state().address(), state_.fast_rom);
    port_.restore({before.now + fetch, before.cycles, before.stalls});
    now_ = port_.now();
    dma_pass(0);
    lend_bus(next_cycle_ticks);
    const bus::Port::Account after = port_.account();
    port_.restore({after.now - fetch, after.cycles, after.stalls});
}

void Chip::run_dma() {
    Dma& dma = state_.dma;
    if (dma.mdmaen == 0) {
        return;
    }
    const auto yield_to_hdma = [&] {
        if (dma.job != Dma::HdmaJob::none) [[unlikely]] {
            run_hdma(slow_ticks); // it waits for the clock even so (the last rows of test_hdmatiming's table)
        }
    };
    dma_pass(slow_ticks);
    yield_to_hdma();
    for (unsigned number = 0; number < channel_count; ++number) {
        if (!has(dma.mdmaen, number)) {
            continue;
        }
        Channel& channel = dma.channels[number];
        for (unsigned index = 0; has(dma.mdmaen, number); ++index) {
            if (dma.job == Dma::HdmaJob::none) {
                index +=
                    channel.reads_b_bus() ? run_burst<true>(number, index) : run_burst<false>(number, index);
            }
            transfer(number, channel.take_address(Channel::a1b, Channel::a1t, channel.step()),
                     channel.b_address(index));
            const std::uint16_t left = channel.word(Channel::das) - 1;
            channel.set_word(Channel::das, left);
            put(dma.mdmaen, number, left != 0);
            yield_to_hdma();
        }
        dma_pass(slow_ticks); // a channel's overhead follows its bytes (test_dmasync)
        yield_to_hdma();
    }
}

/// Does what HDMA is waiting to do, if anything. It ends a DMA on any channel that it uses.
void Chip::run_hdma(Tick lead) {
    Dma& dma = state_.dma;
    const Dma::HdmaJob job = std::exchange(dma.job, Dma::HdmaJob::none);
    if (job == Dma::HdmaJob::none || dma.hdmaen == 0) {
        return;
    }
    book(dma_cause_);
    const bus::Stall interrupted = std::exchange(dma_cause_, bus::Stall::hdma);
    dma_pass(lead + slow_ticks);
    const std::uint8_t active = dma.hdma_active();
    dma.mdmaen &= ~active;
    if (job == Dma::HdmaJob::initialise) {
        dma.transfers = 0xff;
    }
    for (unsigned number = 0; number < channel_count; ++number) {
        Channel& channel = dma.channels[number];
        if (job == Dma::HdmaJob::initialise && has(active, number)) {
            channel.set_word(Channel::a2a, channel.word(Channel::a1t));
            channel.bytes[Channel::ntrl] = 1;
        } else if (has(active & dma.transfers, number)) {
            for (unsigned index = 0; index < channel.unit_size(); ++index) {
                transfer(number,
                         channel.indirect() ? channel.take_address(Channel::dasb, Channel::das)
                                            : channel.take_address(Channel::a1b, Channel::a2a),
                         channel.b_address(index));
            }
        }
    }
    for (unsigned number = 0; number < channel_count; ++number) {
        if (has(active, number)) {
            advance_table(number);
        }
    }
    book(dma_cause_);
    dma_cause_ = interrupted;
}

/// Counts a line. The next entry is read every time, and used when the count runs out.
void Chip::advance_table(unsigned number) {
    Dma& dma = state_.dma;
    Channel& channel = dma.channels[number];
    const auto next_byte = [&] {
        return read_table(number, channel.take_address(Channel::a1b, Channel::a2a));
    };
    std::uint8_t& count = channel.bytes[Channel::ntrl];
    if ((--count & 0x7f) != 0) {
        put(dma.transfers, number, (count & 0x80) != 0);
        read_table(number, channel.take_address(Channel::a1b, Channel::a2a, 0));
        return;
    }
    count = next_byte();
    put(dma.finished, number, count == 0);
    put(dma.transfers, number, count != 0);
    if (channel.indirect()) {
        // The last channel to end reads only one byte of its pointer, which lands in the high half.
        const bool last = count == 0 && dma.hdma_active() >> number == 0;
        const std::uint8_t low = last ? 0 : next_byte();
        channel.set_word(Channel::das, low | next_byte() << 8);
    }
}

std::uint8_t Chip::read_table(unsigned channel, std::uint32_t address) {
    bus::BusCycle cycle{address, static_cast<std::uint8_t>(port_.open_bus), bus::Access::read, 1, pin::dma};
    pass(slow_ticks / 2);
    dma_access_a(cycle);
    port_.open_bus = cycle.data;
    if (observer_ != nullptr) {
        observer_->on_transfer({now_ - slow_ticks / 2, now_ + slow_ticks / 2, address, 0,
                                static_cast<std::uint8_t>(cycle.data), Transfer::Strobe::read,
                                Transfer::Strobe::none, Transfer::By::hdma,
                                static_cast<std::uint8_t>(channel)});
    }
    dma_pass(slow_ticks / 2);
    return cycle.data;
}

} // namespace cyclescope::ricoh5a22
