#include "platforms/apu/sound_unit.hpp"

#include "support/error.hpp"

#include <fmt/core.h>

#include <utility>

namespace cyclescope::apu {
namespace {

constexpr unsigned port_count = 4;

std::uint64_t checked_crystal(const platforms::Options& options) {
    constexpr std::uint64_t slowest = 1'000'000;
    constexpr std::uint64_t fastest = 1'000'000'000;
    const std::uint64_t crystal = options.apu_crystal.value_or(nominal_crystal);
    if (crystal < slowest || crystal > fastest) {
        throw InputError(
            fmt::format("the sound unit's crystal must be from {} to {} Hz, not {}; the nominal one "
                        "is {}, 768 times the sample rate",
                        slowest, fastest, crystal, nominal_crystal));
    }
    return crystal;
}

std::span<std::uint8_t> data_of(const tlm::tlm_generic_payload& payload) {
    return {payload.get_data_ptr(), payload.get_data_length()};
}

} // namespace

SoundUnit::SoundUnit(const sc_core::sc_module_name& name, bus::Scheduler& scheduler,
                     const platforms::Options& options)
    : sc_module(name), Machine(ssmp::load_boot_rom(options.ipl)),
      processor_("smp", scheduler, smp().port(), tick_rate(checked_crystal(options))) {
    master_.leads = true; // keep_up() decides how far
    master_.socket.bind(inside_.socket);
    if (scheduler.lockstep()) {
        keep_lockstep();
    }
    const auto run = [this] {
        if (!loaded_) {
            smp().core().reset();
        }
        master_.drive(smp());
    };
    sc_core::sc_spawn([this, run] { master_.follow(run); }, "thread");
}

void SoundUnit::load(const Snapshot& snapshot) {
    Machine::load(snapshot);
    loaded_ = true;
}

std::vector<platforms::EventSource> SoundUnit::event_sources() {
    using Kind = ssmp::Event::Kind;
    // Of the events of one kind, those with `count` indices from `first`.
    const auto source = [this](std::string_view name, Kind kind, unsigned first, unsigned count) {
        const Frequency rate = master_.clock().frequency();
        const auto subscribe = [=, this](const platforms::Listener& listener) {
            const auto hear = [=](const ssmp::Event& event) {
                if (event.kind == kind && event.index - first < count) {
                    listener({rate.time_of(event.tick, waves::picoseconds_per_second), event.index - first,
                              event.value});
                }
            };
            smp().listen({hear, kind == Kind::smp_read});
        };
        return platforms::EventSource{name, subscribe};
    };
    return {source("dsp.write", Kind::dsp_write, 0, sdsp::Registers{}.size()),
            source("smp.port_write", Kind::smp_write, ssmp::reg::cpuio, port_count),
            source("smp.port_read", Kind::smp_read, ssmp::reg::cpuio, port_count),
            source("smp.timer", Kind::timer_tick, 0, ssmp::Timers::count),
            source("cpu.port_write", Kind::cpu_write, 0, port_count),
            source("cpu.port_read", Kind::cpu_read, 0, port_count)};
}

void SoundUnit::start_trace(waves::Trace& trace, const std::string& scope) {
    Machine::start_trace(trace, scope.empty() ? name() : scope, master_.clock().frequency());
}

Tick SoundUnit::keep_up(Tick now) {
    if (now >= std::min(master_.next_turn(), master_.horizon())) {
        master_.take_turn(now);
        smp().set_cpu_turn(master_.next_turn());
        // A trace or a listener puts the main CPU's accesses among the SPC700's cycles.
        if (now >= no_pause_before_ && earliest_pause && !traced() && !smp().has_listeners()) {
            no_pause_before_ = master_.clock().tick_at(earliest_pause());
        }
    }
    const Tick turn_due = std::min(master_.horizon(), std::max(master_.next_turn(), no_pause_before_));
    return std::min(turn_due, Machine::keep_up(now));
}

void SoundUnit::link(bus::Master& cpu) {
    cpu_ = &cpu;
    smp().allow_early_writes();
}

/// Whether the SPC700, however far behind, will only be waiting in a loop up to this tick of the main CPU.
inline bool SoundUnit::is_silent_at(Tick tick) {
    if (smp().silent_until() != silent_until_) {
        silent_until_ = smp().silent_until();
        cpu_silent_until_ = cpu_->clock().tick_at_value(master_.clock().value_of(silent_until_));
    }
    return tick < cpu_silent_until_;
}

std::uint8_t SoundUnit::read_port(Tick tick, std::uint32_t address) {
    const bool settled = cpu_->has_turn(tick) && smp().early_writes().empty();
    return settled ? smp().read_port(address % port_count) : settle_and_read(tick, address % port_count);
}

std::uint8_t SoundUnit::settle_and_read(Tick tick, unsigned port) {
    if (!cpu_->has_turn(tick) && !is_silent_at(tick)) {
        cpu_->take_turn(tick);
    }
    smp().early_writes().forget(
        [&](Tick written) { return master_.clock().value_of(written) < cpu_->clock().value_of(tick); });
    return smp().read_port(port);
}

void SoundUnit::write_port(Tick tick, std::uint32_t address, std::uint8_t data) {
    const unsigned port = address % port_count;
    if (!cpu_->has_turn(tick) && (data != smp().io().from_cpu[port] || !is_silent_at(tick))) {
        cpu_->take_turn(tick);
    }
    smp().write_port(port, data);
}

void SoundUnit::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (payload.get_byte_enable_ptr() != nullptr) {
        payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
        return;
    }
    // A bus::Master has taken its turn already.
    if (delay != sc_core::SC_ZERO_TIME && payload.get_extension<bus::CycleExtension>() == nullptr) {
        sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
    }
    std::uint64_t address = payload.get_address();
    for (std::uint8_t& byte : data_of(payload)) {
        if (payload.is_write()) {
            smp().write_port(address++ % port_count, byte);
        } else if (payload.is_read()) {
            byte = smp().read_port(address++ % port_count);
        }
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

unsigned SoundUnit::transport_dbg(tlm::tlm_generic_payload& payload) {
    if (!payload.is_read()) {
        return 0;
    }
    std::uint64_t address = payload.get_address();
    for (std::uint8_t& byte : data_of(payload)) {
        byte = smp().io().to_cpu[address++ % port_count];
    }
    return payload.get_data_length();
}

unsigned SoundUnit::Inside::transport_dbg(tlm::tlm_generic_payload& payload) {
    std::uint64_t address = payload.get_address();
    if (address + payload.get_data_length() > sdsp::ram_size) {
        return 0;
    }
    for (std::uint8_t& byte : data_of(payload)) {
        if (payload.is_write()) {
            machine.poke(address++, byte);
        } else {
            byte = machine.peek(address++);
        }
    }
    return payload.get_data_length();
}

} // namespace cyclescope::apu
