#pragma once

#include "modules/isa/isa.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cyclescope::platforms {

enum class Region { ntsc, pal };

constexpr std::string_view name_of(Region region) {
    return region == Region::pal ? "PAL" : "NTSC";
}

/// A button of the first pad, held from the start of frame `first` to the end of frame `last`. Frames count
/// from 0.
struct Press {
    std::string button; ///< in lower case; a system throws InputError for one that its pad lacks
    std::uint64_t first = 0;
    std::uint64_t last = 0;
};

/// Bytes to put in the main CPU's address space before it starts. ROM takes them too.
struct Poke {
    std::uint32_t address = 0;
    std::vector<std::uint8_t> bytes;
};

/// The choices that a user makes in setting up a system.
struct Options {
    std::optional<isa::Cpu> cpu;              ///< flat only
    std::optional<std::uint32_t> load;        ///< flat only
    std::optional<Region> region;             ///< by default, what the cartridge asks for
    std::filesystem::path ipl;                ///< a dump of the S-SMP's boot ROM
    std::optional<std::uint64_t> apu_crystal; ///< in hertz
    bool tmss = false;                        ///< a Mega Drive that locks its VDP until it is given the key
    bool six_buttons = false;                 ///< on the Mega Drive's first pad
    bool border = false;                      ///< round the Mega Drive's picture
    std::vector<Press> presses;
    std::vector<Poke> pokes;
};

/// A user's program, as read from its file.
struct Image {
    std::string name; ///< for messages
    std::vector<std::uint8_t> bytes;
};

} // namespace cyclescope::platforms
