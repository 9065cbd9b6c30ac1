#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

/// What the three instruction sets share. Nothing here needs SystemC, and every function is thread-safe.
namespace cyclescope::isa {

enum class Cpu { w65c816, spc700, m68000 };

/// "65816", "spc700" or "68000".
std::string_view name_of(Cpu cpu);

/// The reverse, in any letter case. Throws InputError, which lists the names.
Cpu cpu_named(std::string_view name);

/// The 65816's modes, on which its instructions' lengths and effects depend. The other CPUs ignore them.
struct Mode {
    bool m = true;  ///< the accumulator has 8 bits
    bool x = true;  ///< the index registers have 8 bits
    bool e = false; ///< emulation mode, which implies m and x

    bool operator==(const Mode&) const = default;
};

/// A part of a register that instructions read and write as a whole.
struct Lane {
    enum class Role {
        data,    ///< an accumulator, index or data register, or a condition flag
        pointer, ///< an address register, stack pointer, direct page or bank
        mode,    ///< a width, decimal, interrupt or privilege flag
    };

    std::string_view name; ///< the register, as its core's registers() names it: "d0", "C", "flag.z"
    std::uint32_t mask;    ///< the lane's bits in that register
    Role role;
};

/// A set of lanes: bit i stands for InstructionSet::lanes[i].
using Lanes = std::uint64_t;

enum class Flow {
    next,    ///< falls through
    branch,  ///< falls through or goes to the target, by a condition
    jump,    ///< always goes elsewhere
    call,    ///< pushes a return address and goes elsewhere
    returns, ///< pulls the address to go to
    trap,    ///< always takes an exception: BRK, COP, TRAP, an illegal opcode
    halt,    ///< stops the CPU, or waits for an interrupt
};

/// What one instruction does to the registers, for every value that they may hold.
///
/// Only `reads` and memory decide its bus cycles, its time, its results and whether it faults. The entry to
/// an exception is described for Flow::trap alone, not for an interrupt, address error, division by zero,
/// CHK, TRAPV or privilege violation. The program counter is no lane.
struct Facts {
    unsigned length = 0; ///< in bytes
    Lanes reads = 0;
    Lanes writes = 0;  ///< surely overwritten: the old value lives on only through `reads`
    Lanes changes = 0; ///< `writes`, and the lanes that it may either overwrite or leave as they are
    Flow flow = Flow::next;
    std::optional<std::uint32_t> target; ///< of a branch, jump or call, if the instruction itself gives it
    bool timed_by_data = false;          ///< its operands may decide how many cycles it takes

    /// Whether its time, or where it leads, can depend on data. A fault and a return's address do not count,
    /// nor does the 65816's cycle for a direct page that is not aligned. The Mode makes no difference.
    bool can_vary() const {
        return timed_by_data || flow == Flow::branch ||
               ((flow == Flow::jump || flow == Flow::call) && !target);
    }
};

struct Disassembly {
    std::string text;    ///< assembles to the same bytes at the same address and Mode, in the default dialect
    unsigned length = 0; ///< in bytes; 0 only if there were none
    bool legal = true;   ///< false for an illegal or cut-off instruction, whose text is a data directive
};

/// One CPU's instructions. `bytes` begin with the instruction at `address`, and may go on past it.
struct InstructionSet {
    Cpu cpu;
    unsigned longest; ///< the length of the longest instruction
    std::span<const Lane> lanes;
    Disassembly (*disassemble)(std::span<const std::uint8_t> bytes, std::uint32_t address, Mode mode);
    /// Missing bytes count as zeros. It allocates nothing, but a hot loop should keep the result.
    Facts (*facts)(std::span<const std::uint8_t> bytes, std::uint32_t address, Mode mode);
};

} // namespace cyclescope::isa
