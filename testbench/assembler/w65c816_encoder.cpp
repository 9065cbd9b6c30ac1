#include "modules/w65c816/isa/isa.hpp"
#include "modules/w65c816/isa/table.hpp"
#include "testbench/assembler/snes_operands.hpp"

#include <fmt/core.h>

namespace cyclescope::assembler {
namespace w65 {

namespace table = w65c816::table;
using table::Addressing;

/// The data sheet's other names.
constexpr auto aliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"blt", "bcc"},
    {"bge", "bcs"},
    {"dea", "dec"},
    {"ina", "inc"},
    {"cpa", "cmp"},
    {"swa", "xba"},
    {"tad", "tcd"},
    {"tas", "tcs"},
    {"tda", "tdc"},
    {"tsa", "tsc"},
});

std::string_view canonical(std::string_view name) {
    const auto* alias = std::ranges::find(aliases, name, [](const auto& entry) { return entry.first; });
    return alias == aliases.end() ? name : alias->second;
}

/// An operand as the table writes it: an expression between two pieces of text.
struct Shape {
    std::string_view before;
    std::string after;
    std::string_view value;
};

Shape shape_of(std::string_view text) {
    Shape shape{.value = text};
    const auto take_index = [&shape] {
        const auto parts = split_list(shape.value);
        if (parts.size() == 2 && is_among(lower_case(parts[1]), "x y s")) {
            shape.after.insert(0, ',' + lower_case(parts[1]));
            shape.value = parts[0];
        }
    };
    take_index();
    if (is_enclosed(shape.value, '(') || is_enclosed(shape.value, '[')) {
        shape.before = shape.value.substr(0, 1);
        shape.after.insert(0, 1, shape.value.back());
        shape.value = inside(shape.value);
        take_index();
    }
    return shape;
}

/// The opcodes of one shape, by the width of their operand; -1 where there is none.
using Choices = std::array<int, 4>;

class W65c816Encoder : public Encoder {
public:
    explicit W65c816Encoder(Pass& pass) : pass_(pass) {}

    bool knows(std::string_view name) const override {
        return name.size() == 3 && !opcodes_named<table::opcodes>(canonical(name)).empty();
    }

    std::vector<std::string> mnemonics() const override {
        std::vector<std::string> names;
        names.reserve(table::opcodes.size());
        for (const table::Opcode& opcode : table::opcodes) {
            names.emplace_back(opcode.mnemonic());
        }
        return names;
    }

    void encode(const Statement& statement) override {
        statement_ = &statement;
        name_ = canonical(statement.name);
        opcodes_.fill(-1);
        for (const int code : opcodes_named<table::opcodes>(name_)) {
            opcodes_[static_cast<std::size_t>(table::opcodes[code].addressing)] = code;
        }
        pass_.widths.pass_instruction();
        const std::string_view text = statement.operands;
        if (text.empty() || (same_word(text, "a") && has(Addressing::accumulator))) {
            encode_bare();
        } else if (has(Addressing::block)) {
            encode_block_move();
        } else if (has(Addressing::relative) || has(Addressing::relative_long)) {
            const unsigned width = has(Addressing::relative) ? 1 : 2;
            put(opcode(width == 1 ? Addressing::relative : Addressing::relative_long),
                branch_offset(pass_, text, pass_.output.address() + 1 + width, width), width);
        } else if (text.starts_with('#') || is_among(name_, "brk cop wdm")) {
            encode_immediate(trim(text.substr(text.starts_with('#') ? 1 : 0)));
        } else {
            encode_address(text);
        }
    }

private:
    int opcode(Addressing addressing) const { return opcodes_[static_cast<std::size_t>(addressing)]; }
    bool has(Addressing addressing) const { return opcode(addressing) >= 0; }

    void put(int code, std::int64_t operand, unsigned width) {
        const std::array bytes{static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(operand),
                               static_cast<std::uint8_t>(operand >> 8),
                               static_cast<std::uint8_t>(operand >> 16)};
        pass_.emit(std::span(bytes).first(1 + width), Item::Kind::instruction, *statement_);
        follow_widths(operand);
    }

    void follow_widths(std::int64_t operand) {
        Widths& widths = pass_.widths;
        const std::string_view text = statement_->operands;
        const bool jumps = is_among(name_, "bra brl jmp jml");
        if ((jumps || has(Addressing::relative)) && !text.empty()) {
            widths.branch_to(pass_.symbols().full_name(text));
        }
        if (name_ == "rep" || name_ == "sep") {
            widths.change(operand, name_ == "sep");
        } else if (is_among(name_, "jsr jsl plp xce")) {
            widths.doubt();
        } else if (jumps || is_among(name_, "rts rtl rti")) {
            widths.leave();
        }
    }

    void encode_bare() {
        if (has(Addressing::implied) || has(Addressing::accumulator)) {
            put(std::max(opcode(Addressing::implied), opcode(Addressing::accumulator)), 0, 0);
        } else if (is_among(name_, "brk cop wdm")) {
            put(opcode(Addressing::imm8), 0, name_ == "brk" && pass_.dialects().is(Dialect::ca65) ? 0 : 1);
        } else {
            throw Fault{statement_->word, fmt::format("{} needs an operand", name_)};
        }
    }

    /// The data sheet and ca65 write the source first; asar writes the bytes' order, destination first.
    void encode_block_move() {
        const auto parts = statement_->arguments(2, 2);
        std::array<std::int64_t, 2> banks{};
        bool source_first = pass_.dialects().is(Dialect::ca65);
        for (std::size_t i = 0; i < 2; ++i) {
            const bool marked = parts[i].starts_with('#');
            const std::int64_t value = pass_.evaluate(parts[i].substr(marked ? 1 : 0), 0, 0xFFFFFF);
            const bool is_address = value > 0xFF || (!marked && pass_.dialects().named(Dialect::ca65));
            banks[i] = is_address ? value >> 16 : value;
            source_first |= marked || is_address;
        }
        if (!source_first && banks[0] != banks[1] && pass_.dialects().is_open()) {
            pass_.warn("block move", parts[0],
                       "the destination is taken to come first, as in asar; "
                       "for the data sheet's order write #source,#destination");
        }
        put(opcode(Addressing::block), source_first ? banks[0] << 8 | banks[1] : banks[1] << 8 | banks[0], 2);
    }

    void encode_immediate(std::string_view text) {
        const Value value = pass_.evaluate(text);
        if (has(Addressing::imm_m) || has(Addressing::imm_x)) {
            const bool of_index = has(Addressing::imm_x);
            const unsigned width = immediate_width(text, value, of_index);
            Widths::Flag& flag = pass_.widths.flag(of_index);
            if (!flag.certain && !pass_.dialects().is(Dialect::ca65)) {
                flag.narrow = width == 1;
            }
            put(opcode(of_index ? Addressing::imm_x : Addressing::imm_m), value.number, width);
        } else if (has(Addressing::imm8)) {
            put(opcode(Addressing::imm8), require_fit(pass_, text, value, 1), 1);
        } else if (name_ == "pea") {
            put(opcode(Addressing::absolute),
                value.symbolic ? value.number : require_fit(pass_, text, value, 2), 2);
        } else if (has(Addressing::accumulator) || is_among(name_, "inx iny dex dey nop")) {
            // asar's way to repeat an instruction
            for (std::int64_t left = pass_.evaluate(text, 0, limits::repeats); left > 0; --left) {
                pass_.count_work(statement_->text.size());
                encode_bare();
            }
        } else {
            throw Fault{statement_->operands, fmt::format("{} takes no immediate value", name_)};
        }
    }

    unsigned immediate_width(std::string_view text, const Value& value, bool of_index) {
        const Dialects& dialects = pass_.dialects();
        const Widths::Flag flag = pass_.widths.flag(of_index);
        const unsigned tracked = flag.narrow ? 1 : 2;
        const unsigned needed = std::min(width_of_value(value.number), 2U);
        const unsigned by_asar = value.symbolic ? 2 : std::clamp(written_width(text), needed, 2U);
        const bool shows_width = is_plain_literal(text) && !dialects.is(Dialect::ca65);
        const char suffix = statement_->size_letter("bw");
        const auto describe = [&](unsigned width) {
            return fmt::format("this value has {} bits, but {} {} here", 8 * width,
                               of_index ? "X and Y have" : "A has", 8 * tracked);
        };
        if (suffix != 0 || dialects.named(Dialect::asar)) {
            const unsigned width = suffix == 0 ? by_asar : suffix == 'b' ? 1 : 2;
            if (width != tracked && flag.certain) {
                pass_.warn("immediate", text, describe(width));
            }
            return width;
        }
        if (!flag.certain && !dialects.is(Dialect::ca65) &&
            (shows_width || (needed > tracked && !value.symbolic))) {
            if (by_asar < tracked && dialects.is_open()) {
                pass_.warn("narrow digits", text,
                           "this value is given 8 bits, as its digits show; write .w if the register has 16");
            }
            return by_asar;
        }
        if (needed > tracked || (shows_width && by_asar > tracked)) {
            pass_.object(text,
                         fmt::format("{}: put `rep #${}0` before it, start with flag.{}=0, or write {}.w",
                                     describe(2), of_index ? 1 : 2, of_index ? 'x' : 'm', name_));
        } else if (by_asar < tracked && dialects.is(Dialect::asar)) {
            pass_.warn("wide register", text,
                       "this value is given 16 bits, like its register, where asar would give it 8");
        }
        return value.addresses == 1 ? tracked : (require_fit(pass_, text, value, 2), tracked);
    }

    Choices choices_for(const Shape& shape) const {
        Choices choices{-1, -1, -1, -1};
        for (std::size_t index = 0; index < opcodes_.size(); ++index) {
            const table::Notation notation =
                opcodes_[index] < 0 ? table::Notation{} : table::notation(Addressing(index), {});
            if (notation.bytes != 0 && notation.before == shape.before && notation.after == shape.after) {
                choices[notation.bytes] = opcodes_[index];
            }
        }
        return choices;
    }

    /// JMP and JSR may be written for JML and JSL where the operand leaves no doubt, and PEI without
    /// brackets.
    void add_other_spellings(Shape& shape, unsigned forced) {
        if (name_ == "jmp") {
            opcodes_[static_cast<std::size_t>(Addressing::abs_ind_long)] = 0xDC;
        }
        if (forced == 3 && (name_ == "jmp" || name_ == "jsr")) {
            opcodes_[static_cast<std::size_t>(Addressing::abs_long)] = name_ == "jmp" ? 0x5C : 0x22;
        }
        if (shape.before.empty() && shape.after.empty() && name_ == "pei") {
            shape = {"(", ")", shape.value};
        } else if (shape.after == ")" && name_ == "jml") {
            shape = {"[", "]", shape.value};
        }
    }

    void encode_address(std::string_view text) {
        Shape shape = shape_of(text);
        const unsigned forced = forced_width(*statement_, shape.value);
        add_other_spellings(shape, forced);
        Choices choices = choices_for(shape);
        // Brackets that no addressing mode explains may belong to the arithmetic.
        if (std::ranges::max(choices) < 0 && shape.after.starts_with(')') &&
            shape.value.find_first_of("+-*/<>&|") != text.npos) {
            shape = {"", shape.after.substr(1), shape.value};
            choices = choices_for(shape);
        }
        if (std::ranges::max(choices) < 0 || (forced != 0 && choices[forced] < 0)) {
            throw Fault{text, has(Addressing::implied)
                                  ? fmt::format("{} takes no operand", name_)
                                  : fmt::format("{} has no addressing mode for {}{}", name_, cite(text),
                                                forced != 0 ? " at this width" : "")};
        }
        const Value value = pass_.evaluate(shape.value);
        const unsigned width = forced != 0 ? forced : choose_width(choices, shape, value);
        const bool is_rebased = width == 1 && value.symbolic && pass_.optimizes_direct_page && forced == 0;
        put(choices[width], value.number - (is_rebased ? pass_.direct_page : 0), width);
    }

    unsigned choose_width(const Choices& choices, const Shape& shape, const Value& value) {
        const bool has_choice = std::ranges::count(choices, -1) < 3;
        const unsigned wanted = has_choice ? natural_width(pass_, shape.value, value) : 1;
        unsigned width = 0;
        for (unsigned candidate = 1; candidate < choices.size() && width < wanted; ++candidate) {
            width = choices[candidate] >= 0 ? candidate : width;
        }
        // Banks $00-$7D are seen again from $80.
        const bool in_this_bank = ((value.number ^ pass_.output.address()) & ~0x80FFFF) == 0;
        const bool is_jump = shape.before.empty() && (name_ == "jmp" || name_ == "jsr");
        if (is_jump && !in_this_bank && (value.number > 0xFFFF || value.addresses == 1)) {
            pass_.object(shape.value, fmt::format("${:06X} is in another bank: write {}", value.number,
                                                  name_ == "jmp" ? "jml" : "jsl"));
        }
        const bool drops_bank = width == 2 && (in_this_bank || name_ == "pea" || (has_choice && wanted == 2));
        const bool is_optimized = width == 1 && pass_.optimizes_direct_page && asar_reaches(value);
        if (!drops_bank && !is_optimized) {
            require_fit(pass_, shape.value, value, width);
        }
        return width;
    }

    bool asar_reaches(const Value& value) const {
        return ((value.number & 0xFFFF) - pass_.direct_page) >> 8 == 0;
    }

    Pass& pass_;
    const Statement* statement_ = nullptr;
    std::string_view name_;
    std::array<int, static_cast<std::size_t>(Addressing::block) + 1> opcodes_{}; ///< of this mnemonic, or -1
};

} // namespace w65

std::unique_ptr<Encoder> make_65816_encoder(Pass& pass) {
    return std::make_unique<w65::W65c816Encoder>(pass);
}

} // namespace cyclescope::assembler
