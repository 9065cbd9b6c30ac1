#include "platforms/snes/main_cpu.hpp"

namespace cyclescope::snes {

using ricoh5a22::page_size;

MainCpu::MainCpu(const sc_core::sc_module_name& name, bus::Scheduler& scheduler, Frequency master_clock,
                 ricoh5a22::Wiring wiring, sppu::Ppu& video, apu::SoundUnit& sound)
    : Cpu(name, scheduler, master_clock, std::move(wiring)), video_(video), sound_(sound),
      knows_ppu_(!scheduler.lockstep()), knows_bus_(!scheduler.lockstep()) {}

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

void MainCpu::access_b(bus::BusCycle& cycle, Tick tick) {
    const bool to_ppu = ricoh5a22::on_ppu(cycle.address);
    if (!(to_ppu ? knows_ppu_ : knows_bus_)) {
        Cpu::access_b(cycle, tick);
    } else if (to_ppu && bus::is_write(cycle.kind)) {
        video_.write(cycle.address % sppu::register_count, cycle.data, tick);
    } else if (to_ppu) {
        cycle.data = video_.read(cycle.address % sppu::register_count, cycle.data, tick);
    } else if (ricoh5a22::on_sound_ports(cycle.address)) {
        access_sound_port(cycle, tick);
    }
}

/// Neither a read nor a write of the value that a port has already can affect a silent SPC700.
void MainCpu::access_sound_port(bus::BusCycle& cycle, Tick tick) {
    ssmp::Smp& smp = sound_.smp();
    const unsigned port = cycle.address % apu::SoundUnit::port_count;
    const bool writes = bus::is_write(cycle.kind);
    const bool news = writes && cycle.data != smp.io().from_cpu[port];
    if (news || !is_silent_at(tick)) {
        master.give_way(tick);
    }
    if (writes) {
        smp.write_port(port, cycle.data);
    } else {
        cycle.data = smp.read_port(port);
    }
}

inline bool MainCpu::is_silent_at(Tick tick) {
    if (const Tick until = sound_.smp().silent_until(); until != silence_.sound_tick) {
        silence_ = {until, master.clock().tick_at_value(sound_.master().clock().value_of(until))};
    }
    return tick < silence_.tick;
}

} // namespace cyclescope::snes
