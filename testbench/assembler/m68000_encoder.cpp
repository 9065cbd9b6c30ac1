#include "testbench/assembler/m68000_operands.hpp"

#include <fmt/core.h>

#include <unordered_map>

namespace cyclescope::assembler {
namespace m68k {

namespace table = m68000::table;
using table::Field;
using table::Form;
using table::Kind;
using table::Size;
using table::Sizing;

struct Mnemonic {
    std::string_view name; ///< of its forms
    unsigned condition = 0;
    char size = 0;
    bool is_relaxed = false; ///< GNU's `jra` or `jeq`, which asks for the shortest branch
};

/// Motorola lets `add` stand for ADDA and ADDI, and so on, where the operands leave no choice.
bool stands_for(std::string_view written, std::string_view name) {
    return name.size() == written.size() + 1 && name.starts_with(written) &&
           (name.ends_with('a') || name.ends_with('i') || name == "cmpm");
}

/// Every mnemonic as Motorola spells it, and the forms that each name of the table may stand for.
struct Vocabulary {
    std::unordered_map<std::string, Mnemonic> mnemonics{{"dbra", {"db", 1}}};
    std::unordered_map<std::string_view, std::vector<const Form*>> forms;

    Vocabulary() {
        for (const Form& form : table::forms()) {
            add_mnemonics(form);
            const auto [entry, is_new] = forms.try_emplace(form.name);
            for (const Form& other : is_new ? table::forms() : std::span<const Form>()) {
                if (other.name == form.name || stands_for(form.name, other.name)) {
                    entry->second.push_back(&other);
                }
            }
        }
    }

    void add_mnemonics(const Form& form) {
        const std::string stem(form.name);
        if (!form.conditional) {
            mnemonics.try_emplace(stem, Mnemonic{form.name});
            return;
        }
        // BRA and BSR have the codes of `bt` and `bf`.
        for (unsigned code = stem == "b" ? 2 : 0; code < table::conditions.size(); ++code) {
            const std::string condition(table::conditions[code]);
            const std::string synonym = condition == "cc" ? "hs" : condition == "cs" ? "lo" : condition;
            mnemonics.try_emplace(stem + condition, Mnemonic{form.name, code});
            mnemonics.try_emplace(stem + synonym, Mnemonic{form.name, code});
        }
    }
};

const Vocabulary& vocabulary() {
    static const Vocabulary words;
    return words;
}

std::optional<Mnemonic> unsized_mnemonic(std::string_view name) {
    const auto found = vocabulary().mnemonics.find(std::string(name));
    return found == vocabulary().mnemonics.end() ? std::nullopt : std::optional(found->second);
}

/// GNU as also writes the size with no dot, as in `movew`.
std::optional<Mnemonic> mnemonic_named(std::string_view name, bool allows_gnu) {
    std::optional<Mnemonic> mnemonic = unsized_mnemonic(name);
    if (mnemonic || !allows_gnu || name.size() < 3) {
        return mnemonic;
    }
    if (name.starts_with('j')) {
        mnemonic = unsized_mnemonic(name.starts_with("jb") ? std::string(name.substr(1))
                                                           : 'b' + std::string(name.substr(1)));
        if (mnemonic && is_among(mnemonic->name, "b bra bsr")) {
            return Mnemonic{mnemonic->name, mnemonic->condition, 0, true};
        }
    }
    mnemonic = unsized_mnemonic(name.substr(0, name.size() - 1));
    if (!mnemonic || std::string_view("bwls").find(name.back()) == name.npos) {
        return std::nullopt;
    }
    return Mnemonic{mnemonic->name, mnemonic->condition, name.back()};
}

class M68000Encoder : public Encoder {
public:
    explicit M68000Encoder(Pass& pass) : pass_(pass) {}

    bool knows(std::string_view name) const override { return find_mnemonic(name).has_value(); }

    std::vector<std::string> mnemonics() const override {
        std::vector<std::string> names{"dbra"};
        for (const Form& form : table::forms()) {
            for (std::size_t i = 0; i < (form.conditional ? table::conditions.size() : 1); ++i) {
                names.push_back(std::string(form.name).append(form.conditional ? table::conditions[i] : ""));
            }
        }
        return names;
    }

    void encode(const Statement& statement) override {
        mnemonic_ = find_mnemonic(statement.name).value_or(Mnemonic{});
        mnemonic_.size = statement.suffix.empty() ? mnemonic_.size : statement.size_letter("bwls");
        operands_.clear();
        for (const std::string_view text : statement.arguments(0, 2)) {
            operands_.push_back(parse_68000_operand(pass_, text));
        }
        address_ = pass_.output.address();
        if (address_ % 2 != 0) {
            pass_.object(statement.word,
                         "an instruction cannot start at an odd address: put `even` before it");
        }
        complete_operands();

        table::Instruction instruction = select_form(statement);
        for (std::size_t i = 0; i < operands_.size(); ++i) {
            instruction.operands[i] = final_operand(instruction, i);
        }
        const table::Encoding encoding =
            table::encode(instruction, address_, pass_.dialects().is(Dialect::gnu));
        if (!encoding.problem.empty()) {
            pass_.object(operands_[encoding.operand].text, encoding.problem);
        }
        pass_.emit(std::span(encoding.bytes).first(encoding.length), Item::Kind::instruction, statement);
    }

private:
    std::optional<Mnemonic> find_mnemonic(std::string_view name) const {
        return mnemonic_named(name, pass_.dialects().may_be(Dialect::gnu));
    }

    bool is_branch() const { return is_among(mnemonic_.name, "b bra bsr db"); }

    /// Fills in what the notation leaves to the instruction.
    void complete_operands() {
        if (operands_.empty()) {
            return;
        }
        table::Operand& first = operands_.front().operand;
        if (is_branch() && operands_.back().is_bare) {
            operands_.back().operand.kind = Kind::target;
        } else if (mnemonic_.name == "movem") {
            for (M68000Operand& written : operands_) {
                table::Operand& operand = written.operand;
                if (operand.kind <= Kind::address_register) {
                    operand = {Kind::list, 0,
                               1 << (operand.number + (operand.kind == Kind::address_register ? 8 : 0))};
                } else if (operand.kind == Kind::immediate) {
                    operand = {Kind::list, 0,
                               table::list_as_stored(operand.value & 0xFFFF, operands_.back().operand.kind)};
                }
            }
        } else if (mnemonic_.name == "movep") {
            for (M68000Operand& written : operands_) {
                written.operand.kind =
                    written.operand.kind == Kind::indirect ? Kind::displacement : written.operand.kind;
                written.may_drop_zero = false;
            }
        } else if (mnemonic_.name == "exg" && first.kind == Kind::address_register &&
                   operands_.back().operand.kind == Kind::data_register) {
            std::swap(operands_.front(), operands_.back());
        } else if (operands_.size() == 1 && first.kind == Kind::data_register &&
                   is_among(mnemonic_.name, "asl asr lsl lsr rol ror roxl roxr")) {
            operands_.insert(operands_.begin(), {.operand = {Kind::immediate, 0, 1}});
        }
    }

    /// The size that was written, or else the form's only one, or else word.
    Size size_for(const Form& form) const {
        if (mnemonic_.size != 0) {
            return mnemonic_.size == 'w' ? Size::word : mnemonic_.size == 'l' ? Size::longword : Size::byte;
        }
        const Kind last = operands_.empty() ? Kind::immediate : operands_.back().operand.kind;
        const bool is_move = form.pattern >> 14 == 0 && form.name.starts_with("move") && form.name != "movep";
        if (is_move || table::has_size(form, Size::word, last)) {
            return Size::word;
        }
        return table::has_size(form, Size::byte, last) ? Size::byte : Size::longword;
    }

    bool takes_operands(const Form& form, Size size) const {
        for (std::size_t i = 0; i < form.slots.size(); ++i) {
            const bool fits = i < operands_.size()
                                  ? table::accepts(form.slots[i], operands_[i].operand.kind, size)
                                  : form.slots[i].field == Field::none;
            if (!fits) {
                return false;
            }
        }
        return true;
    }

    /// Assemblers differ on the size of the instructions that have only one, so any that is harmless will do.
    bool takes_size(const Form& form, Size& size) const {
        const Kind last = operands_.empty() ? Kind::immediate : operands_.back().operand.kind;
        if (mnemonic_.size == 's' && form.sizing != Sizing::by_reach) {
            return false;
        }
        if (last == Kind::ccr && size != Size::longword) {
            size = form.sizing == Sizing::byte ? Size::byte : Size::word;
        }
        return table::has_size(form, size, last) && (form.sizing != Sizing::unsized || mnemonic_.size == 0);
    }

    table::Instruction select_form(const Statement& statement) {
        // GNU as prefers ADDI to ADD with an immediate source, which is as long and as fast.
        const bool prefers_immediate = pass_.dialects().is(Dialect::gnu) && !operands_.empty() &&
                                       operands_[0].operand.kind == Kind::immediate;
        bool size_is_wrong = false;
        const std::vector<const Form*>& candidates = vocabulary().forms.at(mnemonic_.name);
        for (const bool exact : {!prefers_immediate, prefers_immediate}) {
            for (const Form* candidate : candidates) {
                const Form& form = *candidate;
                if (exact != (form.name.size() == mnemonic_.name.size())) {
                    continue;
                }
                Size size = size_for(form);
                size_is_wrong |= takes_operands(form, Size::word);
                if (takes_operands(form, size) && takes_size(form, size)) {
                    const bool is_free = form.sizing == Sizing::by_reach && mnemonic_.size == 0;
                    return {&form, is_free ? choose_reach(statement) : size, mnemonic_.condition};
                }
            }
        }
        if (size_is_wrong) {
            throw Fault{statement.word, fmt::format("{} has no size .{} with these operands", statement.name,
                                                    mnemonic_.size)};
        }
        throw Fault{statement.operands, operands_.empty()
                                            ? statement.name + " needs operands"
                                            : fmt::format("{} cannot take the operands {}", statement.name,
                                                          cite(statement.operands))};
    }

    Size choose_reach(const Statement& statement) {
        const Dialects& dialects = pass_.dialects();
        if (!mnemonic_.is_relaxed && !dialects.may_be(Dialect::as)) {
            return Size::word;
        }
        const Value& target = operands_[0].value;
        const auto distance = static_cast<std::int32_t>(target.number - address_ - 2);
        if (pass_.settle_width(target.known && (distance == 0 || distance < -128 || distance > 127)) != 0) {
            return Size::word;
        }
        if (dialects.is_open() && !mnemonic_.is_relaxed) {
            pass_.warn("reach", statement.word,
                       "a branch with no size is made short, as in AS, where asm68k and GNU as "
                       "would make it a word: write .s or .w, or name the --dialect");
        }
        return Size::byte;
    }

    /// The addressing mode of a bare address.
    Kind choose_length(const M68000Operand& written, const table::Slot& slot) {
        const Dialects& dialects = pass_.dialects();
        const Value& value = written.value;
        const auto address = static_cast<std::int32_t>(value.number);
        if (value.addresses == 1 && dialects.named(Dialect::gnu) &&
            (slot.kinds & only(Kind::pc_displacement)) != 0) {
            const std::int64_t distance = value.number - address_ - 2;
            return pass_.settle_width(distance < -0x8000 || distance > 0x7FFF) == 0 ? Kind::pc_displacement
                                                                                    : Kind::absolute_long;
        }
        const bool may_shorten =
            dialects.is(Dialect::as) || (!dialects.is(Dialect::asm68k) && value.addresses != 1);
        const bool wraps = dialects.is(Dialect::as) && address >> 15 == 0x1FF;
        if (pass_.settle_width(!may_shorten || (address != static_cast<std::int16_t>(address) && !wraps)) !=
            0) {
            return Kind::absolute_long;
        }
        if (dialects.is_open()) {
            pass_.warn("length", written.text,
                       "an address with no size is made short, where asm68k would make it long: "
                       "write (address).w or .l, or name the --dialect");
        }
        return Kind::absolute_short;
    }

    table::Operand final_operand(const table::Instruction& instruction, std::size_t i) {
        const M68000Operand& written = operands_[i];
        table::Operand operand = written.operand;
        if (operand.kind == Kind::absolute_long && written.is_bare) {
            operand.kind = choose_length(written, instruction.form->slots[i]);
        } else if (written.may_drop_zero) {
            operand.kind = Kind::indirect;
        } else if (written.is_displaced) {
            // Only a register list or a bit number can come between the first word and a PC-relative one.
            const bool is_second_word =
                mnemonic_.name != "movem" && instruction.form->slots[0].field != Field::bit_number;
            operand.value += address_ + (is_second_word ? 2 : 4);
        } else if (operand.kind == Kind::displacement && operand.value >> 15 == 1) {
            pass_.warn("displacement", written.text,
                       fmt::format("a displacement is signed, so this one is {}", operand.value - 0x10000));
        } else if (operand.kind == Kind::target && operand.value % 2 != 0) {
            pass_.warn("odd target", written.text, "this branch goes to an odd address");
        } else if (instruction.form->slots[i].field == Field::low_byte && operand.value > 127 &&
                   operand.value < 256) {
            pass_.warn("moveq", written.text,
                       fmt::format("moveq extends the sign, so this loads $FFFFFF{:02X}", operand.value));
        }
        return operand;
    }

    Pass& pass_;
    Mnemonic mnemonic_;
    std::vector<M68000Operand> operands_;
    std::int64_t address_ = 0;
};

} // namespace m68k

std::unique_ptr<Encoder> make_68000_encoder(Pass& pass) {
    return std::make_unique<m68k::M68000Encoder>(pass);
}

} // namespace cyclescope::assembler
