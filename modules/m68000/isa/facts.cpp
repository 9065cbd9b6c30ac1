#include "modules/m68000/isa/isa.hpp"
#include "modules/m68000/isa/table.hpp"

namespace cyclescope::m68000 {
namespace lane {

using isa::Lanes;
using table::Implicit;
using table::Instruction;
using table::Kind;
using table::Operand;
using table::Size;
using table::Use;

constexpr std::array<std::uint32_t, 5> data_parts{0x1F, 0x20, 0xC0, 0xFF00, 0xFFFF0000};
constexpr unsigned first_data = 7;
constexpr unsigned first_address = first_data + 8 * data_parts.size();
constexpr Lanes ccr = 0x1F, system = 0x20, other_stack = 0x40;

// The flags come first, in the order of their bits in CCR.
constexpr std::array<isa::Lane, first_address + 16> all = [] {
    using enum isa::Lane::Role;
    std::array<isa::Lane, first_address + 16> lanes{{
        {"flag.c", 1, data},
        {"flag.v", 1, data},
        {"flag.z", 1, data},
        {"flag.n", 1, data},
        {"flag.x", 1, data},
        {"sr", 0xA700, mode},
        {"usp", 0xFFFFFFFF, pointer},
    }};
    constexpr std::string_view names = "d0d1d2d3d4d5d6d7a0a1a2a3a4a5a6a7";
    unsigned next = first_data;
    for (unsigned number = 0; number < 8; ++number) {
        for (const std::uint32_t part : data_parts) {
            lanes[next++] = {names.substr(2 * number, 2), part, data};
        }
    }
    for (unsigned number = 8; number < 16; ++number) {
        lanes[next++] = {names.substr(2 * number, 2), 0x0000FFFF, pointer};
        lanes[next++] = {names.substr(2 * number, 2), 0xFFFF0000, pointer};
    }
    return lanes;
}();

/// The lanes that hold any of `bits` of a register: 0-7 for d0-d7, 8-15 for a0-a7.
constexpr Lanes of(unsigned number, std::uint32_t bits = 0xFFFFFFFF) {
    const unsigned first =
        number < 8 ? first_data + number * data_parts.size() : first_address + 2 * (number - 8);
    Lanes lanes = 0;
    for (unsigned i = first; i < first + (number < 8 ? data_parts.size() : 2); ++i) {
        lanes |= (all[i].mask & bits) != 0 ? Lanes{1} << i : 0;
    }
    return lanes;
}

constexpr Lanes stack = of(15);

constexpr Lanes of_implicit(std::uint8_t set) {
    return (set & ccr) | ((set & Implicit::stack) != 0 ? stack : 0) |
           ((set & Implicit::other_stack) != 0 ? other_stack : 0) |
           ((set & Implicit::system) != 0 ? system : 0);
}

/// The flags that each pair of conditions tests: t/f, hi/ls, cc/cs, ne/eq, vc/vs, pl/mi, ge/lt, gt/le.
constexpr std::array<Lanes, 8> tested{0,
                                      Implicit::c | Implicit::z,
                                      Implicit::c,
                                      Implicit::z,
                                      Implicit::v,
                                      Implicit::n,
                                      Implicit::n | Implicit::v,
                                      Implicit::n | Implicit::v | Implicit::z};

void add_register(isa::Facts& facts, unsigned number, Use use, const Instruction& instruction) {
    constexpr std::array<std::uint32_t, 3> size_masks{0xFF, 0xFFFF, 0xFFFFFFFF};
    constexpr std::uint32_t whole = 0xFFFFFFFF;
    const Operand& source = instruction.operands[0];
    const std::string_view name = instruction.form->name;
    const bool constant = source.kind == Kind::immediate;
    const bool written_whole = use != Use::read && (number >= 8 || name == "movem");
    const std::uint32_t sized = written_whole ? whole : size_masks[static_cast<unsigned>(instruction.size)];
    const std::uint32_t half = instruction.size == Size::word ? 0xFF : 0xFFFF;
    const std::uint32_t bit = constant ? std::uint32_t{1} << (source.value & 31) : whole;
    const auto add = [&](std::uint32_t read, std::uint32_t written) {
        facts.reads |= of(number, read);
        facts.writes |= of(number, written);
    };
    switch (use) {
    case Use::read: add(sized, 0); break;
    case Use::write: add(0, sized); break;
    case Use::modify: add(constant && name.starts_with("and") ? sized & source.value : sized, sized); break;
    case Use::read_whole: add(whole, 0); break;
    case Use::modify_whole: add(whole, whole); break;
    case Use::widen: add(sized, whole); break;
    case Use::extend: add(half, sized & ~half); break;
    case Use::count: add(0x3F, 0); break;
    case Use::bit_number: add(0x1F, 0); break;
    case Use::test_bit: add(bit, 0); break;
    case Use::change_bit: add(bit, bit); break;
    }
}

void add_status(isa::Facts& facts, Kind kind, Use use, const Instruction& instruction) {
    if (use == Use::read) {
        facts.reads |= ccr;
        return;
    }
    if (use == Use::write) {
        facts.writes |= ccr;
    } else {
        const std::string_view name = instruction.form->name;
        const Lanes ones = instruction.operands[0].value & ccr;
        facts.writes |= name == "andi" ? ccr & ~ones : ones;
        facts.reads |= name == "eori" ? ones : 0;
    }
    if (kind == Kind::sr) {
        // Leaving supervisor mode exchanges the stack pointers.
        facts.writes |= system;
        facts.reads |= stack | other_stack;
        facts.changes |= stack | other_stack;
    }
}

void add_operand(isa::Facts& facts, const Operand& operand, Use use, const Instruction& instruction) {
    const Lanes base = of(8 + operand.number);
    const Lanes index = of(operand.index, operand.long_index ? 0xFFFFFFFF : 0xFFFF);
    switch (operand.kind) {
    case Kind::data_register: add_register(facts, operand.number, use, instruction); break;
    case Kind::address_register: add_register(facts, 8 + operand.number, use, instruction); break;
    case Kind::postincrement:
    case Kind::predecrement: facts.writes |= base; [[fallthrough]];
    case Kind::indirect:
    case Kind::displacement: facts.reads |= base; break;
    case Kind::indexed: facts.reads |= base | index; break;
    case Kind::pc_indexed: facts.reads |= index; break;
    case Kind::list:
        for (unsigned number = 0; number < 16; ++number) {
            if ((operand.value >> number & 1) != 0) {
                add_register(facts, number, use, instruction);
            }
        }
        break;
    case Kind::ccr:
    case Kind::sr: add_status(facts, operand.kind, use, instruction); break;
    case Kind::usp: (use == Use::read ? facts.reads : facts.writes) |= other_stack; break;
    default: break;
    }
}

/// Multiplication and division; and on a data register, Scc and what another register gives a count or a bit
/// to.
bool timed_by_data(const Instruction& instruction) {
    const table::Form& form = *instruction.form;
    const auto& [first, second] = instruction.operands;
    return form.name.starts_with("mul") || form.name.starts_with("div") ||
           (form.name == "s" && first.kind == Kind::data_register) || form.slots[0].use == Use::count ||
           (form.slots[0].use == Use::bit_number && form.slots[1].use == Use::change_bit &&
            second.kind == Kind::data_register);
}

} // namespace lane

isa::Facts facts(std::span<const std::uint8_t> bytes, std::uint32_t address, isa::Mode /*mode*/) {
    using table::Kind;
    table::Instruction instruction = table::decode(bytes, address);
    if (instruction.form == nullptr) {
        constexpr std::array<std::uint8_t, 2> illegal{0x4A, 0xFC};
        instruction = table::decode(illegal, address);
    }
    const table::Form& form = *instruction.form;
    // The system byte sets the function code of every bus cycle, and asks for a trace.
    isa::Facts result{instruction.length, lane::of_implicit(form.effect.reads) | lane::system,
                      lane::of_implicit(form.effect.writes), lane::of_implicit(form.effect.may_change),
                      form.effect.flow};
    result.reads |= form.conditional ? lane::tested[instruction.condition / 2] : 0;
    for (unsigned i = 0; i < 2 && form.slots[i].field != table::Field::none; ++i) {
        const table::Operand& operand = instruction.operands[i];
        lane::add_operand(result, operand, form.slots[i].use, instruction);
        constexpr table::Kinds fixed = only(Kind::target) | only(Kind::absolute_short) |
                                       only(Kind::absolute_long) | only(Kind::pc_displacement);
        if (result.flow != isa::Flow::next && (only(operand.kind) & fixed) != 0) {
            result.target = static_cast<std::uint32_t>(operand.value);
        }
    }
    result.changes |= result.writes;
    result.timed_by_data = lane::timed_by_data(instruction);
    return result;
}

const isa::InstructionSet& instruction_set() {
    static constexpr isa::InstructionSet set{isa::Cpu::m68000, 10, lane::all, disassemble, facts};
    return set;
}

} // namespace cyclescope::m68000
