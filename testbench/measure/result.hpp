#pragma once

#include "modules/bus/stall.hpp"
#include "modules/isa/isa.hpp"
#include "support/error.hpp"
#include "support/frequency.hpp"

#include <filesystem>
#include <map>
#include <vector>

namespace cyclescope::measure {

/// A name as `--set` takes it, such as "A", "d0.w" or "mem8[$10]", and a value.
struct Value {
    std::string name;
    std::int64_t value = 0;

    bool operator==(const Value&) const = default;
};

/// The inputs of one run: all that replay() needs.
struct Input {
    std::vector<Value> values;
    std::optional<std::uint64_t> phase; ///< the starting phase, if periodic stalls were on

    bool operator==(const Input&) const = default;
};

struct Extremes {
    std::int64_t min = 0;
    std::int64_t max = 0;
    Input best;  ///< the first input that gives `min`
    Input worst; ///< the first that gives `max`
};

/// An input that was found or given with `--for`. Neighbouring bytes are one: "mem8[$10..$13]".
struct Swept {
    std::string name;
    double bits = 0; ///< the base-2 logarithm of its number of values
};

/// How much of the inputs a sweep covered.
struct Coverage {
    /// Combinations of inputs that were tried and that the assumptions allow. Where there are more than the
    /// limit in all, inputs that a path does not read are not counted for it.
    std::uint64_t runs = 0;
    std::uint64_t excluded = 0; ///< by an assumption, or by never getting to Snippet::from
    bool exhaustive = false;
    std::vector<Swept> inputs;
    bool more_inputs = false; ///< there is more memory among them than is listed
};

struct Ending {
    std::string kind;          ///< "passed the end", "returned", "jumped out" or "reached the stop"
    std::uint32_t address = 0; ///< of the last instruction run
    Location where;
    std::optional<std::uint32_t> destination; ///< of the first run that jumped out
    std::uint64_t runs = 0;
    std::int64_t min_cycles = 0;
    std::int64_t max_cycles = 0;
};

/// All the runs with one kind of fault. The place and the input are those of the first.
struct Fault {
    /// "endless loop", "halt", "incomplete instruction", "end of the bank", "brk", "cop", or a 68000
    /// exception: "address error".
    std::string kind;
    std::string detail;
    std::uint32_t address = 0;
    Location where;
    std::uint64_t runs = 0;
    Input input;
};

struct Expectation {
    std::string text;
    std::uint64_t failures = 0;
    std::optional<Input> counterexample;
    std::vector<Value> seen; ///< what its names stood for in the counterexample
};

/// What one run spent on a line.
struct Activity {
    std::uint64_t count = 0; ///< times that it was run
    std::uint64_t cycles = 0;
    Tick master_clocks = 0;
    /// The bus cycles of its first time, a letter each: `f` fetch, `r` read, `w` write, `d` dummy access,
    /// `v` vector, `-` idle.
    std::string bus;
};

/// An instruction or a piece of data. An instruction that ran but is not in the source has a line too.
struct Line {
    enum class Branch { none, both_ways, never_taken, always_taken };

    std::uint32_t address = 0;
    std::vector<std::uint8_t> bytes;
    std::string text;
    Location where;
    bool data = false;
    bool reached = false; ///< by any run
    Branch branch = Branch::none;
    Activity best;
    Activity worst;
};

/// Master clocks over the starting phases.
struct WithStalls {
    Extremes master_clocks;
    std::map<bus::Stall, Tick> causes; ///< the most that a run lost to each; slow regions are left out
    std::uint64_t phases = 0;
    std::uint64_t runs = 0;
    bool exhaustive = false;
    bool complete = false; ///< every possible start behaves as one of the phases
    std::vector<std::string> assumptions;
};

/// From the strongest to the weakest.
enum class Verdict {
    proved,    ///< true of every input
    held,      ///< true of a sample, or of one scenario
    unsettled, ///< only of a claim: a sample did not reach its extreme, though an input outside it might
    refuted,   ///< false of some input, or a run faulted
};

std::string_view name_of(Verdict verdict);

struct Result {
    isa::Cpu cpu = isa::Cpu::m68000;
    std::string platform;
    Frequency clock; ///< of master clocks, or on `flat` of CPU cycles
    std::size_t bytes = 0;
    Coverage coverage;

    // These leave out faulted runs, and are empty if there are no others.
    std::optional<Extremes> cycles;        ///< over the starting phases too, if the code uses a device
    std::optional<Extremes> master_clocks; ///< on a console
    std::optional<WithStalls> with_stalls; ///< on a console
    std::map<std::int64_t, std::uint64_t> histogram; ///< runs by cycles
    bool uses_devices = false;                       ///< which may answer otherwise at another moment
    std::vector<Ending> endings;
    std::vector<std::string> clobbers; ///< what some run leaves changed, and the memory written
    bool more_clobbers = false;        ///< there is more memory among them than is listed
    int stack_bytes = 0;               ///< the most that a run pushed

    std::vector<Expectation> expectations; ///< in the order of Request::expect
    std::uint64_t failures = 0;            ///< runs that failed any of them
    std::optional<Input> counterexample;   ///< the first of those
    std::vector<Fault> faults;

    std::vector<Line> lines;
    std::uint32_t origin = 0;             ///< of the first instruction run
    std::vector<Value> defaults;          ///< the modes and pointers that were neither set nor swept
    std::vector<std::string> assumptions; ///< all that the verdict rests on, as sentences to print
    std::vector<std::string> warnings;
    std::vector<std::filesystem::path> files; ///< that were read

    /// The code waits for a device, so that its cycles depend on when it starts.
    bool depends_on_phase() const { return cycles && (cycles->best.phase || cycles->worst.phase); }
    bool holds() const { return failures == 0 && faults.empty(); }
    /// Whether runs of this code that cover `inputs` leave nothing untried: a device could answer otherwise
    /// at another moment.
    bool settled_by(const Coverage& inputs, bool at_every_moment = false) const {
        return inputs.exhaustive && (!uses_devices || at_every_moment);
    }
    /// Of the expectations and the faults.
    bool conclusive() const { return settled_by(coverage, with_stalls && with_stalls->exhaustive); }
    Verdict verdict() const;
    /// The run most worth a look: the counterexample, or a fault's input, or else the slowest.
    Input telling_input() const;
};

/// An output on which two routines disagree, and the first input that shows it.
struct Difference {
    std::string output;
    std::uint64_t runs = 0;
    Input input;
    std::int64_t first = 0;
    std::int64_t second = 0;
};

struct ComparisonResult {
    Result first; ///< each by itself
    Result second;
    Coverage coverage; ///< of the two together
    std::vector<std::string> outputs;
    std::vector<Difference> differences;
    std::uint64_t failures = 0; ///< runs with any difference
    std::uint64_t faulted = 0;  ///< runs in which either faulted
    /// What the second saves on the same input: the first's time less its own.
    std::optional<Extremes> cycles_saved;
    std::optional<Extremes> master_clocks_saved; ///< on a console

    std::int64_t bytes_saved() const;
    bool equivalent() const;
    bool conclusive() const { return first.settled_by(coverage) && second.settled_by(coverage); }
    Verdict verdict() const;
};

} // namespace cyclescope::measure
