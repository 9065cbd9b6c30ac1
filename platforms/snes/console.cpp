#include "platforms/snes/console.hpp"

#include "platforms/snes/line.hpp"

namespace cyclescope::snes {
namespace {

constexpr std::uint32_t bank_size = 0x10000;
constexpr std::uint32_t space_size = 0x1000000;

sppu::Standard standard_of(platforms::Region region) {
    return region == platforms::Region::pal ? sppu::Standard::pal : sppu::Standard::ntsc;
}

platforms::Space space(std::string_view name, std::span<const std::uint8_t> bytes) {
    return {name, {bytes.begin(), bytes.end()}};
}

} // namespace

Console::Console(const platforms::Image& image, const platforms::Options& options, bus::Scheduler& scheduler)
    : Console("snes", read_cartridge(image), options, scheduler) {}

Console::Console(const sc_core::sc_module_name& name, const Cartridge& cartridge,
                 const platforms::Options& options, bus::Scheduler& scheduler)
    : System(name, options), region_(options.region.value_or(cartridge.region)), pads_(options.presses),
      ppu_("ppu", standard_of(region_)),
      cpu_("cpu", scheduler,
           ppu().beam().standard == sppu::Standard::pal ? ricoh5a22::pal_clock : ricoh5a22::ntsc_clock,
           {.next_line = [this] { return next_line(); },
            .set_io_pins = [this](std::uint8_t levels,
                                  Tick tick) { ppu().set_latch_input(levels >= 0x80, tick); },
            .controllers = pads_},
           ppu(), apu_),
      apu_("apu", scheduler, options), bus_("bus", cpu_.master.clock().frequency()),
      rom_("rom", std::span(cartridge.rom)) {
    cpu_.master.socket.bind(bus_.masters);
    cpu_.ppu.bind(ppu_.socket);
    map_rom(cartridge);
    map_wram();
    map_sram(cartridge);
    map({.first = 0x2140, .last = 0x217f}, apu_);
    apu_.link(cpu_.master);
    apu_.earliest_pause = [this] { return earliest_pause(); };
    apu_.on_sound = [this](std::span<const std::int16_t> sound) {
        if (on_sound) {
            on_sound(sound);
        }
    };
}

bus::TimedBus& Console::timed_bus() {
    apu_.earliest_pause = nullptr; // another device may stop the run at any access
    cpu_.expect_strangers();
    return bus_;
}

/// A run may also end with any frame.
sc_core::sc_time Console::earliest_pause() {
    const sppu::Beam& beam = ppu().beam();
    const Tick lines_left =
        std::max(beam.lines() - beam.line, 2U) - 2; // at least: a frame's length may change
    return master().clock().time_of(
        std::min(master().earliest_stop(), beam.start + lines_left * sppu::Beam::usual_ticks));
}

void Console::map(bus::Region region, bus::Target& target) {
    region.on_kernel_time = false;
    bus_.map(region, target.socket);
}

void Console::map_ram(const bus::Region& region, bus::Memory& ram) {
    map(region, ram);
    cpu_.know_ram(region, ram.bytes());
}

void Console::map_rom(const Cartridge& cartridge) {
    for (std::uint32_t first = 0; first < space_size; first += Cartridge::half_bank) {
        if (ricoh5a22::selects_rom(first)) {
            const bus::Region region{.first = first,
                                     .last = first + Cartridge::half_bank - 1,
                                     .offset = cartridge.rom_offset(first)};
            map(region, rom_);
            cpu_.know_rom(region);
        }
    }
}

void Console::map_wram() {
    using namespace ricoh5a22;
    for (std::uint32_t first = 0; first < space_size; first += bank_size) {
        if (in_system_area(first, 0, 0)) {
            map_ram({.first = first, .last = first + 0x1fff}, wram_);
        }
    }
    map_ram({.first = wram_address, .last = wram_address + wram_size - 1}, wram_);
}

/// A LoROM has it in the low halves of banks $70-$7D and $F0-$FF. The others have it at $6000-$7FFF of banks
/// $20-$3F and $A0-$BF, and an ExHiROM in $80-$9F too.
void Console::map_sram(const Cartridge& cartridge) {
    const std::uint32_t size = cartridge.sram_size;
    if (size == 0) {
        return;
    }
    sram_.emplace("sram", size);
    const bool lorom = cartridge.mapping == Mapping::lorom;
    const std::uint32_t window = lorom ? Cartridge::half_bank : 0x2000;
    for (std::uint32_t bank = 0; bank < 0x100; ++bank) {
        const std::uint32_t first = bank * bank_size + (lorom ? 0 : 0x6000);
        const bool present =
            lorom ? (bank & 0x70) == 0x70 && ricoh5a22::selects_rom(first)
                  : (bank & 0x60) == 0x20 || (cartridge.mapping == Mapping::exhirom && bank / 0x20 == 4);
        if (present) {
            map_ram({.first = first,
                     .last = first + window - 1,
                     .repeat = std::min(size, window),
                     .offset = bank * window % size},
                    *sram_);
        }
    }
}

ricoh5a22::Line Console::next_line() {
    const sppu::Beam& beam = ppu().next_line();
    if (beam.line == 0) {
        end_frame(beam.start);
        pads_.start_frame(frames());
    }
    for (const platforms::Listener& listener : line_listeners_) {
        listener(
            {master().clock().frequency().time_of(beam.start, waves::picoseconds_per_second), beam.line});
    }
    return line_of(beam);
}

std::vector<platforms::Reading> Console::registers() {
    return platforms::readings(chip().core().state(), w65c816::registers());
}

isa::Mode Console::mode() const {
    return w65c816::mode_of(cpu_.chip().core().state());
}

std::optional<std::uint8_t> Console::peek(std::uint32_t address) {
    // At a pause, and before another module runs, the SPC700 has caught up already.
    if (in_condition() && ricoh5a22::on_sound_ports(address)) {
        master().synchronise();
    }
    return System::peek(address);
}

std::vector<platforms::Space> Console::spaces() {
    const sppu::Memories& video = ppu().memories();
    std::vector<platforms::Space> all{space("wram", wram_.bytes()), space("aram", apu_.ram()),
                                      space("oam", video.oam), space("vram", video.vram),
                                      space("cgram", video.cgram)};
    if (sram_) {
        all.push_back(space("sram", sram_->bytes()));
    }
    return all;
}

std::vector<platforms::EventSource> Console::event_sources() {
    std::vector<platforms::EventSource> sources = apu_.event_sources();
    sources.push_back(
        {"line", [this](platforms::Listener listener) { line_listeners_.push_back(std::move(listener)); }});
    return sources;
}

void Console::start_trace(waves::Trace& trace) {
    cpu_.start_trace(trace, name());
    apu_.start_trace(trace, name());
}

void Console::stop_trace() {
    cpu_.stop_trace();
    apu_.stop_trace();
}

} // namespace cyclescope::snes
