#pragma once

#include "testbench/measure/measure.hpp"
#include "testbench/tests/harness/harness.hpp"

#include <algorithm>
#include <random>

/// Short ways to ask for a measurement and to look at its result.
namespace cyclescope::test {

inline measure::Request with_code(isa::Cpu cpu, const std::string& code, measure::Request request) {
    request.cpu = cpu;
    request.snippet.text = code;
    return request;
}

inline measure::Result time_65816(const std::string& code, const measure::Request& request = {}) {
    return measure::measure(with_code(isa::Cpu::w65c816, code, request));
}

inline measure::Result time_spc700(const std::string& code, const measure::Request& request = {}) {
    return measure::measure(with_code(isa::Cpu::spc700, code, request));
}

inline measure::Result time_68000(const std::string& code, const measure::Request& request = {}) {
    return measure::measure(with_code(isa::Cpu::m68000, code, request));
}

/// "7..8", "4" or "none".
inline std::string cycles_of(const measure::Result& result) {
    if (!result.cycles) {
        return "none";
    }
    const std::string min = std::to_string(result.cycles->min);
    return result.cycles->min == result.cycles->max ? min : min + ".." + std::to_string(result.cycles->max);
}

/// "flag.c:1 A:8": each input with its bits.
inline std::string inputs_of(const measure::Result& result) {
    std::string text;
    for (const measure::Swept& input : result.coverage.inputs) {
        text += (text.empty() ? "" : " ") + input.name + ":" + std::to_string(static_cast<int>(input.bits));
    }
    return text;
}

inline bool proved(const measure::Result& result) {
    return result.verdict() == measure::Verdict::proved;
}

/// A word that ends in '>' is a branch to a later line.
inline std::string random_program(std::mt19937& random, const std::vector<std::string>& choices) {
    constexpr unsigned lines = 7;
    std::string text;
    for (unsigned line = 0; line < lines; ++line) {
        std::string statement = choices[random() % choices.size()];
        if (statement.ends_with('>')) {
            statement.back() = 'L';
            statement += std::to_string(std::min<unsigned>(lines + 1, line + 2 + random() % 3));
        }
        text += "L" + std::to_string(line) + ": " + statement + "\n";
    }
    return text + "L" + std::to_string(lines) + ": nop\nL" + std::to_string(lines + 1) + ": nop\n";
}

/// The message with which `action` refuses its input.
inline std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

} // namespace cyclescope::test
