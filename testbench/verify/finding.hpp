#pragma once

#include "testbench/measure/result.hpp"
#include "testbench/verify/claim.hpp"

namespace cyclescope::verify {

/// A claim has the weakest verdict of its cases.
using measure::Verdict;

/// One statement of a claim beside what was measured.
struct Check {
    std::string what; ///< "cycles", "expect"
    std::string claimed;
    std::string measured;
    Verdict verdict = Verdict::held;
    std::optional<measure::Input> witness; ///< the input that refutes it
};

/// The times of one Interval in a run.
struct Times {
    std::string name;
    std::string unit;
    std::int64_t count = 0;
    std::int64_t min = 0;
    std::int64_t max = 0;
    std::int64_t sum = 0;
};

/// A claim with one set of values for its parameters.
struct Case {
    Parameters parameters;
    std::vector<Check> checks;
    std::vector<std::string> assumptions;
    std::vector<std::filesystem::path> files; ///< that were read

    std::optional<measure::Result> result;               ///< of a snippet
    std::optional<measure::ComparisonResult> comparison; ///< with Claim::versus

    // Of a scenario.
    std::vector<Times> intervals;
    std::vector<std::int64_t> constants; ///< the values of Scenario::constant
    std::string events_vcd;              ///< a few of its events

    Verdict verdict() const;
};

struct Finding {
    const Claim* claim = nullptr;
    std::vector<Case> cases;

    Verdict verdict() const { return telling().verdict(); }
    /// The first case with the weakest verdict.
    const Case& telling() const;
    /// Whether the verdict is the one that the file records.
    bool as_expected() const {
        return claim->known_false ? verdict() == Verdict::refuted : verdict() <= Verdict::held;
    }
};

/// Checks a claimed range against the extremes that were found. A sample that stays inside the range has the
/// verdict `short_of`; one that matches it has `matching`.
Check check_range(std::string what, const Range& claimed, const Parameters& parameters,
                  const measure::Extremes& found, Verdict matching, Verdict short_of);

} // namespace cyclescope::verify
