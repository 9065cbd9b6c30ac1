#include "platforms/apu/machine.hpp"

#include <utility>

namespace cyclescope::apu {
namespace {

constexpr unsigned lease_frames = 128;

class TracedRam : public sdsp::RamBus {
public:
    explicit TracedRam(sdsp::Ram bytes) : bytes_(bytes) {}

    std::uint8_t read(std::uint16_t address, sdsp::Use /*use*/) override { return bytes_[address]; }
    void write(std::uint16_t address, std::uint8_t data) override { bytes_[address] = data; }

private:
    sdsp::Ram bytes_;
};

} // namespace

Machine::Machine(const ssmp::BootRom& rom) : smp_(*this, rom) {}

void Machine::load(const Snapshot& snapshot) {
    std::ranges::copy(snapshot.ram, ram_.begin());
    smp_.core().state() = snapshot.cpu;
    smp_.set_io(snapshot.io);
    dsp_.load(snapshot.dsp);
    end_lease();
}

void Machine::run_to(Tick tick) {
    run_end_ = tick;
    smp_.port().set_horizon(0);
    while (smp_.port().now() < tick) {
        smp_.run();
    }
    run_end_ = bus::Port::never;
    catch_up();
}

void Machine::catch_up() {
    smp_.catch_up();
    run_dsp(smp_.port().now());
    deliver_sound();
}

std::uint8_t Machine::peek(std::uint16_t address) {
    run_dsp(smp_.port().now());
    return address == ssmp::reg::dspdata ? dsp().read(smp_.io().dsp_address)
                                         : smp_.peek(address).value_or(ram_[address]);
}

void Machine::poke(std::uint16_t address, std::uint8_t data) {
    run_dsp(smp_.port().now());
    ram_[address] = data;
    end_lease();
}

void Machine::start_trace(waves::Trace& trace, const std::string& scope, Frequency rate) {
    catch_up();
    smp_tracer_.emplace(trace, scope + ".smp", rate, smp_,
                        [this](std::uint32_t address) { return peek(address); });
    if (!dsp_tracer_.emplace(trace, scope + ".dsp", rate, dsp(), dsp_.now()).wanted()) {
        dsp_tracer_.reset();
    }
    end_lease();
}

void Machine::stop_trace() {
    catch_up();
    smp_tracer_.reset();
    dsp_tracer_.reset();
}

// ---- The S-SMP's board. In each cycle the DSP's step comes before the S-SMP's access.

Tick Machine::keep_up(Tick now) {
    if (lockstep_ || dsp_tracer_) {
        // A trace shows even the reads that have no effect, so nothing may overtake them.
        run_dsp(now + 1);
        deliver_sound();
        return now + 1;
    }
    if (now >= lease_end_) {
        run_dsp(now);
        deliver_sound();
        renew_lease();
    }
    return std::min(lease_end_, run_end_);
}

void Machine::serve_ram(bus::BusCycle& cycle, Tick now) {
    const std::uint16_t address = cycle.address;
    const bool writing = bus::is_write(cycle.kind);
    if (claim_ram(address, writing, now) && !ssmp::reg::is_register(address)) {
        const unsigned first = address - address % ssmp::page_size;
        Sharing& sharing = writing ? writes_ : reads_;
        sharing.mapped.insert({address});
        smp_.port().map(first, ram_.subspan(first, ssmp::page_size), sharing.rights);
    }
    if (writing) {
        ram_[address] = cycle.data;
    } else {
        cycle.data = ram_[address];
    }
}

bool Machine::claim_ram(std::uint16_t address, bool writing, Tick now) {
    if (lockstep_ || dsp_tracer_) {
        return false;
    }
    if (!(writing ? writes_ : reads_).contested.contains(address)) {
        return true;
    }
    const sdsp::Extent byte{address};
    if (writing ? reach_.touched.overlap(byte) : reach_.written.overlap(byte)) {
        run_dsp(now + 1);
        if (writing && reach_.directory.overlap(byte)) {
            end_lease();
        }
    }
    return false;
}

std::uint8_t Machine::read_dsp(std::uint8_t address, Tick now) {
    return dsp_.read(address, now + 1);
}

void Machine::write_dsp(std::uint8_t address, std::uint8_t data, Tick now) {
    if (dsp_.write(address, data, now + 1) && reach_.depends_on(address)) {
        end_lease();
    }
}

Tick Machine::dsp_read_repeats_until(std::uint8_t address, Tick now) {
    return dsp_.read_repeats_until(address, now + 1);
}

Tick Machine::dsp_write_repeats_until(std::uint8_t address, std::uint8_t data, Tick now) {
    return dsp_.write_repeats_until(address, data, now + 1);
}

void Machine::allow_ram_writes(bool allowed, Tick now) {
    dsp_.allow_ram_writes(allowed, now + 1);
    end_lease();
}

// ---- The DSP's side

void Machine::run_dsp(Tick tick) {
    if (dsp_tracer_) {
        TracedRam ram(ram_);
        dsp_.step_to(tick, [&](sdsp::Dsp& dsp) { dsp_tracer_->step(dsp, dsp_.now(), ram, dsp_.sound); });
    } else {
        dsp_.run_to(tick);
    }
}

void Machine::deliver_sound() {
    if (on_sound && !dsp_.sound.empty()) {
        on_sound(dsp_.sound);
    }
    dsp_.sound.clear();
}

void Machine::renew_lease() {
    dsp().find_reach(lease_frames, ram_, reach_);
    contest(reach_.touched, writes_);
    contest(reach_.written, reads_);
    smp_.share_ram_under_registers(writes_.contested.contains(ssmp::reg::test) ? nullptr
                                                                               : &ram_[ssmp::reg::test]);
    lease_end_ = dsp_.now() + lease_frames * sdsp::steps_per_frame - dsp().steps_done();
    dsp_.expect_run_to(lease_end_);
}

/// The next cycle makes a new one.
void Machine::end_lease() {
    lease_end_ = 0;
    smp_.port().set_horizon(0);
}

void Machine::contest(std::span<const sdsp::Extent> extents, Sharing& sharing) {
    sharing.contested = {};
    for (const sdsp::Extent extent : extents) {
        sharing.contested.insert(extent);
    }
    sharing.mapped.remove(sharing.contested,
                          [&](unsigned page) { smp_.port().unmap(page, page, sharing.rights); });
}

} // namespace cyclescope::apu
