#pragma once

#include "testbench/expression/program.hpp"

namespace cyclescope::expression {

/// Evaluates an expression for many cases at once, each as an Evaluator would. Each thread needs its own.
class ColumnEvaluator {
public:
    struct Verdicts {
        Rows holds = 0;   ///< there is a value, and it is not 0
        Rows unknown = 0; ///< it needs a name that its reader does not know
    };

    /// The program's names must be constants and ColumnReaders.
    explicit ColumnEvaluator(Program program);

    Verdicts operator()(Rows rows);

private:
    void run(std::size_t first, std::size_t end, Rows active);

    Program program_;
    std::vector<Column> columns_; ///< one for each cell
    Rows undefined_ = 0;
    Rows unknown_ = 0;
};

} // namespace cyclescope::expression
