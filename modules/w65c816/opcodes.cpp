#include "modules/w65c816/opcodes.hpp"

#include "modules/w65c816/instructions.hpp"

namespace cyclescope::w65c816 {
namespace {

template <class C>
[[gnu::always_inline]] inline void execute(C& c, Byte opcode) {
    using namespace alu;
    using enum Change;
    using A = typename C::A;
    using X = typename C::X;
    BusUnit& unit = c;
    State& r = c.r;

    // clang-format off
    switch (opcode) {
    case 0x00: return hand_over(c, Event::brk);
    case 0x01: return ora(r, c.read_a(indirect_x(c)));
    case 0x02: return hand_over(c, Event::cop);
    case 0x03: return ora(r, c.read_a(stack_relative(c)));
    case 0x04: return modify<tsb>(c, direct(c));
    case 0x05: return ora(r, c.read_a(direct(c)));
    case 0x06: return modify<asl>(c, direct(c));
    case 0x07: return ora(r, c.read_a(indirect_long(c)));
    case 0x08: return push<Byte>(c, r.p());
    case 0x09: return ora(r, c.immediate_a());
    case 0x0a: return modify_a<asl>(c);
    case 0x0b: return push<Word, of_65816>(c, r.d);
    case 0x0c: return modify<tsb>(c, absolute(c));
    case 0x0d: return ora(r, c.read_a(absolute(c)));
    case 0x0e: return modify<asl>(c, absolute(c));
    case 0x0f: return ora(r, c.read_a(absolute_long(c)));
    case 0x10: return branch(c, !r.negative());
    case 0x11: return ora(r, c.read_a(indirect_y(c)));
    case 0x12: return ora(r, c.read_a(indirect(c)));
    case 0x13: return ora(r, c.read_a(stack_indirect_y(c)));
    case 0x14: return modify<trb>(c, direct(c));
    case 0x15: return ora(r, c.read_a(direct_x(c)));
    case 0x16: return modify<asl>(c, direct_x(c));
    case 0x17: return ora(r, c.read_a(indirect_long_y(c)));
    case 0x18: return set_flag(c, r.carry, false);
    case 0x19: return ora(r, c.read_a(absolute_y(c)));
    case 0x1a: return modify_a<inc>(c);
    case 0x1b: return transfer_to_s(c, r.a);
    case 0x1c: return modify<trb>(c, absolute(c));
    case 0x1d: return ora(r, c.read_a(absolute_x(c)));
    case 0x1e: return modify<asl>(c, absolute_x<Use::write>(c));
    case 0x1f: return ora(r, c.read_a(absolute_long_x(c)));
    case 0x20: return jsr(c);
    case 0x21: return and_(r, c.read_a(indirect_x(c)));
    case 0x22: return jsl(c);
    case 0x23: return and_(r, c.read_a(stack_relative(c)));
    case 0x24: return bit(r, c.read_a(direct(c)));
    case 0x25: return and_(r, c.read_a(direct(c)));
    case 0x26: return modify<rol>(c, direct(c));
    case 0x27: return and_(r, c.read_a(indirect_long(c)));
    case 0x28: return plp(c);
    case 0x29: return and_(r, c.immediate_a());
    case 0x2a: return modify_a<rol>(c);
    case 0x2b: return load(r, r.d, pull<Word, of_65816>(c));
    case 0x2c: return bit(r, c.read_a(absolute(c)));
    case 0x2d: return and_(r, c.read_a(absolute(c)));
    case 0x2e: return modify<rol>(c, absolute(c));
    case 0x2f: return and_(r, c.read_a(absolute_long(c)));
    case 0x30: return branch(c, r.negative());
    case 0x31: return and_(r, c.read_a(indirect_y(c)));
    case 0x32: return and_(r, c.read_a(indirect(c)));
    case 0x33: return and_(r, c.read_a(stack_indirect_y(c)));
    case 0x34: return bit(r, c.read_a(direct_x(c)));
    case 0x35: return and_(r, c.read_a(direct_x(c)));
    case 0x36: return modify<rol>(c, direct_x(c));
    case 0x37: return and_(r, c.read_a(indirect_long_y(c)));
    case 0x38: return set_flag(c, r.carry, true);
    case 0x39: return and_(r, c.read_a(absolute_y(c)));
    case 0x3a: return modify_a<dec>(c);
    case 0x3b: return transfer<Word>(c, r.s, r.a);
    case 0x3c: return bit(r, c.read_a(absolute_x(c)));
    case 0x3d: return and_(r, c.read_a(absolute_x(c)));
    case 0x3e: return modify<rol>(c, absolute_x<Use::write>(c));
    case 0x3f: return and_(r, c.read_a(absolute_long_x(c)));
    case 0x40: return rti(c);
    case 0x41: return eor(r, c.read_a(indirect_x(c)));
    case 0x42: return wdm(c);
    case 0x43: return eor(r, c.read_a(stack_relative(c)));
    case 0x44: return move_block(c, -1);
    case 0x45: return eor(r, c.read_a(direct(c)));
    case 0x46: return modify<lsr>(c, direct(c));
    case 0x47: return eor(r, c.read_a(indirect_long(c)));
    case 0x48: return push<A>(c, r.a);
    case 0x49: return eor(r, c.immediate_a());
    case 0x4a: return modify_a<lsr>(c);
    case 0x4b: return push<Byte>(c, r.pb);
    case 0x4c: return jump(c, unit.fetch<2>());
    case 0x4d: return eor(r, c.read_a(absolute(c)));
    case 0x4e: return modify<lsr>(c, absolute(c));
    case 0x4f: return eor(r, c.read_a(absolute_long(c)));
    case 0x50: return branch(c, !r.overflow);
    case 0x51: return eor(r, c.read_a(indirect_y(c)));
    case 0x52: return eor(r, c.read_a(indirect(c)));
    case 0x53: return eor(r, c.read_a(stack_indirect_y(c)));
    case 0x54: return move_block(c, 1);
    case 0x55: return eor(r, c.read_a(direct_x(c)));
    case 0x56: return modify<lsr>(c, direct_x(c));
    case 0x57: return eor(r, c.read_a(indirect_long_y(c)));
    case 0x58: return set_mode(c, flag::i, false);
    case 0x59: return eor(r, c.read_a(absolute_y(c)));
    case 0x5a: return push<X>(c, r.y);
    case 0x5b: return transfer<Word>(c, r.a, r.d);
    case 0x5c: return jump_long(c, unit.fetch<3>());
    case 0x5d: return eor(r, c.read_a(absolute_x(c)));
    case 0x5e: return modify<lsr>(c, absolute_x<Use::write>(c));
    case 0x5f: return eor(r, c.read_a(absolute_long_x(c)));
    case 0x60: return rts(c);
    case 0x61: return adc(r, c.read_a(indirect_x(c)));
    case 0x62: return push_now<Word, of_65816>(c, relative_long(c));
    case 0x63: return adc(r, c.read_a(stack_relative(c)));
    case 0x64: return c.write_a(direct(c), 0);
    case 0x65: return adc(r, c.read_a(direct(c)));
    case 0x66: return modify<ror>(c, direct(c));
    case 0x67: return adc(r, c.read_a(indirect_long(c)));
    case 0x68: return lda(r, pull<A>(c));
    case 0x69: return adc(r, c.immediate_a());
    case 0x6a: return modify_a<ror>(c);
    case 0x6b: return rtl(c);
    case 0x6c: return jump(c, unit.read<2>({unit.fetch<2>(), in_bank}));
    case 0x6d: return adc(r, c.read_a(absolute(c)));
    case 0x6e: return modify<ror>(c, absolute(c));
    case 0x6f: return adc(r, c.read_a(absolute_long(c)));
    case 0x70: return branch(c, r.overflow);
    case 0x71: return adc(r, c.read_a(indirect_y(c)));
    case 0x72: return adc(r, c.read_a(indirect(c)));
    case 0x73: return adc(r, c.read_a(stack_indirect_y(c)));
    case 0x74: return c.write_a(direct_x(c), 0);
    case 0x75: return adc(r, c.read_a(direct_x(c)));
    case 0x76: return modify<ror>(c, direct_x(c));
    case 0x77: return adc(r, c.read_a(indirect_long_y(c)));
    case 0x78: return set_mode(c, flag::i, true);
    case 0x79: return adc(r, c.read_a(absolute_y(c)));
    case 0x7a: return load(r, r.y, pull<X>(c));
    case 0x7b: return transfer<Word>(c, r.d, r.a);
    case 0x7c: return jump_through_table(c, unit.fetch<2>());
    case 0x7d: return adc(r, c.read_a(absolute_x(c)));
    case 0x7e: return modify<ror>(c, absolute_x<Use::write>(c));
    case 0x7f: return adc(r, c.read_a(absolute_long_x(c)));
    case 0x80: return branch(c, true);
    case 0x81: return c.write_a(indirect_x(c), r.a);
    case 0x82: return jump(c, relative_long(c));
    case 0x83: return c.write_a(stack_relative(c), r.a);
    case 0x84: return c.write_x(direct(c), r.y);
    case 0x85: return c.write_a(direct(c), r.a);
    case 0x86: return c.write_x(direct(c), r.x);
    case 0x87: return c.write_a(indirect_long(c), r.a);
    case 0x88: return modify_index<dec>(c, r.y);
    case 0x89: return bit_immediate(r, c.immediate_a());
    case 0x8a: return transfer_to_a(c, r.x);
    case 0x8b: return push<Byte>(c, r.db);
    case 0x8c: return c.write_x(absolute(c), r.y);
    case 0x8d: return c.write_a(absolute(c), r.a);
    case 0x8e: return c.write_x(absolute(c), r.x);
    case 0x8f: return c.write_a(absolute_long(c), r.a);
    case 0x90: return branch(c, !r.carry);
    case 0x91: return c.write_a(indirect_y<Use::write>(c), r.a);
    case 0x92: return c.write_a(indirect(c), r.a);
    case 0x93: return c.write_a(stack_indirect_y(c), r.a);
    case 0x94: return c.write_x(direct_x(c), r.y);
    case 0x95: return c.write_a(direct_x(c), r.a);
    case 0x96: return c.write_x(direct_y(c), r.x);
    case 0x97: return c.write_a(indirect_long_y(c), r.a);
    case 0x98: return transfer_to_a(c, r.y);
    case 0x99: return c.write_a(absolute_y<Use::write>(c), r.a);
    case 0x9a: return transfer_to_s(c, r.x);
    case 0x9b: return transfer<X>(c, r.x, r.y);
    case 0x9c: return c.write_a(absolute(c), 0);
    case 0x9d: return c.write_a(absolute_x<Use::write>(c), r.a);
    case 0x9e: return c.write_a(absolute_x<Use::write>(c), 0);
    case 0x9f: return c.write_a(absolute_long_x(c), r.a);
    case 0xa0: return load(r, r.y, c.immediate_x());
    case 0xa1: return lda(r, c.read_a(indirect_x(c)));
    case 0xa2: return load(r, r.x, c.immediate_x());
    case 0xa3: return lda(r, c.read_a(stack_relative(c)));
    case 0xa4: return load(r, r.y, c.read_x(direct(c)));
    case 0xa5: return lda(r, c.read_a(direct(c)));
    case 0xa6: return load(r, r.x, c.read_x(direct(c)));
    case 0xa7: return lda(r, c.read_a(indirect_long(c)));
    case 0xa8: return transfer<X>(c, r.a, r.y);
    case 0xa9: return lda(r, c.immediate_a());
    case 0xaa: return transfer<X>(c, r.a, r.x);
    case 0xab: return load(r, r.db, pull<Byte, of_65816>(c));
    case 0xac: return load(r, r.y, c.read_x(absolute(c)));
    case 0xad: return lda(r, c.read_a(absolute(c)));
    case 0xae: return load(r, r.x, c.read_x(absolute(c)));
    case 0xaf: return lda(r, c.read_a(absolute_long(c)));
    case 0xb0: return branch(c, r.carry);
    case 0xb1: return lda(r, c.read_a(indirect_y(c)));
    case 0xb2: return lda(r, c.read_a(indirect(c)));
    case 0xb3: return lda(r, c.read_a(stack_indirect_y(c)));
    case 0xb4: return load(r, r.y, c.read_x(direct_x(c)));
    case 0xb5: return lda(r, c.read_a(direct_x(c)));
    case 0xb6: return load(r, r.x, c.read_x(direct_y(c)));
    case 0xb7: return lda(r, c.read_a(indirect_long_y(c)));
    case 0xb8: return set_flag(c, r.overflow, false);
    case 0xb9: return lda(r, c.read_a(absolute_y(c)));
    case 0xba: return transfer<X>(c, r.s, r.x);
    case 0xbb: return transfer<X>(c, r.y, r.x);
    case 0xbc: return load(r, r.y, c.read_x(absolute_x(c)));
    case 0xbd: return lda(r, c.read_a(absolute_x(c)));
    case 0xbe: return load(r, r.x, c.read_x(absolute_y(c)));
    case 0xbf: return lda(r, c.read_a(absolute_long_x(c)));
    case 0xc0: return compare(r, r.y, c.immediate_x());
    case 0xc1: return compare(r, r.a, c.read_a(indirect_x(c)));
    case 0xc2: return change_status(c, false);
    case 0xc3: return compare(r, r.a, c.read_a(stack_relative(c)));
    case 0xc4: return compare(r, r.y, c.read_x(direct(c)));
    case 0xc5: return compare(r, r.a, c.read_a(direct(c)));
    case 0xc6: return modify<dec>(c, direct(c));
    case 0xc7: return compare(r, r.a, c.read_a(indirect_long(c)));
    case 0xc8: return modify_index<inc>(c, r.y);
    case 0xc9: return compare(r, r.a, c.immediate_a());
    case 0xca: return modify_index<dec>(c, r.x);
    case 0xcb: return hand_over(c, Event::waiting);
    case 0xcc: return compare(r, r.y, c.read_x(absolute(c)));
    case 0xcd: return compare(r, r.a, c.read_a(absolute(c)));
    case 0xce: return modify<dec>(c, absolute(c));
    case 0xcf: return compare(r, r.a, c.read_a(absolute_long(c)));
    case 0xd0: return branch(c, !r.zero());
    case 0xd1: return compare(r, r.a, c.read_a(indirect_y(c)));
    case 0xd2: return compare(r, r.a, c.read_a(indirect(c)));
    case 0xd3: return compare(r, r.a, c.read_a(stack_indirect_y(c)));
    case 0xd4: return push_now<Word, of_65816>(c, unit.read<2>(direct_unwrapped(c)));
    case 0xd5: return compare(r, r.a, c.read_a(direct_x(c)));
    case 0xd6: return modify<dec>(c, direct_x(c));
    case 0xd7: return compare(r, r.a, c.read_a(indirect_long_y(c)));
    case 0xd8: return set_mode(c, flag::d, false);
    case 0xd9: return compare(r, r.a, c.read_a(absolute_y(c)));
    case 0xda: return push<X>(c, r.x);
    case 0xdb: return hand_over(c, Event::stopped);
    case 0xdc: return jump_long(c, unit.read<3>({unit.fetch<2>(), in_bank}));
    case 0xdd: return compare(r, r.a, c.read_a(absolute_x(c)));
    case 0xde: return modify<dec>(c, absolute_x<Use::write>(c));
    case 0xdf: return compare(r, r.a, c.read_a(absolute_long_x(c)));
    case 0xe0: return compare(r, r.x, c.immediate_x());
    case 0xe1: return sbc(r, c.read_a(indirect_x(c)));
    case 0xe2: return change_status(c, true);
    case 0xe3: return sbc(r, c.read_a(stack_relative(c)));
    case 0xe4: return compare(r, r.x, c.read_x(direct(c)));
    case 0xe5: return sbc(r, c.read_a(direct(c)));
    case 0xe6: return modify<inc>(c, direct(c));
    case 0xe7: return sbc(r, c.read_a(indirect_long(c)));
    case 0xe8: return modify_index<inc>(c, r.x);
    case 0xe9: return sbc(r, c.immediate_a());
    case 0xea: return c.implied();
    case 0xeb: return xba(c);
    case 0xec: return compare(r, r.x, c.read_x(absolute(c)));
    case 0xed: return sbc(r, c.read_a(absolute(c)));
    case 0xee: return modify<inc>(c, absolute(c));
    case 0xef: return sbc(r, c.read_a(absolute_long(c)));
    case 0xf0: return branch(c, r.zero());
    case 0xf1: return sbc(r, c.read_a(indirect_y(c)));
    case 0xf2: return sbc(r, c.read_a(indirect(c)));
    case 0xf3: return sbc(r, c.read_a(stack_indirect_y(c)));
    case 0xf4: return push_now<Word, of_65816>(c, unit.fetch<2>());
    case 0xf5: return sbc(r, c.read_a(direct_x(c)));
    case 0xf6: return modify<inc>(c, direct_x(c));
    case 0xf7: return sbc(r, c.read_a(indirect_long_y(c)));
    case 0xf8: return set_mode(c, flag::d, true);
    case 0xf9: return sbc(r, c.read_a(absolute_y(c)));
    case 0xfa: return load(r, r.x, pull<X>(c));
    case 0xfb: return xce(c);
    case 0xfc: return jsr_through_table(c);
    case 0xfd: return sbc(r, c.read_a(absolute_x(c)));
    case 0xfe: return modify<inc>(c, absolute_x<Use::write>(c));
    case 0xff: return sbc(r, c.read_a(absolute_long_x(c)));
    default: __builtin_unreachable();
    }
    // clang-format on
}

template <class A, class X, bool emulation>
void interpret(Core& core, bus::Credit stop, bus::Route* route) {
    Cycles<A, X, emulation> c(core);
    do {
        Byte opcode = c.fetch_opcode();
        if (stop < 0) {
            c.leave_page();
        }
        do {
            execute(c, opcode);
        } while (c.fetch_opcode_in_page(opcode));
    } while ((c.credit() | c.stop) >= 0 &&
             (stop >= 0 ||
              (route != nullptr && route->leads_on(bus::whereabouts(c.in_program_bank(c.pc), c.r.s)))));
    c.close();
}

} // namespace

// An emulation mode that lacks M or X can only come of a State filled in by hand.
const std::array<Interpreter, 8> interpreters{interpret<Word, Word, false>, interpret<Word, Byte, false>,
                                              interpret<Byte, Word, false>, interpret<Byte, Byte, false>,
                                              interpret<Byte, Byte, true>,  interpret<Byte, Byte, true>,
                                              interpret<Byte, Byte, true>,  interpret<Byte, Byte, true>};

} // namespace cyclescope::w65c816
