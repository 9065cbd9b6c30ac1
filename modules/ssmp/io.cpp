#include "modules/ssmp/io.hpp"

namespace cyclescope::ssmp {
namespace {

void write_control(Io& io, std::uint8_t data) {
    for (unsigned index = 0; index < Timers::count; ++index) {
        io.timers.enable(index, (data >> index & 1) != 0);
    }
    for (unsigned port = 0; port < io.from_cpu.size(); ++port) {
        if ((data & 0x10 << port / 2) != 0) {
            io.from_cpu[port] = 0;
        }
    }
    io.rom_mapped = (data & 0x80) != 0;
}

} // namespace

std::uint8_t Io::peek(std::uint8_t address) const {
    if (address >= reg::tout) {
        return timers[address - reg::tout].output;
    }
    if (address >= reg::tdiv) {
        return 0;
    }
    if (address >= reg::auxio) {
        return aux[address - reg::auxio];
    }
    if (address >= reg::cpuio) {
        return from_cpu[address - reg::cpuio];
    }
    return address == reg::dspaddr ? dsp_address : 0;
}

void Io::write(std::uint8_t address, std::uint8_t data) {
    if (address == reg::test) {
        test = {data};
        timers.gate(test.timers_run());
    } else if (address == reg::control) {
        write_control(*this, data);
    } else if (address == reg::dspaddr) {
        dsp_address = data;
    } else if (address >= reg::cpuio && address < reg::auxio) {
        to_cpu[address - reg::cpuio] = data;
    } else if (address >= reg::auxio && address < reg::tdiv) {
        aux[address - reg::auxio] = data;
    } else if (address >= reg::tdiv && address < reg::tout) {
        timers.set_target(address - reg::tdiv, data);
    }
}

void Io::preset(std::uint8_t address, std::uint8_t data) {
    write(address, data);
    if (address >= reg::tout) {
        timers.set_output(address - reg::tout, data);
    } else if (address >= reg::cpuio && address < reg::auxio) {
        from_cpu[address - reg::cpuio] = data;
    }
}

} // namespace cyclescope::ssmp
