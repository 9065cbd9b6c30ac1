#pragma once

#include "modules/isa/isa.hpp"
#include "testbench/profile/spent.hpp"

#include <deque>
#include <functional>
#include <vector>

namespace cyclescope::profile {

/// Where a call, a trap, an interrupt or the start of the run has led.
struct Routine {
    std::string name;
    std::uint32_t address = 0;
    std::string kind; ///< how it was first entered: "start", "call", "trap", "NMI", "IRQ" or "level 6"
    std::uint64_t calls = 0;
    Spent inclusive; ///< with its callees, and without the interrupts that broke into either
    Spent exclusive;
    Spread each; ///< the inclusive time of the calls that were seen from start to end
};

/// A routine as reached by one chain of callers.
struct Path {
    static constexpr std::uint32_t none = ~0U;

    std::uint32_t parent = none; ///< an earlier Path; none for the start and for an interrupt
    std::uint32_t routine = 0;
    Tick ticks = 0; ///< exclusive
};

/// The code from one label up to the next, however it was reached.
struct Stretch {
    std::string name;
    std::uint32_t address = 0;
    std::uint64_t passes = 0; ///< times that the instruction at the label ran
    std::uint64_t cycles = 0;
    Tick ticks = 0;
};

/// The time from one instruction to another.
struct Interval {
    std::string from;
    std::string to;
    Spent total;
    Spread each;
    Spread uninterrupted;      ///< the same, less the time in interrupts
    std::uint64_t repeats = 0; ///< times that `from` was passed again before `to`
    bool open = false;         ///< the run ended after `from` and before `to`
};

struct Frame {
    std::uint64_t number = 0;
    Tick start = 0;
    Tick ticks = 0;
    Tick idle = 0;
    Lost lost{}; ///< busy or idle; slow regions are left out

    double load() const { return 1 - static_cast<double>(idle) / static_cast<double>(ticks); }
};

struct Result {
    std::string system;
    std::string region; ///< empty on a machine without frames
    isa::Cpu cpu = isa::Cpu::m68000;
    Frequency clock;
    bool started = true; ///< false if Request::start never held
    Tick start = 0;
    Spent elapsed; ///< the sum of the routines' exclusive times
    Tick idle = 0;
    std::uint64_t instructions = 0;

    std::vector<Routine> routines;
    std::vector<Path> paths;
    std::vector<Stretch> stretches; ///< that ran; none without symbols
    std::vector<Interval> intervals;
    std::deque<Frame> frames; ///< the complete ones

    std::optional<bool> until_met;
    std::optional<std::string> fault;
    std::vector<std::string> warnings;

    double seconds() const { return static_cast<double>(elapsed.ticks) / clock.hertz(); }
};

/// Takes a report piece by piece, as a long run has too many frames to hold as text.
using Writer = std::function<void(std::string_view)>;

/// Tables of the `top` routines and labels.
void write_text(const Result& result, std::size_t top, const Writer& write);
void write_json(const Result& result, const Writer& write);
/// The folded stacks that flamegraph.pl and speedscope read, in master clocks.
void write_folded(const Result& result, const Writer& write);

/// The routines, with the most exclusive time first.
std::vector<const Routine*> ranked(const Result& result);

/// The highest load in each run of `size` frames.
struct LoadGroups {
    std::size_t size = 1;
    std::vector<double> loads;
};

/// In at most `most` groups.
LoadGroups group_loads(const std::deque<Frame>& frames, std::size_t most);

} // namespace cyclescope::profile
