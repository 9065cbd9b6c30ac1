#pragma once

#include "testbench/measure/findings.hpp"

namespace cyclescope::measure {

/// Fills in Result::lines from the best and worst runs. Throws InputError for an instruction that never ran
/// at the width for which it was assembled.
void add_listing(Result& result, Findings& findings);

/// Adds what further runs reached, and which ways they branched.
void add_visits(Result& result, const Tally& tally);

} // namespace cyclescope::measure
