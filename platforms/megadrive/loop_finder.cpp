#include "platforms/megadrive/loop_finder.hpp"

#include <algorithm>

namespace cyclescope::megadrive {
namespace {

/// For two States at the same place in a loop.
bool same_registers(const m68000::State& a, const m68000::State& b) {
    return a.r == b.r && a.other_sp == b.other_sp && a.ccr() == b.ccr() && a.ir == b.ir && a.irc == b.irc;
}

} // namespace

LoopFinder::LoopFinder(PlainMemory memory, Video& video, Io& io) : memory_(memory), video_(video), io_(io) {
    core_.set_shortcut(*this);
    port_.set_horizon(1); // credit enough to open the Shortcut, and too little for any cycle
}

const LoopFinder::Loop* LoopFinder::find(const m68000::State& state, Tick now, Tick worthwhile) {
    now_ = now;
    outlook_.reset();
    loop_.until = never;
    if (state.next_event() != m68000::Event::none || state.tracing() || !run_round(state, 0)) {
        return nullptr;
    }
    loop_.cycles = cycles_;
    return loop_.until >= worthwhile && holds_for_any_status(state) ? &loop_ : nullptr;
}

/// Finds the State that each status leaves, and tries each status from each of those.
bool LoopFinder::holds_for_any_status(const m68000::State& start) {
    struct Outcome {
        std::uint16_t flicker;
        m68000::State state;
    };
    std::vector<Outcome> outcomes;
    const auto leads_to = [this](const m68000::State& from, const Outcome& to) {
        return repeats(from, to.flicker) && same_registers(core_.state(), to.state);
    };
    const unsigned bits = outlook_ ? outlook_->flickering : 0;
    unsigned flicker = 0;
    do {
        if (!repeats(start, flicker)) {
            return false;
        }
        outcomes.push_back({static_cast<std::uint16_t>(flicker), core_.state()});
        flicker = (flicker - bits) & bits; // the next subset
    } while (flicker != 0);

    for (const Outcome& from : outcomes) {
        const bool tried = same_registers(from.state, start);
        if (!tried &&
            !std::ranges::all_of(outcomes, [&](const Outcome& to) { return leads_to(from.state, to); })) {
            return false;
        }
    }
    return true;
}

bool LoopFinder::repeats(const m68000::State& from, std::uint16_t flicker) {
    return run_round(from, flicker) && cycles_ == loop_.cycles;
}

/// Runs until the core is back at the instruction that it started with.
bool LoopFinder::run_round(const m68000::State& from, std::uint16_t flicker) {
    m68000::State& state = core_.state();
    state = from;
    state.interrupts = {};
    cycles_.clear();
    flicker_ = flicker;
    polled_ = refused_ = false;
    do {
        core_.step();
        if (refused_ || cycles_.size() > most_cycles || state.event != m68000::Event::none ||
            state.system != from.system) {
            return false;
        }
    } while (state.pc != from.pc);
    return true;
}

bus::Response LoopFinder::transact(bus::BusCycle& /*cycle*/) {
    refused_ = true;
    return bus::Response::done;
}

void LoopFinder::idle(unsigned clocks) {
    cycles_.push_back({.clocks = static_cast<std::uint16_t>(clocks)});
}

int LoopFinder::fetch(std::uint32_t address) {
    return serve({.address = address, .kind = bus::Access::fetch, .bytes = 2, .clocks = access_clocks});
}

int LoopFinder::read(std::uint32_t address, unsigned bytes) {
    return serve({.address = address,
                  .kind = bus::Access::read,
                  .bytes = static_cast<std::uint8_t>(bytes),
                  .clocks = access_clocks});
}

int LoopFinder::write(std::uint32_t /*address*/, unsigned /*bytes*/, std::uint16_t data) {
    refused_ = true;
    return data;
}

[[gnu::always_inline]] inline int LoopFinder::serve(bus::BusCycle cycle) {
    cycles_.push_back(cycle);
    if (const std::uint8_t* const memory = memory_.find(cycle)) {
        load(cycle, memory);
    } else if (!is_fetch(cycle.kind) && video_.shows_status(cycle.address) && !std::exchange(polled_, true)) {
        answer_word(cycle, core_.state().irc); // the open bus
        answer_word(cycle, (m68000::data_lines(cycle) & ~vdp::status_bits) | read_status());
    } else if (io_.answers(cycle.address)) {
        io_.serve(cycle, now_);
        loop_.until = std::min(loop_.until, io_.steady_until(now_ + strobe_delay));
    } else {
        refused_ = true;
    }
    return cycle.data;
}

std::uint16_t LoopFinder::read_status() {
    if (!outlook_) {
        outlook_ = video_.vdp().status_outlook(now_);
        loop_.until = std::min(loop_.until, outlook_->until);
    }
    return outlook_->steady | flicker_;
}

} // namespace cyclescope::megadrive
