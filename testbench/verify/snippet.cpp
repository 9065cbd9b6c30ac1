#include "testbench/verify/snippet.hpp"

#include "support/text.hpp"
#include "testbench/measure/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cyclescope::verify {
namespace {

Verdict if_true(const measure::Result& result) {
    return result.conclusive() ? Verdict::proved : Verdict::held;
}

/// Whether a sample shows one time for code that has nothing to hide another behind.
bool has_one_time(const measure::Result& result) {
    const auto decides = [&set = assembler::instruction_set(result.cpu)](const measure::Line& line) {
        return line.reached && (line.data || set.facts(line.bytes, line.address, {}).can_vary());
    };
    const bool steady = !result.master_clocks || result.master_clocks->min == result.master_clocks->max;
    return steady && result.histogram.size() == 1 && result.endings.size() == 1 &&
           std::ranges::none_of(result.lines, decides);
}

/// Adds the checks of one case.
class Judge {
public:
    explicit Judge(Case& subject) : case_(subject) {}

    void size(const std::string& what, const std::string& claimed, std::int64_t measured) {
        if (!claimed.empty()) {
            const std::int64_t value = evaluate(claimed, case_.parameters);
            case_.checks.push_back({what, std::to_string(value), std::to_string(measured),
                                    value == measured ? Verdict::proved : Verdict::refuted});
        }
    }

    /// `settled`: no input outside the sample can give another time.
    void time(const std::string& what, const Range& claimed, const std::optional<measure::Extremes>& found,
              bool exhaustive, bool settled) {
        if (!claimed.stated()) {
            return;
        }
        Check check = check_range(what, claimed, case_.parameters, found.value_or(measure::Extremes{}),
                                  exhaustive ? Verdict::proved : Verdict::held,
                                  exhaustive || settled ? Verdict::refuted : Verdict::unsettled);
        if (!found) {
            check = {what, check.claimed, "no run ends", Verdict::refuted};
        }
        case_.checks.push_back(check);
    }

    void expectations(const measure::Result& result) {
        for (const measure::Expectation& expectation : result.expectations) {
            Check check{"expect", expectation.text, "true", if_true(result)};
            if (expectation.failures > 0) {
                check.measured =
                    fmt::format("false for {} of {} inputs", expectation.failures, result.coverage.runs);
                check.verdict = Verdict::refuted;
                check.witness = expectation.counterexample;
            } else if (!result.cycles) {
                check = {check.what, check.claimed, "no run ends", Verdict::refuted};
            }
            case_.checks.push_back(check);
        }
    }

    void faults(const std::optional<std::vector<std::string>>& claimed, const measure::Result& result) {
        if (!claimed && result.faults.empty()) {
            return;
        }
        std::set<std::string> missing;
        for (const std::string& kind : claimed.value_or(std::vector<std::string>{})) {
            missing.insert(lower_case(kind));
        }
        Check check{"faults", listed(missing), "", if_true(result)};
        std::vector<std::string> seen;
        for (const measure::Fault& fault : result.faults) {
            seen.push_back(
                fmt::format("{} for {} of {} inputs", fault.kind, fault.runs, result.coverage.runs));
            if (missing.erase(lower_case(fault.kind)) == 0 && !check.witness) {
                check.verdict = Verdict::refuted;
                check.witness = fault.input;
            }
        }
        if (!missing.empty() && !check.witness) {
            check.verdict = result.conclusive() ? Verdict::refuted : Verdict::unsettled;
        }
        check.measured = listed(seen);
        case_.checks.push_back(check);
    }

    void comparison(const Versus& versus, const measure::ComparisonResult& result) {
        const bool exhaustive = result.conclusive();
        const bool settled = has_one_time(result.first) && has_one_time(result.second);
        size("bytes saved", versus.bytes_saved, result.bytes_saved());
        time("cycles saved", versus.cycles_saved, result.cycles_saved, exhaustive, settled);
        time("master clocks saved", versus.master_clocks_saved, result.master_clocks_saved, exhaustive,
             settled);
        if (versus.all_the_same || !versus.same.empty()) {
            Check check{"same", versus.all_the_same ? "everything" : listed(versus.same), "the same",
                        exhaustive ? Verdict::proved : Verdict::held};
            if (!result.differences.empty()) {
                const measure::Difference& first = result.differences.front();
                check.measured =
                    fmt::format("differ for {} of {} inputs: {} is {} against {}", result.failures,
                                result.coverage.runs, first.output, first.first, first.second);
                check.verdict = Verdict::refuted;
                check.witness = first.input;
            } else if (result.faulted > 0) {
                check.measured = fmt::format("one of them faults for {} of {} inputs", result.faulted,
                                             result.coverage.runs);
                check.verdict = Verdict::refuted;
            }
            case_.checks.push_back(check);
        }
        if (!result.second.faults.empty()) {
            const measure::Fault& fault = result.second.faults.front();
            case_.checks.push_back(
                {"faults of the second", "none", fault.kind, Verdict::refuted, fault.input});
        }
    }

private:
    template <class Texts>
    static std::string listed(const Texts& texts) {
        return texts.empty() ? "none" : fmt::format("{}", fmt::join(texts, ", "));
    }

    Case& case_;
};

measure::ComparisonResult compare_with(const Versus& versus, measure::Request request) {
    request.expect.clear();
    request.with_stalls = false;
    // With no outputs named the engine compares everything; a constant gives it nothing to compare.
    const bool times_only = !versus.all_the_same && versus.same.empty();
    return measure::compare(
        {std::move(request), versus.snippet, times_only ? std::vector<std::string>{"0"} : versus.same});
}

} // namespace

measure::Request request_of(const Claim& claim, const Parameters& parameters) {
    measure::Request request = claim.request;
    request.with_stalls = claim.with_stalls.stated();
    for (const auto& [name, value] : parameters) {
        request.defines[name] = value;
    }
    return request;
}

Case check_snippet(const Claim& claim, const Parameters& parameters, const measure::Request& request,
                   measure::Result result) {
    const bool in_master_clocks = claim.master_clocks.stated() || claim.with_stalls.stated() ||
                                  (claim.versus && claim.versus->master_clocks_saved.stated());
    if (in_master_clocks && lower_case(request.platform) == "flat") {
        throw InputError("master clocks are a console's: name one with 'on'");
    }
    Case subject{.parameters = parameters, .assumptions = result.assumptions, .files = result.files};
    Judge judge(subject);
    std::ranges::copy(result.warnings, std::back_inserter(subject.assumptions));
    const bool exhaustive = result.settled_by(result.coverage);
    judge.size("bytes", claim.bytes, static_cast<std::int64_t>(result.bytes));
    judge.time("cycles", claim.cycles, result.cycles, result.conclusive(), has_one_time(result));
    judge.time("master clocks", claim.master_clocks, result.master_clocks, exhaustive, has_one_time(result));
    if (result.with_stalls) {
        judge.time("with stalls", claim.with_stalls, result.with_stalls->master_clocks,
                   result.with_stalls->exhaustive, false);
        std::ranges::copy(result.with_stalls->assumptions, std::back_inserter(subject.assumptions));
    } else {
        judge.time("with stalls", claim.with_stalls, std::nullopt, false, false);
    }
    judge.expectations(result);
    judge.faults(claim.faults, result);
    if (claim.versus) {
        const measure::ComparisonResult& comparison =
            subject.comparison.emplace(compare_with(*claim.versus, request));
        judge.comparison(*claim.versus, comparison);
        std::ranges::copy(comparison.second.files, std::back_inserter(subject.files));
    }
    subject.result = std::move(result);
    return subject;
}

measure::Input telling_input(const Case& snippet_case) {
    for (const Check& check : snippet_case.checks) {
        if (check.witness) {
            return *check.witness;
        }
    }
    return snippet_case.result ? snippet_case.result->telling_input() : measure::Input{};
}

} // namespace cyclescope::verify
