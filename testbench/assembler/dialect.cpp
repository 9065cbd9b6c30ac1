#include "testbench/assembler/dialect.hpp"

#include "testbench/assembler/text.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace cyclescope::assembler {
namespace {

constexpr std::array<std::string_view, 6> dialect_names{"auto", "asar", "ca65", "as", "asm68k", "gnu"};

constexpr unsigned bit_of(Dialect dialect) {
    return 1U << static_cast<unsigned>(dialect);
}

constexpr unsigned anyone = ~0U;
constexpr unsigned motorola = bit_of(Dialect::as) | bit_of(Dialect::asm68k);

/// Dotted words that are also common as local labels, such as `.end`, count only with an operand.
unsigned evidence_of_68000(std::string_view word, std::string_view rest) {
    if (word.starts_with('.')) {
        const bool is_gnu =
            !rest.empty() && !rest.starts_with(':') &&
            is_among(word, ".byte .word .short .long .ascii .asciz .globl .global .section .equ "
                           ".set .macro .rept .include .space .balign .align .org .if");
        return is_gnu ? bit_of(Dialect::gnu) : anyone;
    }
    if (rest.starts_with(':')) {
        return anyone;
    }
    if (is_among(word, "cpu padding supmode fatal binclude dephase elsecase function")) {
        return rest.empty() || rest.starts_with(',') ? anyone : bit_of(Dialect::as);
    }
    if (is_among(word, "inform rsreset rsset rs.b rs.w rs.l equr equs opt endc")) {
        return bit_of(Dialect::asm68k);
    }
    return anyone;
}

unsigned evidence_of_65xx(std::string_view word, std::string_view rest) {
    if (rest.starts_with(':')) {
        return anyone;
    }
    if (word.starts_with('.')) {
        const bool is_ca65 = is_among(word, ".p816 .a8 .a16 .i8 .i16 .smart .endproc .endmacro") ||
                             (!rest.empty() && is_among(word, ".byte .word .addr .segment .setcpu .res .proc "
                                                              ".macro .include .repeat .org .if .define"));
        return is_ca65 ? bit_of(Dialect::ca65) : anyone;
    }
    const bool has_width = word.size() == 5 && word[3] == '.';
    const bool is_asar = has_width || is_among(word, "db dw dl org incsrc lorom hirom arch endmacro endif");
    return is_asar ? bit_of(Dialect::asar) : anyone;
}

} // namespace

std::string_view name_of(Dialect dialect) {
    return dialect_names.at(static_cast<std::size_t>(dialect));
}

Dialect dialect_named(std::string_view name) {
    for (std::size_t i = 0; i < dialect_names.size(); ++i) {
        if (same_word(name, dialect_names[i])) {
            return static_cast<Dialect>(i);
        }
    }
    throw InputError("unknown dialect " + cite(name) +
                     ": the dialects are asar, ca65, as, asm68k, gnu and auto");
}

Dialects::Dialects(isa::Cpu cpu, Dialect named)
    : named_(named), is_68000_(cpu == isa::Cpu::m68000),
      all_(is_68000_ ? motorola | bit_of(Dialect::gnu) : bit_of(Dialect::asar) | bit_of(Dialect::ca65)),
      possible_(any_named() ? bit_of(named) : all_) {
    if ((possible_ & all_) == 0) {
        throw InputError(fmt::format("the {} dialect is not for the {}, whose dialects are {}",
                                     name_of(named), isa::name_of(cpu),
                                     is_68000_ ? "as, asm68k and gnu" : "asar and ca65"));
    }
}

void Dialects::observe(std::string_view line) {
    line = trim(line);
    if (any_named() || possible_ == 0 || line.empty() || line.starts_with('*') || line.starts_with("//")) {
        return;
    }
    if (is_68000_ && line.starts_with('|')) {
        possible_ &= bit_of(Dialect::gnu);
        return;
    }
    line = line.substr(0, std::min({line.find(';'), line.find('"'), line.find('\''), line.find(" | ")}));
    const bool labelled = line.substr(leading_word(line, ".@?").size()).starts_with(':');
    const std::string code = lower_case(labelled ? trim(line.substr(line.find(':') + 1)) : line);
    const std::string_view word = leading_word(code, ".");
    const std::string_view rest = trim(std::string_view(code).substr(word.size()));
    if (!is_68000_) {
        possible_ &= evidence_of_65xx(word, rest);
        const bool is_asar = code.starts_with('!') || code.starts_with('%') || code.find(" : ") != code.npos;
        possible_ &= is_asar ? bit_of(Dialect::asar) : anyone;
        return;
    }
    possible_ &= evidence_of_68000(word, rest);
    // `NAME rs.b 2`, but not `bsr function`.
    if (const std::string_view second = leading_word(rest, "."); second.size() < rest.size()) {
        possible_ &=
            second.starts_with('.') ? anyone : evidence_of_68000(second, trim(rest.substr(second.size())));
    }
    for (std::size_t at = code.find('%'); at != code.npos; at = code.find('%', at + 1)) {
        const std::string_view name = leading_word(std::string_view(code).substr(at + 1));
        const bool is_register = name.size() == 2 && (name[0] == 'a' || name[0] == 'd') && is_digit(name[1]);
        possible_ &= is_register || is_among(name, "sp fp pc sr") ? bit_of(Dialect::gnu) : anyone;
    }
    possible_ &= code.find('$') != code.npos ? motorola : anyone;
}

bool Dialects::may_be(Dialect dialect) const {
    return (candidates() & bit_of(dialect)) != 0;
}

bool Dialects::is(Dialect dialect) const {
    return candidates() == bit_of(dialect);
}

bool Dialects::is_open() const {
    return !std::has_single_bit(candidates());
}

} // namespace cyclescope::assembler
