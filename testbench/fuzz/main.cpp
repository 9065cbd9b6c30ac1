// libFuzzer's way in. $FUZZ_TARGET picks the target.

#include "support/error.hpp"
#include "testbench/fuzz/targets.hpp"

#include <cstdlib>

namespace {

cyclescope::fuzz::Target chosen_target() {
    cyclescope::fuzz::Targets targets = cyclescope::fuzz::parser_targets();
    targets.merge(cyclescope::fuzz::console_targets());
    const char* const name = std::getenv("FUZZ_TARGET");
    return targets.at(name != nullptr ? name : "");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const cyclescope::fuzz::Target target = chosen_target();
    try {
        target({data, size});
    } catch (const cyclescope::InputError&) {
        return 0;
    }
    return 0;
}

/// SystemC's library refers to it, but main() is libFuzzer's.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) {
    return 0;
}
