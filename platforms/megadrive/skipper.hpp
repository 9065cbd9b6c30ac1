#pragma once

#include "platforms/megadrive/arbiter.hpp"
#include "platforms/megadrive/loop_finder.hpp"
#include "platforms/megadrive/refresh.hpp"

namespace cyclescope::megadrive {

/// Passes the time that the 68000 spends in a waiting loop, without running its instructions.
///
/// It follows the loop's cycles through each refresh, and each time that the Z80 takes the bus, up to the
/// first cycle in which anything else happens. The core is then still at the top of the loop, and the Port is
/// left three whole rounds short of that cycle. The core runs what is owed, with the waits that those cycles
/// have been found to have. Its first read of the status clears the flags as the skipped ones would have, so
/// the next two are exact, and so is the State from there on.
class Skipper final : Pacer {
public:
    /// The ticks that a cycle loses.
    struct Waits {
        Tick granted = 0;
        Tick refresh = 0;
    };

    Skipper(bus::Port& port, Refresh& refresh, Arbiter& arbiter)
        : port_(port), refresh_(refresh), arbiter_(arbiter) {}

    /// Call it at the top of the loop. No cycle but the last ends at or after `end`.
    void skip(const LoopFinder::Loop& loop, Tick end);

    /// Until nothing is owed, the Refresh and the Arbiter are ahead of the Port and must be left alone.
    bool owes() const { return !owed_.empty(); }
    Waits next_owed() {
        const Waits waits = owed_.back();
        owed_.pop_back();
        return waits;
    }

    /// The clocks that the core has not had to run.
    std::uint64_t skipped() const { return skipped_; }

private:
    static constexpr unsigned owed_rounds = 3;

    /// One of the loop's cycles.
    struct Step {
        std::uint32_t address;
        unsigned start; ///< in clocks from the top of the loop
        unsigned clocks;
        bool on_bus;
    };

    /// A cycle, counted from the start of the skip.
    struct Place {
        unsigned round = 0;
        unsigned step = 0;
    };

    struct Stop {
        Place place;
        Waits waits;
    };

    void lay_out(const LoopFinder::Loop& loop);
    bool next_turn(Tick tick, Turn& turn) override;
    void settle();

    bus::Port& port_;
    Refresh& refresh_;
    Arbiter& arbiter_;

    std::vector<Step> steps_;
    std::vector<std::uint8_t> step_at_; ///< for each clock of a round
    bool uses_ram_ = false;

    Tick end_ = 0;
    Tick now_ = 0; ///< the end of the latest cycle
    Place next_;

    std::array<Stop, 256> stops_{}; ///< a ring of the latest cycles that had to be looked at
    std::size_t stop_count_ = 0;
    static_assert((owed_rounds + 1) * LoopFinder::most_cycles <= std::tuple_size_v<decltype(stops_)>);
    Waits lost_; ///< in all

    std::vector<Waits> owed_; ///< the last first
    std::uint64_t skipped_ = 0;
};

} // namespace cyclescope::megadrive
