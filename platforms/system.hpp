#pragma once

#include "modules/bus/master.hpp"
#include "modules/bus/register.hpp"
#include "platforms/options.hpp"
#include "waves/trace.hpp"

namespace cyclescope::platforms {

/// One frame: three bytes a pixel, red first, row by row. It is a view, good until the machine runs again.
struct Picture {
    int width = 0;
    int height = 0;
    std::span<const std::uint8_t> rgb;
};

/// A memory that can be dumped, in the console's byte order.
struct Space {
    std::string_view name;
    std::vector<std::uint8_t> bytes;
};

/// A register of the main CPU, ready to be read.
struct Reading {
    std::string_view name;
    unsigned bits;
    std::function<std::uint32_t()> get;
};

template <class State>
std::vector<Reading> readings(const State& state, std::span<const bus::Register<State>> registers) {
    std::vector<Reading> result;
    for (const bus::Register<State>& source : registers) {
        result.push_back({source.name, source.bits, [&state, get = source.get] { return get(state); }});
    }
    return result;
}

/// Something that a chip did.
struct Event {
    waves::Time time; ///< in picoseconds
    std::uint32_t address = 0;
    std::uint32_t data = 0;
};

using Listener = std::function<void(const Event&)>;

/// A kind of Event that claims and decoders can ask for, such as "dsp.write". It costs nothing until
/// subscribed to. Each source's events come in time order; those of different sources need not.
struct EventSource {
    std::string_view name;
    std::function<void(Listener)> subscribe; ///< call it before the run; it may be called many times
};

/// Where to stop, counted from power-on. The run ends at the first instruction boundary where any of them
/// holds.
struct Limits {
    std::optional<std::uint64_t> frames;
    std::optional<std::uint64_t> cycles; ///< of the main CPU
    std::optional<Tick> tick;            ///< of the main CPU's clock domain
    std::function<bool()> condition;     ///< tested after each instruction
};

/// A whole machine with a program in it: what `run` and `profile` drive.
class System : public sc_core::sc_module {
public:
    /// What a machine has to show.
    struct Abilities {
        bool frames = false;  ///< it counts frames
        bool picture = false; ///< it draws them too
        bool sound = false;
    };

    /// Simulates until a limit is reached, and leaves every chip at the main CPU's time. Call it again to go
    /// on.
    void run(const Limits& limits);

    virtual Abilities abilities() const = 0;
    /// Of a machine that has frames.
    virtual std::optional<Region> region() const { return std::nullopt; }

    // ---- The main CPU

    virtual isa::Cpu cpu() const = 0;
    /// Its clock, account of time, probes and debug access.
    virtual bus::Master& master() = 0;
    virtual std::vector<Reading> registers() = 0;
    virtual isa::Mode mode() const { return {}; }
    /// Why the machine has stopped for good, if it has: "double bus fault".
    virtual std::optional<std::string> fault() const = 0;
    virtual std::optional<std::uint8_t> peek(std::uint32_t address) { return master().peek(address); }
    virtual bool poke(std::uint32_t address, std::uint8_t value) { return master().poke(address, value); }

    // ---- Results

    virtual std::vector<Space> spaces() = 0;

    /// Frames completed.
    std::uint64_t frames() const { return frames_; }
    /// The ticks of one scan line; 0 on a machine without frames.
    virtual Tick line_ticks() const { return 0; }
    /// The last frame that was completed.
    virtual Picture picture() const { return {}; }
    /// Called as each frame is completed, with the tick at which that happened.
    std::vector<std::function<void(Tick)>> on_frame;
    /// Given the DSP's output as it is made: left and right samples in turn.
    std::function<void(std::span<const std::int16_t>)> on_sound;

    /// What the machine's other chips can report. The main CPU is watched with a bus::Probe.
    virtual std::vector<EventSource> event_sources() { return {}; }

    /// Declares every chip's signals in `trace` and records them until stop_trace(). Call both while paused.
    virtual void start_trace(waves::Trace& trace) = 0;
    virtual void stop_trace() = 0;

protected:
    System(const sc_core::sc_module_name& name, const Options& options)
        : sc_module(name), pokes_(options.pokes) {}

    /// A machine calls this when a frame ends, no later than the main CPU's next bus cycle.
    void end_frame(Tick tick);
    /// The run is only waiting for the main CPU's instruction to end.
    bool at_frame_limit() const { return frame_limit_ && frames_ >= *frame_limit_; }
    /// The main CPU is between two instructions, and is testing Limits::condition on its thread.
    bool in_condition() const { return in_condition_; }
    /// A run is about to begin, with its limits in force.
    virtual void resume() {}
    /// Brings the chips that are run on demand up to the main CPU's time.
    virtual void catch_up() {}

    void start_of_simulation() override;

private:
    std::vector<Poke> pokes_;
    std::uint64_t frames_ = 0;
    std::optional<std::uint64_t> frame_limit_;
    bool in_condition_ = false;
};

} // namespace cyclescope::platforms
