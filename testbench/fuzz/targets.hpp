#pragma once

#include <map>
#include <string_view>

namespace cyclescope::fuzz {

/// Any outcome but returning, or throwing an InputError, is a finding.
using Target = void (*)(std::string_view input);
using Targets = std::map<std::string_view, Target>;

Targets parser_targets();
Targets console_targets();

} // namespace cyclescope::fuzz
