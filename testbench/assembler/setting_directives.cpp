// The CPU and its widths, the assembler's own options, and the source's messages.

#include "testbench/assembler/directive.hpp"
#include "testbench/assembler/pass.hpp"

#include <fmt/core.h>

namespace cyclescope::assembler {
namespace settings {

using Cpus = Directive::Cpus;

void select_cpu(Pass& pass, const Statement& statement) {
    const std::string name = statement.name == ".p816" ? "65816" : lower_case(unquoted(statement.operands));
    const isa::Cpu given = pass.options().cpu;
    if (name == "spc700-inline") {
        throw Fault{statement.operands, "spc700-inline puts an upload header before each block, which is not "
                                        "supported: write `arch spc700` for the code alone"};
    }
    // A SNES program carries its sound driver as data.
    if (name.starts_with("spc700") && given != isa::Cpu::m68000) {
        pass.select_cpu(isa::Cpu::spc700);
    } else if (name == isa::name_of(given)) {
        pass.select_cpu(given);
    } else if (name != "none" || given != isa::Cpu::spc700) {
        throw Fault{statement.operands,
                    fmt::format("this asks for the CPU {}, but the assembler was given the {}", cite(name),
                                isa::name_of(given))};
    }
}

void declare_width(Pass& pass, const Statement& statement) {
    pass.widths.declare(statement.name[1] == 'i', statement.name.ends_with('8'));
}

bool is_on(const Statement& statement) {
    return !statement.operands.ends_with('-') && !lower_case(statement.operands).ends_with("off");
}

void set_smart(Pass& pass, const Statement& statement) {
    pass.widths.smart = is_on(statement);
}

void set_math(Pass& pass, const Statement& statement) {
    if (same_word(leading_word(statement.operands), "pri")) {
        pass.calculator.ranks_operators = is_on(statement);
    } else {
        pass.calculator.keeps_fractions = !is_on(statement);
    }
}

/// Asking for version 1.9 or later turns `math pri` on and `math round` off.
void require_version(Pass& pass, const Statement& statement) {
    if (statement.operands >= "1.9") {
        pass.calculator.ranks_operators = true;
        pass.calculator.keeps_fractions = true;
    }
}

void optimize(Pass& pass, const Statement& statement) {
    const std::string text = lower_case(statement.operands);
    (text.starts_with("dp") ? pass.optimizes_direct_page : pass.optimizes_ram) =
        !text.ends_with("none") && !text.ends_with("default");
}

void set_direct_page(Pass& pass, const Statement& statement) {
    pass.direct_page = pass.evaluate(statement.operands, 0, 0xFFFF);
}

void set_padding(Pass& pass, const Statement& statement) {
    pass.allows_odd_data = !is_on(statement);
}

/// asm68k's `opt`.
void set_options(Pass& pass, const Statement& statement) {
    for (const std::string_view option : split_list(statement.operands)) {
        pass.allows_odd_data |= same_word(option, "ae-");
        if (lower_case(option).starts_with('o') && option.ends_with('+')) {
            pass.warn("opt", option, "instructions are assembled as written, without asm68k's optimisations");
        }
    }
}

std::string message_of(std::span<const std::string_view> parts) {
    std::string message;
    for (const std::string_view part : parts) {
        message.append(message.empty() ? "" : " ").append(unquoted(part));
    }
    return message;
}

void fail(Pass& pass, const Statement& statement) {
    pass.object(statement.word, "the source reports an error: " + message_of(split_list(statement.operands)));
}

void warn(Pass& pass, const Statement& statement) {
    pass.warn(statement.operands, statement.word, message_of(split_list(statement.operands)));
}

/// asm68k's severities are 0 for a note, 1 for a warning, and 2 and 3 for errors.
void inform(Pass& pass, const Statement& statement) {
    const auto arguments = statement.arguments(2, limits::parameters);
    Statement message = statement;
    message.operands = arguments[1];
    if (const std::int64_t severity = pass.evaluate(arguments[0], 0, 3); severity > 0) {
        (severity == 1 ? warn : fail)(pass, message);
    }
}

void check(Pass& pass, const Statement& statement) {
    const auto arguments = statement.arguments(1, limits::parameters);
    const bool has_action = statement.name == ".assert" && arguments.size() > 1;
    if (const Value value = pass.calculator.test(arguments[0]); value.known && value.number == 0) {
        const std::string message = fmt::format("the assertion {} fails {}", cite(arguments[0]),
                                                message_of(std::span(arguments).subspan(has_action ? 2 : 1)));
        has_action&& arguments[1].ends_with("warning") ? pass.warn(message, arguments[0], message)
                                                       : pass.object(arguments[0], message);
    }
}

void ignore(Pass& /*pass*/, const Statement& /*statement*/) {}

void unsupported(Pass& /*pass*/, const Statement& statement) {
    throw Fault{statement.word, "the directive " + cite(statement.word) + " is not supported"};
}

constexpr auto directives = std::to_array<Directive>({
    {"arch .setcpu .p816", Cpus::snes, select_cpu},
    {"cpu .cpu", Cpus::m68000, select_cpu},
    {".a8 .a16 .i8 .i16", Cpus::snes, declare_width},
    {".smart", Cpus::snes, set_smart},
    {"math", Cpus::snes, set_math},
    {"asar", Cpus::snes, require_version},
    {"optimize", Cpus::snes, optimize},
    {"dpbase", Cpus::snes, set_direct_page},
    {"padding", Cpus::m68000, set_padding},
    {"opt", Cpus::m68000, set_options},
    {"error .error fatal .fatal fail .err", Cpus::all, fail},
    {"warn warning .warning", Cpus::all, warn},
    {"inform", Cpus::m68000, inform},
    {"assert .assert", Cpus::all, check},
    // These concern a linker, a listing or a console.
    {".global .list", Cpus::all, ignore},
    {"} { print warnings check .out .export .exportzp .import .importzp .globalzp .autoimport .debuginfo "
     ".listbytes",
     Cpus::snes, ignore},
    {"save restore message listing page supmode list nolist xdef xref shared .globl .extern .type .size "
     ".file .ident "
     ".print .nolist",
     Cpus::m68000, ignore},
    {"pushns pullns table bank spcblock sa1rom fullsa1rom sfxrom exlorom exhirom .enum .struct .union "
     ".feature .macpack",
     Cpus::snes, unsupported},
    {"struct pushv popv .comm .lcomm", Cpus::m68000, unsupported},
});

} // namespace settings

std::span<const Directive> setting_directives() {
    return settings::directives;
}

} // namespace cyclescope::assembler
