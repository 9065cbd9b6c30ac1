#include "testbench/assembler/calculator.hpp"

#include "modules/isa/bytes.hpp"
#include "support/number.hpp"
#include "testbench/assembler/limits.hpp"
#include "testbench/assembler/pass.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>

namespace cyclescope::assembler {

using expression::Node;
using expression::Operator;
using expression::Precedence;

namespace {

constexpr expression::Lexicon assembler_lexicon{
    .current_address = true, .conditional = false, .assembler = true};

/// The value keeps what its parts tell of where it came from.
void inherit(Value& result, const Value& part) {
    result.known &= part.known;
    result.forward |= part.forward;
    result.symbolic |= part.symbolic;
}

bool is_octal(std::string_view digits) {
    return digits.size() > 2 && digits[0] == '0' && digits.find_first_not_of("01234567") == digits.npos;
}

Value value_from(double real) {
    constexpr double largest = 0x1p62;
    real = std::clamp(real, -largest, largest);
    return {.number = static_cast<std::int64_t>(real), .fraction = real - std::trunc(real)};
}

double real_of(const Value& value) {
    return static_cast<double>(value.number) + value.fraction;
}

/// Empty for the operators that take whole numbers.
std::optional<Value> apply_to_fractions(Operator op, double a, double b) {
    switch (op) {
    case Operator::negate: return value_from(-a);
    case Operator::add: return value_from(a + b);
    case Operator::subtract: return value_from(a - b);
    case Operator::multiply: return value_from(a * b);
    case Operator::divide: return b != 0 ? std::optional(value_from(a / b)) : std::nullopt;
    default: break;
    }
    const int order = a < b ? -1 : a > b ? 1 : 0;
    return is_comparison(op) ? std::optional(Value{apply(op, order, 0).value_or(0)}) : std::nullopt;
}

/// Whether the two would give the same value under any rules.
bool same_tree(const Node& a, const Node& b) {
    const bool depends_on_rules = (a.kind == Node::Kind::binary && is_comparison(a.op)) ||
                                  (a.kind == Node::Kind::number && is_octal(a.text)) ||
                                  a.kind == Node::Kind::call;
    return !depends_on_rules && a.kind == b.kind && a.op == b.op && a.offset == b.offset &&
           std::ranges::equal(a.children, b.children, same_tree);
}

} // namespace

std::vector<Precedence> Calculator::precedences(bool widely) const {
    const Dialects& dialects = pass_.dialects();
    std::vector<Precedence> all;
    const auto add = [&](Dialect dialect, Precedence precedence) {
        if (widely || dialects.may_be(dialect)) {
            all.push_back(precedence);
        }
    };
    if (dialects.is_68000()) {
        add(Dialect::as, Precedence::as);
        add(Dialect::asm68k, Precedence::asm68k);
        add(Dialect::gnu, Precedence::gnu);
    } else if (ranks_operators && !widely) {
        return {*ranks_operators ? Precedence::asar_ranked : Precedence::asar};
    } else {
        add(Dialect::asar, Precedence::asar);
        add(Dialect::ca65, Precedence::ca65);
        if (!dialects.any_named()) {
            add(Dialect::asar, Precedence::asar_ranked);
        }
    }
    if (dialects.is_open() || widely) {
        all.push_back(Precedence::c);
    }
    return all;
}

const std::vector<Reading>& Calculator::readings_of(std::string_view text) {
    std::string key(text);
    key += ranks_operators ? (*ranks_operators ? "\n1" : "\n0") : "";
    if (const auto found = cache_.find(key); found != cache_.end()) {
        return found->second;
    }
    const Node parsed = expression::parse(text, assembler_lexicon);
    std::vector<Reading> readings;
    std::exception_ptr refusal;
    // A dialect that lacks one of the operators has no reading.
    for (const bool widely : {false, true}) {
        for (const Precedence precedence : precedences(widely)) {
            try {
                Node tree = expression::group(parsed, precedence);
                if (readings.empty() || !same_tree(tree, readings.front().tree)) {
                    readings.push_back({precedence, std::move(tree)});
                }
            } catch (const expression::Error&) {
                refusal = refusal ? refusal : std::current_exception();
            }
        }
        if (!readings.empty() || pass_.dialects().any_named()) {
            break;
        }
    }
    if (readings.empty()) {
        std::rethrow_exception(refusal);
    }
    constexpr std::size_t most_kept = 1 << 16;
    if (cache_.size() == most_kept) {
        cache_.clear();
    }
    return cache_[std::move(key)] = std::move(readings);
}

Value Calculator::evaluate(std::string_view text, bool as_condition) {
    text_ = text = trim(text);
    steps_ = 0;
    // Most operands are one number or one name.
    if (!text.empty() && leading_word(text.substr(1), ".").size() == text.size() - 1) {
        if (is_letter(text.front()) || text.front() == '_') {
            return name_value(text, text);
        }
        if (const auto number = parse_number(text);
            number && !is_octal(text.substr(text.starts_with('-') ? 1 : 0))) {
            return {*number};
        }
    }
    try {
        const std::vector<Reading>& readings = readings_of(text);
        precedence_ = readings.front().precedence;
        Value value = value_of(readings.front().tree);
        for (const Reading& other : std::span(readings).subspan(1)) {
            precedence_ = other.precedence;
            const std::int64_t number = value_of(other.tree).number;
            if (value.known &&
                (as_condition ? (number != 0) != (value.number != 0) : number != value.number)) {
                pass_.object(text,
                             fmt::format("{} is {} in {} but {} in {}: add brackets, or name the --dialect",
                                         cite(text), value.number, name_of(readings.front().precedence),
                                         number, name_of(other.precedence)));
            }
        }
        return value;
    } catch (const expression::Error& error) {
        throw Fault{text.substr(std::min<std::size_t>(error.offset(), text.size())), error.what()};
    }
}

void Calculator::define_function(std::string_view name, std::span<const std::string_view> parameters,
                                 std::string_view body) {
    try {
        Function function{{}, expression::parse(body, assembler_lexicon)};
        for (const std::string_view parameter : parameters) {
            function.parameters.push_back(lower_case(parameter));
        }
        functions_[lower_case(name)] = std::move(function);
    } catch (const expression::Error& error) {
        throw Fault{body.substr(error.offset()), error.what()};
    }
}

Value Calculator::value_of(const Node& node) {
    switch (node.kind) {
    case Node::Kind::number:
        if (node.text.starts_with('\'')) {
            return string_value(pass_.string_of(node.text));
        }
        if (precedence_ == Precedence::gnu && is_octal(node.text)) {
            return {std::strtoll(node.text.c_str(), nullptr, 8)};
        }
        if (node.text.find('.') != std::string::npos) {
            double real = 0;
            const char* end = node.text.data() + node.text.size();
            if (std::from_chars(node.text.data(), end, real).ptr != end) {
                throw Fault{text_.substr(calls_.empty() ? node.offset : 0),
                            cite(node.text) + " is not a number"};
            }
            return value_from(real);
        }
        return {node.value};
    case Node::Kind::string: return string_value(std::string(unquoted(node.text)));
    case Node::Kind::name: return name_value(node.text, calls_.empty() ? text_.substr(node.offset) : text_);
    case Node::Kind::call: return call_value(node);
    case Node::Kind::unary:
    case Node::Kind::binary: return operation_value(node);
    default: throw Fault{text_, cite(node.text) + " cannot be indexed"};
    }
}

Value Calculator::string_value(std::string text) const {
    if (text.size() > limits::expansion) {
        throw Fault{text_, fmt::format("this string is over the limit of {} characters", limits::expansion)};
    }
    std::uint64_t number = 0;
    for (const unsigned char c : text) {
        number = number << 8 | (pass_.characters[c] & 0xFF);
    }
    return {static_cast<std::int64_t>(number), std::move(text)};
}

Value Calculator::name_value(std::string_view name, std::string_view at) {
    if (name == "*" || name == "$" || name == ".") {
        return pass_.here();
    }
    if (!calls_.empty()) {
        const Call& call = calls_.back();
        const auto found = std::ranges::find(call.function->parameters, lower_case(name));
        if (found != call.function->parameters.end()) {
            return call.arguments[found - call.function->parameters.begin()];
        }
    }
    if (std::optional<Value> value = pass_.symbols().find(name)) {
        if (!value->known) {
            pass_.object(at, cite(name) + " has no value: it depends on itself");
        }
        return *std::move(value);
    }
    const std::string word = lower_case(name);
    if (word == "__rs") {
        return {pass_.structure_offset};
    }
    if (is_among(word, "true false momcpu mompass") && pass_.dialects().may_be(Dialect::as)) {
        // Messages come from the last pass alone, which therefore poses as the second.
        return {word == "momcpu" ? 0x68000 : word == "mompass" ? 2 : word == "true" ? 1 : 0};
    }
    pass_.report_undefined(name, at);
    return {.known = false, .forward = true, .symbolic = true};
}

Value Calculator::operation_value(const Node& node) {
    const Value a = value_of(node.children.front());
    if (a.known && (a.number == 0 ? node.op == Operator::logical_and : node.op == Operator::logical_or)) {
        return {a.number != 0};
    }
    const Value b = node.kind == Node::Kind::binary ? value_of(node.children.back()) : Value{};
    if (a.text && b.text && node.op == Operator::add && a.text->size() + b.text->size() != 2) {
        return string_value(*a.text + *b.text);
    }
    const bool has_fraction =
        a.fraction != 0 || b.fraction != 0 || (keeps_fractions && node.op == Operator::divide);
    const std::optional<Value> real =
        has_fraction ? apply_to_fractions(node.op, real_of(a), real_of(b)) : std::nullopt;
    Value result = real.value_or(Value{});
    inherit(result, a);
    inherit(result, b);
    if (real) {
        return result;
    }
    const bool compares_text = a.text && b.text && is_comparison(node.op);
    const bool has_value = compares_text ? apply(node.op, a.text->compare(*b.text), 0, result.number)
                                         : apply(node.op, a.number, b.number, result.number);
    if (!has_value && result.known) {
        pass_.object(text_, cite(text_) + " divides by zero, or has a negative shift or power");
    }
    if (is_comparison(node.op) && (precedence_ == Precedence::asm68k || precedence_ == Precedence::gnu)) {
        result.number = -result.number;
    }
    if (node.op == Operator::add || node.op == Operator::subtract) {
        result.addresses =
            std::clamp(a.addresses + (node.op == Operator::add ? b.addresses : -b.addresses), -9, 9);
    }
    result.number = result.known ? result.number : 0;
    return result;
}

Value Calculator::call_value(const Node& node) {
    const std::string name =
        lower_case(std::string_view(node.text).substr(node.text.starts_with('.') ? 1 : 0));
    if (is_among(name, "def defined sizeof") && node.children.size() == 1) {
        const std::string subject(unquoted(node.children.front().text));
        if (name == "sizeof") {
            return name_value("sizeof(" + subject + ')', text_);
        }
        return {pass_.symbols().is_defined(subject) || pass_.defines.contains(subject)};
    }
    std::vector<Value> arguments;
    Value origin;
    for (const Node& child : node.children) {
        inherit(origin, arguments.emplace_back(value_of(child)));
    }
    const auto found = functions_.find(name);
    if (found == functions_.end()) {
        std::optional<Value> value = built_in(name, arguments);
        if (!value) {
            throw Fault{text_,
                        fmt::format("there is no function {} that takes {} values: is a definition missing?",
                                    cite(node.text), arguments.size())};
        }
        inherit(*value, origin);
        return *std::move(value);
    }
    const Function& function = found->second;
    if (arguments.size() != function.parameters.size()) {
        throw Fault{text_, fmt::format("{} takes {} values", cite(node.text), function.parameters.size())};
    }
    steps_ += 100;
    if (calls_.size() == 16 || steps_ > limits::function_steps) {
        throw Fault{text_, "functions call each other too deeply or too often"};
    }
    pass_.count_work(0);
    calls_.push_back({&function, std::move(arguments)});
    Value value = value_of(expression::group(function.body, precedence_));
    calls_.pop_back();
    return value;
}

std::optional<Value> Calculator::built_in(const std::string& name, const std::vector<Value>& arguments) {
    const auto number = [&](std::size_t index) { return arguments[index].number; };
    const auto text = [&](std::size_t index) { return arguments[index].text.value_or(""); };
    const auto is = [&](std::string_view names, std::size_t count) {
        return arguments.size() == count && is_among(name, names);
    };
    struct Part {
        std::string_view names;
        int shift;
        std::int64_t mask;
    };
    for (const auto [names, shift, mask] :
         {Part{"lobyte lo low", 0, 0xFF}, Part{"hibyte hi high", 8, 0xFF}, Part{"bankbyte bank", 16, 0xFF},
          Part{"loword", 0, 0xFFFF}, Part{"hiword", 16, 0xFFFF}}) {
        if (is(names, 1)) {
            return Value{number(0) >> shift & mask};
        }
    }
    struct Alias {
        std::string_view name;
        Operator op;
    };
    for (const auto [alias, op] :
         {Alias{"abs", Operator::absolute}, Alias{"not", Operator::logical_not},
          Alias{"min", Operator::minimum}, Alias{"max", Operator::maximum}, Alias{"equal", Operator::equal},
          Alias{"notequal", Operator::not_equal}, Alias{"less", Operator::less},
          Alias{"lessequal", Operator::less_equal}, Alias{"greater", Operator::greater},
          Alias{"greaterequal", Operator::greater_equal}, Alias{"and", Operator::logical_and},
          Alias{"or", Operator::logical_or}, Alias{"xor", Operator::logical_xor}}) {
        if (is(alias, op < Operator::add ? 1 : 2)) {
            return Value{apply(op, number(0), arguments.back().number).value_or(0)};
        }
    }
    if (is("floor ceil", 1)) {
        return value_from(name == "ceil" ? std::ceil(real_of(arguments[0]))
                                         : std::floor(real_of(arguments[0])));
    }
    if (is("nand nor", 2)) {
        return Value{name == "nor" ? number(0) == 0 && number(1) == 0 : number(0) == 0 || number(1) == 0};
    }
    if (is("realbase", 0)) {
        return Value{pass_.output.position().stored};
    }
    if (is("pc", 0)) {
        return pass_.here();
    }
    if (is("select", 3)) {
        return arguments[number(0) != 0 ? 1 : 2];
    }
    if (is("clamp", 3)) {
        return Value{std::min(std::max(number(0), number(1)), number(2))};
    }
    if (is("lastbit", 1)) {
        return Value{static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(number(0)))) - 1};
    }
    if (is("strlen", 1)) {
        return Value{std::ssize(text(0))};
    }
    if (is("strcmp stringsequal", 2)) {
        return Value{text(0) != text(1) ? 0 : name == "strcmp" ? -1 : 1};
    }
    if (is("strstr", 2)) {
        return Value{static_cast<std::int64_t>(text(0).find(text(1)))};
    }
    if (is("lowstring", 1)) {
        return string_value(lower_case(text(0)));
    }
    if (is("substr", 3)) {
        const std::size_t start = std::min<std::size_t>(number(1), text(0).size());
        return string_value(text(0).substr(start, number(2) == 0 ? std::string::npos : number(2)));
    }
    if (is("readfile1 readfile2 readfile3 readfile4", 2)) {
        const std::vector<std::uint8_t>& file = pass_.binary_file(text(0));
        const unsigned count = name.back() - '0';
        if (number(1) < 0 || number(1) > std::ssize(file) - count) {
            pass_.object(text_, "this reads outside the file " + cite(text(0)));
        }
        return Value{isa::little_endian(file, number(1), count)};
    }
    if (is("filesize", 1)) {
        return Value{std::ssize(pass_.binary_file(text(0)))};
    }
    return std::nullopt;
}

} // namespace cyclescope::assembler
