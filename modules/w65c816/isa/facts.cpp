#include "modules/isa/bytes.hpp"
#include "modules/w65c816/isa/isa.hpp"
#include "modules/w65c816/isa/table.hpp"

#include <algorithm>

namespace cyclescope::w65c816 {
namespace lane {

using isa::Flow;
using isa::Lanes;
using enum isa::Lane::Role;

// The flags come first, in the order of their bits in P.
constexpr std::array<isa::Lane, 18> all{{
    {"flag.c", 1, data},
    {"flag.z", 1, data},
    {"flag.i", 1, mode},
    {"flag.d", 1, mode},
    {"flag.x", 1, mode},
    {"flag.m", 1, mode},
    {"flag.v", 1, data},
    {"flag.n", 1, data},
    {"flag.e", 1, mode},
    {"C", 0x00FF, data},
    {"C", 0xFF00, data},
    {"X", 0x00FF, data},
    {"X", 0xFF00, data},
    {"Y", 0x00FF, data},
    {"Y", 0xFF00, data},
    {"S", 0xFFFF, pointer},
    {"D", 0xFFFF, pointer},
    {"DB", 0xFF, pointer},
}};

constexpr Lanes c = 1, z = 2, i = 4, d = 8, x = 0x10, m = 0x20, v = 0x40, n = 0x80, e = 0x100;
constexpr Lanes nz = n | z, p = 0xFF;
constexpr Lanes a_low = 1 << 9, b = 1 << 10, x_low = 1 << 11, x_high = 1 << 12, y_low = 1 << 13;
constexpr Lanes y_high = 1 << 14, s = 1 << 15, direct = 1 << 16, bank = 1 << 17;
constexpr Lanes whole_c = a_low | b, index_high = x_high | y_high;
/// Stand-ins for lanes that depend on the widths; at_width() replaces them.
constexpr Lanes acc = 1 << 20, ix = 1 << 21, iy = 1 << 22;
constexpr Lanes acc_as_index = 1 << 23, ix_as_acc = 1 << 24, iy_as_acc = 1 << 25;

constexpr Lanes at_width(Lanes lanes, bool narrow_acc, bool narrow_index) {
    const auto part = [lanes](Lanes stand_in, Lanes low, bool narrow) -> Lanes {
        if ((lanes & stand_in) == 0) {
            return 0;
        }
        return narrow ? low : low | low << 1;
    };
    return (lanes & (acc - 1)) | part(acc, a_low, narrow_acc) | part(acc_as_index, a_low, narrow_index) |
           part(ix, x_low, narrow_index) | part(ix_as_acc, x_low, narrow_acc || narrow_index) |
           part(iy, y_low, narrow_index) | part(iy_as_acc, y_low, narrow_acc || narrow_index);
}

/// What an operation does, whatever its addressing mode.
struct Effect {
    Lanes reads = 0;
    Lanes writes = 0;
    Flow flow = Flow::next;
};

struct Operation {
    std::string_view mnemonics;
    Effect effect;
};

constexpr auto operations = std::to_array<Operation>({
    {"adc sbc", {acc | c | d, acc | nz | v | c}},
    {"and eor ora", {acc, acc | nz}},
    {"asl lsr", {0, nz | c}},
    {"rol ror", {c, nz | c}},
    {"inc dec", {0, nz}},
    {"bit", {acc, nz | v}},
    {"trb tsb", {acc, z}},
    {"cmp", {acc, nz | c}},
    {"cpx", {ix, nz | c}},
    {"cpy", {iy, nz | c}},
    {"inx dex", {ix, ix | nz}},
    {"iny dey", {iy, iy | nz}},
    {"lda", {0, acc | nz}},
    {"ldx", {0, ix | nz}},
    {"ldy", {0, iy | nz}},
    {"sta", {acc}},
    {"stx", {ix}},
    {"sty", {iy}},
    {"stz nop wdm rep sep", {}},
    {"mvn mvp", {whole_c | ix | iy, whole_c | ix | iy | bank, Flow::branch}},
    {"bcc bcs", {c, 0, Flow::branch}},
    {"bne beq", {z, 0, Flow::branch}},
    {"bpl bmi", {n, 0, Flow::branch}},
    {"bvc bvs", {v, 0, Flow::branch}},
    {"bra brl jmp jml", {0, 0, Flow::jump}},
    {"jsr jsl", {s, s, Flow::call}},
    {"rts rtl", {s, s, Flow::returns}},
    {"rti", {s, s | p, Flow::returns}},
    {"brk cop", {s | p, s | i | d, Flow::trap}},
    {"stp wai", {0, 0, Flow::halt}},
    {"clc sec", {0, c}},
    {"cld sed", {0, d}},
    {"cli sei", {0, i}},
    {"clv", {0, v}},
    {"xce", {c | e, c | e}},
    {"pea pei per phk", {s, s}},
    {"pha", {s | acc, s}},
    {"phx", {s | ix, s}},
    {"phy", {s | iy, s}},
    {"phb", {s | bank, s}},
    {"phd", {s | direct, s}},
    {"php", {s | p, s}},
    {"pla", {s, s | acc | nz}},
    {"plx", {s, s | ix | nz}},
    {"ply", {s, s | iy | nz}},
    {"plb", {s, s | bank | nz}},
    {"pld", {s, s | direct | nz}},
    {"plp", {s, s | p}},
    {"tax", {acc_as_index, ix | nz}},
    {"tay", {acc_as_index, iy | nz}},
    {"txa", {ix_as_acc, acc | nz}},
    {"tya", {iy_as_acc, acc | nz}},
    {"txy", {ix, iy | nz}},
    {"tyx", {iy, ix | nz}},
    {"tsx", {s, ix | nz}},
    {"txs", {ix, s}},
    {"tcd", {whole_c, direct | nz}},
    {"tdc", {direct, whole_c | nz}},
    {"tcs", {whole_c, s}},
    {"tsc", {s, whole_c | nz}},
    {"xba", {whole_c, whole_c | nz}},
});

constexpr Lanes address_reads(table::Addressing addressing) {
    using enum table::Addressing;
    switch (addressing) {
    case dp:
    case dp_long: return direct;
    case dp_x: return direct | ix;
    case dp_y:
    case dp_long_y: return direct | iy;
    case dp_ind: return direct | bank;
    case dp_x_ind: return direct | ix | bank;
    case dp_ind_y: return direct | bank | iy;
    case absolute: return bank;
    case abs_x: return bank | ix;
    case abs_y: return bank | iy;
    case abs_long_x:
    case abs_x_ind: return ix;
    case stack: return s;
    case stack_ind_y: return s | bank | iy;
    default: return 0;
    }
}

constexpr Effect effect_of(const table::Opcode& opcode) {
    const std::string_view name = opcode.mnemonic();
    Effect effect = std::ranges::find_if(operations, [name](const Operation& operation) {
                        return operation.mnemonics.find(name) != std::string_view::npos;
                    })->effect;
    const bool reaches_data = effect.flow == Flow::next && name != "pea" && name != "pei";
    effect.reads |= address_reads(opcode.addressing) & (reaches_data ? ~Lanes{0} : ~bank);
    if (opcode.addressing == table::Addressing::accumulator) {
        effect.reads |= acc;
        effect.writes |= acc;
    }
    if (name == "bit" && opcode.addressing == table::Addressing::imm_m) {
        effect.writes = z;
    }
    return effect;
}

/// REP, SEP, PLP, RTI and XCE. While x is set the high bytes of X and Y are held at zero, so an instruction
/// that may release them counts as writing that zero.
void add_width_changes(isa::Facts& facts, std::string_view name, std::uint32_t operand, isa::Mode widths) {
    if (name == "rep" || name == "sep") {
        facts.writes |= operand;
    }
    if (widths.e) {
        facts.writes &= ~(m | x);
    } else if (name == "xce") {
        facts.changes |= m | x | s | index_high;
        facts.reads |= s;
    } else if ((facts.writes & x) != 0) {
        if (widths.x || name == "sep") {
            facts.writes |= index_high;
        } else if (name != "rep") {
            facts.changes |= index_high;
        }
    }
}

} // namespace lane

isa::Facts facts(std::span<const std::uint8_t> bytes, std::uint32_t address, isa::Mode mode) {
    using enum table::Addressing;
    const table::Opcode& opcode = table::opcodes[isa::byte_at(bytes, 0)];
    const lane::Effect effect = lane::effect_of(opcode);
    const unsigned size = table::notation(opcode.addressing, mode).bytes;
    const std::uint32_t operand = isa::little_endian(bytes, 1, size);

    isa::Facts result{.length = size + 1, .flow = effect.flow};
    // The widths show on the E and MX pins in every cycle.
    result.reads =
        lane::at_width(effect.reads, mode.m || mode.e, mode.x || mode.e) | lane::m | lane::x | lane::e;
    result.writes = lane::at_width(effect.writes, mode.m || mode.e, mode.x || mode.e);
    lane::add_width_changes(result, opcode.mnemonic(), operand, mode);
    result.changes |= result.writes;
    if (opcode.addressing == imm_m && (opcode.mnemonic() == "and" || opcode.mnemonic() == "bit")) {
        result.reads &= ~(((operand & 0xFF) == 0 ? lane::a_low : 0) | (operand >> 8 == 0 ? lane::b : 0));
    }

    // An index may cross a page.
    result.timed_by_data =
        opcode.addressing == abs_x || opcode.addressing == abs_y || opcode.addressing == dp_ind_y;

    if (effect.flow != isa::Flow::next) {
        switch (opcode.addressing) {
        case relative:
        case relative_long: result.target = table::relative_target(address, operand, size); break;
        case absolute: result.target = (address & 0xFF0000) | operand; break;
        case abs_long: result.target = operand; break;
        case block: result.target = address; break;
        default: break;
        }
    }
    return result;
}

const isa::InstructionSet& instruction_set() {
    static constexpr isa::InstructionSet set{isa::Cpu::w65c816, 4, lane::all, disassemble, facts};
    return set;
}

} // namespace cyclescope::w65c816
