#include "platforms/megadrive/main_cpu.hpp"

namespace cyclescope::megadrive {
namespace {

/// Looking for a waiting loop costs about as much as running one for this long.
constexpr Tick search_interval = 8 * vdp::line_ticks;

/// Takes work RAM's pages out of a table or puts them back. Port::map() would do, but this happens twice in
/// every 128 clocks.
void set_ram_cost(bus::PageTable& pages, bus::Cost cost) {
    constexpr unsigned shift = m68000::BusUnit::page_shift;
#pragma GCC unroll 16
    for (std::size_t page = area::ram.first >> shift; page <= area::ram.last >> shift; ++page) {
        pages.cost[page] = cost;
    }
}

} // namespace

MainCpu::MainCpu(const sc_core::sc_module_name& name, bus::Scheduler& scheduler, Frequency master_clock,
                 Arbiter& arbiter, Video& video, Io& io, std::span<std::uint8_t> ram)
    : sc_module(name), master(scheduler, port_, master_clock), arbiter_(arbiter), io_(io),
      memory_{port_, ram}, loop_finder_(memory_, video, io) {
    port_.map(area::ram.first, ram, bus::as_ram);
    set_ram_cost(port_.fetch_pages, bus::PageTable::unmapped);
    core_.set_shortcut(*this);
    master.on_pause = [this] { catch_up(); };
    thread_ = sc_core::sc_spawn(
        [this] {
            core_.reset();
            master.drive(*this);
        },
        "run");
}

void MainCpu::run() {
    core_.run_briefly();
    // With credit, nobody watches and no interrupt is possible.
    if (registers_are_still() && port_.now() >= next_search_ && port_.credit >= 0) {
        skip_if_waiting();
    }
}

/// A cheap sign that the 68000 may be waiting.
bool MainCpu::registers_are_still() {
    constexpr unsigned most_changes = 2;
    unsigned changes = 0;
    for (std::size_t n = 0; n < last_registers_.size(); ++n) {
        changes += last_registers_[n] != core_.state().r[n] ? 1 : 0;
    }
    last_registers_ = core_.state().r;
    return changes <= most_changes;
}

void MainCpu::skip_if_waiting() {
    const Tick worthwhile = port_.now() + search_interval;
    const Tick end = std::min(master.horizon(), arbiter_.quiet_until());
    next_search_ = std::min(worthwhile, end);
    if (end >= worthwhile) {
        if (const LoopFinder::Loop* const loop = loop_finder_.find(core_.state(), port_.now(), worthwhile)) {
            skipper_.skip(*loop, std::min(end, loop->until));
        }
    }
}

[[gnu::flatten]] bus::Response MainCpu::transact(bus::BusCycle& cycle) {
    bus::Response response = bus::Response::done;
    if (skipper_.owes()) {
        run_owed_cycle(cycle);
    } else {
        response = run_cycle(cycle);
    }
    const Tick length = Tick{cycle.clocks} * m68000_period;
    port_.spend(cycle.clocks);
    if (skipper_.owes()) {
        return response;
    }
    if (port_.now() >= arbiter_.next_event()) {
        advance_arbiter(port_.now() - (cycle.kind == bus::Access::idle ? length : 0));
    }
    // A stopped CPU has no bus cycles, and the interrupt that wakes it comes through here.
    const bool stopped = core_.state().event == m68000::Event::stopped && core_.state().supervisor();
    port_.set_horizon(horizon_at(port_.now(), !stopped));
    return response;
}

/// Does all but pass the cycle's own clocks.
bus::Response MainCpu::run_cycle(bus::BusCycle& cycle) {
    if (port_.now() >= master.horizon()) {
        take_turn();
    }
    if (cycle.kind == bus::Access::idle) {
        return bus::Response::done;
    }
    if (arbiter_.bus_taken(port_.now()) && (cycle.pins & m68000::pin::locked) == 0) {
        await_bus();
    }
    const bool acknowledge = cycle.kind == bus::Access::acknowledge;
    port_.stall(bus::Stall::refresh,
                refresh_.wait(acknowledge ? area::vdp.first : cycle.address, port_.now()));
    if (acknowledge) {
        arbiter_.acknowledge_interrupt(port_.now());
        return bus::Response::autovector;
    }
    if (!is_lost_write(cycle)) {
        serve(cycle);
    }
    return bus::Response::done;
}

void MainCpu::run_owed_cycle(bus::BusCycle& cycle) {
    const Skipper::Waits waits = skipper_.next_owed();
    port_.delay(bus::Stall::bus_granted, waits.granted);
    port_.stall(bus::Stall::refresh, waits.refresh);
    if (cycle.kind != bus::Access::idle) {
        serve(cycle);
    }
}

void MainCpu::take_turn() {
    if (sc_core::sc_pending_activity()) { // a module of the user's, which may look at any chip
        catch_up();
    }
    master.synchronise();
}

void MainCpu::catch_up() {
    arbiter_.catch_up(port_.now());
    arbiter_.reconsider();
}

void MainCpu::await_bus() {
    if (arbiter_.dma_active()) {
        const Tick end = std::max(arbiter_.finish_dma(), port_.now());
        port_.delay(bus::Stall::dma, end - port_.now());
        advance_arbiter(end); // the Z80 may have been waiting too
    }
    port_.delay(bus::Stall::bus_granted, arbiter_.wait_for_z80(port_.now()));
}

std::uint8_t* MainCpu::find_memory(const bus::BusCycle& cycle) {
    if (is_fetch(cycle.kind) && area::ram_and_mirrors.holds(cycle.address)) {
        runs_in_ram_ = true;
    }
    return memory_.find(cycle);
}

/// Passes any wait states, but not the cycle's own clocks.
void MainCpu::serve(bus::BusCycle& cycle) {
    if (std::uint8_t* const memory = find_memory(cycle)) {
        is_write(cycle.kind) ? store(cycle, memory) : load(cycle, memory);
        return;
    }
    if (has_port_at(cycle.address)) {
        serve_port(cycle);
        return;
    }
    show_open_bus(cycle);
    take_reply(cycle, transport(cycle));
}

void MainCpu::serve_port(bus::BusCycle& cycle) {
    show_open_bus(cycle);
    if (area::vdp.holds(cycle.address)) {
        take_reply(cycle, arbiter_.access_vdp(cycle, port_.now()));
    } else {
        io_.serve(cycle, port_.now());
    }
}

void MainCpu::show_open_bus(bus::BusCycle& cycle) {
    if (!is_write(cycle.kind)) {
        answer_word(cycle, core_.state().irc); // the last prefetch lingers on the bus
        port_.open_bus = cycle.data;
    }
}

void MainCpu::take_reply(const bus::BusCycle& cycle, const Reply& reply) {
    if (reply.response == bus::Response::error) [[unlikely]] {
        arbiter_.lock_up("68000", cycle);
    }
    if (reply.wait != 0) {
        port_.stall(reply.cause, round_up(reply.wait, m68000_period));
    }
}

Reply MainCpu::transport(bus::BusCycle& cycle) {
    while (area::z80.holds(cycle.address) && arbiter_.z80_grant_pending()) {
        port_.stall(bus::Stall::slow_region, m68000_period);
        advance_arbiter(port_.now());
    }
    arbiter_.reconsider();
    return master.transport(cycle, port_.now());
}

void MainCpu::advance_arbiter(Tick bus_free) {
    arbiter_.advance(port_.now(), bus_free);
    if (const Arbiter::Interrupt pins = arbiter_.interrupt(); pins.level != core_.state().interrupts.level) {
        core_.set_ipl(pins.level, pins.since);
    }
    if (arbiter_.fault()) {
        master.request_stop();
    }
}

/// Makes the page tables ready for the next cycle, and returns the Port's horizon. Where it can it leaves one
/// tick of credit, which pays for no cycle but keeps the Shortcut open.
Tick MainCpu::horizon_at(Tick now, bool refreshes) {
    const Tick event = arbiter_.bus_taken(now) ? now : arbiter_.next_event();
    calm_until_ = std::min(master.horizon(), std::max(event, now + 1));
    const Tick refresh = refresh_horizon(now);
    return refreshes ? std::min(calm_until_, refresh) : calm_until_;
}

/// Refresh's part of that.
Tick MainCpu::refresh_horizon(Tick now) {
    const bool ram_due = now >= refresh_.ram_due;
    if (ram_due != ram_hidden_) {
        ram_hidden_ = ram_due;
        const bus::Cost cost = ram_due ? bus::PageTable::unmapped : plain_cost;
        set_ram_cost(port_.read_pages, cost);
        set_ram_cost(port_.write_pages, cost);
        if (runs_in_ram_) {
            set_ram_cost(port_.fetch_pages, cost);
        }
    }
    return std::max(refresh_.horizon(!ram_due), now + 1);
}

} // namespace cyclescope::megadrive
