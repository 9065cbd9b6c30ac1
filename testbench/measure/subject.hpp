#pragma once

#include "testbench/measure/architecture.hpp"
#include "testbench/measure/request.hpp"

namespace cyclescope::measure {

/// Bytes of a snippet that follow one another, both for the CPU and in Memory.
struct Region {
    std::uint32_t address = 0;
    std::uint32_t place = 0;
    std::vector<std::uint8_t> bytes;
};

/// Addresses from `first` up to, but not including, `end`.
struct Span {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    bool contains(std::uint32_t address) const { return address - first < end - first; }
    bool operator==(const Span&) const = default;
};

/// A snippet, assembled or loaded, and placed on a platform. Addresses are as on the bus.
struct Subject {
    static constexpr std::uint32_t nowhere = ~0U;

    /// `placed` says that the origin is the user's choice. Throws InputError.
    Subject(const Snippet& snippet, const assembler::Options& options, const Architecture& architecture,
            const Platform& platform, bool placed);

    /// The source line of the byte at `address`, or else just the snippet's name and the address.
    Location locate(std::uint32_t address) const;

    std::string name;
    assembler::Program program;
    std::vector<Region> regions;
    std::vector<Span> code;          ///< a run ends when control leaves these
    bool callees_outside = false;    ///< unless a call is under way, and the bytes are there
    std::vector<std::uint32_t> ends; ///< just past the code, and past the data that follows it
    std::size_t bytes = 0;           ///< that count as its size
    std::uint32_t entry = 0;
    std::uint32_t entry_pc = 0; ///< with the 68000's top byte
    std::uint32_t from = nowhere;
    std::uint32_t to = nowhere;
};

} // namespace cyclescope::measure
