#include "testbench/verify/finding.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cyclescope::verify {

Verdict Case::verdict() const {
    return std::ranges::max(checks, {}, &Check::verdict).verdict;
}

const Case& Finding::telling() const {
    return *std::ranges::max_element(cases, {}, &Case::verdict);
}

Check check_range(std::string what, const Range& claimed, const Parameters& parameters,
                  const measure::Extremes& found, Verdict matching, Verdict short_of) {
    const std::int64_t min = claimed.min.empty() ? found.min : evaluate(claimed.min, parameters);
    const std::int64_t max = claimed.max.empty() ? found.max : evaluate(claimed.max, parameters);
    Check check{.what = std::move(what),
                .claimed = range_text(min, max),
                .measured = range_text(found.min, found.max),
                .verdict = matching};
    if (claimed.min.empty() || claimed.max.empty()) {
        check.claimed =
            claimed.min.empty() ? fmt::format("{} at worst", max) : fmt::format("{} at best", min);
    }
    if (found.max > max || found.min < min) {
        check.verdict = Verdict::refuted;
        check.witness = found.max > max ? found.worst : found.best;
    } else if (found.max < max || found.min > min) {
        check.verdict = short_of;
    }
    return check;
}

} // namespace cyclescope::verify
