#pragma once

#include "testbench/expression/column.hpp"
#include "testbench/expression/syntax.hpp"

#include <functional>
#include <variant>

namespace cyclescope::expression {

/// Gives a name's value each time it is needed. For `name[index]` it is passed the index, otherwise 0.
using Reader = std::function<std::int64_t(std::int64_t)>;

/// The same for the `wanted` rows at once. Returns those of them for which it does not know the value.
using ColumnReader = std::function<Rows(const Column& index, Rows wanted, Column& result)>;

/// What a name stands for: nothing known, a constant, or else for an Evaluator a variable that outlives it or
/// a Reader, and for a ColumnEvaluator a ColumnReader. Only the readers can be indexed.
using Binding = std::variant<std::monostate, std::int64_t, const std::int64_t*, Reader, ColumnReader>;

/// Is given each `name` and `index` node once, when compiling. It may throw Error.
using Resolver = std::function<Binding(const Node&)>;

/// An expression as a list of steps on numbered cells. It has the functions `s8 s16 s32 abs min max`; `&&`,
/// `||` and `?:` skip the side that they do not need.
struct Program {
    using Cell = std::size_t;

    struct Step {
        enum class Kind {
            operate, ///< result = a op b
            read,    ///< result = what the reader of `result` gives for the index `a`
            skip,    ///< if `a` is 0, goes on at step `b`
        };

        Kind kind = Kind::operate;
        Operator op = Operator::identity;
        Cell a = 0;
        Cell b = 0;
        Cell result = 0;
    };

    /// Takes a grouped tree. Throws Error for an unknown name or function.
    Program(const Node& tree, const Resolver& resolve);

    std::vector<Step> steps;
    std::vector<Binding> cells; ///< a step's result starts as the constant 0, unless it has a reader
    Cell result = 0;
};

} // namespace cyclescope::expression
