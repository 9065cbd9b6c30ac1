#pragma once

#include "modules/w65c816/core.hpp"

#include <array>

namespace cyclescope::w65c816 {

/// Runs instructions in one mode, until the credit is spent, the mode may have changed, or an opcode sets
/// State::event. If `stop` is negative it runs one, and more only where there is a route that leads on.
using Interpreter = void (*)(Core& core, bus::Credit stop, bus::Route* route);

/// By E, M and X, in that order from the top bit.
extern const std::array<Interpreter, 8> interpreters;

} // namespace cyclescope::w65c816
