#include "modules/ricoh5a22/cpu.hpp"

namespace cyclescope::ricoh5a22 {

Cpu::Cpu(const sc_core::sc_module_name& name, bus::Scheduler& scheduler, Frequency master_clock,
         Wiring wiring)
    : sc_module(name), master(scheduler, chip_.port(), master_clock), wiring_(std::move(wiring)),
      ppu_extension_(new bus::CycleExtension) {
    master.leads = true;
    master.map_pages = [this](std::uint32_t address, std::span<std::uint8_t> memory, unsigned rights) {
        chip_.map(address, memory, rights);
    };
    ppu_payload_.set_extension(ppu_extension_);
    ppu_payload_.set_data_ptr(&ppu_data_);
    ppu_payload_.set_data_length(1);
    ppu_payload_.set_streaming_width(1);
    sc_core::sc_spawn(
        [this] {
            chip_.power_on();
            master.drive(chip_.core());
        },
        "thread");
}

void Cpu::start_trace(waves::Trace& trace, const std::string& scope) {
    tracer_.emplace(trace, scope, master.clock().frequency(), chip_,
                    [this](std::uint32_t address) { return master.peek(address).value_or(0); });
}

void Cpu::access_a(bus::BusCycle& cycle, Tick tick) {
    master.transport(cycle, tick);
    chip_.end_calm(); // the target may have set an event
}

void Cpu::access_b(bus::BusCycle& cycle, Tick tick) {
    if (!on_ppu(cycle.address)) {
        Cpu::access_a(cycle, tick);
        return;
    }
    ppu_data_ = cycle.data;
    ppu_extension_->start = tick;
    ppu_payload_.set_command(bus::is_write(cycle.kind) ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    ppu_payload_.set_address(cycle.address - b_bus_address);
    ppu_payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    sc_core::sc_time delay;
    ppu->b_transport(ppu_payload_, delay);
    cycle.data = ppu_data_;
}

Tick Cpu::keep_up(Tick now) {
    if (now >= master.horizon()) {
        master.synchronise(now);
    }
    return master.horizon();
}

Tick Cpu::keep_up_in_dma(Tick now) {
    if (now >= master.free_until()) {
        master.synchronise(now);
    }
    return master.free_until();
}

} // namespace cyclescope::ricoh5a22
