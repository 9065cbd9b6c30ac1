#include "modules/ricoh5a22/chip.hpp"

// The registers are those of fullsnes, "I/O Map"; the bits that they lack read as the open bus.
namespace cyclescope::ricoh5a22 {
namespace {

enum Register : std::uint16_t {
    wmdata = 0x2180,
    wmaddl = 0x2181,
    joya = 0x4016,
    joyb = 0x4017,
    nmitimen = 0x4200,
    wrio = 0x4201,
    wrmpya = 0x4202,
    wrmpyb = 0x4203,
    wrdivl = 0x4204,
    wrdivh = 0x4205,
    wrdivb = 0x4206,
    htimel = 0x4207,
    htimeh = 0x4208,
    vtimel = 0x4209,
    vtimeh = 0x420a,
    mdmaen = 0x420b,
    hdmaen = 0x420c,
    memsel = 0x420d,
    rdnmi = 0x4210,
    timeup = 0x4211,
    hvbjoy = 0x4212,
    rdio = 0x4213,
    rddivl = 0x4214,
    rddivh = 0x4215,
    rdmpyl = 0x4216,
    rdmpyh = 0x4217,
    joy1l = 0x4218,
    joy4h = 0x421f,
    first_channel = 0x4300,
    last_channel = 0x437f,
};

constexpr std::uint8_t chip_version = 2;

constexpr std::uint8_t bit(unsigned number, bool set) {
    return set ? 1U << number : 0;
}

} // namespace

bool Chip::access_register(bus::BusCycle& cycle) {
    const std::uint16_t address = cycle.address;
    const bool writes = bus::is_write(cycle.kind);
    const bool of_channel = address >= first_channel && address <= last_channel;
    if (!of_channel && address != joya && address != joyb && (address < nmitimen || address > joy4h)) {
        return false;
    }
    board_.before_register(cycle, now_);
    if (of_channel) {
        const unsigned offset = address % 16 == 15 ? unsigned{Channel::spare} : address % 16U;
        if (offset <= Channel::spare) {
            std::uint8_t& byte = state_.dma.channels[address / 16 % 8].bytes[offset];
            cycle.data = byte = writes ? cycle.data : byte;
        }
    } else if (writes) {
        write_register(address, cycle.data);
    } else {
        cycle.data = read_register(address, cycle.data);
    }
    return true;
}

std::uint8_t Chip::read_register(std::uint16_t address, std::uint8_t open_bus) {
    const auto acknowledge = [this](bool flag) {
        if (flag) {
            end_calm(); // the read may have released the core's input
        }
        return flag;
    };
    if (address >= joy1l) {
        return joypad().results[(address - joy1l) / 2] >> 8 * (address % 2);
    }
    switch (address) {
    case joya: joypad(); return (open_bus & 0xfc) | board_.controllers().clock(0);
    case joyb: joypad(); return (open_bus & 0xe0) | 0x1c | board_.controllers().clock(1);
    case rdnmi: return bit(7, acknowledge(state_.timer.read_nmi_flag())) | (open_bus & 0x70) | chip_version;
    case timeup: return bit(7, acknowledge(state_.timer.read_irq_flag())) | (open_bus & 0x7f);
    case hvbjoy: {
        const Line& line = state_.timer.line();
        const Tick position = now_ - line.start;
        const bool hblank = position < Line::hblank_until || position >= Line::hblank_from;
        return bit(7, line.vblank) | bit(6, hblank) | (open_bus & 0x3e) | bit(0, joypad().busy());
    }
    case rdio: return state_.wrio;
    case rddivl: return arithmetic(0).rddiv;
    case rddivh: return arithmetic(0).rddiv >> 8;
    case rdmpyl: return arithmetic(0).rdmpy;
    case rdmpyh: return arithmetic(0).rdmpy >> 8;
    default: return open_bus;
    }
}

void Chip::write_register(std::uint16_t address, std::uint8_t value) {
    State& s = state_;
    switch (address) {
    case joya:
        joypad().manual_strobe = (value & 1) != 0;
        board_.controllers().set_strobe(s.joypad.strobe());
        break;
    case nmitimen:
        joypad().enabled = (value & 1) != 0;
        s.timer.write_nmitimen(value, now_);
        interrupts_held_ = s.interrupts;
        break;
    case wrio:
        s.wrio = value;
        board_.set_io_pins(value, now_);
        break;
    case wrmpya: s.arithmetic.wrmpya = value; break;
    case wrmpyb: arithmetic(1).multiply(value); break;
    case wrdivl: s.arithmetic.wrdiv = (s.arithmetic.wrdiv & 0xff00) | value; break;
    case wrdivh: s.arithmetic.wrdiv = value << 8 | (s.arithmetic.wrdiv & 0xff); break;
    case wrdivb: arithmetic(1).divide(value); break;
    case htimel:
    case htimeh:
    case vtimel:
    case vtimeh: s.timer.write_time(address - htimel, value, now_); break;
    case mdmaen: s.dma.mdmaen = value; break;
    case hdmaen:
        run_events(); // with no channel active, this line's turn may have gone by unnoticed
        s.dma.hdmaen = value;
        break;
    case memsel: set_fast_rom((value & 1) != 0); break;
    default: break;
    }
    if (address == nmitimen || (address >= htimel && address <= hdmaen)) {
        plan_events();
        end_calm();
    }
}

/// The port is part of the WRAM chip. It lives here because DMA has to know of it.
void Chip::access_wram_port(bus::BusCycle& cycle) {
    std::uint32_t& address = state_.wram_port;
    board_.before_register(cycle, now_);
    if (cycle.address == wmdata) {
        bus::BusCycle inner{.address = wram_address + address++,
                            .data = cycle.data,
                            .kind = bus::is_fetch(cycle.kind) ? bus::Access::read : cycle.kind};
        access_a(inner);
        cycle.data = inner.data;
    } else if (bus::is_write(cycle.kind)) {
        const unsigned shift = 8 * (cycle.address - wmaddl);
        address = (address & ~(0xffU << shift)) | cycle.data << shift;
    }
    address %= wram_size;
}

/// The unit steps as a CPU cycle ends: before a write lands, but after a read has sampled.
Arithmetic& Chip::arithmetic(unsigned cycles_ahead) {
    state_.arithmetic.run_to(port_.cycles() + state_.refresh_clocks + cycles_ahead);
    return state_.arithmetic;
}

AutoJoypad& Chip::joypad() {
    if (state_.joypad.planned()) {
        state_.joypad.run_to(now_, board_.controllers());
    }
    return state_.joypad;
}

} // namespace cyclescope::ricoh5a22
