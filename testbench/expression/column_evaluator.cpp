#include "testbench/expression/column_evaluator.hpp"

namespace cyclescope::expression {
namespace {

/// Returns the rows in which the operation has no value.
template <Operator op>
struct OnColumns {
    static Rows run(const Column& a, const Column& b, Column& result) {
        Rows undefined = 0;
        const auto value_of = [&](unsigned row) {
            std::int64_t value = 0;
            undefined |= apply(op, a[row], b[row], value) ? 0 : Rows{1} << row;
            return value;
        };
        if (a.uniform() && b.uniform()) {
            result.fill(value_of(0));
            return undefined != 0 ? ~Rows{0} : 0;
        }
        result.generate(value_of);
        return undefined;
    }
};

} // namespace

ColumnEvaluator::ColumnEvaluator(Program program)
    : program_(std::move(program)), columns_(program_.cells.size()) {
    for (std::size_t cell = 0; cell < columns_.size(); ++cell) {
        if (const auto* constant = std::get_if<std::int64_t>(&program_.cells[cell])) {
            columns_[cell].fill(*constant);
        }
    }
}

ColumnEvaluator::Verdicts ColumnEvaluator::operator()(Rows rows) {
    undefined_ = 0;
    unknown_ = 0;
    run(0, program_.steps.size(), rows);
    return {rows & columns_[program_.result].nonzero() & ~(undefined_ | unknown_), unknown_};
}

/// Operations are done in every row, which is quicker than choosing, but count only in the `active` ones.
void ColumnEvaluator::run(std::size_t first, std::size_t end, Rows active) {
    for (std::size_t next = first; next < end && active != 0; active &= ~(undefined_ | unknown_)) {
        const Program::Step& step = program_.steps[next++];
        const Column& a = columns_[step.a];
        Column& result = columns_[step.result];
        if (step.kind == Program::Step::Kind::skip) {
            run(next, step.b, active & a.nonzero());
            next = step.b;
        } else if (step.kind == Program::Step::Kind::read) {
            unknown_ |= std::get<ColumnReader>(program_.cells[step.result])(a, active, result);
        } else if (step.op == Operator::identity) {
            // The two sides of `?:` give their values in the same cell.
            result.generate([&](unsigned row) { return (active >> row & 1) != 0 ? a[row] : result[row]; });
        } else {
            undefined_ |= active & code_for<OnColumns>(step.op)(a, columns_[step.b], result);
        }
    }
}

} // namespace cyclescope::expression
