#include "modules/bus/scheduler.hpp"

#include "support/coroutine.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace cyclescope::bus {

using sc_core::sc_time;

struct Scheduler::Thread {
    sc_core::sc_event turn;
    std::optional<Coroutine> follower;
    bool yielded = false; ///< the follower waits to be resumed
};

Scheduler::Scheduler(bool lockstep) : lockstep_(lockstep) {}

Scheduler::~Scheduler() = default;

Scheduler::Member Scheduler::join() {
    times_.push_back(0);
    threads_.push_back(std::make_unique<Thread>());
    return times_.size() - 1;
}

void Scheduler::follow(Member member, std::function<void()> body) {
    threads_[member]->follower.emplace(std::move(body)).resume();
    // This thread passes the turn on, until it goes to a member that has a thread of its own to do so.
    for (;;) {
        run_first(member);
    }
}

void Scheduler::pause(Member member, Time time) {
    take_turn(member, time);
    advance_kernel(time);
    sc_core::sc_pause();
    sc_core::wait(sc_core::SC_ZERO_TIME);
    look_at_kernel();
}

void Scheduler::look_at_kernel() {
    limit_ = sc_core::sc_time_stamp().value();
    if (!lockstep_) {
        limit_ += std::min(quantum, sc_core::sc_time_to_pending_activity()).value();
    }
}

void Scheduler::run_for(const sc_time& span) {
    end_of_run_.notify(span);
    sc_core::sc_start(span);
}

void Scheduler::hand_over(Member from) {
    if (Thread& self = *threads_[from]; self.follower) {
        self.yielded = true;
        self.follower->yield(); // to whoever ran it
    } else {
        run_first(from);
    }
}

void Scheduler::run_first(Member from) {
    Thread& next = *threads_[first_];
    if (next.follower && std::exchange(next.yielded, false)) {
        next.follower->resume();
    } else {
        // It has a thread, or is a follower that is waiting for the kernel on one.
        next.turn.notify();
        sc_core::wait(threads_[from]->turn);
    }
}

void Scheduler::advance_kernel(Time time) {
    if (const Time now = sc_core::sc_time_stamp().value(); time > now) {
        sc_core::wait(sc_time::from_value(time - now));
    }
    // The user's processes at this same time go first. The count is bounded because the masters of a second
    // Scheduler would be giving way to us too.
    constexpr int most_deltas = 32;
    for (int delta = 0; delta < most_deltas && sc_core::sc_pending_activity_at_current_time(); ++delta) {
        sc_core::wait(sc_core::SC_ZERO_TIME);
    }
    look_at_kernel();
}

} // namespace cyclescope::bus
