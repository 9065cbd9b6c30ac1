#pragma once

#include "modules/bus/port.hpp"
#include "modules/m68000/core.hpp"
#include "modules/spc700/core.hpp"
#include "modules/w65c816/core.hpp"
#include "testbench/measure/memory.hpp"
#include "testbench/measure/result.hpp"

#include <memory>
#include <variant>

// What `--on` chooses. To add a platform, write a Platform and its Board in a file under boards/, and list
// its factory at the end of this file and in platform.cpp. boards/flat.cpp is the smallest example.

namespace cyclescope::measure {

/// A CPU with its bus and devices, on which one thread runs a snippet millions of times.
///
/// The engine sets the core's State, steps it, and reads the time from the Port, whose ticks are master
/// clocks. The board serves the Port. It passes RAM and ROM accesses to its Memory, where inputs are found,
/// and so it maps only Memory::code_pages(), and those only for fetching. It never raises an interrupt.
class Board {
public:
    using AnyCore = std::variant<w65c816::Core*, spc700::Core*, m68000::Core*>;

    virtual ~Board() = default;

    virtual AnyCore core() = 0;
    virtual bus::Port& port() = 0;

    /// Puts the devices and the Port's account as a run finds them. With no phase, periodic stalls are off;
    /// with one, which is below Phases::count, they are on. What follows must not depend on earlier runs.
    virtual void start(std::optional<std::uint64_t> /*phase*/) { port().restore({}); }
    /// Passes the time of what the last instruction set going and the CPU would wait for, such as a DMA.
    /// It is not called after a run with no phase that has used no device.
    virtual void finish() {}

    /// The wait states of the page of memory at `address`, if while no device has been used it is as plain as
    /// a mapped one. The board then sees only the first access to it, and those at the horizon.
    virtual std::optional<Tick> plain_wait(std::uint32_t /*address*/) const { return std::nullopt; }
    /// Whether that also holds with periodic stalls, because the horizon covers them all.
    virtual bool plain_with_stalls() const { return true; }

    /// Whether the instruction `bytes` at `address` may have time to pass after its last cycle.
    virtual bool may_wait_after(std::uint32_t /*address*/, std::span<const std::uint8_t> /*bytes*/) const {
        return false;
    }
    /// Passes that time. It is told the instruction's first byte, and the cycles that it took.
    virtual void wait_after(std::uint8_t /*opcode*/, std::uint64_t /*cycles*/) {}

    /// For `--set` and expressions on an I/O register. Presets come after start(). Both may refuse.
    virtual bool preset(std::uint32_t /*address*/, std::uint8_t /*value*/) { return false; }
    virtual std::optional<std::uint8_t> peek(std::uint32_t /*address*/) { return std::nullopt; }

    /// The board must set a bit of its own choice here whenever a run uses a device. While this is 0 and no
    /// phase is given, the engine goes back in time by restoring only the State, the Port's account and the
    /// Memory. Otherwise it calls start(), and clears this afterwards.
    unsigned devices_used = 0;
    /// Further bits for Platform::phases(), for what needs no start() after its use. They are never cleared.
    unsigned memories_used = 0;
    /// What setting its devices up has cost the latest run, as so many bus cycles. It makes samples smaller.
    unsigned set_up_work = 0;
};

/// A Board that holds a bare core and is its Handler.
template <class Core>
class CoreBoard : public bus::Handler, public Board {
public:
    AnyCore core() override { return &core_; }
    bus::Port& port() override { return port_; }

protected:
    CoreBoard(Memory& memory, bus::Geometry geometry, unsigned ticks_per_cycle)
        : memory_(memory), port_(*this, geometry, ticks_per_cycle), core_(port_) {}

    Memory& memory_;
    bus::Port port_;
    Core core_;
};

/// What lies at an address of the CPU.
struct Place {
    enum class Kind { ram, rom, io }; ///< `io` is all that is not memory, open bus included

    Kind kind = Kind::ram;
    /// Where Memory keeps the byte: one address of the CPU that all its mirrors share. Reports show it.
    /// Within a page of the Port, addresses and places run in step.
    std::uint32_t address = 0;
};

/// The moments at which a run may start, relative to the periodic stalls.
struct Phases {
    std::uint64_t count = 1;
    bool complete = true;                 ///< every possible start behaves as one of them
    std::vector<std::string> assumptions; ///< the display and HDMA settings, and so on
};

/// A machine to time snippets on. All threads share it.
class Platform {
public:
    virtual ~Platform() = default;

    virtual Place locate(std::uint32_t address) const = 0;
    virtual std::unique_ptr<Board> make_board(Memory& memory) const = 0;
    /// Is told every bit of Board::devices_used and memories_used that a run without stalls set, and the
    /// longest such run.
    virtual Phases phases(unsigned /*devices_used*/, Tick /*longest*/) const { return {}; }

    Frequency clock;          ///< of the Port's ticks
    bool console = true;      ///< whether to report master clocks and stalls
    std::uint32_t origin = 0; ///< where code goes by default
    /// The pointers' values, by their names in registers(): the stack pointer, a0-a6, usp, DB. Others are 0.
    std::vector<Value> pointers;
    std::vector<std::string> assumptions; ///< printed with every result
};

struct PlatformOptions {
    isa::Cpu cpu;
    std::string name;                            ///< as given to `--on`, in lower case
    std::map<std::string, std::string> settings; ///< from `--with KEY=VALUE`; only keys that it has listed

    /// Whether a setting is `other` and not `usual`, its default. Throws InputError if it is neither.
    bool chooses(const std::string& key, const std::string& usual, const std::string& other) const;
};

/// Throws InputError for an unknown name or setting, or a CPU that the platform lacks.
std::unique_ptr<Platform> make_platform(PlatformOptions options);

std::unique_ptr<Platform> make_apu(const PlatformOptions& options);
std::unique_ptr<Platform> make_flat(const PlatformOptions& options);
std::unique_ptr<Platform> make_megadrive(const PlatformOptions& options);
std::unique_ptr<Platform> make_sa1(const PlatformOptions& options);
std::unique_ptr<Platform> make_snes(const PlatformOptions& options);

} // namespace cyclescope::measure
