#include "testbench/expression/evaluator.hpp"

#include "testbench/expression/precedence.hpp"

#include <array>
#include <utility>

namespace cyclescope::expression {

class Evaluator::Compiler {
public:
    Compiler(Evaluator& target, const Resolver& resolve) : target_(target), resolve_(resolve) {}

    void compile_whole(const Node& tree) {
        target_.result_ = compile(tree);
        target_.steps_.push_back({[](const Step*) { return true; }});
    }

private:
    using Value = const std::int64_t*;

    static bool go_to(const Step* step) { return step->action(step); }

    template <Operator op>
    static bool operate(const Step* step) {
        return apply(op, *step->a, *step->b, *step->result) && go_to(step + 1);
    }

    static bool read(const Step* step) {
        *step->result = (*step->reader)(*step->a);
        return go_to(step + 1);
    }

    static bool jump_if_zero(const Step* step) { return go_to(step + (*step->a == 0 ? step->distance : 1)); }

    template <std::size_t... ops>
    static Action action_of(Operator op, std::index_sequence<ops...> /*all*/) {
        return std::array<Action, sizeof...(ops)>{
            operate<static_cast<Operator>(ops)>...}[static_cast<std::size_t>(op)];
    }

    std::int64_t* cell(std::int64_t value = 0) { return &target_.values_.emplace_back(value); }

    Value emit(Operator op, Value a, Value b, std::int64_t* result) {
        constexpr auto all = std::make_index_sequence<static_cast<std::size_t>(Operator::maximum) + 1>();
        target_.steps_.push_back({.action = action_of(op, all), .a = a, .b = b, .result = result});
        return result;
    }

    Value emit(Operator op, Value a, Value b) { return emit(op, a, b, cell()); }

    /// Emits a jump over the steps that `body` emits, taken if `test` is 0.
    void skip_if_zero(Value test, const std::function<void()>& body) {
        const std::size_t jump = target_.steps_.size();
        target_.steps_.push_back({.action = jump_if_zero, .a = test});
        body();
        target_.steps_[jump].distance = static_cast<std::ptrdiff_t>(target_.steps_.size() - jump);
    }

    Value compile(const Node& node) {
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

    Value compile_name(const Node& node) {
        const bool indexed = node.kind == Node::Kind::index;
        Binding binding = resolve_(node);
        if (auto* reader = std::get_if<Reader>(&binding)) {
            const Value index = indexed ? compile(node.children[0]) : cell();
            std::int64_t* result = cell();
            const Reader& kept = target_.readers_.emplace_back(std::move(*reader));
            target_.steps_.push_back({.action = read, .a = index, .result = result, .reader = &kept});
            return result;
        }
        if (std::holds_alternative<std::monostate>(binding)) {
            throw Error(node.offset, "unknown name '" + node.text + "'");
        }
        if (indexed) {
            throw Error(node.offset, "'" + node.text + "' cannot be indexed");
        }
        const auto* constant = std::get_if<std::int64_t>(&binding);
        return constant != nullptr ? cell(*constant) : std::get<Value>(binding);
    }

    Value compile_call(const Node& node) {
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
        Value value = compile(node.children[0]);
        for (std::size_t next = 1; next < node.children.size(); ++next) {
            value = emit(op, value, compile(node.children[next]));
        }
        return takes_several ? value : emit(op, value, value);
    }

    Value compile_binary(const Node& node) {
        const Value left = compile(node.children[0]);
        if (node.op != Operator::logical_and && node.op != Operator::logical_or) {
            return emit(node.op, left, compile(node.children[1]));
        }
        // When the right side is skipped, the left decides whatever its cell still holds.
        Value right = nullptr;
        const Value undecided =
            node.op == Operator::logical_and ? left : emit(Operator::logical_not, left, left);
        skip_if_zero(undecided, [&] { right = compile(node.children[1]); });
        return emit(node.op, left, right);
    }

    Value compile_conditional(const Node& node) {
        const Value test = compile(node.children[0]);
        const Value zero = cell();
        std::int64_t* result = cell();
        skip_if_zero(test, [&] { emit(Operator::identity, compile(node.children[1]), zero, result); });
        skip_if_zero(emit(Operator::logical_not, test, zero),
                     [&] { emit(Operator::identity, compile(node.children[2]), zero, result); });
        return result;
    }

    Evaluator& target_;
    const Resolver& resolve_;
};

Evaluator::Evaluator(const Node& tree, const Resolver& resolve) {
    Compiler(*this, resolve).compile_whole(tree);
}

Evaluator::Evaluator(std::string_view text, const std::string& origin, const Resolver& resolve) {
    try {
        Compiler(*this, resolve).compile_whole(read_formula(text));
    } catch (const Error& error) {
        throw error.at({.file = origin, .line = 1, .text = std::string(text)});
    }
}

} // namespace cyclescope::expression
