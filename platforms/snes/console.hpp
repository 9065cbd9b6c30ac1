#pragma once

#include "modules/bus/memory.hpp"
#include "modules/sppu/module.hpp"
#include "platforms/snes/cartridge.hpp"
#include "platforms/snes/main_cpu.hpp"
#include "platforms/snes/pads.hpp"
#include "platforms/system.hpp"

namespace cyclescope::snes {

/// A SNES with a cartridge in it. A frame ends where line 0 begins.
class Console : public platforms::System {
public:
    /// Both throw InputError.
    Console(const platforms::Image& image, const platforms::Options& options, bus::Scheduler& scheduler);
    Console(const sc_core::sc_module_name& name, const Cartridge& cartridge,
            const platforms::Options& options, bus::Scheduler& scheduler);

    ricoh5a22::Chip& chip() { return cpu_.chip(); }
    sppu::Ppu& ppu() { return ppu_.ppu(); }
    apu::SoundUnit& sound_unit() { return apu_; }
    /// The A bus, with the B bus from $2140 at those addresses of bank 0. Map further devices here.
    bus::TimedBus& timed_bus();

    Abilities abilities() const override { return {.frames = true, .sound = true}; }
    std::optional<platforms::Region> region() const override { return region_; }
    isa::Cpu cpu() const override { return isa::Cpu::w65c816; }
    bus::Master& master() override { return cpu_.master; }
    std::vector<platforms::Reading> registers() override;
    isa::Mode mode() const override;
    /// STP is no fault here: the PPU, HDMA and the sound unit run on.
    std::optional<std::string> fault() const override { return std::nullopt; }
    std::optional<std::uint8_t> peek(std::uint32_t address) override;
    std::vector<platforms::Space> spaces() override;
    std::vector<platforms::EventSource> event_sources() override;
    Tick line_ticks() const override { return sppu::Beam::usual_ticks; }
    void start_trace(waves::Trace& trace) override;
    void stop_trace() override;

private:
    void map_rom(const Cartridge& cartridge);
    void map_sram(const Cartridge& cartridge);
    void map_wram();
    void map_ram(const bus::Region& region, bus::Memory& ram);
    void map(bus::Region region, bus::Target& target);
    ricoh5a22::Line next_line();
    sc_core::sc_time earliest_pause();
    void catch_up() override { apu_.catch_up(); }

    platforms::Region region_;
    Pads pads_;
    sppu::Module ppu_;
    MainCpu cpu_;
    apu::SoundUnit apu_;
    bus::TimedBus bus_;
    bus::Memory wram_{"wram", ricoh5a22::wram_size};
    bus::Memory rom_;
    std::optional<bus::Memory> sram_;
    std::vector<platforms::Listener> line_listeners_;
};

} // namespace cyclescope::snes
