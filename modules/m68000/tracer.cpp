#include "modules/m68000/tracer.hpp"

#include "modules/m68000/isa/isa.hpp"

#include <algorithm>

namespace cyclescope::m68000 {
namespace {

constexpr unsigned halves = 2;

constexpr unsigned active_low(bool asserted) {
    return asserted ? 0 : 1;
}

} // namespace

/// The outputs at one moment.
class Tracer::Edge {
public:
    Edge(Tracer& tracer, Tick when) : tracer_(tracer), when_(when) {}

    void function_code(unsigned code) { tracer_.fc_.set(when_, code); }
    void address(std::uint32_t value) { tracer_.addr_.set(when_, value); }
    void release_address() { tracer_.addr_.set_high_impedance(when_); }
    void data(std::uint16_t value) { tracer_.data_.set(when_, value); }
    void release_data() { tracer_.data_.set_high_impedance(when_); }
    void write(bool on) { tracer_.rw_.set(when_, active_low(on)); }
    void address_strobe(bool on) { tracer_.as_n_.set(when_, active_low(on)); }
    void data_strobes(bool upper, bool lower) {
        tracer_.uds_n_.set(when_, active_low(upper));
        tracer_.lds_n_.set(when_, active_low(lower));
    }

private:
    Tracer& tracer_;
    Tick when_;
};

Tracer::Tracer(waves::Trace& trace, std::string_view scope, Frequency tick_rate, bus::Port& port,
               const State& state, bus::Peek peek)
    : port_(port), state_(state), channel_(trace.channel(tick_rate.times(halves))),
      half_clock_(port.ticks_per_cycle()), promised_(port.now() * halves) {
    const auto idle_high = [&](std::string_view name) {
        waves::Signal wire = channel_.wire(scope, name);
        wire.set(promised_, 1);
        return wire;
    };
    const auto floating = [&](std::string_view name, int width) {
        waves::Signal lines = channel_.vector(scope, name, width);
        lines.set_high_impedance(promised_);
        return lines;
    };
    channel_.clock(scope, "clk", {.period = 2 * half_clock_, .rise = 0, .high = half_clock_});
    addr_ = floating("addr", geometry.address_bits);
    data_ = floating("data", 16);
    as_n_ = idle_high("as_n");
    uds_n_ = idle_high("uds_n");
    lds_n_ = idle_high("lds_n");
    rw_ = idle_high("rw");
    dtack_n_ = idle_high("dtack_n");
    fc_ = floating("fc", 3);
    ipl_n_ = channel_.vector(scope, "ipl_n", 3, {.radix = waves::Radix::binary});
    vpa_n_ = idle_high("vpa_n");
    vma_n_ = idle_high("vma_n");
    channel_.clock(scope, "e",
                   {.period = half_clock_ * 2 * e_period,
                    .rise = half_clock_ * e_rise,
                    .high = half_clock_ * (e_fall - e_rise)});
    br_n_ = idle_high("br_n");
    bg_n_ = idle_high("bg_n");
    bgack_n_ = idle_high("bgack_n");
    berr_n_ = idle_high("berr_n");
    halt_n_ = idle_high("halt_n");
    reset_n_ = idle_high("reset_n");
    lanes_ = std::make_unique<bus::CpuLanes<State>>(channel_, halves, scope, port, state, registers(),
                                                    disassemble, std::move(peek));
    if (channel_.wanted()) {
        show_ipl();
        port_.attach(*this);
    }
}

Tracer::~Tracer() {
    port_.detach(*this);
}

// Flattened, here and below, since GCC stops inlining in a unit as large as the core's.
[[gnu::flatten]] void Tracer::on_instruction(Tick now) {
    const Event next = state_.next_event();
    if (next == Event::none) {
        lanes_->on_instruction(now);
    } else {
        lanes_->on_exception(now, name(next));
    }
}

void Tracer::on_cycle(const bus::BusCycle& cycle, bus::Response response, Tick start, Tick end) {
    if (grant_end_ != 0) {
        show_grant(grant_start_, std::min(std::exchange(grant_end_, 0), start * halves));
    }
    if (uses_bus(cycle)) {
        show_transfer(cycle, response, start * halves, end * halves);
    } else if ((cycle.pins & (pin::reset | pin::halt)) != 0) {
        reset_n_.set(start * halves, active_low((cycle.pins & pin::reset) != 0));
        halt_n_.set(start * halves, active_low((cycle.pins & pin::halt) != 0));
        reset_n_.set(end * halves, 1);
        halt_n_.set(end * halves, 1);
    }
    // The core may hear of a change of /IPL a cycle late.
    show_ipl();
    promised_ = start * halves;
    channel_.advance(promised_);
}

void Tracer::on_stall(bus::Stall cause, Tick start, Tick length) {
    lanes_->on_stall(cause, start, length);
    if (cause == bus::Stall::dma || cause == bus::Stall::bus_granted) {
        grant_start_ = grant_end_ == 0 ? start * halves : grant_start_;
        grant_end_ = (start + length) * halves;
    } else if (cause == bus::Stall::halted) {
        halt_n_.set(start * halves, 0);
        halt_n_.set((start + length) * halves, 1);
    }
}

[[gnu::flatten]] void Tracer::show_transfer(const bus::BusCycle& cycle, bus::Response response, Tick start,
                                            Tick end) {
    const auto show = [&]<BusState state>(Tick when) {
        Edge edge(*this, when);
        enter(state, cycle, edge);
    };
    const Tick half = half_clock_;
    const Tick answer = end - 4 * half;
    end += 2 * half * added_clocks(response, end / (2 * half));
    show.operator()<BusState::s0>(start);
    show.operator()<BusState::s1>(start + half);
    show.operator()<BusState::s2>(start + 2 * half);
    show.operator()<BusState::s3>(start + 3 * half);
    show.operator()<BusState::s4>(start + 4 * half);

    const bool selects = !is_aborted(cycle);
    waves::Signal& reply = response == bus::Response::done    ? dtack_n_
                           : response == bus::Response::error ? berr_n_
                                                              : vpa_n_;
    const bool vectorless = response == bus::Response::autovector && cycle.kind == bus::Access::acknowledge;
    const bool device_drives =
        selects && !drives_data(cycle) && response != bus::Response::error && !vectorless;
    reply.set(answer, active_low(selects));
    if (response == bus::Response::autovector) {
        vma_n_.set(end - vma_halves * half, 0);
        vma_n_.set(end, 1);
    }
    if (device_drives) {
        data_.set(end - 2 * half, data_lines(cycle));
    }
    show.operator()<BusState::s7>(end - half);
    reply.set(end - half, 1);
    show.operator()<BusState::end>(end);
    if (device_drives) {
        data_.set_high_impedance(end);
    }
}

/// The three-wire handshake (User's Manual, 5.2), a clock for each step if there is room.
void Tracer::show_grant(Tick start, Tick end) {
    if (end <= start) {
        return;
    }
    const Tick step = std::min(2 * half_clock_, (end - start) / 6);
    br_n_.set(start, 0);
    bg_n_.set(start + step, 0);
    fc_.set_high_impedance(start + step);
    bgack_n_.set(start + 2 * step, 0);
    br_n_.set(start + 3 * step, 1);
    bg_n_.set(start + 4 * step, 1);
    bgack_n_.set(end - step, 1);
}

void Tracer::show_ipl() {
    const InterruptInputs& inputs = state_.interrupts;
    ipl_n_.set(std::max(inputs.changed * halves, promised_), ~inputs.level);
}

} // namespace cyclescope::m68000
