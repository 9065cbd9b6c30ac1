#include "testbench/expression/precedence.hpp"

#include <array>
#include <cctype>
#include <span>
#include <utility>

namespace cyclescope::expression {
namespace {

/// An operator in one notation. A higher rank binds tighter, and equal ranks go left to right.
struct Spelling {
    std::string_view text;
    Operator op;
    int rank;
};

constexpr int prefix_rank = 0;

using enum Operator;

// clang-format off
constexpr auto c_spellings = std::to_array<Spelling>({
    {"!", logical_not, prefix_rank},
    {"||", logical_or, 1}, {"&&", logical_and, 2},
    {"|", bit_or, 3}, {"^", bit_xor, 4}, {"&", bit_and, 5},
    {"==", equal, 6}, {"!=", not_equal, 6},
    {"<", less, 7}, {"<=", less_equal, 7}, {">", greater, 7}, {">=", greater_equal, 7},
    {"<<", shift_left, 8}, {">>", shift_right, 8},
    {"+", add, 9}, {"-", subtract, 9},
    {"*", multiply, 10}, {"/", divide, 10}, {"%", remainder, 10},
});

constexpr auto as_spellings = std::to_array<Spelling>({
    {"~~", logical_not, prefix_rank},
    {"!!", logical_xor, 4}, {"||", logical_or, 5}, {"&&", logical_and, 6},
    {"+", add, 7}, {"-", subtract, 7},
    {"*", multiply, 8}, {"/", divide, 8}, {"#", remainder, 8},
    {"^", power, 9}, {"!", bit_xor, 10}, {"|", bit_or, 11}, {"&", bit_and, 12},
    {"<<", shift_left, 13}, {">>", shift_right, 13},
});

constexpr auto asm68k_spellings = std::to_array<Spelling>({
    {"+", add, 4}, {"-", subtract, 4},
    {"*", multiply, 5}, {"/", divide, 5}, {"%", remainder, 5},
    {"&", bit_and, 6}, {"|", bit_or, 6}, {"!", bit_or, 6}, {"^", bit_xor, 6},
    {"<<", shift_left, 7}, {">>", shift_right, 7},
});

constexpr auto gnu_spellings = std::to_array<Spelling>({
    {"!", logical_not, prefix_rank},
    {"||", logical_or, 1}, {"&&", logical_and, 2},
    {"+", add, 4}, {"-", subtract, 4},
    {"&", bit_and, 5}, {"|", bit_or, 5}, {"^", bit_xor, 5}, {"!", bit_or_not, 5},
    {"*", multiply, 6}, {"/", divide, 6}, {"%", remainder, 6}, {"<<", shift_left, 6}, {">>", shift_right, 6},
});

constexpr auto ca65_spellings = std::to_array<Spelling>({
    {"!", logical_not, prefix_rank},
    {"<", low_byte, prefix_rank}, {">", high_byte, prefix_rank}, {"^", bank_byte, prefix_rank},
    {"||", logical_or, 1}, {"&&", logical_and, 2},
    {"+", add, 4}, {"-", subtract, 4}, {"|", bit_or, 4},
    {"*", multiply, 5}, {"/", divide, 5}, {"&", bit_and, 5}, {"^", bit_xor, 5},
    {"<<", shift_left, 5}, {">>", shift_right, 5},
    {".not", logical_not, prefix_rank}, {".bitnot", complement, prefix_rank},
    {".or", logical_or, 1}, {".and", logical_and, 2}, {".xor", logical_xor, 2}, {".bitor", bit_or, 4},
    {".mod", remainder, 5}, {".bitand", bit_and, 5}, {".bitxor", bit_xor, 5},
    {".shl", shift_left, 5}, {".shr", shift_right, 5},
});

constexpr auto asar_spellings = std::to_array<Spelling>({
    {"<:", bank_byte, prefix_rank}, {"!", logical_not, prefix_rank},
    {"||", logical_or, 1}, {"&&", logical_and, 1},
    {"+", add, 4}, {"-", subtract, 4}, {"*", multiply, 4}, {"/", divide, 4}, {"%", remainder, 4},
    {"**", power, 4}, {"&", bit_and, 4}, {"|", bit_or, 4}, {"^", bit_xor, 4},
    {"<<", shift_left, 4}, {">>", shift_right, 4},
});

constexpr auto asar_ranked_spellings = std::to_array<Spelling>({
    {"<:", bank_byte, prefix_rank}, {"!", logical_not, prefix_rank},
    {"||", logical_or, 1}, {"&&", logical_and, 1},
    {"&", bit_and, 4}, {"|", bit_or, 4}, {"^", bit_xor, 4}, {"<<", shift_left, 5}, {">>", shift_right, 5},
    {"+", add, 6}, {"-", subtract, 6}, {"*", multiply, 7}, {"/", divide, 7}, {"%", remainder, 7},
    {"**", power, 8},
});

constexpr auto shared_prefixes = std::to_array<Spelling>({
    {"-", negate, prefix_rank}, {"+", identity, prefix_rank}, {"~", complement, prefix_rank},
});

/// Every assembler ranks its comparisons together, below its arithmetic.
constexpr auto assembler_comparisons = std::to_array<Spelling>({
    {"=", equal, 3}, {"==", equal, 3}, {"<>", not_equal, 3}, {"!=", not_equal, 3},
    {"<", less, 3}, {"<=", less_equal, 3}, {">", greater, 3}, {">=", greater_equal, 3},
});
// clang-format on

struct Notation {
    std::string_view name;
    std::span<const Spelling> own;
    std::span<const Spelling> comparisons = assembler_comparisons;
};

Notation notation_of(Precedence precedence) {
    switch (precedence) {
    case Precedence::as: return {"AS", as_spellings};
    case Precedence::asm68k: return {"asm68k", asm68k_spellings};
    case Precedence::gnu: return {"GNU as", gnu_spellings};
    case Precedence::ca65: return {"ca65", ca65_spellings};
    case Precedence::asar: return {"asar", asar_spellings};
    case Precedence::asar_ranked: return {"asar with math pri on", asar_ranked_spellings};
    case Precedence::c: break;
    }
    return {"C", c_spellings, {}};
}

const Spelling& look_up(const Node& node, const Notation& notation) {
    const bool prefix = node.kind == Node::Kind::unary;
    const auto same_letter = [](char known, unsigned char given) { return known == std::tolower(given); };
    for (const auto table :
         {notation.own, notation.comparisons, std::span<const Spelling>(shared_prefixes)}) {
        for (const Spelling& spelling : table) {
            if (std::ranges::equal(spelling.text, node.text, same_letter) &&
                (spelling.rank == prefix_rank) == prefix) {
                return spelling;
            }
        }
    }
    throw Error(node.offset, "'" + node.text + "' is not " + (prefix ? "a prefix" : "an operator") + " in " +
                                 std::string(notation.name) +
                                 (node.text == "=" ? "; compare with '=='" : ""));
}

Node group_node(const Node& parsed, const Notation& notation);

/// Precedence climbing: takes operands from `rest` while their operators rank above `floor`.
Node group_chain(std::span<const Node>& rest, int floor, const Notation& notation) {
    Node left = group_node(rest.front(), notation);
    rest = rest.subspan(1);
    while (!rest.empty()) {
        const Spelling& spelling = look_up(rest.front(), notation);
        if (spelling.rank <= floor) {
            break;
        }
        Node joined{.kind = Node::Kind::binary,
                    .offset = rest.front().offset,
                    .text = rest.front().text,
                    .op = spelling.op};
        rest = rest.subspan(1);
        joined.children.push_back(std::move(left));
        joined.children.push_back(group_chain(rest, spelling.rank, notation));
        left = std::move(joined);
    }
    return left;
}

Node group_node(const Node& parsed, const Notation& notation) {
    if (parsed.kind == Node::Kind::chain) {
        std::span<const Node> rest = parsed.children;
        return group_chain(rest, 0, notation);
    }
    Node grouped{.kind = parsed.kind, .offset = parsed.offset, .text = parsed.text, .value = parsed.value};
    if (parsed.kind == Node::Kind::unary) {
        grouped.op = look_up(parsed, notation).op;
    }
    for (const Node& child : parsed.children) {
        grouped.children.push_back(group_node(child, notation));
    }
    return grouped;
}

bool has_name(const Node& node) {
    return node.kind == Node::Kind::name || node.kind == Node::Kind::index ||
           std::ranges::any_of(node.children, has_name);
}

/// Takes the operators between one `&&` or `||` and the next.
void require_plain_reading(std::span<const Node* const> operators) {
    const auto spelling = [](const Node* node) { return look_up(*node, notation_of(Precedence::c)); };
    const Node* bitwise = nullptr;
    std::vector<std::vector<int>> terms(1); // the ranks of the comparisons between bitwise operators
    for (const Node* node : operators) {
        const auto [text, op, rank] = spelling(node);
        if (op == bit_and || op == bit_or || op == bit_xor) {
            bitwise = node;
            terms.emplace_back();
        } else if (is_comparison(op)) {
            if (std::ranges::count(terms.back(), rank) != 0) {
                throw Error(node->offset,
                            "as in C, this would compare the 0 or 1 of the comparison before it; "
                            "write 'a < b && b < c', or add brackets");
            }
            terms.back().push_back(rank);
        }
    }
    const auto plain_terms = static_cast<std::size_t>(std::ranges::count(terms, std::vector<int>()));
    if (bitwise != nullptr && plain_terms != 0 && plain_terms != terms.size()) {
        throw Error(bitwise->offset, "as in C, the comparison would come before this '" + bitwise->text +
                                         "'; add brackets, as in 'a == (b " + bitwise->text + " c)'");
    }
}

void require_plain_reading(const Node& parsed) {
    std::vector<const Node*> operators;
    for (const Node& child : parsed.children) {
        if (child.kind != Node::Kind::infix) {
            require_plain_reading(child);
        } else if (child.text == "&&" || child.text == "||") {
            require_plain_reading(std::exchange(operators, {}));
        } else {
            operators.push_back(&child);
        }
    }
    require_plain_reading(operators);
}

} // namespace

std::string_view name_of(Precedence precedence) {
    return notation_of(precedence).name;
}

Node group(const Node& parsed, Precedence precedence) {
    return group_node(parsed, notation_of(precedence));
}

Node read_formula(std::string_view text) {
    const Node parsed = parse(text);
    if (has_name(parsed)) {
        require_plain_reading(parsed);
    }
    return group(parsed, Precedence::c);
}

} // namespace cyclescope::expression
