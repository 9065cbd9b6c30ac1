#include "testbench/expression/program.hpp"

#include <array>
#include <utility>

namespace cyclescope::expression {
namespace {

class Compiler {
public:
    using Cell = Program::Cell;

    Compiler(Program& target, const Resolver& resolve) : target_(target), resolve_(resolve) {}

    Cell compile(const Node& node) {
        switch (node.kind) {
        case Node::Kind::number: return cell(node.value);
        case Node::Kind::name:
        case Node::Kind::index: return compile_name(node);
        case Node::Kind::call: return compile_call(node);
        case Node::Kind::unary: return emit(node.op, compile(node.children[0]), cell());
        case Node::Kind::binary: return compile_binary(node);
        case Node::Kind::conditional: return compile_conditional(node);
        case Node::Kind::string:
        case Node::Kind::chain:
        case Node::Kind::infix: break;
        }
        throw std::logic_error("an expression was compiled before it was grouped");
    }

private:
    using Kind = Program::Step::Kind;

    Cell cell(const Binding& binding = std::int64_t{0}) {
        target_.cells.push_back(binding);
        return target_.cells.size() - 1;
    }

    Cell emit(Operator op, Cell a, Cell b, Cell result) {
        target_.steps.push_back({Kind::operate, op, a, b, result});
        return result;
    }

    Cell emit(Operator op, Cell a, Cell b) { return emit(op, a, b, cell()); }

    /// Emits a jump over the steps that `body` emits, taken if `test` is 0.
    void skip_if_zero(Cell test, const std::function<void()>& body) {
        const std::size_t jump = target_.steps.size();
        target_.steps.push_back({.kind = Kind::skip, .a = test});
        body();
        target_.steps[jump].b = target_.steps.size();
    }

    Cell compile_name(const Node& node) {
        const bool indexed = node.kind == Node::Kind::index;
        const Binding binding = resolve_(node);
        if (std::holds_alternative<Reader>(binding) || std::holds_alternative<ColumnReader>(binding)) {
            const Cell index = indexed ? compile(node.children[0]) : cell();
            const Cell result = cell(binding);
            target_.steps.push_back({.kind = Kind::read, .a = index, .result = result});
            return result;
        }
        if (std::holds_alternative<std::monostate>(binding)) {
            throw Error(node.offset, "unknown name '" + node.text + "'");
        }
        if (indexed) {
            throw Error(node.offset, "'" + node.text + "' cannot be indexed");
        }
        return cell(binding);
    }

    Cell compile_call(const Node& node) {
        static constexpr auto functions = std::to_array<std::pair<std::string_view, Operator>>({
            {"s8", Operator::signed_8},
            {"s16", Operator::signed_16},
            {"s32", Operator::signed_32},
            {"abs", Operator::absolute},
            {"min", Operator::minimum},
            {"max", Operator::maximum},
        });
        const auto* found =
            std::ranges::find(functions, node.text, [](const auto& entry) { return entry.first; });
        if (found == functions.end()) {
            throw Error(node.offset,
                        "unknown function '" + node.text + "'; there are s8, s16, s32, abs, min and max");
        }
        const Operator op = found->second;
        const bool takes_several = op == Operator::minimum || op == Operator::maximum;
        if (takes_several != (node.children.size() > 1)) {
            throw Error(node.offset,
                        node.text + (takes_several ? " takes two values or more" : " takes one value"));
        }
        Cell value = compile(node.children[0]);
        for (std::size_t next = 1; next < node.children.size(); ++next) {
            value = emit(op, value, compile(node.children[next]));
        }
        return takes_several ? value : emit(op, value, value);
    }

    Cell compile_binary(const Node& node) {
        const Cell left = compile(node.children[0]);
        if (node.op != Operator::logical_and && node.op != Operator::logical_or) {
            return emit(node.op, left, compile(node.children[1]));
        }
        // When the right side is skipped, the left decides whatever its cell still holds.
        Cell right = 0;
        const Cell undecided =
            node.op == Operator::logical_and ? left : emit(Operator::logical_not, left, left);
        skip_if_zero(undecided, [&] { right = compile(node.children[1]); });
        return emit(node.op, left, right);
    }

    Cell compile_conditional(const Node& node) {
        const Cell test = compile(node.children[0]);
        const Cell zero = cell();
        const Cell result = cell();
        skip_if_zero(test, [&] { emit(Operator::identity, compile(node.children[1]), zero, result); });
        skip_if_zero(emit(Operator::logical_not, test, zero),
                     [&] { emit(Operator::identity, compile(node.children[2]), zero, result); });
        return result;
    }

    Program& target_;
    const Resolver& resolve_;
};

} // namespace

Program::Program(const Node& tree, const Resolver& resolve) {
    result = Compiler(*this, resolve).compile(tree);
}

} // namespace cyclescope::expression
