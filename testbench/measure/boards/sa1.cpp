#include "modules/ricoh5a22/memory_map.hpp"
#include "testbench/measure/platform.hpp"

// The map is that of fullsnes, "SNES Cart SA-1", with the mapping registers as after reset. The waits are
// those that Vitor Vilela's SnesSpeedTest measured on a console; docs/models/sa1.md has the figures.
namespace cyclescope::measure {
namespace {

/// Master clocks in a cycle of the SA-1, and so in one wait.
constexpr unsigned sa1_ticks = 2;
constexpr std::uint8_t brl = 0x82;
constexpr std::uint32_t bwram_address = 0x400000;

Place locate_on_sa1(std::uint32_t address) {
    using ricoh5a22::in_system_area;
    if (in_system_area(address, 0x0000, 0x07FF) || in_system_area(address, 0x3000, 0x37FF)) {
        return {Place::Kind::ram, address % 0x800};
    }
    if (in_system_area(address, 0x6000, 0x7FFF)) {
        return {Place::Kind::ram, bwram_address + address % 0x2000};
    }
    if (in_system_area(address, 0x8000, 0xFFFF)) {
        return {Place::Kind::rom, address};
    }
    if (address >> 20 == 0x4) {
        return {Place::Kind::ram, bwram_address + address % 0x40000};
    }
    if (address >= 0xC00000) {
        const std::uint32_t half_bank = address >> 15 & 0x7F;
        return {Place::Kind::rom, (half_bank + (half_bank & 0x40)) << 16 | 0x8000 | (address & 0x7FFF)};
    }
    return {Place::Kind::io, address};
}

unsigned ram_waits(Place place) {
    return place.address >= bwram_address ? 1 : 0;
}

/// JMP, JML, JSR, JSL, RTS, RTL and RTI.
bool is_jump(std::uint8_t opcode) {
    constexpr std::array jumps{0x4C, 0x5C, 0x6C, 0x7C, 0xDC, 0x20, 0x22, 0xFC, 0x60, 0x6B, 0x40};
    return std::ranges::count(jumps, opcode) != 0;
}

bool is_branch(std::uint8_t opcode) {
    return opcode % 0x20 == 0x10 || opcode == 0x80 || opcode == brl;
}

/// The ROM gives a word in two cycles, and reads ahead of the program, so only a new start has to wait.
class Sa1Board final : public CoreBoard<w65c816::Core> {
public:
    explicit Sa1Board(Memory& memory) : CoreBoard(memory, w65c816::geometry, sa1_ticks) {
        for (const Memory::CodePage& page : memory.code_pages()) {
            if (locate_on_sa1(page.address).kind == Place::Kind::rom) {
                port_.map(page.address, page.bytes, bus::may_fetch);
            }
        }
    }

    std::optional<Tick> plain_wait(std::uint32_t address) const override {
        const Place place = locate_on_sa1(address);
        return place.kind == Place::Kind::ram ? std::optional(ram_waits(place) * sa1_ticks) : std::nullopt;
    }

    bool may_wait_after(std::uint32_t address, std::span<const std::uint8_t> bytes) const override {
        const bool odd_target = (address + (bytes[0] == brl ? 3 : 2) + bytes[1]) % 2 != 0;
        return is_jump(bytes[0]) || (is_branch(bytes[0]) && odd_target);
    }

    /// A jump waits for the first word at its target. A branch's internal cycle covers that. At an odd
    /// target, both wait for the second word too.
    void wait_after(std::uint8_t opcode, std::uint64_t cycles) override {
        const std::uint32_t target = core_.state().address();
        const bool jumped = is_jump(opcode);
        const bool branched = is_branch(opcode) && cycles > 2;
        if ((jumped || branched) && locate_on_sa1(target).kind == Place::Kind::rom) {
            wait((jumped ? 1 : 0) + target % 2);
        }
    }

    bus::Response transact(bus::BusCycle& cycle) override {
        if (cycle.kind != bus::Access::idle) {
            serve(cycle);
        }
        previous_ = cycle;
        port_.spend(1);
        return bus::Response::done;
    }

private:
    void serve(bus::BusCycle& cycle) {
        const Place place = locate_on_sa1(cycle.address);
        const bool writes = bus::is_write(cycle.kind);
        if (place.kind == Place::Kind::io) {
            cycle.data = writes ? cycle.data : port_.open_bus;
            wait(cycle.address >> 20 == 0x6 ? 1 : 0); // BW-RAM seen as pixels
        } else if (place.kind == Place::Kind::ram) {
            memory_.serve(cycle, place.address);
            wait(ram_waits(place));
        } else if (!writes) {
            memory_.serve(cycle, place.address);
            const bus::Port::Mark mark = port_.mark();
            const bool nothing_between = mark.credit == mark.granted;
            const bool same_word =
                nothing_between && previous_.kind == cycle.kind && previous_.address / 2 == cycle.address / 2;
            wait(bus::is_fetch(cycle.kind) || same_word ? 0 : 1);
        }
    }

    void wait(unsigned cycles) { port_.stall(bus::Stall::slow_region, Tick{cycles} * sa1_ticks); }

    bus::BusCycle previous_; ///< of those that were not done inline
};

/// The 65816 of an SA-1 cartridge, with none of the chip's other parts.
class Sa1 final : public Platform {
public:
    Sa1() {
        clock = ricoh5a22::ntsc_clock;
        origin = 0x8000;
        pointers = {{"S", 0x01EF}};
        assumptions = {"an SA-1 cycle is 2 master clocks, and the SNES's CPU keeps off the cartridge",
                       "the SA-1's registers are not modelled: they ignore writes and read as open bus",
                       "a wait for each word of data read from ROM is inferred, not measured"};
    }

    Place locate(std::uint32_t address) const override { return locate_on_sa1(address); }

    std::unique_ptr<Board> make_board(Memory& memory) const override {
        return std::make_unique<Sa1Board>(memory);
    }
};

} // namespace

std::unique_ptr<Platform> make_sa1(const PlatformOptions& /*options*/) {
    return std::make_unique<Sa1>();
}

} // namespace cyclescope::measure
