#include "platforms/snes/main_cpu.hpp"

namespace cyclescope::snes {

using ricoh5a22::page_size;

constexpr bus::Cost device_cost = bus::cost_of(ricoh5a22::fast_ticks, 1);

MainCpu::MainCpu(const sc_core::sc_module_name& name, bus::Scheduler& scheduler, Frequency master_clock,
                 ricoh5a22::Wiring wiring, sppu::Ppu& video, apu::SoundUnit& sound)
    : Cpu(name, scheduler, master_clock, std::move(wiring)), video_(video), sound_(sound),
      knows_ppu_(!scheduler.lockstep()), knows_bus_(!scheduler.lockstep()) {
    chip().port().tap = this;
}

void MainCpu::know_ram(const bus::Region& region, std::span<std::uint8_t> bytes) {
    if (bytes.size() < page_size) {
        small_ram_ = bytes;
    }
    know(region, bytes.size() < page_size ? Page::small_ram : Page::ram);
}

void MainCpu::know(const bus::Region& region, Page kind) {
    std::fill(pages_.begin() + region.first / page_size, pages_.begin() + region.last / page_size + 1, kind);
}

void MainCpu::access_a(bus::BusCycle& cycle, Tick tick) {
    const Page page = pages_[cycle.address / page_size];
    const bool writes = bus::is_write(cycle.kind);
    if (!knows_bus_ || page == Page::ram || (page == Page::rom && !writes)) {
        Cpu::access_a(cycle, tick); // which maps the page
    } else if (page == Page::small_ram) {
        std::uint8_t& byte = small_ram_[cycle.address & (small_ram_.size() - 1)];
        cycle.data = byte = writes ? cycle.data : byte;
    }
}

inline bool MainCpu::is_known_device(std::uint32_t address) const {
    return ricoh5a22::on_ppu(address) ? knows_ppu_ : ricoh5a22::on_sound_ports(address) && knows_bus_;
}

inline std::uint8_t MainCpu::read_device(std::uint32_t address, std::uint8_t open_bus, Tick tick) {
    return ricoh5a22::on_ppu(address) ? video_.read(address % sppu::register_count, open_bus, tick)
                                      : sound_.read_port(tick, address);
}

inline void MainCpu::write_device(std::uint32_t address, std::uint8_t data, Tick tick) {
    ricoh5a22::on_ppu(address) ? video_.write(address % sppu::register_count, data, tick)
                               : sound_.write_port(tick, address, data);
}

void MainCpu::access_b(bus::BusCycle& cycle, Tick tick) {
    if (!is_known_device(cycle.address)) {
        if (!knows_bus_) {
            Cpu::access_b(cycle, tick);
        }
    } else if (bus::is_write(cycle.kind)) {
        write_device(cycle.address, cycle.data, tick);
    } else {
        cycle.data = read_device(cycle.address, cycle.data, tick);
    }
}

int MainCpu::read(bus::Credit& left, std::uint32_t address, unsigned /*bytes*/, bus::Access /*kind*/) {
    if (!is_known_device(address) || !bus::Port::try_pay(left, device_cost)) {
        return declined;
    }
    const bus::Port& port = chip().port();
    return read_device(address, port.open_bus, port.now() - ricoh5a22::read_lead);
}

bool MainCpu::write(bus::Credit& left, std::uint32_t address, unsigned /*bytes*/, bus::Access /*kind*/,
                    std::uint16_t data) {
    if (!is_known_device(address) || !bus::Port::try_pay(left, device_cost)) {
        return false;
    }
    write_device(address, data, chip().port().now());
    return true;
}

} // namespace cyclescope::snes
