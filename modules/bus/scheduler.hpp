#pragma once

#include <systemc>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace cyclescope::bus {

/// Lets bus masters run ahead of kernel time without changing any result.
///
/// Each master keeps its own time, and takes a turn before it touches anything shared. Turns go in time
/// order, and on a tie to the master that joined first. Masters wait for their turns outside the kernel's
/// timetable, so whatever it has pending belongs to the user's own modules, and bounds how far a master may
/// run.
class Scheduler {
public:
    using Member = std::size_t;
    /// An sc_time's value(). Making an sc_time is a call into the kernel.
    using Time = std::uint64_t;
    static constexpr Time never = ~Time{0};

    /// In lockstep nobody runs ahead: every bus cycle takes a turn.
    explicit Scheduler(bool lockstep = false);
    ~Scheduler();

    bool lockstep() const { return lockstep_; }

    /// Call during elaboration. From then on the member's thread must keep taking turns.
    Member join();

    /// Call this on the member's thread, with all that it has left to do. The other members then run `body`
    /// themselves, as a coroutine, whenever its turn comes. That is much quicker than a switch in the kernel.
    [[noreturn]] void follow(Member member, std::function<void()> body);

    /// Suspends the member's thread until all that comes before `time` has happened.
    [[gnu::always_inline]] void take_turn(Member member, Time time) {
        times_[member] = time;
        rank();
        while (first_ != member) {
            hand_over(member);
        }
        if (time >= limit_) {
            advance_kernel(time);
        }
    }

    /// Takes a turn, brings the kernel to `time`, and makes sc_start() return. The next sc_start() goes on
    /// from here.
    void pause(Member member, Time time);

    /// How far any master may run before it takes another turn.
    Time limit() const { return limit_; }
    /// Brings limit() up to date. Call it after anything that may have notified an event or written a signal.
    void look_at_kernel();

    /// For the member whose turn it is: the time of the earliest other one, or `never`.
    Time next_turn() const { return next_turn_; }

    /// sc_start(span), with no master running past its end. The kernel does not show the end of a plain
    /// sc_start(span) to its processes, so there a master may get up to `quantum` beyond it.
    void run_for(const sc_core::sc_time& span);

    /// Kernel time is never further than this behind the earliest master. It also bounds a trace's memory.
    sc_core::sc_time quantum{500, sc_core::SC_US};

private:
    struct Thread;

    void rank() {
        Member first = 0;
        Time earliest = times_[0];
        Time next = never;
        for (Member member = 1; member < times_.size(); ++member) {
            const Time time = times_[member];
            first = time < earliest ? member : first;
            next = std::min(next, std::max(time, earliest));
            earliest = std::min(time, earliest);
        }
        first_ = first;
        next_turn_ = next;
    }
    void hand_over(Member from);
    void run_first(Member from);
    void advance_kernel(Time time);

    bool lockstep_;
    Time limit_ = 0;
    Member first_ = 0;
    Time next_turn_ = 0;
    std::vector<Time> times_;
    std::vector<std::unique_ptr<Thread>> threads_;
    sc_core::sc_event end_of_run_;
};

} // namespace cyclescope::bus
