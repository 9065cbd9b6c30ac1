#pragma once

#include "testbench/assembler/assembler.hpp"

#include <functional>
#include <optional>

namespace cyclescope::measure {

inline constexpr std::uint64_t default_max_runs = std::uint64_t{1} << 24;
inline constexpr std::uint64_t default_max_cycles = 10'000'000;
inline constexpr std::size_t max_expectations = 64;

/// The code to measure. Places are expressions that may use its symbols; empty ones take their defaults.
struct Snippet {
    std::filesystem::path file; ///< if empty, `text` is the source
    std::string text;
    std::string name = "<code>"; ///< what messages call `text`
    int first_line = 1;          ///< the number of the first line of `text`
    std::vector<std::filesystem::path> include_folders;
    assembler::Dialect dialect = assembler::Dialect::automatic;

    bool binary = false; ///< `file` is machine code, whose first byte is at the origin
    /// "FIRST..LAST", inclusive: the part of a binary that is the snippet. It may call and read the rest.
    std::string range;

    std::string entry; ///< where runs start; by default at the first instruction
    std::string from;  ///< the clock starts when control first gets here; runs that never do are left out
    std::string to;    ///< a run ends when control gets here, after the clock has started
};

/// One of `count` equal parts of a sweep, numbered from 1.
struct Shard {
    unsigned index = 1;
    unsigned count = 1;
};

/// Reads "I/N". Throws InputError.
Shard shard_named(std::string_view text);

/// What to measure. Texts are as `cyclescope time` takes them in its options of the same names.
struct Request {
    Snippet snippet;
    isa::Cpu cpu = isa::Cpu::m68000;
    std::string platform = "flat";
    std::map<std::string, std::string> settings; ///< of the platform: `--with`
    assembler::Symbols defines;
    std::optional<std::uint32_t> origin;

    std::vector<std::string> set;    ///< "NAME=VALUE"
    std::vector<std::string> ranges; ///< "NAME=LO..HI[:STEP]": `--for`
    std::vector<std::string> assume;
    std::vector<std::string> expect;

    /// By default 2^24; the number of samples then also allows for how long a run takes.
    std::optional<std::uint64_t> max_runs;
    std::uint64_t max_cycles = default_max_cycles;
    bool with_stalls = true; ///< on a console, also sweep the starting phases

    unsigned jobs = 0;   ///< threads; 0 for one a core. It never changes a result.
    bool batches = true; ///< false makes each run by itself, which is slower and gives the same: for tests
    /// Told the fraction done, on the calling thread, about once a second while a sweep is long.
    std::function<void(double)> progress;
};

/// Two routines that start from the same state.
struct Comparison {
    Request request; ///< with the first routine, and no expectations
    Snippet second;
    /// Expressions on which the two must agree. With none: every register, flag and byte of memory but the
    /// free stack, and where control goes.
    std::vector<std::string> outputs;
};

} // namespace cyclescope::measure
