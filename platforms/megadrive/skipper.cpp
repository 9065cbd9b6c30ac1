#include "platforms/megadrive/skipper.hpp"

namespace cyclescope::megadrive {

void Skipper::skip(const LoopFinder::Loop& loop, Tick end) {
    lay_out(loop);
    settle(loop.cycles.size(), follow(loop, end));
}

void Skipper::lay_out(const LoopFinder::Loop& loop) {
    starts_.clear();
    cycle_at_.clear();
    uses_ram_ = false;
    for (const bus::BusCycle& cycle : loop.cycles) {
        const unsigned start = cycle_at_.size();
        cycle_at_.resize(start + cycle.clocks, starts_.size());
        starts_.push_back(start);
        uses_ram_ = uses_ram_ || area::ram_and_mirrors.holds(cycle.address);
    }
}

/// Returns the last cycle. The Arbiter has yet to be advanced to its end.
[[gnu::flatten]] Skipper::Place Skipper::follow(const LoopFinder::Loop& loop, Tick end) {
    const unsigned turn_clocks = cycle_at_.size();
    const unsigned turn_cycles = loop.cycles.size();
    stop_count_ = 0;
    lost_ = {};
    Place place;
    for (Tick now = port_.now();;) {
        // Passes over the cycles that would have run inline.
        const Tick horizon = std::min({end, arbiter_.next_loan(), refresh_.horizon(uses_ram_)});
        if (horizon > now + access_ticks && !arbiter_.bus_taken(now)) {
            const unsigned from = starts_[place.cycle];
            const unsigned clock = from + static_cast<unsigned>(horizon - 1 - now) / m68000_period;
            const unsigned turns = clock / turn_clocks;
            place = {place.turn + turns, cycle_at_[clock % turn_clocks]};
            now += Tick{turns * turn_clocks + starts_[place.cycle] - from} * m68000_period;
        }

        const bus::BusCycle& cycle = loop.cycles[place.cycle];
        const Tick start = now;
        const bool on_bus = cycle.kind != bus::Access::idle;
        if (on_bus) {
            const Tick granted = arbiter_.wait_for_z80(now);
            const Tick refresh = refresh_.wait(cycle.address, now + granted);
            stops_[stop_count_++ % stops_.size()] = {place, {granted, refresh}};
            lost_.granted += granted;
            lost_.refresh += refresh;
            now += granted + refresh;
        }
        now += Tick{cycle.clocks} * m68000_period;
        if (now >= end || !arbiter_.advance_unnoticed(now, on_bus ? now : start)) {
            return place;
        }
        place = place.cycle + 1 < turn_cycles ? Place{place.turn, place.cycle + 1} : Place{place.turn + 1, 0};
    }
}

/// Brings the Port to the first of the turns that the core must run.
void Skipper::settle(std::size_t turn_cycles, Place last) {
    const unsigned first_turn = last.turn - std::min(last.turn, owed_turns);
    const auto before_last = [&](Place place) {
        return (last.turn - place.turn) * turn_cycles + last.cycle - place.cycle;
    };
    owed_.assign(before_last({first_turn, 0}) + 1, {});
    for (std::size_t age = 1; age <= std::min(stop_count_, stops_.size()); ++age) {
        const Stop& stop = stops_[(stop_count_ - age) % stops_.size()];
        if (stop.place.turn < first_turn) {
            break;
        }
        owed_[before_last(stop.place)] = stop.waits;
        lost_.granted -= stop.waits.granted;
        lost_.refresh -= stop.waits.refresh;
    }
    const unsigned clocks = first_turn * cycle_at_.size();
    port_.stall(bus::Stall::bus_granted, lost_.granted);
    port_.leap(bus::Stall::refresh, lost_.refresh, clocks, 0);
    arbiter_.reconsider();
    skipped_ += clocks;
}

} // namespace cyclescope::megadrive
