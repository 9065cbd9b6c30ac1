#include "modules/ssmp/loop_skipper.hpp"

namespace cyclescope::ssmp {

void LoopSkipper::run(const Tick& cpu_turn) {
    mode_ = Mode::running;
    core_.run();
    mode_ = Mode::stepped_by_others;
    if (patience_ > 0) {
        return;
    }
    port_.watch(bus::Port::Watcher::core, false);
    if (port_.now() >= port_.horizon()) {
        patience_ = 1; // the caller may want to stop here
        return;
    }
    // The credit runs up to the horizon, and there is none while a probe is attached.
    const Tick round = port_.credit >= 0 && written_.remember() ? try_round() : 0;
    loops_until_ = round == 0 || port_.credit < 0 ? 0 : std::min(until_, port_.horizon());
    const Tick end = reads_port_ ? std::min(loops_until_, cpu_turn) : loops_until_;
    const Tick rounds = round == 0 || end <= port_.now() ? 0 : (end - port_.now()) / round;
    port_.spend(rounds * round);

    // A trial takes time, so code that keeps failing them gets fewer.
    constexpr unsigned most_failures = 6;
    failures_ = rounds > 0 ? 0 : std::min(failures_ + 1, most_failures);
    patience_ = 1 << failures_;
}

Tick LoopSkipper::try_round() {
    constexpr int longest_loop = 64;
    constexpr Tick longest_skip = Tick{1} << 30;
    const spc700::State before = core_.state();
    const Tick start = port_.now();
    until_ = start + longest_skip;
    reads_port_ = false;
    mode_ = Mode::trying;
    bool repeated = false;
    int instructions = 0;
    do {
        core_.step();
        // A subroutine that the loop calls twice may see the same registers, but then its stack differs.
        repeated = core_.state() == before && written_.as_remembered();
    } while (!repeated && ++instructions < longest_loop && port_.now() < std::min(until_, port_.horizon()));
    mode_ = Mode::stepped_by_others;
    return repeated ? port_.now() - start : 0;
}

} // namespace cyclescope::ssmp
