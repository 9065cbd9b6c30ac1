#include "testbench/measure/result.hpp"

namespace cyclescope::measure {

std::string_view name_of(Verdict verdict) {
    switch (verdict) {
    case Verdict::proved: return "proved";
    case Verdict::held: return "held";
    case Verdict::unsettled: return "unsettled";
    case Verdict::refuted: break;
    }
    return "refuted";
}

Verdict Result::verdict() const {
    if (!holds()) {
        return Verdict::refuted;
    }
    return conclusive() ? Verdict::proved : Verdict::held;
}

Input Result::telling_input() const {
    if (counterexample) {
        return *counterexample;
    }
    if (!faults.empty()) {
        return faults.front().input;
    }
    if (cycles && cycles->worst.phase) {
        return cycles->worst;
    }
    return master_clocks ? master_clocks->worst : cycles ? cycles->worst : Input();
}

std::int64_t ComparisonResult::bytes_saved() const {
    return static_cast<std::int64_t>(first.bytes) - static_cast<std::int64_t>(second.bytes);
}

bool ComparisonResult::equivalent() const {
    return failures == 0 && faulted == 0 && first.faults.empty() && second.faults.empty();
}

Verdict ComparisonResult::verdict() const {
    if (!equivalent()) {
        return Verdict::refuted;
    }
    return conclusive() ? Verdict::proved : Verdict::held;
}

} // namespace cyclescope::measure
