#include "platforms/megadrive/sound.hpp"

#include <utility>

namespace cyclescope::megadrive {
namespace {

/// From the Z80's release of its bus to the 68000's sight of that. Fitted to a simulation of the die.
constexpr Tick acknowledge_delay = 57;

} // namespace

Sound::Sound(const sc_core::sc_module_name& name, bool lockstep) : Device(name), lockstep_(lockstep) {
    sound_bus_.map_ram(port_);
    port_.tap = this;
}

void Sound::run_until(Tick limit, Tick bus_free) {
    if (running_) {
        return; // the Z80 is working its own inputs, through the window
    }
    if (!stopped() && port_.now() < limit) {
        resume(limit, bus_free);
    }
    if (stopped() && port_.now() < limit) {
        port_.delay(in_reset_ ? bus::Stall::halted : bus::Stall::bus_granted,
                    round_up(limit, z80_period) - port_.now());
    }
}

void Sound::run_paced(Turn first, Pacer& pacer) {
    pacer_ = &pacer;
    resume(first.limit, first.bus_free);
    pacer_ = nullptr;
    if (stopped()) {
        run_until(turn_.limit);
    }
}

void Sound::settle(Tick at) {
    settling_ = true;
    if (std::exchange(ahead_, false) && !running_ && port_.now() >= std::max(at, turn_.limit)) {
        order_ = Order::rewind;
        resume(std::max(at, turn_.limit), never);
    }
    run_until(at);
    settling_ = false;
    lead_ = shortest_lead;
}

void Sound::resume(Tick limit, Tick bus_free) {
    turn_ = {limit, bus_free};
    running_ = true;
    coroutine_.resume();
}

void Sound::set_bus_request(bool asserted, Tick at) {
    if (asserted != bus_requested_) {
        settle(at);
        bus_requested_ = asserted;
        requested_at_ = at;
        granted_at_ = never;
        show(z80::Input::busrq_n, at, asserted);
    }
}

void Sound::set_reset(bool asserted, Tick at) {
    if (asserted != in_reset_) {
        settle(at);
        in_reset_ = asserted;
        order_ = asserted ? Order::reset : order_;
        granted_at_ = never;
        sound_bus_.ym2612 = {};
        show(z80::Input::reset_n, at, asserted);
    }
}

void Sound::set_interrupt(bool asserted, Tick at, Tick next_change) {
    settle(at);
    core_.set_int(asserted);
    interrupt_change_ = next_change;
    show(z80::Input::int_n, at, asserted);
}

bool Sound::bus_acknowledged(Tick at) {
    if (grant_pending()) {
        run_until(at);
    }
    return granted_at_ != never && granted_at_ + acknowledge_delay <= at;
}

void Sound::show(z80::Input input, Tick at, bool asserted) {
    if (tracer_) {
        tracer_->set_input(input, at, asserted);
    }
}

void Sound::start_trace(waves::Trace& trace, Frequency master_clock) {
    tracer_.emplace(
        trace, name(), master_clock, port_, core_.state(), [this](std::uint32_t address) -> std::uint8_t {
            return SoundBus::window.holds(address) ? window_->peek(sound_bus_.shared_address(address)) : 0xFF;
        });
    show(z80::Input::busrq_n, port_.now(), bus_requested_);
    show(z80::Input::reset_n, port_.now(), in_reset_);
}

void Sound::access(Transaction& transaction) {
    sound_bus_.serve_68000(transaction, granted_at_ != never);
}

std::uint8_t* Sound::find(std::uint32_t address) {
    const bool in_ram = SoundBus::ram_area.holds(address % SoundBus::window.first);
    return in_ram ? &sound_bus_.ram[address % SoundBus::ram_size] : nullptr;
}

void Sound::run() {
    order_ = Order::none;
    for (;;) {
        try {
            start_stretch();
            core_.run();
            if (order_ == Order::rewind) {
                obey_order();
            }
        } catch (const Abandon&) {
            obey_order();
        }
    }
}

void Sound::obey_order() {
    switch (std::exchange(order_, Order::none)) {
    case Order::reset: core_.reset(); break;
    case Order::rewind: checkpoint_.rewind(); break;
    case Order::none: break;
    }
}

/// Between two instructions. A new checkpoint must wait until nothing before it can be undone.
void Sound::start_stretch() {
    while (ahead_ && port_.now() >= turn_.limit) {
        hand_back();
        obey_order();
    }
    ahead_ = !lockstep_ && !tracer_ && !settling_ && !bus_requested_ && !in_reset_;
    // A change of /INT undoes the whole stretch that meets it, so that one is kept short.
    constexpr Tick last_stretch = 1000;
    ahead_until_ = port_.now() + lead_;
    if (interrupt_change_ > port_.now() + last_stretch) {
        ahead_until_ = std::min(ahead_until_, interrupt_change_ - last_stretch);
    }
    port_.set_horizon(horizon());
    if (ahead_) {
        lead_ = std::min(2 * lead_, longest_lead);
        checkpoint_.take();
        checkpoint_.skip_idle_loop(served_);
    }
}

[[gnu::flatten]] int Sound::read(bus::Credit& left, std::uint32_t address, unsigned /*bytes*/,
                                 bus::Access /*kind*/) {
    bus::BusCycle cycle{.address = address, .kind = bus::Access::read};
    return try_serve(left, cycle) ? cycle.data : declined;
}

[[gnu::flatten]] bool Sound::write(bus::Credit& left, std::uint32_t address, unsigned /*bytes*/,
                                   bus::Access /*kind*/, std::uint16_t data) {
    bus::BusCycle cycle{.address = address, .data = data, .kind = bus::Access::write};
    return try_serve(left, cycle);
}

bool Sound::try_serve(bus::Credit& left, bus::BusCycle& cycle) {
    constexpr unsigned clocks = z80::geometry.cycles_per_access;
    const Tick start = port_.now();
    if (SoundBus::is_shared(cycle) || !ahead_ ||
        !bus::Port::try_pay(left, bus::cost_of(clocks * z80_period, clocks))) {
        return false;
    }
    ++served_;
    sound_bus_.serve(cycle, start);
    return true;
}

[[gnu::flatten]] bus::Response Sound::transact(bus::BusCycle& cycle) {
    ++served_;
    if (order_ != Order::rewind) {
        serve(cycle);
    }
    return bus::Response::done;
}

void Sound::serve(bus::BusCycle& cycle) {
    const bool shared = SoundBus::is_shared(cycle);
    if ((shared || !ahead_) && !await_turn(cycle)) {
        return;
    }
    if (!shared) {
        sound_bus_.serve(cycle, port_.now());
        end_cycle(cycle, 0);
        return;
    }
    Checkpoint::Answer answer{};
    if (checkpoint_.repeat(answer) || ask_main_bus(cycle, answer)) {
        if (ahead_) {
            checkpoint_.note(answer);
        }
        cycle.data = answer.data;
        end_cycle(cycle, answer.wait);
    }
}

void Sound::end_cycle(const bus::BusCycle& cycle, Tick wait) {
    if (tracer_) [[unlikely]] {
        port_.stall(bus::Stall::slow_region, std::exchange(wait, 0));
    }
    port_.leap(bus::Stall::slow_region, wait, cycle.clocks, horizon());
    if (interrupt_change_ <= port_.now() - z80_period) [[unlikely]] {
        await_interrupt_line();
    }
}

/// /INT is sampled as the last T-state begins, and must be known up to there.
void Sound::await_interrupt_line() {
    while (interrupt_change_ <= port_.now() - z80_period) {
        if (!suspend()) {
            return;
        }
    }
    port_.set_horizon(horizon());
}

bool Sound::await_turn(const bus::BusCycle& cycle) {
    while (port_.now() >= turn_.limit || in_reset_ || bus_requested_) {
        if (port_.now() < turn_.limit && !in_reset_) {
            // /BUSRQ is sampled as the last T-state of a machine cycle begins.
            if (!z80::begins_machine_cycle(cycle) || requested_at_ + z80_period > port_.now()) {
                break;
            }
            granted_at_ = port_.now();
        }
        if (!suspend()) {
            return false;
        }
    }
    return true;
}

bool Sound::ask_main_bus(bus::BusCycle cycle, Checkpoint::Answer& answer) {
    const std::uint32_t address = cycle.address;
    do {
        if (turn_.bus_free != never) {
            const Tick now = port_.now();
            const Tick asked = std::max(now, turn_.bus_free);
            cycle.address = sound_bus_.shared_address(address);
            if (const Tick wait = window_->lend_bus(cycle, asked); wait != never) {
                answer = {static_cast<std::uint8_t>(cycle.data), round_up(asked + wait - now, z80_period)};
                return true;
            }
        }
    } while (suspend());
    return false;
}

void Sound::hand_back() {
    if (pacer_ != nullptr && port_.now() >= turn_.limit && pacer_->next_turn(port_.now(), turn_)) {
        return;
    }
    running_ = false;
    coroutine_.yield();
}

bool Sound::suspend() {
    hand_back();
    if (order_ == Order::none) [[likely]] {
        return true;
    }
    if (order_ == Order::reset) {
        throw Abandon{};
    }
    port_.set_horizon(0);
    return false;
}

} // namespace cyclescope::megadrive
