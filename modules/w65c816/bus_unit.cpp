#include "modules/w65c816/bus_unit.hpp"

namespace cyclescope::w65c816 {

BusUnit::Outcome BusUnit::read_slowly(Core& core, bus::Credit credit, Place place, unsigned bytes,
                                      Purpose why) {
    bus::Port& port = core.port_;
    const bus::PageTable& pages = bus::is_fetch(why.kind) ? port.fetch_pages : port.read_pages;
    port.credit = credit;
    std::uint32_t value = 0;
    for (unsigned byte = 0; byte < bytes; ++byte) {
        const std::uint32_t address = place.after(byte).address;
        Byte* memory = nullptr;
        if (bus::Port::try_access<geometry.address_bits>(port.credit, pages, address, memory)) {
            port.open_bus = *memory;
            value |= *memory << 8 * byte;
        } else if (port.try_tap_read(address, 1, why.kind)) {
            value |= port.open_bus << 8 * byte;
        } else {
            value |= core.transact({.address = address, .kind = why.kind, .pins = why.pins}) << 8 * byte;
        }
    }
    return {port.credit, value};
}

bus::Credit BusUnit::write_slowly(Core& core, bus::Credit credit, std::uint32_t address, Byte value,
                                  Purpose why) {
    bus::Port& port = core.port_;
    port.credit = credit;
    Byte* memory = nullptr;
    if (bus::Port::try_access<geometry.address_bits>(port.credit, port.write_pages, address, memory)) {
        port.open_bus = value;
        *memory = value;
    } else if (!port.try_tap_write(address, 1, why.kind, value)) {
        core.transact({.address = address, .data = value, .kind = why.kind, .pins = why.pins});
    }
    return port.credit;
}

bus::Credit BusUnit::write_word_slowly(Core& core, bus::Credit credit, Place place, Word value, Purpose why,
                                       Order order) {
    for (unsigned turn = 0; turn < 2; ++turn) {
        const unsigned byte = order == Order::low_first ? turn : 1 - turn;
        credit = write_slowly(core, credit, place.after(byte).address, value >> 8 * byte, why);
    }
    return credit;
}

bus::Credit BusUnit::idle_slowly(Core& core, bus::Credit credit, std::uint32_t address, unsigned cycles,
                                 Word pins) {
    bus::Port& port = core.port_;
    port.credit = credit;
    for (; cycles > 0; --cycles) {
        if (!port.try_idle(port.credit)) {
            core.transact({.address = address, .pins = pins});
        }
    }
    return port.credit;
}

bus::Credit BusUnit::implied_slowly(Core& core, bus::Credit credit, Word pc) {
    // With an interrupt about to be taken the cycle becomes a read of the next opcode. The data sheet does
    // not say so, but a SNES shows it by the cycle's length (test_irq).
    const std::uint32_t address = core.state_.pb << 16 | pc;
    if (core.watching_ && core.most_urgent() != Event::none) {
        return read_slowly(core, credit, {address, in_bank}, 1, {bus::Access::dummy_read, pin::vpa}).credit;
    }
    return idle_slowly(core, credit, address, 1, 0);
}

} // namespace cyclescope::w65c816
