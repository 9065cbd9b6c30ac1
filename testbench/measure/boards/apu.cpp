#include "platforms/apu/machine.hpp"
#include "testbench/measure/platform.hpp"

namespace cyclescope::measure {
namespace {

/// The bits of Board::devices_used.
constexpr unsigned uses_smp_registers = 1;
constexpr unsigned uses_timers = 2;
constexpr unsigned uses_dsp = 4;

/// The slow timers' first stage, the DSP's frame and its polling of KON all repeat within this many cycles.
constexpr std::uint64_t apu_phases = 128;

class ApuBoard final : public measure::Board, ssmp::Board, sdsp::RamBus {
public:
    explicit ApuBoard(Memory& memory) : memory_(memory) {
        for (const Memory::CodePage& page : memory.code_pages()) {
            if (!ssmp::reg::is_register(page.address) && page.address < ssmp::boot_rom_address) {
                port().map(page.address, page.bytes, bus::may_fetch);
            }
        }
        smp_.listen({[this](const ssmp::Event& event) { note_use(event); }, true});
        start(std::nullopt);
    }

    AnyCore core() override { return &smp_.core(); }
    bus::Port& port() override { return smp_.port(); }

    void start(std::optional<std::uint64_t> phase) override {
        port().restore({});
        phase_ = phase.value_or(0);
        ssmp::Io io{.rom_mapped = false, .timer_lag = 0 - phase_};
        io.timers.run_to(phase_);
        smp_.set_io(io);
        dsp_.reset();
    }

    std::optional<Tick> plain_wait(std::uint32_t /*address*/) const override { return 0; }

    bool preset(std::uint32_t address, std::uint8_t value) override {
        if (!ssmp::reg::is_register(address) || address == ssmp::reg::dspdata) {
            return false;
        }
        ssmp::Io io = smp_.io();
        io.preset(address, value);
        smp_.set_io(io);
        devices_used |= uses_smp_registers;
        return true;
    }

    std::optional<std::uint8_t> peek(std::uint32_t address) override {
        if (address == ssmp::reg::dspdata) {
            return dsp_at(port().now()).read(smp_.io().dsp_address);
        }
        return smp_.peek(address);
    }

private:
    void note_use(const ssmp::Event& event) {
        const bool timer = event.kind == ssmp::Event::Kind::smp_read && event.index >= ssmp::reg::tout;
        devices_used |= timer ? uses_timers : uses_smp_registers;
    }

    /// The DSP after the steps before `tick`. Most snippets never need it, so it starts when first asked for.
    sdsp::Dsp& dsp_at(Tick tick) {
        if (!dsp_) {
            dsp_.emplace();
            dsp_steps_ = 0;
        }
        devices_used |= uses_dsp;
        for (; dsp_steps_ < phase_ + tick; ++dsp_steps_) {
            dsp_->step(*this, sound_);
            sound_.clear();
        }
        return *dsp_;
    }

    Tick keep_up(Tick /*now*/) override { return bus::Port::never; }
    void serve_ram(bus::BusCycle& cycle, Tick now) override {
        if (dsp_) {
            dsp_at(now + 1);
        }
        memory_.serve(cycle, cycle.address);
    }
    std::uint8_t read_dsp(std::uint8_t address, Tick now) override { return dsp_at(now + 1).read(address); }
    void write_dsp(std::uint8_t address, std::uint8_t data, Tick now) override {
        dsp_at(now + 1).write(address, data);
    }
    void allow_ram_writes(bool allowed, Tick now) override { dsp_at(now + 1).allow_ram_writes(allowed); }

    std::uint8_t read(std::uint16_t address, sdsp::Use /*use*/) override { return memory_.peek(address); }
    void write(std::uint16_t address, std::uint8_t data) override { memory_.write(address, data); }

    Memory& memory_;
    ssmp::Smp smp_{*this, ssmp::own_boot_rom()};
    std::optional<sdsp::Dsp> dsp_;
    Tick dsp_steps_ = 0;
    sdsp::Sound sound_;
    std::uint64_t phase_ = 0;
};

/// The SNES's sound unit, with nothing at the other side of its ports.
class Apu final : public Platform {
public:
    Apu() {
        clock = apu::tick_rate();
        origin = 0xC400;
        pointers = {{"SP", 0xEF}};
        assumptions = {"a master clock is 1/1,024,000 s: 24 periods of the sound unit's crystal",
                       "TEST = $0A, the boot ROM and timers off, the ports 0 and the DSP as after reset"};
    }

    Place locate(std::uint32_t address) const override {
        return {ssmp::reg::is_register(address) ? Place::Kind::io : Place::Kind::ram, address};
    }

    std::unique_ptr<Board> make_board(Memory& memory) const override {
        return std::make_unique<ApuBoard>(memory);
    }

    Phases phases(unsigned devices_used, Tick /*longest*/) const override {
        if ((devices_used & uses_dsp) != 0) {
            return {
                apu_phases, false, {"the DSP's envelope counter starts at 0, and it reads unset RAM as 0"}};
        }
        if ((devices_used & uses_timers) != 0) {
            return {
                apu_phases, true, {"every phase of the timers; the other figures start just before a pulse"}};
        }
        return {};
    }
};

} // namespace

std::unique_ptr<Platform> make_apu(const PlatformOptions& /*options*/) {
    return std::make_unique<Apu>();
}

} // namespace cyclescope::measure
