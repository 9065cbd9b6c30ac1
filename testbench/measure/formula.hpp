#pragma once

#include "testbench/assembler/assembler.hpp"
#include "testbench/expression/evaluator.hpp"

namespace cyclescope::measure {

/// A user's expression, parsed, with the name of the option that it came from.
class Formula {
public:
    /// Gives the value of a name that is a constant.
    using Constants = std::function<std::optional<std::int64_t>(const std::string&)>;
    /// Is given each other name, and the bits of it on which the formula's value can depend.
    using Variables = std::function<expression::Binding(const expression::Node&, std::uint64_t)>;

    /// Throws InputError, as all the members do.
    Formula(std::string_view text, std::string origin);

    const std::string& text() const { return text_; }
    const expression::Node& tree() const { return tree_; }
    /// What stands in the brackets of a formula that is `name[...]`.
    Formula subscript() const;

    expression::Program compile(const Constants& constants, const Variables& variables) const;
    /// Of a formula that must have only constants.
    std::int64_t value(const Constants& constants) const;

    [[noreturn]] void reject(const std::string& cause) const;

private:
    Location location() const { return {.file = origin_, .text = text_}; }

    std::string text_;
    std::string origin_;
    expression::Node tree_;
};

} // namespace cyclescope::measure
