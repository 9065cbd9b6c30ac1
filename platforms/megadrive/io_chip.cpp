#include "platforms/megadrive/io_chip.hpp"

#include <algorithm>

namespace cyclescope::megadrive {
namespace {

// After the version come three data registers, three control registers, and for each port three serial ones.
constexpr unsigned first_data_register = 1;
constexpr unsigned first_control_register = 4;
constexpr unsigned first_serial_register = 7;

constexpr unsigned no_expansion_unit = 0x20;
constexpr unsigned th_pin = 0x40;

} // namespace

IoChip::IoChip(Model model, Pad pad)
    : version_((model.overseas ? 0x80 : 0) | (model.pal ? 0x40 : 0) | no_expansion_unit |
               (model.tmss ? 1 : 0)),
      connectors_{{{std::move(pad)}, {Pad()}, {}}} {}

void IoChip::access(bus::BusCycle& cycle, Tick start, std::uint64_t frame) {
    const unsigned number = cycle.address / 2 % 16;
    if (!is_write(cycle.kind)) {
        answer_byte(cycle, read(number, frame, start + strobe_delay));
    } else if (uses_low_byte(cycle) && number != 0) {
        write(number, cycle.data, start + strobe_delay);
    }
}

Tick IoChip::steady_until(Tick now) const {
    Tick until = never;
    for (const Connector& port : connectors_) {
        until = std::min(until, port.pad ? port.pad->steady_until(now) : never);
    }
    return until;
}

std::uint8_t IoChip::read(unsigned number, std::uint64_t frame, Tick now) const {
    if (number < first_data_register) {
        return version_;
    }
    if (number < first_control_register) {
        const Connector& port = connectors_[number - first_data_register];
        const unsigned latched = port.outputs | 0x80; // bit 7 has no pin
        return (port.data & latched) | ((port.pad ? port.pad->pins(frame, now) : 0x7F) & ~latched);
    }
    if (number < first_serial_register) {
        return connectors_[number - first_control_register].outputs;
    }
    const Connector& port = connectors_[(number - first_serial_register) / 3];
    return std::array<std::uint8_t, 3>{port.transmit, 0,
                                       port.serial_control}[(number - first_serial_register) % 3];
}

void IoChip::write(unsigned number, std::uint8_t value, Tick now) {
    if (number >= first_serial_register) {
        Connector& port = connectors_[(number - first_serial_register) / 3];
        const unsigned kind = (number - first_serial_register) % 3;
        port.transmit = kind == 0 ? value : port.transmit;
        port.serial_control = kind == 2 ? value & 0xF8 : port.serial_control;
        return;
    }
    Connector& port = connectors_[(number - first_data_register) % 3];
    (number < first_control_register ? port.data : port.outputs) = value;
    if (port.pad) {
        port.pad->select(((port.data | ~port.outputs) & th_pin) != 0, now); // as an input, TH is pulled up
    }
}

} // namespace cyclescope::megadrive
