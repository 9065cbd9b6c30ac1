#include "platforms/megadrive/skipper.hpp"

namespace cyclescope::megadrive {

void Skipper::skip(const LoopFinder::Loop& loop, Tick end) {
    lay_out(loop);
    end_ = end;
    now_ = port_.now();
    next_ = {};
    stop_count_ = 0;
    lost_ = {};
    for (Turn turn; next_turn(arbiter_.next_loan(), turn);) {
        arbiter_.advance_unnoticed(turn, *this);
        if (now_ >= end_ || arbiter_.next_loan() < now_) { // the Z80 wants something that may matter
            break;
        }
    }
    settle();
}

void Skipper::lay_out(const LoopFinder::Loop& loop) {
    steps_.clear();
    step_at_.clear();
    uses_ram_ = false;
    for (const bus::BusCycle& cycle : loop.cycles) {
        const unsigned start = step_at_.size();
        step_at_.resize(start + cycle.clocks, steps_.size());
        steps_.push_back({cycle.address, start, cycle.clocks, cycle.kind != bus::Access::idle});
        uses_ram_ = uses_ram_ || area::ram_and_mirrors.holds(cycle.address);
    }
}

/// Follows the loop to the first cycle that ends after `tick`. False if it reaches the end instead.
[[gnu::flatten]] bool Skipper::next_turn(Tick tick, Turn& turn) {
    const unsigned round_clocks = step_at_.size();
    const Tick last = std::min(tick, end_ - 1);
    Tick now = now_;
    Tick start = 0;
    Place place = next_;
    const Step* step = nullptr;
    do {
        // Passes over the cycles that would have run inline.
        const Tick horizon = std::min(last + 1, refresh_.horizon(uses_ram_));
        if (horizon > now + access_ticks && arbiter_.wait_for_z80(now) == 0) {
            const unsigned from = steps_[place.step].start;
            const unsigned clock = from + static_cast<unsigned>(horizon - 1 - now) / m68000_period;
            const unsigned rounds = clock / round_clocks;
            place = {place.round + rounds, step_at_[clock % round_clocks]};
            now += Tick{rounds * round_clocks + steps_[place.step].start - from} * m68000_period;
        }

        step = &steps_[place.step];
        start = now;
        if (step->on_bus) {
            const Tick granted = arbiter_.wait_for_z80(now);
            const Tick refresh = refresh_.wait(step->address, now + granted);
            stops_[stop_count_++ % stops_.size()] = {place, {granted, refresh}};
            lost_.granted += granted;
            lost_.refresh += refresh;
            now += granted + refresh;
        }
        now += Tick{step->clocks} * m68000_period;
        place = step != &steps_.back() ? Place{place.round, place.step + 1} : Place{place.round + 1, 0};
    } while (now <= last);
    now_ = now;
    next_ = place;
    if (now >= end_) {
        return false;
    }
    turn = {now, step->on_bus ? now : start};
    return true;
}

/// Brings the Port to the first of the rounds that the core must run.
void Skipper::settle() {
    const unsigned last_round = next_.step == 0 ? next_.round - 1 : next_.round;
    const unsigned first_round = last_round - std::min(last_round, owed_rounds);
    const auto cycles_from = [this](Place place) {
        return (next_.round - place.round) * steps_.size() + next_.step - place.step;
    };
    owed_.assign(cycles_from({first_round, 0}), {});
    for (std::size_t age = 1; age <= std::min(stop_count_, stops_.size()); ++age) {
        const Stop& stop = stops_[(stop_count_ - age) % stops_.size()];
        if (stop.place.round < first_round) {
            break;
        }
        owed_[cycles_from(stop.place) - 1] = stop.waits;
        lost_.granted -= stop.waits.granted;
        lost_.refresh -= stop.waits.refresh;
    }
    const unsigned clocks = first_round * step_at_.size();
    port_.stall(bus::Stall::bus_granted, lost_.granted);
    port_.leap(bus::Stall::refresh, lost_.refresh, clocks, 0);
    arbiter_.reconsider();
    skipped_ += clocks;
}

} // namespace cyclescope::megadrive
