#pragma once

#include "modules/bus/timed_bus.hpp"
#include "modules/ricoh5a22/cpu.hpp"
#include "modules/sppu/ppu.hpp"
#include "platforms/apu/sound_unit.hpp"

namespace cyclescope::snes {

/// The console's 5A22. It knows what is behind its sockets, and calls that directly: a transaction costs
/// several times as much as the access itself. In lockstep it uses only the sockets, with the same result.
class MainCpu final : public ricoh5a22::Cpu, bus::Tap {
public:
    MainCpu(const sc_core::sc_module_name& name, bus::Scheduler& scheduler, Frequency master_clock,
            ricoh5a22::Wiring wiring, sppu::Ppu& video, apu::SoundUnit& sound);

    /// Tells it of a region of whole pages that is mapped on its bus.
    void know_rom(const bus::Region& region) { know(region, Page::rom); }
    void know_ram(const bus::Region& region, std::span<std::uint8_t> bytes);
    /// From now on anything may lie at any address of `master.socket`.
    void expect_strangers() { knows_bus_ = false; }

private:
    enum class Page : std::uint8_t { vacant, rom, ram, small_ram };

    void know(const bus::Region& region, Page kind);
    void access_a(bus::BusCycle& cycle, Tick tick) override;
    void access_b(bus::BusCycle& cycle, Tick tick) override;
    // The CPU's own accesses to those devices, in cycles that hold no event, need nothing of the 5A22.
    int read(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind) override;
    bool write(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind,
               std::uint16_t data) override;

    bool is_known_device(std::uint32_t address) const;
    std::uint8_t read_device(std::uint32_t address, std::uint8_t open_bus, Tick tick);
    void write_device(std::uint32_t address, std::uint8_t data, Tick tick);

    sppu::Ppu& video_;
    apu::SoundUnit& sound_;
    bool knows_ppu_;
    bool knows_bus_;
    std::array<Page, bus::PageTable::size> pages_{};
    std::span<std::uint8_t> small_ram_; ///< repeats within a page, so the Port cannot map it
};

} // namespace cyclescope::snes
