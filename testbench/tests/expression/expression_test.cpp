#include "testbench/expression/column_evaluator.hpp"
#include "testbench/expression/evaluator.hpp"
#include "testbench/expression/precedence.hpp"
#include "testbench/tests/harness/harness.hpp"

#include <limits>
#include <random>

using namespace cyclescope;
using namespace cyclescope::expression;

namespace {

Binding example_names(const Node& node) {
    if (node.text == "in.mem8") {
        return Reader([](std::int64_t address) { return address + 1; });
    }
    return node.text == "@five" || node.text == "?five" || node.text == "*" ? Binding(5) : Binding();
}

std::int64_t value_of(std::string_view text, Precedence precedence = Precedence::c, Lexicon lexicon = {}) {
    return Evaluator(group(parse(text, lexicon), precedence), example_names)().value_or(-999);
}

/// The offset and cause of the text's error.
std::string error_in(std::string_view text) {
    try {
        value_of(text);
    } catch (const Error& error) {
        return std::to_string(error.offset()) + ": " + error.what();
    }
    return "no error";
}

} // namespace

BOOST_AUTO_TEST_CASE(a_formula_that_c_would_misread_needs_brackets) {
    for (const char* text : {"A == in.A | $80", "A & 1 != 0", "x && (A == B ^ $FF)", "0 <= A <= 9",
                             "A == B == C", "abs(mem8[A < B & 1])"}) {
        BOOST_CHECK_THROW(read_formula(text), Error);
    }
    for (const char* text : {"A == (in.A | $80)", "(A == B) | C", "A == 1 | B == 2", "flag.c == A < B",
                             "0 <= A && A <= 9", "A & B || C == 1", "A == 1 ? B & 2 : C | 4", "1 | 2 == 2"}) {
        BOOST_CHECK_NO_THROW(read_formula(text));
    }
}

BOOST_AUTO_TEST_CASE(numbers_and_names) {
    BOOST_TEST(value_of("255 + $fF + 0xFF + %11111111") == 4 * 255);
    BOOST_TEST(value_of("'A' + 'AB'") == 0x41 + 0x4142);
    BOOST_TEST(value_of("7 %10") == 7);
    BOOST_TEST(value_of("in.mem8[ @five*2 ]") == 11);
    BOOST_TEST(value_of("*+?five", Precedence::asar, {.current_address = true, .conditional = false}) == 10);
    BOOST_TEST(value_of("s8($80) + s16($FFFF) + s32($FFFFFFFE) + abs(-3) + min(4, 2, 3) + max(1, 9)") ==
               -117);
    BOOST_TEST(value_of("0 ? 1 : 0 ? 2 : 3") == 3);
}

BOOST_AUTO_TEST_CASE(each_notation_groups_in_its_own_way) {
    BOOST_TEST(value_of("1<<3-1") == 4);
    BOOST_TEST(value_of("1<<3-1", Precedence::as) == 7);
    BOOST_TEST(value_of("1+2*3", Precedence::asar) == 9);
    BOOST_TEST(value_of("2^3", Precedence::as) == 8);
    BOOST_TEST(value_of("2*3&1", Precedence::asm68k) == 2);
    BOOST_TEST(value_of("1+2|1", Precedence::gnu) == 4);
    BOOST_TEST(value_of(">$1234+1", Precedence::ca65) == 0x13);
    BOOST_TEST(value_of("10-3-2") == 5);
    BOOST_TEST(value_of("(1+2)*(3+4)") == 21);
}

BOOST_AUTO_TEST_CASE(arithmetic_is_defined_everywhere) {
    BOOST_TEST(value_of("(1<<63) / -1") == std::numeric_limits<std::int64_t>::min());
    BOOST_TEST(value_of("(1<<63) % -1") == 0);
    BOOST_TEST(value_of("1 << 64") == 0);
    BOOST_TEST(value_of("-8 >> 200") == -1);
    BOOST_TEST(value_of("-7 / 2") == -3);
    BOOST_TEST(value_of("1 / 0") == -999);
    BOOST_TEST(value_of("1 << -1") == -999);
    BOOST_TEST(value_of("(0 && 1/0) + (2 || 1/0) + (1 ? 4 : 1/0)") == 5);
}

BOOST_AUTO_TEST_CASE(errors_give_the_place_and_cause) {
    BOOST_TEST(error_in("") == "0: expected a value at the end");
    BOOST_TEST(error_in("(1 + 2") == "6: expected ')' at the end");
    BOOST_TEST(error_in("1 2") == "2: expected an operator before '2'");
    BOOST_TEST(error_in("1 + 12g") == "4: '12g' is not a number");
    BOOST_TEST(error_in("1 + nobody") == "4: unknown name 'nobody'");
    BOOST_TEST(test::contains(error_in("1 = 1"), "compare with '=='"));
    BOOST_TEST(test::contains(error_in("$10000000000000000"), "64 bits"));
    BOOST_TEST(test::contains(error_in(std::string(100000, '(')), "nested"));
    BOOST_TEST(test::contains(error_in(std::string(100000, '-')), "nested"));
    std::string sum = "1";
    for (int count = 0; count < max_operands; ++count) {
        sum += "+1";
    }
    BOOST_TEST(test::contains(error_in(sum), "operands"));
}

BOOST_AUTO_TEST_CASE(repeated_evaluation_agrees_with_the_compiler) {
    std::int64_t a = 0;
    std::int64_t b = 0;
    Evaluator evaluator("(a < b || b & 1 && a ? a - b * 3 >> 1 : ~a ^ b | 4) + (a && b) - !b", "test",
                        [&](const Node& node) { return Binding(node.text == "a" ? &a : &b); });
    std::mt19937 random(1);
    for (int round = 0; round < 1000; ++round) {
        a = static_cast<std::int64_t>(random() % 9) - 4;
        b = static_cast<std::int64_t>(random() % 9) - 4;
        const std::int64_t wanted =
            (a < b || ((b & 1) && a) ? (a - b * 3) >> 1 : (~a ^ b) | 4) + (a && b) - !b;
        BOOST_REQUIRE(evaluator() == wanted);
    }
}

BOOST_AUTO_TEST_CASE(any_text_gives_a_value_or_an_error) {
    constexpr std::string_view alphabet = "01$%'()[],?:+-*/<>=!&|^~ a.";
    std::mt19937 random(2);
    int values = 0;
    for (int round = 0; round < 20000; ++round) {
        std::string text(random() % 8, ' ');
        for (char& character : text) {
            character = alphabet[random() % alphabet.size()];
        }
        values += error_in(text) == "no error" ? 1 : 0;
    }
    BOOST_TEST(values > 100);
}

BOOST_AUTO_TEST_CASE(columns_agree_with_single_values) {
    // x is known in every row, y in two of three, and u is the same in all.
    const auto value_in = [](const std::string& name, unsigned row) -> std::optional<std::int64_t> {
        if (name == "y") {
            return row % 3 == 0 ? std::nullopt : std::optional<std::int64_t>(row % 5);
        }
        return name == "x" ? std::int64_t{row} - 20 : 3;
    };
    constexpr Rows rows = ~Rows{0x10};
    for (const char* text :
         {"x / y", "x > 0 && y", "x < 9 || 8 % y", "x % 2 ? y : x > 4 ? u : 1 / (x + 2)", "u / (u - 3) || x",
          "(u << x) + y", "(x ? u : 0) == u", "max(x, u, 0) * u > 9", "0"}) {
        const Node tree = group(parse(text), Precedence::c);
        ColumnEvaluator columns(
            {tree, [&](const Node& node) {
                 return ColumnReader([&, name = node.text](const Column&, Rows wanted, Column& result) {
                     result.generate([&](unsigned row) { return value_in(name, row).value_or(0); });
                     if (name == "u") {
                         result.fill(3);
                     }
                     constexpr Rows every_third = 0x9249'2492'4924'9249;
                     return name == "y" ? wanted & every_third : 0;
                 });
             }});
        ColumnEvaluator::Verdicts expected;
        for (unsigned row = 0; row < column_height; ++row) {
            const Rows bit = rows & Rows{1} << row;
            Evaluator single(tree, [&](const Node& node) {
                return Reader([&, name = node.text](std::int64_t) {
                    expected.unknown |= value_in(name, row) ? 0 : bit;
                    return value_in(name, row).value_or(0);
                });
            });
            expected.holds |= single.holds() ? bit & ~expected.unknown : 0;
        }
        const ColumnEvaluator::Verdicts found = columns(rows);
        BOOST_TEST_INFO_SCOPE(text);
        BOOST_TEST(found.holds == expected.holds);
        BOOST_TEST(found.unknown == expected.unknown);
    }
}
