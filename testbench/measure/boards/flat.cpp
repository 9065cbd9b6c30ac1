#include "platforms/flat/clock.hpp"
#include "testbench/measure/platform.hpp"

namespace cyclescope::measure {
namespace {

template <class Core>
class FlatBoard final : public CoreBoard<Core> {
public:
    FlatBoard(Memory& memory, bus::Geometry geometry) : CoreBoard<Core>(memory, geometry, 1) {
        for (const Memory::CodePage& page : memory.code_pages()) {
            this->port_.map(page.address, page.bytes, bus::may_fetch);
        }
    }

    std::optional<Tick> plain_wait(std::uint32_t /*address*/) const override { return 0; }

    bus::Response transact(bus::BusCycle& cycle) override {
        if (cycle.kind != bus::Access::idle) {
            this->memory_.serve(cycle, cycle.address);
        }
        // With no wait states, an access takes as long as idling does.
        if (!this->port_.try_idle(this->port_.credit, cycle.clocks)) [[unlikely]] {
            this->port_.spend(cycle.clocks);
        }
        return bus::Response::done;
    }
};

/// RAM everywhere, with no wait states. Code and pointers lie away from the round addresses that snippets
/// tend to use for data, and each address register has more room than a word index can reach.
class Flat final : public Platform {
public:
    explicit Flat(isa::Cpu cpu) : cpu_(cpu) {
        clock = platforms::flat::clock_of(cpu);
        console = false;
        assumptions = {"RAM everywhere, with no wait states and no interrupts"};
        if (cpu == isa::Cpu::w65c816) {
            origin = 0x8000;
            pointers = {{"S", 0x01EF}};
        } else if (cpu == isa::Cpu::spc700) {
            origin = 0xC400;
            pointers = {{"SP", 0xEF}};
        } else {
            origin = 0x5400;
            pointers = {{"a0", 0x140000}, {"a1", 0x240000}, {"a2", 0x340000},
                        {"a3", 0x440000}, {"a4", 0x540000}, {"a5", 0x640000},
                        {"a6", 0x740000}, {"a7", 0x840000}, {"usp", 0x940000}};
        }
    }

    Place locate(std::uint32_t address) const override { return {Place::Kind::ram, address}; }

    std::unique_ptr<Board> make_board(Memory& memory) const override {
        if (cpu_ == isa::Cpu::w65c816) {
            return std::make_unique<FlatBoard<w65c816::Core>>(memory, w65c816::geometry);
        }
        if (cpu_ == isa::Cpu::spc700) {
            return std::make_unique<FlatBoard<spc700::Core>>(memory, spc700::geometry);
        }
        return std::make_unique<FlatBoard<m68000::Core>>(memory, m68000::geometry);
    }

private:
    isa::Cpu cpu_;
};

} // namespace

std::unique_ptr<Platform> make_flat(const PlatformOptions& options) {
    return std::make_unique<Flat>(options.cpu);
}

} // namespace cyclescope::measure
