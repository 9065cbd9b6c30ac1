#include "testbench/expression/evaluator.hpp"

#include "testbench/expression/precedence.hpp"

namespace cyclescope::expression {
namespace {

Program program_of(std::string_view text, const std::string& origin, const Resolver& resolve) {
    try {
        return {read_formula(text), resolve};
    } catch (const Error& error) {
        throw error.at({.file = origin, .line = 1, .text = std::string(text)});
    }
}

} // namespace

struct Evaluator::Actions {
    static bool go_to(const Step* step) { return step->action(step); }

    template <Operator op>
    struct Operate {
        static bool run(const Step* step) {
            return apply(op, *step->a, *step->b, *step->result) && go_to(step + 1);
        }
    };

    static bool read(const Step* step) {
        *step->result = (*step->reader)(*step->a);
        return go_to(step + 1);
    }

    static bool jump_if_zero(const Step* step) { return go_to(step + (*step->a == 0 ? step->distance : 1)); }
};

Evaluator::Evaluator(Program program) : cells_(std::move(program.cells)) {
    const auto value_of = [this](Program::Cell cell) -> const std::int64_t* {
        if (const auto* variable = std::get_if<const std::int64_t*>(&cells_[cell])) {
            return *variable;
        }
        return &values_[cell];
    };
    for (const Binding& cell : cells_) {
        const auto* constant = std::get_if<std::int64_t>(&cell);
        values_.push_back(constant != nullptr ? *constant : 0);
    }
    for (const auto& [kind, op, a, b, result] : program.steps) {
        Step step{.a = value_of(a), .result = &values_[result]};
        if (kind == Program::Step::Kind::operate) {
            step.action = code_for<Actions::Operate>(op);
            step.b = value_of(b);
        } else if (kind == Program::Step::Kind::read) {
            step.action = Actions::read;
            step.reader = &std::get<Reader>(cells_[result]);
        } else {
            step.action = Actions::jump_if_zero;
            step.distance = static_cast<std::ptrdiff_t>(b - steps_.size());
        }
        steps_.push_back(step);
    }
    steps_.push_back({[](const Step*) { return true; }});
    result_ = value_of(program.result);
}

Evaluator::Evaluator(std::string_view text, const std::string& origin, const Resolver& resolve)
    : Evaluator(program_of(text, origin, resolve)) {}

} // namespace cyclescope::expression
