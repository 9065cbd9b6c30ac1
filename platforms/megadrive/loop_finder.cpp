#include "platforms/megadrive/loop_finder.hpp"

#include "modules/m68000/isa/isa.hpp"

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

/// Two rounds hold one whole round from any other instruction on, which is what forgets_each_round() needs.
bool LoopFinder::holds_for_any_status(const m68000::State& start) {
    const unsigned bits = outlook_ ? outlook_->flickering : 0;
    for (unsigned flicker = 0;;) {
        if (flicker != 0 && !repeats(start, flicker)) { // find() has run the first
            return false;
        }
        const m68000::State once = core_.state();
        if (!repeats(once, flicker) || !same_registers(core_.state(), once)) {
            return false;
        }
        flicker = (flicker - bits) & bits; // the next subset
        if (flicker == 0) {
            return bits == 0 || forgets_each_round();
        }
    }
}

/// Whether a round, counted from one of its instructions, overwrites all that it changes before it reads any
/// of it. What it then does cannot depend on the status that an earlier round read.
bool LoopFinder::forgets_each_round() const {
    std::vector<isa::Facts> round;
    isa::Lanes changed = 0;
    for (const std::uint32_t address : instructions_) {
        std::array<std::uint8_t, 10> bytes{};
        for (unsigned n = 0; n < bytes.size(); ++n) {
            const std::uint8_t* const byte =
                memory_.find({.address = (address + n) & m68000::address_mask, .kind = bus::Access::read});
            bytes[n] = byte != nullptr ? *byte : 0;
        }
        changed |= round.emplace_back(m68000::facts(bytes, address)).changes;
    }
    for (std::size_t first = 0; first < round.size(); ++first) {
        isa::Lanes stale = changed;
        bool reads_stale = false;
        for (std::size_t n = 0; n < round.size(); ++n) {
            const isa::Facts& facts = round[(first + n) % round.size()];
            reads_stale = reads_stale || (facts.reads & stale) != 0;
            stale &= ~facts.writes;
        }
        if (!reads_stale && stale == 0) {
            return true;
        }
    }
    return false;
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
    instructions_.clear();
    flicker_ = flicker;
    polled_ = refused_ = false;
    do {
        instructions_.push_back(state.pc);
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
