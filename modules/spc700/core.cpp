#include "modules/spc700/core.hpp"

#include "modules/spc700/instructions.hpp"

#include <limits>

namespace cyclescope::spc700 {
namespace {

/// No credit reaches this, so it ends a run after one instruction.
constexpr bus::Credit out_of_reach = std::numeric_limits<bus::Credit>::max();

/// The opcode table.
class Decoder : public Instructions {
public:
    Decoder(bus::Port& port, State& state, bus::Credit least) : Instructions(port, state), least_(least) {}

    bool may_go_on() const { return credit_ >= least_; }

    [[gnu::always_inline]] bool led_on_by(bus::Route* route) const {
        return route != nullptr && credit_ >= 0 && state_.event == Event::none &&
               route->leads_on(bus::whereabouts(pc_, state_.sp));
    }

    [[gnu::always_inline]] void instruction() {
        const std::uint8_t opcode = fetch(bus::Access::opcode);
        // clang-format off
        switch (opcode) {
        case 0x00: return dummy_fetch();                                        // NOP
        case 0x04: return on_a<bit_or>(read(direct()));                         // OR A, d
        case 0x05: return on_a<bit_or>(read(absolute()));                       // OR A, !a
        case 0x06: return on_a<bit_or>(read(indirect(x_)));                     // OR A, (X)
        case 0x07: return on_a<bit_or>(read(indexed_pointer()));                // OR A, [d+X]
        case 0x08: return on_a<bit_or>(fetch());                                // OR A, #i
        case 0x09: return on_direct<bit_or>(read(direct()));                    // OR dd, ds
        case 0x0B: return modify<shift_left>(direct());                         // ASL d
        case 0x0C: return modify<shift_left>(absolute());                       // ASL !a
        case 0x0D: return push_register(alu_.psw());                            // PUSH PSW
        case 0x0E: return test_and_change(true);                                // TSET1 !a
        case 0x0F: return take_break();                                         // BRK
        case 0x10: return branch(!alu_.negative());                             // BPL
        case 0x14: return on_a<bit_or>(read(direct(x_)));                       // OR A, d+X
        case 0x15: return on_a<bit_or>(read(absolute(x_)));                     // OR A, !a+X
        case 0x16: return on_a<bit_or>(read(absolute(y_)));                     // OR A, !a+Y
        case 0x17: return on_a<bit_or>(read(pointer_indexed()));                // OR A, [d]+Y
        case 0x18: return on_direct<bit_or>(fetch());                           // OR d, #i
        case 0x19: return on_indirect<bit_or>();                                // OR (X), (Y)
        case 0x1A: return step_word(-1);                                        // DECW d
        case 0x1B: return modify<shift_left>(direct(x_));                       // ASL d+X
        case 0x1C: return modify_register<shift_left>(a_);                      // ASL A
        case 0x1D: return modify_register<decrement>(x_);                       // DEC X
        case 0x1E: return compare_index(x_, read(absolute()));                  // CMP X, !a
        case 0x1F: return jump(read_word(absolute(x_), bus::Access::read));     // JMP [!a+X]
        case 0x20: return set_flags(flag::p, false);                            // CLRP
        case 0x24: return on_a<bit_and>(read(direct()));                        // AND A, d
        case 0x25: return on_a<bit_and>(read(absolute()));                      // AND A, !a
        case 0x26: return on_a<bit_and>(read(indirect(x_)));                    // AND A, (X)
        case 0x27: return on_a<bit_and>(read(indexed_pointer()));               // AND A, [d+X]
        case 0x28: return on_a<bit_and>(fetch());                               // AND A, #i
        case 0x29: return on_direct<bit_and>(read(direct()));                   // AND dd, ds
        case 0x2B: return modify<rotate_left>(direct());                        // ROL d
        case 0x2C: return modify<rotate_left>(absolute());                      // ROL !a
        case 0x2D: return push_register(a_);                                    // PUSH A
        case 0x2E: return compare_and_branch(direct());                         // CBNE d, r
        case 0x2F: return branch(true);                                         // BRA
        case 0x30: return branch(alu_.negative());                              // BMI
        case 0x34: return on_a<bit_and>(read(direct(x_)));                      // AND A, d+X
        case 0x35: return on_a<bit_and>(read(absolute(x_)));                    // AND A, !a+X
        case 0x36: return on_a<bit_and>(read(absolute(y_)));                    // AND A, !a+Y
        case 0x37: return on_a<bit_and>(read(pointer_indexed()));               // AND A, [d]+Y
        case 0x38: return on_direct<bit_and>(fetch());                          // AND d, #i
        case 0x39: return on_indirect<bit_and>();                               // AND (X), (Y)
        case 0x3A: return step_word(1);                                         // INCW d
        case 0x3B: return modify<rotate_left>(direct(x_));                      // ROL d+X
        case 0x3C: return modify_register<rotate_left>(a_);                     // ROL A
        case 0x3D: return modify_register<increment>(x_);                       // INC X
        case 0x3E: return compare_index(x_, read(direct()));                    // CMP X, d
        case 0x3F: return call(absolute(), 2);                                  // CALL !a
        case 0x40: return set_flags(flag::p, true);                             // SETP
        case 0x44: return on_a<bit_xor>(read(direct()));                        // EOR A, d
        case 0x45: return on_a<bit_xor>(read(absolute()));                      // EOR A, !a
        case 0x46: return on_a<bit_xor>(read(indirect(x_)));                    // EOR A, (X)
        case 0x47: return on_a<bit_xor>(read(indexed_pointer()));               // EOR A, [d+X]
        case 0x48: return on_a<bit_xor>(fetch());                               // EOR A, #i
        case 0x49: return on_direct<bit_xor>(read(direct()));                   // EOR dd, ds
        case 0x4B: return modify<shift_right>(direct());                        // LSR d
        case 0x4C: return modify<shift_right>(absolute());                      // LSR !a
        case 0x4D: return push_register(x_);                                    // PUSH X
        case 0x4E: return test_and_change(false);                               // TCLR1 !a
        case 0x4F: return call(0xFF00 | fetch(), 1);                            // PCALL u
        case 0x50: return branch(!alu_.has(flag::v));                           // BVC
        case 0x54: return on_a<bit_xor>(read(direct(x_)));                      // EOR A, d+X
        case 0x55: return on_a<bit_xor>(read(absolute(x_)));                    // EOR A, !a+X
        case 0x56: return on_a<bit_xor>(read(absolute(y_)));                    // EOR A, !a+Y
        case 0x57: return on_a<bit_xor>(read(pointer_indexed()));               // EOR A, [d]+Y
        case 0x58: return on_direct<bit_xor>(fetch());                          // EOR d, #i
        case 0x59: return on_indirect<bit_xor>();                               // EOR (X), (Y)
        case 0x5A: return alu_.compare_words(ya(), read_direct_word(fetch()));  // CMPW YA, d
        case 0x5B: return modify<shift_right>(direct(x_));                      // LSR d+X
        case 0x5C: return modify_register<shift_right>(a_);                     // LSR A
        case 0x5D: return transfer(x_, a_);                                     // MOV X, A
        case 0x5E: return compare_index(y_, read(absolute()));                  // CMP Y, !a
        case 0x5F: return jump(absolute());                                     // JMP !a
        case 0x60: return set_carry(false);                                     // CLRC
        case 0x64: return on_a<compare>(read(direct()));                        // CMP A, d
        case 0x65: return on_a<compare>(read(absolute()));                      // CMP A, !a
        case 0x66: return on_a<compare>(read(indirect(x_)));                    // CMP A, (X)
        case 0x67: return on_a<compare>(read(indexed_pointer()));               // CMP A, [d+X]
        case 0x68: return on_a<compare>(fetch());                               // CMP A, #i
        case 0x69: return on_direct<compare>(read(direct()));                   // CMP dd, ds
        case 0x6B: return modify<rotate_right>(direct());                       // ROR d
        case 0x6C: return modify<rotate_right>(absolute());                     // ROR !a
        case 0x6D: return push_register(y_);                                    // PUSH Y
        case 0x6E: return count_direct_and_branch();                            // DBNZ d, r
        case 0x6F: return return_from_call();                                   // RET
        case 0x70: return branch(alu_.has(flag::v));                            // BVS
        case 0x74: return on_a<compare>(read(direct(x_)));                      // CMP A, d+X
        case 0x75: return on_a<compare>(read(absolute(x_)));                    // CMP A, !a+X
        case 0x76: return on_a<compare>(read(absolute(y_)));                    // CMP A, !a+Y
        case 0x77: return on_a<compare>(read(pointer_indexed()));               // CMP A, [d]+Y
        case 0x78: return on_direct<compare>(fetch());                          // CMP d, #i
        case 0x79: return on_indirect<compare>();                               // CMP (X), (Y)
        case 0x7A: return set_ya(alu_.add_words(ya(), word_operand()));         // ADDW YA, d
        case 0x7B: return modify<rotate_right>(direct(x_));                     // ROR d+X
        case 0x7C: return modify_register<rotate_right>(a_);                    // ROR A
        case 0x7D: return transfer(a_, x_);                                     // MOV A, X
        case 0x7E: return compare_index(y_, read(direct()));                    // CMP Y, d
        case 0x7F: return return_from_interrupt();                              // RETI
        case 0x80: return set_carry(true);                                      // SETC
        case 0x84: return on_a<add>(read(direct()));                            // ADC A, d
        case 0x85: return on_a<add>(read(absolute()));                          // ADC A, !a
        case 0x86: return on_a<add>(read(indirect(x_)));                        // ADC A, (X)
        case 0x87: return on_a<add>(read(indexed_pointer()));                   // ADC A, [d+X]
        case 0x88: return on_a<add>(fetch());                                   // ADC A, #i
        case 0x89: return on_direct<add>(read(direct()));                       // ADC dd, ds
        case 0x8B: return modify<decrement>(direct());                          // DEC d
        case 0x8C: return modify<decrement>(absolute());                        // DEC !a
        case 0x8D: return load(y_, fetch());                                    // MOV Y, #i
        case 0x8E: return alu_.set_psw(pop());                                  // POP PSW
        case 0x8F: return store_immediate();                                    // MOV d, #i
        case 0x90: return branch(!alu_.carry);                                  // BCC
        case 0x94: return on_a<add>(read(direct(x_)));                          // ADC A, d+X
        case 0x95: return on_a<add>(read(absolute(x_)));                        // ADC A, !a+X
        case 0x96: return on_a<add>(read(absolute(y_)));                        // ADC A, !a+Y
        case 0x97: return on_a<add>(read(pointer_indexed()));                   // ADC A, [d]+Y
        case 0x98: return on_direct<add>(fetch());                              // ADC d, #i
        case 0x99: return on_indirect<add>();                                   // ADC (X), (Y)
        case 0x9A: return set_ya(alu_.subtract_words(ya(), word_operand()));    // SUBW YA, d
        case 0x9B: return modify<decrement>(direct(x_));                        // DEC d+X
        case 0x9C: return modify_register<decrement>(a_);                       // DEC A
        case 0x9D: return transfer(x_, state_.sp);                              // MOV X, SP
        case 0x9E: return divide();                                             // DIV YA, X
        case 0x9F: return exchange_nibbles();                                   // XCN A
        case 0xA0: return set_flags(flag::i, true, 1);                          // EI
        case 0xA4: return on_a<subtract>(read(direct()));                       // SBC A, d
        case 0xA5: return on_a<subtract>(read(absolute()));                     // SBC A, !a
        case 0xA6: return on_a<subtract>(read(indirect(x_)));                   // SBC A, (X)
        case 0xA7: return on_a<subtract>(read(indexed_pointer()));              // SBC A, [d+X]
        case 0xA8: return on_a<subtract>(fetch());                              // SBC A, #i
        case 0xA9: return on_direct<subtract>(read(direct()));                  // SBC dd, ds
        case 0xAB: return modify<increment>(direct());                          // INC d
        case 0xAC: return modify<increment>(absolute());                        // INC !a
        case 0xAD: return compare_index(y_, fetch());                           // CMP Y, #i
        case 0xAE: return pop(a_);                                              // POP A
        case 0xAF: return store_and_advance();                                  // MOV (X)+, A
        case 0xB0: return branch(alu_.carry);                                   // BCS
        case 0xB4: return on_a<subtract>(read(direct(x_)));                     // SBC A, d+X
        case 0xB5: return on_a<subtract>(read(absolute(x_)));                   // SBC A, !a+X
        case 0xB6: return on_a<subtract>(read(absolute(y_)));                   // SBC A, !a+Y
        case 0xB7: return on_a<subtract>(read(pointer_indexed()));              // SBC A, [d]+Y
        case 0xB8: return on_direct<subtract>(fetch());                         // SBC d, #i
        case 0xB9: return on_indirect<subtract>();                              // SBC (X), (Y)
        case 0xBA: return set_ya(alu_.test_word(word_operand()));               // MOVW YA, d
        case 0xBB: return modify<increment>(direct(x_));                        // INC d+X
        case 0xBC: return modify_register<increment>(a_);                       // INC A
        case 0xBD: return set_stack_pointer();                                  // MOV SP, X
        case 0xBE: return adjust_decimal(-1);                                   // DAS A
        case 0xBF: return load_and_advance();                                   // MOV A, (X)+
        case 0xC0: return set_flags(flag::i, false, 1);                         // DI
        case 0xC4: return store(direct(), a_);                                  // MOV d, A
        case 0xC5: return store(absolute(), a_);                                // MOV !a, A
        case 0xC6: return store(indirect(x_), a_);                              // MOV (X), A
        case 0xC7: return store(indexed_pointer(), a_);                         // MOV [d+X], A
        case 0xC8: return compare_index(x_, fetch());                           // CMP X, #i
        case 0xC9: return store(absolute(), x_);                                // MOV !a, X
        case 0xCB: return store(direct(), y_);                                  // MOV d, Y
        case 0xCC: return store(absolute(), y_);                                // MOV !a, Y
        case 0xCD: return load(x_, fetch());                                    // MOV X, #i
        case 0xCE: return pop(x_);                                              // POP X
        case 0xCF: return multiply();                                           // MUL YA
        case 0xD0: return branch(!alu_.zero());                                 // BNE
        case 0xD4: return store(direct(x_), a_);                                // MOV d+X, A
        case 0xD5: return store(absolute(x_), a_);                              // MOV !a+X, A
        case 0xD6: return store(absolute(y_), a_);                              // MOV !a+Y, A
        case 0xD7: return store(pointer_indexed_for_store(), a_);               // MOV [d]+Y, A
        case 0xD8: return store(direct(), x_);                                  // MOV d, X
        case 0xD9: return store(direct(y_), x_);                                // MOV d+Y, X
        case 0xDA: return store_word();                                         // MOVW d, YA
        case 0xDB: return store(direct(x_), y_);                                // MOV d+X, Y
        case 0xDC: return modify_register<decrement>(y_);                       // DEC Y
        case 0xDD: return transfer(a_, y_);                                     // MOV A, Y
        case 0xDE: return compare_and_branch(direct(x_));                       // CBNE d+X, r
        case 0xDF: return adjust_decimal(1);                                    // DAA A
        case 0xE0: return set_flags(flag::v | flag::h, false);                  // CLRV
        case 0xE4: return load(a_, read(direct()));                             // MOV A, d
        case 0xE5: return load(a_, read(absolute()));                           // MOV A, !a
        case 0xE6: return load(a_, read(indirect(x_)));                         // MOV A, (X)
        case 0xE7: return load(a_, read(indexed_pointer()));                    // MOV A, [d+X]
        case 0xE8: return load(a_, fetch());                                    // MOV A, #i
        case 0xE9: return load(x_, read(absolute()));                           // MOV X, !a
        case 0xEB: return load(y_, read(direct()));                             // MOV Y, d
        case 0xEC: return load(y_, read(absolute()));                           // MOV Y, !a
        case 0xED: return set_carry(!alu_.carry, 1);                            // NOTC
        case 0xEE: return pop(y_);                                              // POP Y
        case 0xEF: return halt(Event::sleep);                                   // SLEEP
        case 0xF0: return branch(alu_.zero());                                  // BEQ
        case 0xF4: return load(a_, read(direct(x_)));                           // MOV A, d+X
        case 0xF5: return load(a_, read(absolute(x_)));                         // MOV A, !a+X
        case 0xF6: return load(a_, read(absolute(y_)));                         // MOV A, !a+Y
        case 0xF7: return load(a_, read(pointer_indexed()));                    // MOV A, [d]+Y
        case 0xF8: return load(x_, read(direct()));                             // MOV X, d
        case 0xF9: return load(x_, read(direct(y_)));                           // MOV X, d+Y
        case 0xFA: return move_direct();                                        // MOV dd, ds
        case 0xFB: return load(y_, read(direct(x_)));                           // MOV Y, d+X
        case 0xFC: return modify_register<increment>(y_);                       // INC Y
        case 0xFD: return transfer(y_, a_);                                     // MOV Y, A
        case 0xFE: return count_y_and_branch();                                 // DBNZ Y, r
        case 0xFF: return halt(Event::stop);                                    // STOP

        case 0x01: case 0x11: case 0x21: case 0x31: case 0x41: case 0x51: case 0x61: case 0x71:
        case 0x81: case 0x91: case 0xA1: case 0xB1: case 0xC1: case 0xD1: case 0xE1: case 0xF1:
            return table_call(opcode); // TCALL n

        case 0x02: case 0x12: case 0x22: case 0x32: case 0x42: case 0x52: case 0x62: case 0x72:
        case 0x82: case 0x92: case 0xA2: case 0xB2: case 0xC2: case 0xD2: case 0xE2: case 0xF2:
            return change_bit(opcode); // SET1 and CLR1 d.b

        case 0x03: case 0x13: case 0x23: case 0x33: case 0x43: case 0x53: case 0x63: case 0x73:
        case 0x83: case 0x93: case 0xA3: case 0xB3: case 0xC3: case 0xD3: case 0xE3: case 0xF3:
            return branch_on_bit(opcode); // BBS and BBC d.b, r

        case 0x0A: case 0x2A: case 0x4A: case 0x6A: case 0x8A: case 0xAA: case 0xCA: case 0xEA:
            return on_memory_bit(opcode); // OR1, AND1, EOR1, MOV1, NOT1
        default: __builtin_unreachable();
        }
        // clang-format on
    }

    /// A halted core keeps on with the last two cycles of SLEEP or STOP.
    [[gnu::always_inline]] void stay_halted() { internal(1); }

private:
    [[gnu::always_inline]] void take_break() {
        software_interrupt();
        end_with(Event::brk);
    }

    [[gnu::always_inline]] void halt(Event event) {
        stay_halted();
        end_with(event);
    }

    void end_with(Event event) {
        state_.event = event;
        least_ = out_of_reach;
    }

    bus::Credit least_;
};

[[gnu::cold]] void run_halted(bus::Port& port, State& state, bus::Credit least) {
    Decoder decoder(port, state, least);
    do {
        decoder.stay_halted();
    } while (decoder.may_go_on());
    decoder.put_back();
}

/// Runs one instruction, and more while the credit is at least `least`, or there is a route that leads on.
[[gnu::noinline]] void execute(bus::Port& port, State& state, bus::Credit least,
                               bus::Route* route = nullptr) {
    port.begin();
    if (state.event != Event::none) [[unlikely]] {
        if (state.halted()) {
            return run_halted(port, state, least);
        }
        state.event = Event::none;
    }
    Decoder decoder(port, state, least);
    do {
        decoder.instruction();
    } while (__builtin_expect(decoder.may_go_on(), true) || decoder.led_on_by(route));
    decoder.put_back();
}

} // namespace

[[gnu::noinline]] std::uint8_t transact(bus::Port& port, bus::Access kind, std::uint16_t address,
                                        std::uint8_t data) {
    bus::BusCycle cycle{.address = address, .data = data, .kind = kind};
    port.transact(cycle);
    return cycle.data;
}

[[gnu::noinline]] std::uint8_t read_slowly(bus::Port& port, bus::Access kind, std::uint16_t address) {
    return port.try_tap_read(address, 1, kind) ? port.open_bus : transact(port, kind, address, 0);
}

[[gnu::noinline]] void write_slowly(bus::Port& port, std::uint16_t address, std::uint8_t data) {
    if (!port.try_tap_write(address, 1, bus::Access::write, data)) {
        transact(port, bus::Access::write, address, data);
    }
}

void Core::reset() {
    constexpr std::uint16_t reset_vector = 0xFFFE;
    state_ = State{};
    port_.begin();
    const std::uint8_t low = read_slowly(port_, bus::Access::vector, reset_vector);
    state_.pc = low | read_slowly(port_, bus::Access::vector, reset_vector + 1) << 8;
}

void Core::step() {
    execute(port_, state_, out_of_reach);
}

void Core::run() {
    execute(port_, state_, 0);
}

void Core::follow(bus::Route& route) {
    execute(port_, state_, out_of_reach, &route);
}

} // namespace cyclescope::spc700
