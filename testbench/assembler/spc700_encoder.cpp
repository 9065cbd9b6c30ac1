#include "modules/spc700/isa/table.hpp"
#include "testbench/assembler/snes_operands.hpp"

#include <fmt/core.h>

namespace cyclescope::assembler {
namespace spc {

namespace table = spc700::table;
using table::Operand;

/// Other names: Sony's mnemonic, and its operands, with `*` for those that are written.
struct Alias {
    std::string_view name;
    std::string_view mnemonic;
    std::string_view operands;
};

// Many write the SPC700 with the 6502's mnemonics.
constexpr auto aliases = std::to_array<Alias>({
    {"tset", "tset1", "*"}, {"tclr", "tclr1", "*"}, {"ret1", "reti", ""},  {"lda", "mov", "a,*"},
    {"ldx", "mov", "x,*"},  {"ldy", "mov", "y,*"},  {"sta", "mov", "*,a"}, {"stx", "mov", "*,x"},
    {"sty", "mov", "*,y"},  {"ora", "or", "a,*"},   {"cpx", "cmp", "x,*"}, {"cpy", "cmp", "y,*"},
    {"tax", "mov", "x,a"},  {"tay", "mov", "y,a"},  {"txa", "mov", "a,x"}, {"tya", "mov", "a,y"},
    {"tsx", "mov", "x,sp"}, {"txs", "mov", "sp,x"}, {"inx", "inc", "x"},   {"iny", "inc", "y"},
    {"dex", "dec", "x"},    {"dey", "dec", "y"},    {"pha", "push", "a"},  {"phx", "push", "x"},
    {"phy", "push", "y"},   {"php", "push", "psw"}, {"pla", "pop", "a"},   {"plx", "pop", "x"},
    {"ply", "pop", "y"},    {"plp", "pop", "psw"},  {"jsr", "call", "*"},  {"rts", "ret", ""},
    {"rti", "reti", ""},    {"clc", "clrc", ""},    {"sec", "setc", ""},   {"clv", "clrv", ""},
    {"tsb", "tset1", "*"},  {"trb", "tclr1", "*"},  {"stp", "stop", ""},   {"wai", "sleep", ""},
});

/// An operand as the table writes it, the mark of an absolute address aside.
struct Written {
    std::string before;
    std::string after;
    std::string_view value;
    unsigned width = 0; ///< forced by the source
    std::string_view bit;
};

/// Takes `+x` or `+y` off the end of the value.
void take_index(Written& operand) {
    const std::size_t plus = operand.value.rfind('+');
    const std::string index =
        plus == std::string_view::npos ? "" : lower_case(trim(operand.value.substr(plus + 1)));
    if (index == "x" || index == "y") {
        operand.after.insert(0, '+' + index);
        operand.value = trim(operand.value.substr(0, plus));
    }
}

Written parse_operand(std::string_view text, const Statement& statement, bool has_bit) {
    std::string packed = lower_case(text);
    std::erase_if(packed, is_blank);
    packed = packed == "p" ? "psw" : packed == "(x+)" ? "(x)+" : packed;
    if (is_among(packed, "a x y ya sp psw c (x) (y) (x)+")) {
        return {packed};
    }
    Written operand{.value = text};
    if (text.starts_with('#') || (has_bit && (text.starts_with('/') || text.starts_with('!')))) {
        // asar negates a bit with `!`.
        operand.before = text.starts_with('#')                                                   ? "#"
                         : statement.name.starts_with("or") || statement.name.starts_with("and") ? "/"
                                                                                                 : "";
        operand.value = trim(text.substr(1));
    } else if (!has_bit) {
        take_index(operand);
        const bool round = is_enclosed(operand.value, '(');
        if (round || is_enclosed(operand.value, '[')) {
            Written indirect{"[", ']' + operand.after, inside(operand.value)};
            const auto parts = split_list(indirect.value);
            if (parts.size() == 2 && same_word(parts[1], "x")) {
                indirect = {"[", "+x" + indirect.after, parts[0]};
            }
            take_index(indirect);
            operand = !round || indirect.after == "+x]" || indirect.after == "]+y" ? indirect : operand;
        }
    }
    if (const std::size_t dot = operand.value.rfind('.'); has_bit && dot != text.npos && dot > 0) {
        operand.bit = operand.value.substr(dot + 1);
        operand.value = operand.value.substr(0, dot);
    }
    operand.width = forced_width(statement, operand.value);
    if (operand.value.starts_with('!') && operand.before != "#") {
        operand.value.remove_prefix(1);
        operand.width = 2;
    }
    return operand;
}

bool has_shape(Operand kind, const Written& operand) {
    auto [before, after, bytes] = table::notation(kind);
    before.remove_suffix(before.ends_with('!') ? 1 : 0);
    return kind != Operand::none && before == operand.before && after == operand.after;
}

class Spc700Encoder : public Encoder {
public:
    explicit Spc700Encoder(Pass& pass) : pass_(pass) {}

    bool knows(std::string_view name) const override {
        return is_mnemonic(name) || std::ranges::find(aliases, name, &Alias::name) != aliases.end() ||
               !bit_family(name).empty();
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
        read_operands(statement);
        std::vector<int> matches;
        for (const int code : opcodes_named<table::opcodes>(name_)) {
            const table::Opcode& opcode = table::opcodes[code];
            if (fits(opcode, 0) && fits(opcode, 1)) {
                matches.push_back(code);
            }
        }
        if (matches.empty() || operands_.size() > 2) {
            throw Fault{statement.operands,
                        fmt::format("{} has no form for {}", statement.name,
                                    statement.operands.empty() ? "no operands" : cite(statement.operands))};
        }
        const int code = matches.size() == 2 ? choose_width(matches[0], matches[1]) : matches[0];
        const table::Opcode& opcode = table::opcodes[code];
        bytes_ = {static_cast<std::uint8_t>(code)};
        for (unsigned i = 0; i < operands_.size(); ++i) {
            place(opcode, i);
        }
        pass_.emit(std::span(bytes_).first(opcode.length()), Item::Kind::instruction, statement);
    }

private:
    static bool is_mnemonic(std::string_view name) { return !opcodes_named<table::opcodes>(name).empty(); }

    /// asar puts a bit's number in the mnemonic: `set3`, `bbs0`, `mov5`. Gives Sony's name for one of those.
    static std::string bit_family(std::string_view name) {
        const std::string stem(name.substr(0, name.size() - 1));
        if (name.empty() || name.back() < '0' || name.back() > '7' ||
            !is_among(stem, "set clr bbs bbc or and eor mov not")) {
            return is_among(name, "set clr") ? std::string(name) + '1' : "";
        }
        return stem.starts_with("bb") ? stem : stem + '1';
    }

    void read_operands(const Statement& statement) {
        const std::string family = bit_family(statement.name);
        const auto* alias = std::ranges::find(aliases, statement.name, &Alias::name);
        name_ = alias != aliases.end() ? std::string(alias->mnemonic)
                : family.empty()       ? statement.name
                                       : family;
        const bool has_bit = !family.empty() || name_.starts_with("bb");
        named_bit_ = has_bit && is_digit(statement.name.back()) ? statement.name.back() - '0' : -1;

        operands_.clear();
        const auto parts = split_list(statement.operands);
        for (const std::string_view part : parts) {
            const bool is_target = name_.starts_with("bb") && !operands_.empty();
            operands_.push_back(parse_operand(part, statement, has_bit && !is_target));
        }
        std::string_view pattern = alias != aliases.end() ? alias->operands : implied_operands();
        // The 6502 writes an index after a comma.
        if (pattern.find('*') != pattern.npos && pattern != "*" && ends_with_index()) {
            const bool indirect = is_enclosed(parts[0], '(') || is_enclosed(parts[0], '[');
            operands_[0] = indirect ? Written{"[", "]", inside(parts[0])} : operands_[0];
            operands_[0].after += '+' + operands_[1].before;
            operands_.pop_back();
        }
        std::vector<Written> all;
        for (const std::string_view part : split_list(pattern)) {
            if (part == "*") {
                all.insert(all.end(), operands_.begin(), operands_.end());
                operands_.clear();
            } else {
                all.push_back({std::string(part)});
            }
        }
        operands_.insert(operands_.begin(), all.begin(), all.end());
        if (operands_.size() == 2 && ((name_.starts_with('t') && operands_[1].before == "a") ||
                                      (name_ == "not1" && operands_[0].before == "c"))) {
            operands_.erase(operands_.begin() + (name_ == "not1" ? 0 : 1));
        }
    }

    bool ends_with_index() const {
        return operands_.size() == 2 && !operands_[0].value.empty() && is_among(operands_[1].before, "x y");
    }

    /// The operands that may be left out, as in Alias.
    std::string_view implied_operands() const {
        if (operands_.empty()) {
            return is_among(name_, "asl lsr rol ror inc dec xcn daa das") ? "a"
                   : name_ == "mul"                                       ? "ya"
                   : name_ == "div"                                       ? "ya,x"
                                                                          : "";
        }
        if (is_among(name_, "adc sbc and eor cmp") && (operands_.size() == 1 || ends_with_index())) {
            return "a,*";
        }
        return is_among(name_, "asl lsr rol ror inc dec") && ends_with_index() ? "*,*" : "";
    }

    bool fits(const table::Opcode& opcode, unsigned i) const {
        return i < operands_.size() ? has_shape(opcode.operands[i], operands_[i])
                                    : opcode.operands[i] == Operand::none;
    }

    /// Between the direct-page and the absolute form.
    int choose_width(int first, int second) {
        const Written& address =
            operands_[table::opcodes[first].operands[0] != table::opcodes[second].operands[0] ? 0 : 1];
        const unsigned width = address.width != 0
                                   ? address.width
                                   : natural_width(pass_, address.value, pass_.evaluate(address.value));
        return (table::opcodes[first].length() < table::opcodes[second].length()) == (width == 1) ? first
                                                                                                  : second;
    }

    unsigned bit_number(const Written& operand) {
        if (operand.bit.empty() && named_bit_ < 0) {
            throw Fault{operand.value, "this needs a bit number, as in $12.3"};
        }
        // Sony's mnemonics end in 1, which asar also reads as the bit's number.
        if (operand.bit.empty() && named_bit_ == 1 && !pass_.dialects().named(Dialect::asar)) {
            pass_.warn("bit", operand.value,
                       "with no bit number this is taken as bit 1, as in asar: write $12.1");
        }
        return operand.bit.empty() ? named_bit_ : pass_.evaluate(operand.bit, 0, 7);
    }

    std::int64_t value_for(Operand kind, const Written& operand, unsigned length) {
        switch (kind) {
        case Operand::relative:
            return branch_offset(pass_, operand.value, pass_.output.address() + length, 1);
        case Operand::vector: bytes_[0] |= pass_.evaluate(operand.value, 0, 15) << 4; return 0;
        case Operand::mem_bit:
        case Operand::not_bit: return pass_.evaluate(operand.value, 0, 0x1FFF) | bit_number(operand) << 13;
        case Operand::dp_bit: bytes_[0] |= bit_number(operand) << 5; break;
        default: break;
        }
        const Value value = pass_.evaluate(operand.value);
        const unsigned width = table::notation(kind).bytes;
        if (operand.width > width && kind != Operand::imm && kind != Operand::upage) {
            throw Fault{operand.value,
                        fmt::format("this form of {} takes only a direct-page address", name_)};
        }
        const bool is_cut = operand.width == width || (kind == Operand::upage && value.number >> 8 == 0xFF) ||
                            (kind == Operand::imm && value.symbolic && pass_.dialects().is(Dialect::asar));
        return is_cut ? value.number : require_fit(pass_, operand.value, value, width);
    }

    void place(const table::Opcode& opcode, unsigned i) {
        const Operand kind = opcode.operands[i];
        const unsigned width = table::notation(kind).bytes;
        if (width != 0 || kind == Operand::vector) {
            const std::int64_t value = value_for(kind, operands_[i], opcode.length());
            for (unsigned byte = 0; byte < width; ++byte) {
                bytes_[opcode.offset_of(i) + byte] = value >> 8 * byte;
            }
        }
    }

    Pass& pass_;
    std::string name_;
    int named_bit_ = -1;
    std::vector<Written> operands_;
    std::array<std::uint8_t, 3> bytes_{};
};

} // namespace spc

std::unique_ptr<Encoder> make_spc700_encoder(Pass& pass) {
    return std::make_unique<spc::Spc700Encoder>(pass);
}

} // namespace cyclescope::assembler
