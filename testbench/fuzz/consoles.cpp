// Any program on each console. It must reach the end of its run, in the same state as it does in lockstep.

#include "platforms/load.hpp"
#include "testbench/fuzz/targets.hpp"

#include <cstdlib>

namespace cyclescope::fuzz {
namespace {

/// A file of `size` bytes that ends with the input's last `tail`, where the vectors or registers are. The
/// rest of the input is repeated to fill it.
platforms::Image file_of(std::string_view input, std::size_t size, std::size_t tail) {
    platforms::Image image{"input"};
    if (input.size() > tail) {
        const std::string_view body = input.substr(0, input.size() - tail);
        while (image.bytes.size() < size) {
            image.bytes.insert(image.bytes.end(), body.begin(), body.end());
        }
        image.bytes.resize(size - tail);
        image.bytes.insert(image.bytes.end(), body.end(), input.end());
    }
    return image;
}

/// SystemC elaborates once in a context, so each run gets a new one.
class Kernel {
public:
    Kernel() {
        sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = new sc_core::sc_simcontext;
    }
};

struct Ending {
    std::vector<std::uint64_t> counts; ///< of time, by its causes, and the registers
    std::vector<std::vector<std::uint8_t>> memories;
    std::vector<std::int16_t> sound;
    std::optional<std::string> fault;

    bool operator==(const Ending&) const = default;
};

Ending ending_of(const platforms::Image& image, std::string_view system, Tick ticks, bool lockstep) {
    const Kernel kernel;
    bus::Scheduler scheduler(lockstep);
    const std::unique_ptr<platforms::System> console = platforms::load(image, system, {}, scheduler);
    Ending ending;
    console->on_sound = [&](std::span<const std::int16_t> samples) {
        ending.sound.insert(ending.sound.end(), samples.begin(), samples.end());
    };
    console->run({.tick = ticks});

    const bus::Port& port = console->master().port();
    ending.counts = {port.now(), port.cycles(), console->frames()};
    for (const bus::Stall cause : bus::all_stalls) {
        ending.counts.push_back(port.lost(cause));
    }
    for (const platforms::Reading& reading : console->registers()) {
        ending.counts.push_back(reading.get());
    }
    for (platforms::Space& space : console->spaces()) {
        ending.memories.push_back(std::move(space.bytes));
    }
    const std::span<const std::uint8_t> picture = console->picture().rgb;
    ending.memories.emplace_back(picture.begin(), picture.end());
    ending.fault = console->fault();
    return ending;
}

void check(const platforms::Image& image, std::string_view system, Tick ticks) {
    if (ending_of(image, system, ticks, false) != ending_of(image, system, ticks, true)) {
        std::abort();
    }
}

// Each runs for about 20 ms: a little over a frame.

void snes_program(std::string_view input) {
    check(file_of(input, 0x8000, 0x40), "snes", 400'000);
}

void megadrive_program(std::string_view input) {
    check(file_of(input, 0x8000, 0), "megadrive", 1'000'000);
}

void sound_program(std::string_view input) {
    check(file_of(input, 0x10180, 0x80), "apu", 20'000);
}

} // namespace

Targets console_targets() {
    return {{"snes-program", snes_program},
            {"megadrive-program", megadrive_program},
            {"spc-program", sound_program}};
}

} // namespace cyclescope::fuzz
