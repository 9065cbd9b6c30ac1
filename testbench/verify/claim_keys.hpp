#pragma once

#include "testbench/verify/claim.hpp"
#include "testbench/verify/table.hpp"

#include <limits>

// What the keys of a claim file mean. All of these throw InputError.

namespace cyclescope::verify {

inline constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();

// ---- claim_keys.cpp

/// What a lone figure says: the worst case, or the one value of every case.
enum class Lone { worst, exact };

Claim read_claim(const Entry& entry, const std::optional<Entry>& defaults);
Range read_range(const std::optional<Entry>& entry, Lone lone);
/// The line of the file on which a string's text starts.
int first_line_of(const Entry& text);

// ---- snippet_keys.cpp

/// What a snippet and a whole program have in common.
void read_code(Table& table, measure::Request& request);
bool has_code(const measure::Snippet& snippet);
/// How a snippet is swept, and what is claimed of it.
void read_snippet_claim(Table& table, Claim& claim);

// ---- scenario_keys.cpp

Scenario read_scenario(const std::optional<Entry>& run, Table& table);

} // namespace cyclescope::verify
