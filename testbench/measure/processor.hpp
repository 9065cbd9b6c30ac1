#pragma once

#include "modules/bus/cpu_lanes.hpp"
#include "testbench/measure/platform.hpp"

namespace cyclescope::measure {

using SavedState = std::variant<w65c816::State, spc700::State, m68000::State>;

/// The widths of a 65816 as a small number; 0 for its default, and for the other CPUs.
using ModeKey = std::uint8_t;
inline constexpr std::size_t mode_keys = 8;

constexpr isa::Mode mode_of(ModeKey key) {
    return {.m = (key & 2) == 0, .x = (key & 1) == 0, .e = (key & 4) != 0};
}

struct Status {
    std::uint32_t pc = 0; ///< as on the address bus
    ModeKey mode = 0;
    std::uint8_t event = 0; ///< the core's own Event; 0 for none

    /// All three as one number, which is never 0.
    std::uint64_t key() const { return pc | std::uint64_t{mode + 1U + (event << 8U)} << 32; }
};

inline Status status_of(const w65c816::State& state) {
    const unsigned wide = (~state.modes & (w65c816::flag::m | w65c816::flag::x)) / w65c816::flag::x;
    return {state.address(), static_cast<ModeKey>(wide + 4 * state.e),
            static_cast<std::uint8_t>(state.event)};
}

inline Status status_of(const spc700::State& state) {
    return {state.pc, 0, static_cast<std::uint8_t>(state.event)};
}

inline Status status_of(const m68000::State& state) {
    return {state.pc & 0xFF'FFFF, 0, static_cast<std::uint8_t>(state.event)};
}

inline auto registers_of(const w65c816::State& /*state*/) {
    return w65c816::registers();
}

inline auto registers_of(const spc700::State& /*state*/) {
    return spc700::registers();
}

inline auto registers_of(const m68000::State& /*state*/) {
    return m68000::registers();
}

/// The first bytes of an instruction: enough for the longest of any CPU.
using InstructionBytes = std::array<std::uint8_t, 10>;

/// What a return instruction pulls.
struct StackTop {
    std::uint32_t address;
    unsigned status_bytes; ///< before the return address
    unsigned address_bytes;
};

/// Any of the CPUs behind one face, so that the engine is compiled once. Registers go by their index in the
/// core's registers().
class Processor {
    template <class State>
    struct RegisterFile {
        State* state;
        const bus::Register<State>* table;
    };

    std::variant<RegisterFile<w65c816::State>, RegisterFile<spc700::State>, RegisterFile<m68000::State>>
        file_;

    /// Calls `action` with the core's State and its registers().
    template <class Action>
    [[gnu::always_inline]] auto on_registers(Action action) const {
        if (const auto* file = std::get_if<0>(&file_)) {
            return action(*file->state, file->table);
        }
        if (const auto* file = std::get_if<1>(&file_)) {
            return action(*file->state, file->table);
        }
        return action(*std::get<2>(file_).state, std::get<2>(file_).table);
    }

public:
    virtual ~Processor() = default;

    virtual std::vector<std::string_view> register_names() const = 0;

    // A sweep calls these in every run, so they are inline and not virtual.

    [[gnu::always_inline]] std::uint32_t get(unsigned index) const {
        return on_registers(
            [index](const auto& state, const auto* table) { return table[index].get(state); });
    }

    /// Replaces the bits of `mask` with those of `value`.
    [[gnu::always_inline]] void deposit(unsigned index, std::uint32_t mask, std::uint32_t value) {
        on_registers([=](auto& state, const auto* table) {
            table[index].set(state, (table[index].get(state) & ~mask) | (value & mask));
        });
    }

    void save(SavedState& saved) const {
        on_registers(
            [&]<class State>(const State& state, const auto* /*table*/) { saved.emplace<State>(state); });
    }

    void restore(const SavedState& saved) {
        on_registers(
            [&]<class State>(State& state, const auto* /*table*/) { state = std::get<State>(saved); });
    }

    Status status() const {
        return on_registers([](const auto& state, const auto* /*table*/) { return status_of(state); });
    }

    /// Goes to `address`, where `bytes` are, in no time.
    virtual void jump(std::uint32_t address, const InstructionBytes& bytes) = 0;
    /// Overwrites the start of `bytes` with what the CPU has already fetched of the next instruction.
    virtual void recall_prefetch(InstructionBytes& bytes) const = 0;
    /// When the stack pointer is `pointer` and the return instruction is `bytes`.
    virtual StackTop stack_top(std::uint32_t pointer, ModeKey mode, const InstructionBytes& bytes) const = 0;
    /// What an event is called as a fault.
    virtual std::string fault_name(std::uint8_t event) const = 0;

    // Only for one that is on a board.
    virtual std::unique_ptr<bus::Probe> trace(waves::Trace& trace, Frequency clock, bus::Port& port,
                                              bus::Peek peek) = 0;
    /// Shows the final registers in a result of trace().
    virtual void end_trace(bus::Probe& tracer, Tick now) = 0;

protected:
    template <class State>
    void attach(State& state, std::span<const bus::Register<State>> registers) {
        file_ = RegisterFile<State>{&state, registers.data()};
    }
};

/// Registers and nothing else, as the core's State starts.
std::unique_ptr<Processor> make_processor(isa::Cpu cpu);
std::unique_ptr<Processor> make_processor(Board& board);

} // namespace cyclescope::measure
