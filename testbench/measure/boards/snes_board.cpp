#include "platforms/snes/line.hpp"
#include "platforms/snes/pads.hpp"
#include "testbench/measure/boards/snes.hpp"

namespace cyclescope::measure {
namespace {

/// Which of Snes::Use an access to a register is.
unsigned snes_use(const bus::BusCycle& cycle) {
    const std::uint16_t address = cycle.address;
    if (address >= 0x2140 && address <= 0x217F) {
        return Snes::uses_sound_ports;
    }
    if (!bus::is_write(cycle.kind)) {
        if (address == 0x4016 || address == 0x4017) {
            return Snes::uses_pads;
        }
        if (address >= 0x4218 && address <= 0x421F) {
            return Snes::uses_pads | Snes::uses_beam;
        }
        const bool beam =
            (address >= 0x2137 && address <= 0x213F) || (address >= 0x4210 && address <= 0x4212);
        return beam ? Snes::uses_beam : Snes::uses_registers;
    }
    if (address == 0x4200 && (cycle.data & 1) != 0) {
        return Snes::uses_auto_joypad;
    }
    if ((address == 0x420B || address == 0x420C) && cycle.data != 0) {
        return address == 0x420B ? Snes::uses_dma : Snes::uses_dma | Snes::uses_beam;
    }
    return Snes::uses_registers;
}

/// A 5A22 and a PPU. The engine may put the clock back while no device has been used, so until one is, a run
/// without stalls stays in one endless line.
class SnesBoard final : public measure::Board, ricoh5a22::Board {
public:
    SnesBoard(Memory& memory, const Snes& platform) : memory_(memory), platform_(platform) {
        for (const Memory::CodePage& page : memory.code_pages()) {
            chip_.map(page.address, page.bytes, bus::may_fetch);
        }
        start(std::nullopt);
    }

    AnyCore core() override { return &chip_.core(); }
    bus::Port& port() override { return chip_.port(); }

    void start(std::optional<std::uint64_t> phase) override {
        const Snes::Start moment = platform_.start(phase);
        bus::Port::Account account{.now = moment.tick};
        account.stalls[static_cast<std::size_t>(bus::Stall::halted)] = moment.tick;
        port().restore(account);
        ppu_.state() = {.beam = moment.beam, .forced_blank = platform_.forced_blank()};
        if (std::exchange(ppu_written_, false)) {
            ppu_.memories() = {};
        }
        pads_ = snes::Pads();
        sound_ports_ = {};
        dormant_ = !phase;
        chip_.resume(moment.cpu, dormant_ ? endless_line(0) : snes::line_of(moment.beam));
    }

    void finish() override {
        if (chip_.state().dma.mdmaen != 0) {
            chip_.finish_dma(ricoh5a22::access_ticks(chip_.core().state().address(), chip_.state().fast_rom));
        }
    }

    std::optional<Tick> plain_wait(std::uint32_t address) const override {
        return ricoh5a22::access_ticks(address, chip_.state().fast_rom) - ricoh5a22::fast_ticks;
    }

    bool preset(std::uint32_t address, std::uint8_t value) override {
        if (ricoh5a22::in_system_area(address, 0x2140, 0x217F)) {
            sound_ports_[address % sound_ports_.size()] = value;
            return true;
        }
        if (ricoh5a22::in_system_area(address, 0x4218, 0x421F)) {
            ricoh5a22::State state = chip_.state();
            std::uint16_t& buttons = state.joypad.results[address / 2 % state.joypad.results.size()];
            buttons = address % 2 == 0 ? (buttons & 0xFF00) | value : value << 8 | (buttons & 0xFF);
            chip_.resume(state, state.timer.line());
            return true;
        }
        bus::BusCycle cycle{address, value, bus::Access::write};
        return (ricoh5a22::in_system_area(address, 0x4200, 0x420D) || is_channel(address)) &&
               chip_.access_register(cycle);
    }

    std::optional<std::uint8_t> peek(std::uint32_t address) override {
        bus::BusCycle cycle{address, 0, bus::Access::read};
        if (ricoh5a22::in_system_area(address, 0x4213, 0x421F) || is_channel(address)) {
            chip_.access_register(cycle);
            return cycle.data;
        }
        return std::nullopt;
    }

private:
    static bool is_channel(std::uint32_t address) {
        return ricoh5a22::in_system_area(address, 0x4300, 0x437F);
    }
    static ricoh5a22::Line endless_line(Tick start) { return {start, 1U << 31, 1}; }

    void before_register(const bus::BusCycle& cycle, Tick tick) override {
        devices_used |= snes_use(cycle);
        if (std::exchange(dormant_, false)) {
            while (snes::line_of(ppu_.beam()).end() <= tick) {
                ppu_.next_line();
            }
            chip_.join_line(snes::line_of(ppu_.beam()));
        }
    }

    void access_a(bus::BusCycle& cycle, Tick /*tick*/) override {
        const Place place = platform_.locate(cycle.address);
        if (place.kind == Place::Kind::io) {
            const bool table = cycle.address - Snes::hdma_tables < Snes::hdma_tables_size;
            cycle.data = table && cycle.pins == ricoh5a22::pin::dma ? 1 : cycle.data;
        } else if ((cycle.pins & ricoh5a22::pin::to_b_bus) != 0) {
            cycle.data = memory_.peek(place.address);
        } else if (place.kind == Place::Kind::ram || !bus::is_write(cycle.kind)) {
            memory_.serve(cycle, place.address);
        }
    }

    void access_b(bus::BusCycle& cycle, Tick tick) override {
        before_register(cycle, tick);
        const std::uint8_t address = cycle.address;
        const bool writes = bus::is_write(cycle.kind);
        if (address < sppu::register_count && writes) {
            ppu_written_ = true;
            ppu_.write(address, cycle.data, tick);
        } else if (address < sppu::register_count) {
            cycle.data = ppu_.read(address, cycle.data, tick);
        } else if (address < 0x80 && !writes) {
            cycle.data = sound_ports_[address % sound_ports_.size()];
        }
    }

    ricoh5a22::Line next_line() override {
        return dormant_ ? endless_line(chip_.state().timer.line().end()) : snes::line_of(ppu_.next_line());
    }
    void set_io_pins(std::uint8_t levels, Tick tick) override { ppu_.set_latch_input(levels >= 0x80, tick); }
    ricoh5a22::Controllers& controllers() override { return pads_; }

    Memory& memory_;
    const Snes& platform_;
    sppu::Ppu ppu_{sppu::Standard::ntsc};
    snes::Pads pads_;
    std::array<std::uint8_t, 4> sound_ports_{};
    bool ppu_written_ = false;
    bool dormant_ = true;
    ricoh5a22::Chip chip_{*this};
};

} // namespace

std::unique_ptr<Board> Snes::make_board(Memory& memory) const {
    return std::make_unique<SnesBoard>(memory, *this);
}

} // namespace cyclescope::measure
