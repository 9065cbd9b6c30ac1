#pragma once

#include "testbench/measure/machine.hpp"
#include "testbench/measure/meaning.hpp"

namespace cyclescope::measure {

/// Gives the names in formulas their meaning on one machine.
class Names {
public:
    Names(const Experiment& experiment, std::size_t subject, Machine& machine, InitialRegisters& initial)
        : experiment_(experiment), subject_(subject), machine_(machine), initial_(initial) {}

    /// The result must not outlive this. Throws InputError.
    expression::Evaluator compile(const Formula& formula, Moment moment);

    /// Evaluates a result of compile() again, and lists what each name gave.
    std::vector<Value> explain(expression::Evaluator& evaluator);

private:
    expression::Reader bind(const Meaning& meaning, const std::string& name);
    expression::Reader bind_register(const View& view, bool initial, const std::string& name);
    expression::Reader bind_memory(const Meaning& meaning, const std::string& name);

    std::int64_t noted(const std::string& name, std::int64_t value) {
        if (seen_ != nullptr) [[unlikely]] {
            note(name, value);
        }
        return value;
    }
    std::int64_t noted(const std::string& name, std::int64_t address, std::int64_t value) {
        if (seen_ != nullptr) [[unlikely]] {
            note(name, address, value);
        }
        return value;
    }
    void note(const std::string& name, std::int64_t value);
    void note(const std::string& name, std::int64_t address, std::int64_t value);

    const Experiment& experiment_;
    std::size_t subject_;
    Machine& machine_;
    InitialRegisters& initial_;
    std::vector<Value>* seen_ = nullptr;
};

} // namespace cyclescope::measure
