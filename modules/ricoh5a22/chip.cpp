#include "modules/ricoh5a22/chip.hpp"

namespace cyclescope::ricoh5a22 {
namespace {

constexpr Tick never = bus::Port::never;
constexpr Tick refresh_ticks = Line::refresh_ticks;
/// From emulators: the first instruction starts at tick 186.
constexpr Tick reset_ticks = 132;

/// How long before its end a cycle makes its access.
constexpr Tick lead_of(bus::Access kind) {
    return kind == bus::Access::idle || bus::is_write(kind) ? 0 : read_lead;
}

constexpr Transfer::Strobe strobe_of(bus::Access kind) {
    using enum Transfer::Strobe;
    return kind == bus::Access::idle ? none : bus::is_write(kind) ? write : read;
}

} // namespace

Chip::Chip(Board& board) : board_(board) {
    resume({}, {});
}

void Chip::power_on() {
    port_.delay(bus::Stall::halted, reset_ticks);
    core_.reset();
}

void Chip::resume(const State& state, const Line& line) {
    set_fast_rom(state.fast_rom);
    state_ = state;
    now_ = port_.now();
    interrupts_held_ = false;
    join_line(line);
}

void Chip::join_line(const Line& line) {
    start_line(line);
    for (Tick* event : {&state_.refresh_at, &state_.hdma_init_at, &state_.hdma_at}) {
        *event = *event <= now_ ? never : *event;
    }
    run_events();
    end_calm();
}

void Chip::map(std::uint32_t address, std::span<std::uint8_t> memory, unsigned rights) {
    for (std::size_t offset = -address % page_size;
         offset + page_size <= memory.size() && address + offset < bus::PageTable::size * page_size;
         offset += page_size) {
        const std::uint32_t page = address + offset;
        if (!in_system_area(page, 0x2000, 0x2fff) && !in_system_area(page, 0x4000, 0x4fff)) {
            port_.map(page, memory.subspan(offset, page_size), rights,
                      access_ticks(page, state_.fast_rom) - fast_ticks);
        }
        if (access_ticks(page, true) != access_ticks(page, false) && !in_memsel_pages_[page / page_size]) {
            in_memsel_pages_[page / page_size] = true;
            memsel_pages_.push_back(page / page_size);
        }
    }
}

void Chip::set_fast_rom(bool fast) {
    if (fast == state_.fast_rom) {
        return;
    }
    state_.fast_rom = fast;
    const bus::Cost cost = bus::cost_of(fast ? fast_ticks : slow_ticks, 1);
    for (bus::PageTable* pages : {&port_.fetch_pages, &port_.read_pages, &port_.write_pages}) {
        for (const std::uint16_t page : memsel_pages_) {
            if (pages->cost[page] != bus::PageTable::unmapped) {
                pages->cost[page] = cost;
            }
        }
    }
}

[[gnu::always_inline]] inline void Chip::access(bus::BusCycle& cycle) {
    if (!bus::is_write(cycle.kind)) {
        cycle.data = port_.open_bus & 0xff;
    }
    if (on_b_bus(cycle.address)) {
        const std::uint32_t address = std::exchange(cycle.address, cycle.address & 0xffff);
        access_b(cycle);
        cycle.address = address;
    } else if (!on_chip(cycle.address) || !access_register(cycle)) {
        access_a(cycle);
    }
}

/// A cycle that the Port's credit covers is calm: set_horizon() has seen to it that nothing else happens in
/// it. It is paid for like an inline one, unless its access has ended the calm.
[[gnu::always_inline]] inline void Chip::run_cycle(bus::BusCycle& cycle, unsigned ticks) {
    const bus::Cost cost = bus::cost_of(ticks, 1);
    if (port_.credit < cost) [[unlikely]] {
        return run_eventful_cycle(cycle, ticks);
    }
    const Tick end = port_.now() + ticks;
    now_ = end - lead_of(cycle.kind);
    access(cycle);
    if (!bus::Port::try_pay(port_.credit, cost)) {
        return end_cycle(cycle, ticks);
    }
    now_ = end;
}

bus::Response Chip::transact(bus::BusCycle& cycle) {
    if (cycle.kind == bus::Access::idle) {
        run_eventful_cycle(cycle, fast_ticks);
    } else {
        run_cycle(cycle, access_ticks(cycle.address, state_.fast_rom));
    }
    return bus::Response::done;
}

void Chip::run_eventful_cycle(bus::BusCycle& cycle, unsigned ticks) {
    now_ = port_.now();
    if (state_.dma.wants_bus() && std::exchange(state_.dma.halts_cpu, true)) [[unlikely]] {
        lend_bus(ticks);
    }
    // Refresh comes before a cycle that would sample the bus within it, and otherwise after. That gives the
    // counter values which fullsnes lists as never latched.
    if (now_ + ticks - read_lead >= state_.refresh_at) {
        refresh();
        book(bus::Stall::refresh);
    }
    pass(ticks - lead_of(cycle.kind));
    if (cycle.kind != bus::Access::idle) {
        access(cycle);
    }
    end_cycle(cycle, ticks);
}

/// All that follows a cycle's access.
void Chip::end_cycle(const bus::BusCycle& cycle, unsigned ticks) {
    pass(lead_of(cycle.kind));
    port_.stall(bus::Stall::slow_region, ticks - fast_ticks);
    port_.spend(1);
    if (observer_ != nullptr) [[unlikely]] {
        observe_cpu(cycle, now_ - ticks);
    }
    if (now_ >= state_.refresh_at) {
        refresh();
        port_.stall(bus::Stall::refresh, refresh_ticks);
    }
    set_horizon(board_.keep_up(now_));
    if (state_.interrupts) {
        drive_interrupts();
    }
}

void Chip::run_events() {
    State& s = state_;
    for (;;) {
        const Tick line_end = s.timer.line().end();
        if (s.timer.due() <= now_ && s.timer.due() < line_end) {
            s.timer.look();
        } else if (s.hdma_init_at <= now_) {
            s.hdma_init_at = never;
            s.dma.finished = 0;
            s.dma.transfers = 0;
            s.dma.job = s.dma.hdmaen != 0 ? Dma::HdmaJob::initialise : s.dma.job;
        } else if (s.hdma_at <= now_) {
            s.hdma_at = never;
            s.dma.job = s.dma.hdma_active() != 0 ? Dma::HdmaJob::line : s.dma.job;
        } else if (line_end <= now_) {
            if (s.joypad.planned()) {
                s.joypad.run_to(line_end, board_.controllers());
            }
            start_line(board_.next_line());
        } else {
            break;
        }
    }
    plan_events();
}

void Chip::plan_events() {
    const State& s = state_;
    next_event_ = std::min(
        {s.timer.due(), s.timer.line().end(), s.hdma_init_at, s.dma.hdma_active() != 0 ? s.hdma_at : never});
}

void Chip::start_line(const Line& line) {
    State& s = state_;
    if (line.vblank && !s.timer.line().vblank) {
        s.joypad.start_vblank(line.start);
    }
    s.timer.start_line(line);
    s.refresh_at = s.refreshes ? line.refresh_at() : never;
    s.hdma_init_at = line.number == 0 ? line.hdma_init_at() : never;
    s.hdma_at = line.vblank ? never : line.hdma_at();
    if (observer_ != nullptr) {
        observer_->on_line(line);
    }
}

void Chip::refresh() {
    if (observer_ != nullptr) {
        observer_->on_refresh(now_, now_ + refresh_ticks);
    }
    state_.refresh_at = never;
    state_.refresh_clocks += refresh_ticks / slow_ticks;
    pass(refresh_ticks);
}

void Chip::set_horizon(Tick limit) {
    const bool every_cycle = state_.dma.wants_bus() || interrupts_held_;
    port_.set_horizon(every_cycle ? 0 : std::min(std::min(limit, next_event_), state_.refresh_at));
}

/// An interrupt that a write to NMITIMEN brings on is not seen until one cycle later (test_nmi).
void Chip::drive_interrupts() {
    Timer& timer = state_.timer;
    const w65c816::Lines& lines = core_.state().lines;
    if (timer.irq() != lines.irq) {
        core_.set_irq(timer.irq());
    }
    if (std::exchange(interrupts_held_, false)) {
        return;
    }
    if (timer.take_nmi_edge()) {
        core_.set_nmi(false);
        core_.set_nmi(true);
    }
    if (lines.nmi && !timer.nmi()) {
        core_.set_nmi(false);
    }
}

void Chip::observe_cpu(const bus::BusCycle& cycle, Tick start) {
    const Transfer::Strobe strobe = strobe_of(cycle.kind);
    observer_->on_transfer({.start = start,
                            .end = now_,
                            .address = cycle.address,
                            .b_address = static_cast<std::uint8_t>(cycle.address),
                            .data = static_cast<std::uint8_t>(cycle.data),
                            .a = strobe,
                            .b = on_b_bus(cycle.address) ? strobe : Transfer::Strobe::none});
}

} // namespace cyclescope::ricoh5a22
