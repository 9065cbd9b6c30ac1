#pragma once

#include "platforms/apu/sound_unit.hpp"
#include "testbench/assembler/assembler.hpp"
#include "testbench/tests/harness/harness.hpp"

namespace cyclescope::test {

using Bytes = std::vector<std::uint8_t>;

inline constexpr std::uint16_t spc_origin = 0x0400;

inline Bytes assemble_spc700(const std::string& source) {
    return assembler::assemble(source, {.cpu = isa::Cpu::spc700, .origin = spc_origin}).image();
}

/// A unit that is about to run `source`, with the boot ROM off and the DSP as after reset.
inline apu::Snapshot snapshot_of(const std::string& source) {
    apu::Snapshot snapshot{.cpu = {.pc = spc_origin, .sp = 0xEF},
                           .io = {.rom_mapped = false},
                           .dsp = sdsp::Dsp().registers(),
                           .ram = Bytes(sdsp::ram_size)};
    std::ranges::copy(assemble_spc700(source), snapshot.ram.begin() + spc_origin);
    return snapshot;
}

/// A Machine that keeps its sound and its events.
struct Recording : apu::Machine {
    std::vector<std::int16_t> sound;
    std::vector<ssmp::Event> events;

    explicit Recording(const apu::Snapshot& snapshot, bool listens = true) {
        load(snapshot);
        on_sound = [this](std::span<const std::int16_t> more) {
            sound.insert(sound.end(), more.begin(), more.end());
        };
        if (listens) {
            smp().listen({[this](const ssmp::Event& event) { events.push_back(event); }});
        }
    }
    explicit Recording(const std::string& source) : Recording(snapshot_of(source)) {}

    /// Runs up to a STOP, and gives the ticks before it.
    Tick run_to_stop() {
        Tick before = 0;
        while (!smp().core().state().halted() && before < 1'000'000) {
            before = smp().port().now();
            smp().step();
        }
        catch_up();
        return before;
    }

    std::vector<Tick> ticks_of(ssmp::Event::Kind kind, unsigned index) const {
        std::vector<Tick> ticks;
        for (const ssmp::Event& event : events) {
            if (event.kind == kind && event.index == index) {
                ticks.push_back(event.tick);
            }
        }
        return ticks;
    }
};

} // namespace cyclescope::test
