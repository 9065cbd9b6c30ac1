#pragma once

#include "testbench/expression/program.hpp"

namespace cyclescope::expression {

/// Evaluates a Program, millions of times if need be. Each thread needs its own.
class Evaluator {
public:
    explicit Evaluator(Program program);
    /// Takes a grouped tree. Throws Error for an unknown name or function.
    Evaluator(const Node& tree, const Resolver& resolve) : Evaluator(Program(tree, resolve)) {}
    /// Takes text with C's operators. Throws InputError, which names `origin`: "--until", for one.
    Evaluator(std::string_view text, const std::string& origin, const Resolver& resolve);
    Evaluator(Evaluator&&) noexcept = default;
    Evaluator& operator=(Evaluator&&) = default;

    /// Empty if there is no value, as after a division by zero.
    std::optional<std::int64_t> operator()() { return run() ? std::optional(*result_) : std::nullopt; }
    /// Whether there is a value and it is not 0.
    bool holds() { return run() && *result_ != 0; }
    /// Whether all of its names are constants.
    bool constant() const {
        return std::ranges::all_of(
            cells_, [](const Binding& cell) { return std::holds_alternative<std::int64_t>(cell); });
    }

private:
    struct Step;
    /// Does a step and jumps to the next. False if an operation has no value.
    using Action = bool (*)(const Step*);

    struct Step {
        Action action = nullptr;
        const std::int64_t* a = nullptr;
        const std::int64_t* b = nullptr;
        std::int64_t* result = nullptr;
        const Reader* reader = nullptr;
        std::ptrdiff_t distance = 0; ///< of a jump
    };

    struct Actions;

    bool run() { return steps_[0].action(steps_.data()); }

    std::vector<Step> steps_;
    std::vector<Binding> cells_;
    std::vector<std::int64_t> values_; ///< one for each cell
    const std::int64_t* result_ = nullptr;
};

} // namespace cyclescope::expression
