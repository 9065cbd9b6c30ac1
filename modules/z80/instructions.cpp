// The unprefixed opcodes, and their forms after DD and FD. An opcode is read as the octal digits x, y and z.

#include "modules/z80/alu.hpp"
#include "modules/z80/machine.hpp"

#include <utility>

namespace cyclescope::z80 {
namespace {

/// The register number that means (HL), (IX+d) or (IY+d).
constexpr unsigned in_memory = 6;

/// NZ, Z, NC, C, PO, PE, P and M.
template <unsigned condition>
bool holds(const State& state) {
    constexpr std::array tested{flag::z, flag::c, flag::pv, flag::s};
    return ((state.f & tested[condition / 2]) != 0) == (condition % 2 == 1);
}

template <bool indexed>
std::uint16_t operand_address(Machine& cpu, std::uint16_t hl) {
    if constexpr (indexed) {
        cpu.state.wz = hl + static_cast<std::int8_t>(cpu.fetch());
        cpu.idle(5, cpu.pc - 1);
        return cpu.state.wz;
    }
    return hl;
}

template <unsigned number, bool indexed>
std::uint8_t read_operand(Machine& cpu, std::uint16_t& hl) {
    if constexpr (number == in_memory) {
        return cpu.read(operand_address<indexed>(cpu, hl));
    }
    return cpu.get(number, hl);
}

void jump_relative(Machine& cpu, bool taken) {
    const auto distance = static_cast<std::int8_t>(cpu.fetch());
    if (taken) {
        cpu.idle(5, cpu.pc - 1);
        cpu.jump(cpu.pc + distance);
    }
}

void jump_absolute(Machine& cpu, bool taken) {
    cpu.state.wz = cpu.fetch_word();
    if (taken) {
        cpu.pc = cpu.state.wz;
    }
}

void call_absolute(Machine& cpu, bool taken) {
    cpu.state.wz = cpu.fetch_word();
    if (taken) {
        cpu.extend(1, cpu.pc - 1);
        cpu.call(cpu.state.wz);
    }
}

void transfer_accumulator(Machine& cpu, std::uint16_t address, bool to_register) {
    if (to_register) {
        cpu.state.a = cpu.read(address);
        cpu.state.wz = address + 1;
    } else {
        cpu.write(address, cpu.state.a);
        cpu.state.wz = cpu.state.a << 8 | ((address + 1) & 0xFF);
    }
}

void exchange_with_stack(Machine& cpu, std::uint16_t& hl) {
    State& state = cpu.state;
    state.wz = cpu.read_word(state.sp);
    cpu.extend(1, state.sp + 1);
    cpu.write(state.sp + 1, hl >> 8);
    cpu.write(state.sp, hl);
    cpu.extend(2, state.sp);
    hl = state.wz;
}

/// NOP, EX AF,AF', DJNZ, JR and JR cc.
template <unsigned y>
void run_relative(Machine& cpu) {
    State& state = cpu.state;
    if constexpr (y == 1) {
        state.set_af(std::exchange(state.other_af, state.af()));
    } else if constexpr (y == 2) {
        cpu.extend_m1(1);
        state.bc -= 0x100;
        jump_relative(cpu, state.bc >= 0x100);
    } else if constexpr (y == 3) {
        jump_relative(cpu, true);
    } else if constexpr (y >= 4) {
        jump_relative(cpu, holds<y - 4>(state));
    }
}

template <unsigned y, bool down, bool indexed>
void count_byte(Machine& cpu, std::uint16_t& hl) {
    if constexpr (y == in_memory) {
        const std::uint16_t address = operand_address<indexed>(cpu, hl);
        const std::uint8_t value = cpu.read(address);
        cpu.extend(1, address);
        cpu.write(address, alu::count<down>(cpu.state, value));
    } else {
        cpu.set(y, hl, alu::count<down>(cpu.state, cpu.get(y, hl)));
    }
}

template <unsigned y, bool indexed>
void load_immediate(Machine& cpu, std::uint16_t& hl) {
    if constexpr (y != in_memory) {
        cpu.set(y, hl, cpu.fetch());
    } else if constexpr (indexed) {
        // The sum overlaps the fetch of the value.
        cpu.state.wz = hl + static_cast<std::int8_t>(cpu.fetch());
        const std::uint8_t value = cpu.fetch();
        cpu.extend(2, cpu.pc - 1);
        cpu.write(cpu.state.wz, value);
    } else {
        cpu.write(hl, cpu.fetch());
    }
}

/// Opcodes $00 to $3F.
template <unsigned y, unsigned z, bool indexed>
void run_first_quarter(Machine& cpu, std::uint16_t& hl) {
    constexpr unsigned pair = y / 2;
    constexpr bool odd = y % 2 == 1;
    if constexpr (z == 0) {
        run_relative<y>(cpu);
    } else if constexpr (z == 1 && !odd) { // LD rr,nn
        cpu.pair(pair, hl) = cpu.fetch_word();
    } else if constexpr (z == 1) { // ADD HL,rr
        cpu.await_sum(hl);
        hl = alu::add16(cpu.state, hl, cpu.pair(pair, hl));
    } else if constexpr (z == 2 && pair == 2) {
        cpu.transfer_word(hl, odd);
    } else if constexpr (z == 2) {
        transfer_accumulator(cpu, pair == 3 ? cpu.fetch_word() : cpu.pair(pair, hl), odd);
    } else if constexpr (z == 3) { // INC rr, DEC rr
        cpu.extend_m1(2);
        cpu.pair(pair, hl) += odd ? -1 : 1;
    } else if constexpr (z == 4 || z == 5) {
        count_byte<y, z == 5, indexed>(cpu, hl);
    } else if constexpr (z == 6) {
        load_immediate<y, indexed>(cpu, hl);
    } else {
        alu::adjust<y>(cpu.state, cpu.last_q);
    }
}

/// LD r,r' and HALT. Beside an indexed operand, H and L are themselves.
template <unsigned y, unsigned z, bool indexed>
void run_move(Machine& cpu, std::uint16_t& hl) {
    if constexpr (y == in_memory && z == in_memory) {
        cpu.raise(Event::halted);
    } else if constexpr (y == in_memory) {
        cpu.write(operand_address<indexed>(cpu, hl), cpu.get(z, cpu.state.hl));
    } else {
        cpu.set(y, z == in_memory ? cpu.state.hl : hl, read_operand<z, indexed>(cpu, hl));
    }
}

/// POP, RET, EXX, JP (HL) and LD SP,HL.
template <unsigned y>
void run_pop_column(Machine& cpu, std::uint16_t& hl) {
    State& state = cpu.state;
    if constexpr (y == 6) {
        state.set_af(cpu.pop());
    } else if constexpr (y % 2 == 0) {
        cpu.pair(y / 2, hl) = cpu.pop();
    } else if constexpr (y == 1) {
        cpu.jump(cpu.pop());
    } else if constexpr (y == 3) {
        std::swap(state.bc, state.other_bc);
        std::swap(state.de, state.other_de);
        std::swap(state.hl, state.other_hl);
    } else if constexpr (y == 5) {
        cpu.pc = hl;
    } else {
        cpu.extend_m1(2);
        state.sp = hl;
    }
}

/// JP nn, OUT (n),A, IN A,(n), EX (SP),HL, EX DE,HL, DI and EI.
template <unsigned y>
void run_jump_column(Machine& cpu, std::uint16_t& hl) {
    State& state = cpu.state;
    if constexpr (y == 0) {
        jump_absolute(cpu, true);
    } else if constexpr (y == 2) {
        const std::uint8_t low = cpu.fetch();
        cpu.output(state.a << 8 | low, state.a);
        state.wz = state.a << 8 | ((low + 1) & 0xFF);
    } else if constexpr (y == 3) {
        state.wz = state.a << 8 | cpu.fetch();
        state.a = cpu.input(state.wz++);
    } else if constexpr (y == 4) {
        exchange_with_stack(cpu, hl);
    } else if constexpr (y == 5) {
        std::swap(state.de, state.hl);
    } else {
        state.iff1 = y == 7;
        state.iff2 = y == 7;
        state.last.enabled = y == 7;
    }
}

/// PUSH, CALL nn, and DD or FD after another of the two.
template <unsigned y>
void run_push_column(Machine& cpu, std::uint16_t& hl) {
    State& state = cpu.state;
    if constexpr (y % 2 == 0) {
        cpu.extend_m1(1);
        cpu.push(y == 6 ? state.af() : cpu.pair(y / 2, hl));
    } else if constexpr (y == 1) {
        call_absolute(cpu, true);
    } else {
        // A run of prefixes may never end, so each further one is a step of its own.
        cpu.raise(y == 3 ? Event::ix_prefix : Event::iy_prefix);
    }
}

/// Opcodes $C0 to $FF.
template <unsigned y, unsigned z>
void run_last_quarter(Machine& cpu, std::uint16_t& hl) {
    if constexpr (z == 0) { // RET cc
        cpu.extend_m1(1);
        if (holds<y>(cpu.state)) {
            cpu.jump(cpu.pop());
        }
    } else if constexpr (z == 1) {
        run_pop_column<y>(cpu, hl);
    } else if constexpr (z == 2) {
        jump_absolute(cpu, holds<y>(cpu.state));
    } else if constexpr (z == 3) {
        run_jump_column<y>(cpu, hl);
    } else if constexpr (z == 4) {
        call_absolute(cpu, holds<y>(cpu.state));
    } else if constexpr (z == 5) {
        run_push_column<y>(cpu, hl);
    } else if constexpr (z == 6) {
        alu::accumulate<y>(cpu.state, cpu.fetch());
    } else { // RST
        cpu.extend_m1(1);
        cpu.call(8 * y);
    }
}

template <unsigned opcode, bool indexed>
void run_opcode(Machine& cpu, std::uint16_t& hl) {
    constexpr unsigned x = opcode >> 6;
    constexpr unsigned y = opcode >> 3 & 7;
    constexpr unsigned z = opcode & 7;
    if constexpr (x == 0) {
        run_first_quarter<y, z, indexed>(cpu, hl);
    } else if constexpr (x == 1) {
        run_move<y, z, indexed>(cpu, hl);
    } else if constexpr (x == 2) {
        alu::accumulate<y>(cpu.state, read_operand<z, indexed>(cpu, hl));
    } else {
        run_last_quarter<y, z>(cpu, hl);
    }
}

template <std::uint16_t State::* index>
[[gnu::flatten]] void index_prefix(Unit& unit, bus::Credit credit, unsigned pc, unsigned steps,
                                   std::uint16_t& /*hl*/, unsigned last_q) {
    Machine cpu{unit, credit, static_cast<std::uint16_t>(pc), steps, last_q};
    cpu.execute_indexed(cpu.state.*index);
}

/// Whether a prefix changes more than which register `hl` is. The other opcodes share their code.
constexpr bool has_indexed_form(unsigned opcode) {
    const bool from_memory = opcode >= 0x40 && opcode < 0xC0 && opcode % 8 == in_memory;
    const bool to_memory = (opcode >= 0x34 && opcode <= 0x36) || (opcode >= 0x70 && opcode <= 0x77);
    return from_memory || to_memory;
}

template <unsigned opcode, bool indexed>
constexpr Instruction* code_of() {
    if constexpr (opcode == 0xCB) {
        return indexed ? indexed_bit_instruction : bit_instruction;
    } else if constexpr (opcode == 0xED) {
        return extended_instruction;
    } else if constexpr ((opcode == 0xDD || opcode == 0xFD) && !indexed) {
        return index_prefix<(opcode == 0xDD ? &State::ix : &State::iy)>;
    } else {
        return instruction<run_opcode<opcode, (indexed && has_indexed_form(opcode))>>;
    }
}

template <bool indexed, unsigned... opcodes>
constexpr std::array<Instruction*, 256> tabulate(std::integer_sequence<unsigned, opcodes...> /*all*/) {
    return {code_of<opcodes, indexed>()...};
}

} // namespace

constexpr std::array<Instruction*, 256> plain_instructions =
    tabulate<false>(std::make_integer_sequence<unsigned, 256>());
constexpr std::array<Instruction*, 256> indexed_instructions =
    tabulate<true>(std::make_integer_sequence<unsigned, 256>());

} // namespace cyclescope::z80
