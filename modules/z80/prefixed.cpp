// The opcodes after CB and ED.

#include "modules/z80/alu.hpp"
#include "modules/z80/machine.hpp"

namespace cyclescope::z80 {
namespace {

constexpr bool is_bit_test(std::uint8_t opcode) {
    return opcode >> 6 == 1;
}

/// A shift, BIT, RES or SET.
std::uint8_t operate_on_bits(State& state, std::uint8_t opcode, std::uint8_t value, std::uint8_t leak) {
    const unsigned y = opcode >> 3 & 7;
    switch (opcode >> 6) {
    case 0: return alu::shift(state, y, value);
    case 1: alu::test_bit(state, y, value, leak); return value;
    case 2: return value & ~(1U << y);
    default: return value | 1U << y;
    }
}

std::uint8_t operate_on_memory(Machine& cpu, std::uint8_t opcode, std::uint16_t address) {
    const std::uint8_t result = operate_on_bits(cpu.state, opcode, cpu.read(address), cpu.state.wz >> 8);
    cpu.extend(1, address);
    if (!is_bit_test(opcode)) {
        cpu.write(address, result);
    }
    return result;
}

/// X and Y of LDI and CPI are bits 3 and 1 of a sum that the ALU forms on the way.
unsigned block_flags(const State& state, unsigned sum) {
    return (sum & flag::x) | (sum << 4 & flag::y) | (state.bc != 0 ? flag::pv : 0);
}

/// Steps back to the prefix, which shows bits of PC in X and Y.
void repeat(Machine& cpu, std::uint16_t last_address) {
    State& state = cpu.state;
    cpu.idle(5, last_address);
    cpu.pc -= 2;
    state.wz = cpu.pc + 1;
    alu::set_flags(state, (state.f & ~alu::xy) | (cpu.pc >> 8 & alu::xy));
}

void move_block(Machine& cpu, int direction, bool repeats) {
    State& state = cpu.state;
    const std::uint16_t target = state.de;
    const std::uint8_t value = cpu.read(state.hl);
    cpu.write(target, value);
    cpu.extend(2, target);
    state.hl += direction;
    state.de += direction;
    --state.bc;
    alu::set_flags(state, (state.f & (flag::s | flag::z | flag::c)) | block_flags(state, state.a + value));
    if (repeats && state.bc != 0) {
        repeat(cpu, target);
    }
}

void search_block(Machine& cpu, int direction, bool repeats) {
    State& state = cpu.state;
    const std::uint16_t source = state.hl;
    const unsigned carry = state.f & flag::c;
    const std::uint8_t difference = alu::subtract(state, state.a, cpu.read(source));
    cpu.idle(5, source);
    state.hl += direction;
    state.wz += direction;
    --state.bc;
    const unsigned half = (state.f & flag::h) != 0 ? 1 : 0;
    const unsigned compared = state.f & (flag::s | flag::z | flag::h | flag::n);
    alu::set_flags(state, compared | carry | block_flags(state, difference - half));
    if (repeats && state.bc != 0 && difference != 0) {
        repeat(cpu, source);
    }
}

/// The flags and the repetition that INI and OUTI share. They come from adding `addend` to the byte moved.
void finish_port_block(Machine& cpu, std::uint8_t value, std::uint8_t addend, bool repeats,
                       std::uint16_t last_address) {
    State& state = cpu.state;
    const std::uint8_t b = state.bc >> 8;
    const unsigned sum = value + addend;
    const bool carry = sum > 0xFF;
    const bool negative = value >= 0x80;
    alu::set_flags(state, alu::value_flags(b) | alu::parity((sum & 7) ^ b) | (negative ? flag::n : 0) |
                              (carry ? flag::h | flag::c : 0));
    if (!repeats || b == 0) {
        return;
    }
    repeat(cpu, last_address);
    // While PC steps back the ALU counts B once more, by the carry, and H and P/V take notice.
    const std::uint8_t counted = !carry ? b : negative ? b - 1 : b + 1;
    const unsigned odd = alu::parity(counted & 7) ^ flag::pv;
    alu::set_flags(state, ((state.f & ~flag::h) ^ odd) | ((counted ^ b) & flag::h));
}

void input_block(Machine& cpu, int direction, bool repeats) {
    State& state = cpu.state;
    const std::uint16_t target = state.hl;
    cpu.extend_m1(1);
    const std::uint8_t value = cpu.input(state.bc);
    state.wz = state.bc + direction;
    state.bc -= 0x100;
    cpu.write(target, value);
    state.hl += direction;
    finish_port_block(cpu, value, state.wz, repeats, target);
}

void output_block(Machine& cpu, int direction, bool repeats) {
    State& state = cpu.state;
    cpu.extend_m1(1);
    const std::uint8_t value = cpu.read(state.hl);
    state.bc -= 0x100;
    cpu.output(state.bc, value);
    state.wz = state.bc + direction;
    state.hl += direction;
    finish_port_block(cpu, value, state.hl, repeats, state.bc);
}

void set_value_flags(State& state, std::uint8_t value) {
    alu::set_flags(state, alu::logic_flags[value] | (state.f & flag::c));
}

/// RRD and RLD.
void rotate_digits(Machine& cpu, bool left) {
    State& state = cpu.state;
    const std::uint8_t value = cpu.read(state.hl);
    const unsigned digit = state.a & 0x0F;
    cpu.idle(4, state.hl);
    cpu.write(state.hl, left ? value << 4 | digit : digit << 4 | value >> 4);
    state.a = (state.a & 0xF0) | (left ? value >> 4 : value & 0x0F);
    state.wz = state.hl + 1;
    set_value_flags(state, state.a);
}

/// LD I,A, LD R,A, LD A,I and LD A,R.
void move_special_register(Machine& cpu, unsigned y) {
    State& state = cpu.state;
    cpu.extend_m1(1);
    if (y == 0) {
        state.i = state.a;
    } else if (y == 1) {
        state.set_r(state.a);
    } else {
        state.a = y == 2 ? state.i : state.r();
        alu::set_flags(state, alu::value_flags(state.a) | (state.iff2 ? flag::pv : 0) | (state.f & flag::c));
        state.last.read_iff2 = true;
    }
}

/// ED $40 to $7F. Register 6 is nothing: IN only sets the flags, and OUT sends 0.
void run_extended_row(Machine& cpu, unsigned y, unsigned z) {
    State& state = cpu.state;
    const bool odd = y % 2 == 1;
    switch (z) {
    case 0: { // IN r,(C)
        const std::uint8_t value = cpu.input(state.bc);
        state.wz = state.bc + 1;
        set_value_flags(state, value);
        if (y != 6) {
            cpu.set(y, state.hl, value);
        }
        break;
    }
    case 1: // OUT (C),r
        cpu.output(state.bc, y == 6 ? 0 : cpu.get(y, state.hl));
        state.wz = state.bc + 1;
        break;
    case 2: { // SBC HL,rr and ADC HL,rr
        const auto sum = odd ? alu::sum16<false> : alu::sum16<true>;
        cpu.await_sum(state.hl);
        state.hl = sum(state, state.hl, cpu.pair(y / 2, state.hl), state.f & flag::c);
        break;
    }
    case 3: cpu.transfer_word(cpu.pair(y / 2, state.hl), odd); break;
    case 4: state.a = alu::subtract(state, 0, state.a); break; // NEG
    case 5:                                                    // RETN and RETI
        state.iff1 = state.iff2;
        cpu.jump(cpu.pop());
        break;
    case 6: state.im = y % 4 == 0 ? 0 : y % 4 - 1; break;
    default:
        if (y < 4) {
            move_special_register(cpu, y);
        } else if (y < 6) {
            rotate_digits(cpu, odd);
        }
    }
}

void run_bit_instruction(Machine& cpu, std::uint16_t& /*hl*/) {
    State& state = cpu.state;
    const std::uint8_t opcode = cpu.fetch_opcode();
    const unsigned z = opcode & 7;
    if (z == 6) {
        operate_on_memory(cpu, opcode, state.hl);
    } else {
        const std::uint8_t value = cpu.get(z, state.hl);
        cpu.set(z, state.hl, operate_on_bits(state, opcode, value, value));
    }
}

void run_indexed_bit_instruction(Machine& cpu, std::uint16_t& index) {
    State& state = cpu.state;
    state.wz = index + static_cast<std::int8_t>(cpu.fetch());
    const std::uint8_t opcode = cpu.fetch(); // not an M1 cycle
    cpu.extend(2, cpu.pc - 1);
    const std::uint8_t result = operate_on_memory(cpu, opcode, state.wz);
    // The register that the opcode names gets a copy.
    if (const unsigned z = opcode & 7; z != 6 && !is_bit_test(opcode)) {
        cpu.set(z, state.hl, result);
    }
}

void run_extended_instruction(Machine& cpu, std::uint16_t& /*hl*/) {
    const std::uint8_t opcode = cpu.fetch_opcode();
    const unsigned x = opcode >> 6;
    const unsigned y = opcode >> 3 & 7;
    const unsigned z = opcode & 7;
    if (x == 1) {
        run_extended_row(cpu, y, z);
    } else if (x == 2 && y >= 4 && z < 4) {
        const int direction = y % 2 == 0 ? 1 : -1;
        switch (z) {
        case 0: move_block(cpu, direction, y >= 6); break;
        case 1: search_block(cpu, direction, y >= 6); break;
        case 2: input_block(cpu, direction, y >= 6); break;
        default: output_block(cpu, direction, y >= 6);
        }
    }
}

} // namespace

void bit_instruction(Unit& unit, bus::Credit credit, unsigned pc, unsigned steps, std::uint16_t& hl,
                     unsigned last_q) {
    instruction<run_bit_instruction>(unit, credit, pc, steps, hl, last_q);
}

void indexed_bit_instruction(Unit& unit, bus::Credit credit, unsigned pc, unsigned steps, std::uint16_t& hl,
                             unsigned last_q) {
    instruction<run_indexed_bit_instruction>(unit, credit, pc, steps, hl, last_q);
}

void extended_instruction(Unit& unit, bus::Credit credit, unsigned pc, unsigned steps, std::uint16_t& hl,
                          unsigned last_q) {
    instruction<run_extended_instruction>(unit, credit, pc, steps, hl, last_q);
}

} // namespace cyclescope::z80
