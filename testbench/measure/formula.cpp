#include "testbench/measure/formula.hpp"

#include "support/text.hpp"
#include "testbench/expression/precedence.hpp"
#include "testbench/measure/text.hpp"

#include <bit>

namespace cyclescope::measure {
namespace {

using expression::Node;
using expression::Operator;

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

/// Finds the bits of each name that can reach the result, so that `in.d0 & $FFFF` sweeps 16 and not 32.
class Demand {
public:
    Demand(const Node& tree, const Formula::Constants& constants) : constants_(constants) {
        spread(tree, all_bits);
    }

    std::uint64_t of(const Node& name) const { return bits_.at(&name); }

private:
    bool is_constant(const Node& node) const {
        if (node.kind == Node::Kind::name) {
            return constants_(node.text).has_value();
        }
        return node.kind != Node::Kind::index &&
               std::ranges::all_of(node.children, [this](const Node& child) { return is_constant(child); });
    }

    std::optional<std::int64_t> constant(const Node& node) const {
        const auto resolve = [this](const Node& name) { return constants_(name.text).value_or(0); };
        return is_constant(node) ? expression::Evaluator(node, resolve)() : std::nullopt;
    }

    /// Surely not negative: a sum of registers, memory and small numbers.
    bool is_natural(const Node& node) const {
        if (const std::optional<std::int64_t> value = constant(node)) {
            return *value >> 32 == 0;
        }
        return node.kind == Node::Kind::name || node.kind == Node::Kind::index ||
               (node.op == Operator::add && is_natural(node.children[0]) && is_natural(node.children[1]));
    }

    /// A carry only goes upwards.
    static std::uint64_t and_below(std::uint64_t bits) {
        return bits == 0 ? 0 : all_bits >> std::countl_zero(bits);
    }

    std::uint64_t of_argument(const Node& call, std::uint64_t wanted) const {
        const unsigned width = call.text == "s8" ? 8 : call.text == "s16" ? 16 : call.text == "s32" ? 32 : 64;
        return width == 64 ? all_bits : and_below(wanted) & all_bits >> (64 - width);
    }

    std::uint64_t of_operand(const Node& node, std::size_t which, std::uint64_t wanted) const {
        const auto other = [&] { return constant(node.children[1 - which]); };
        const auto count = [&] { return static_cast<std::uint64_t>(which == 0 ? other().value_or(-1) : -1); };
        switch (node.op) {
        case Operator::identity:
        case Operator::complement:
        case Operator::bit_xor: return wanted;
        case Operator::bit_and: return wanted & other().value_or(-1);
        case Operator::bit_or: return wanted & ~other().value_or(0);
        case Operator::negate:
        case Operator::add:
        case Operator::subtract:
        case Operator::multiply: return and_below(wanted);
        case Operator::shift_left:
            return count() < 64 ? wanted >> count() : which == 0 ? and_below(wanted) : all_bits;
        case Operator::shift_right: return count() < 64 ? wanted << count() | ~(all_bits >> 1) : all_bits;
        case Operator::remainder:
            return std::has_single_bit(count()) && is_natural(node.children[0]) ? count() - 1 : all_bits;
        default: return all_bits;
        }
    }

    void spread(const Node& node, std::uint64_t wanted) {
        bits_[&node] = wanted;
        for (std::size_t which = 0; which < node.children.size(); ++which) {
            std::uint64_t passed = all_bits;
            if (node.kind == Node::Kind::unary || node.kind == Node::Kind::binary) {
                passed = of_operand(node, which, wanted);
            } else if (node.kind == Node::Kind::call) {
                passed = of_argument(node, wanted);
            } else if (node.kind == Node::Kind::conditional && which > 0) {
                passed = wanted;
            }
            spread(node.children[which], passed);
        }
    }

    const Formula::Constants& constants_;
    std::map<const Node*, std::uint64_t> bits_;
};

} // namespace

Formula::Formula(std::string_view text, std::string origin)
    : text_(trimmed(with_plain_spaces(text))), origin_(std::move(origin)) {
    try {
        tree_ = expression::read_formula(text_);
    } catch (const expression::Error& error) {
        throw error.at(location());
    }
}

Formula Formula::subscript() const {
    Formula inner = *this;
    inner.tree_ = tree_.children.at(0);
    return inner;
}

expression::Program Formula::compile(const Constants& constants, const Variables& variables) const {
    try {
        const Demand demand(tree_, constants);
        return {tree_, [&](const Node& node) {
                    const auto value = node.kind == Node::Kind::name ? constants(node.text) : std::nullopt;
                    return value ? expression::Binding(*value) : variables(node, demand.of(node));
                }};
    } catch (const expression::Error& error) {
        throw error.at(location());
    }
}

std::int64_t Formula::value(const Constants& constants) const {
    const auto refuse = [](const Node& node, std::uint64_t /*bits*/) -> expression::Binding {
        throw expression::Error(node.offset,
                                "'" + node.text + "' is not a symbol; only a constant can stand here");
    };
    const std::optional<std::int64_t> result = expression::Evaluator(compile(constants, refuse))();
    if (!result) {
        reject("this has no value");
    }
    return *result;
}

void Formula::reject(const std::string& cause) const {
    throw InputError(location(), cause);
}

} // namespace cyclescope::measure
