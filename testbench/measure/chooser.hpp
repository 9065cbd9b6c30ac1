#pragma once

#include "modules/bus/route.hpp"
#include "modules/isa/isa.hpp"
#include "testbench/measure/sampler.hpp"

#include <algorithm>
#include <compare>
#include <optional>
#include <vector>

namespace cyclescope::measure {

/// Names one run of a sweep. Positions sort in the order in which one thread would run them.
struct Position {
    std::optional<std::uint64_t> sample; ///< its number, if it is a sample
    std::vector<std::uint64_t> choices;  ///< otherwise, each choice that it made, with its tag

    auto operator<=>(const Position&) const = default;
};

/// Gives each input its value at the moment when a run first needs it.
///
/// A run is decided by its choices, and which input it asks for next is decided by the choices so far. The
/// runs are thus the leaves of a tree, and visiting every leaf covers every initial state, though no path
/// pays for inputs that it does not read.
class Chooser {
public:
    enum class Purpose : std::uint8_t { setting, lanes, byte };

    /// Which of the `units` that share a subtree this walk is.
    struct Share {
        std::uint64_t unit = 0;
        std::uint64_t units = 1;
    };

    /// A power of two in size, so that counting them takes no division.
    struct alignas(64) Choice {
        std::uint64_t index = 0;
        std::uint64_t end = 0;
        std::uint64_t step = 0; ///< the first that it affects
        double volume = 1;
        Share share;          ///< of the subtree below
        isa::Lanes lanes = 0; ///< of the register that it is for
        unsigned tag = 0;
        Purpose purpose = Purpose::setting;
    };

    /// Starts a walk, depth first, over one of `units` parts of the tree. The parts follow one another in the
    /// order of the whole walk.
    void start_walk(std::uint64_t unit, std::uint64_t units);
    void start_sample(const Sampler& sampler);
    /// Starts the next sample, and gives the first step at which it can differ from the last.
    std::uint64_t next_sample(const Sampler& sampler) {
        sampler_ = sampler;
        sample_volume_ = 1;
        branching_step = first_draw_;
        return first_draw_;
    }
    void start_at(const Position& position, std::uint64_t samples);

    /// A number below `count`.
    std::uint64_t choose(std::uint64_t count, Purpose purpose, isa::Lanes lanes = 0) {
        return cursor < choices_.size() ? choices_[cursor++].index : open(count, purpose, lanes, 0);
    }

    /// For an input that must be in place before it is known to matter: what choose_foreseen() would give
    /// later in this run. Empty when sampling, where it can simply be chosen now. Tags are from 1.
    std::optional<std::uint64_t> foresee(unsigned tag) const;
    std::uint64_t choose_foreseen(std::uint64_t count, unsigned tag) {
        return cursor < choices_.size() ? choices_[cursor++].index : open(count, Purpose::lanes, 0, tag);
    }

    /// Moves on to the next leaf, and gives in `stale` the first step of the run that is no longer valid.
    /// False when the walk is over.
    bool advance(std::uint64_t& stale) {
        stale = route.step;
        for (; !choices_.empty(); choices_.pop_back()) {
            Choice& last = choices_.back();
            stale = std::min(stale, last.step);
            if (++last.index < last.end) {
                branching_step = last.step;
                return true;
            }
        }
        return false;
    }

    // For a run of a walk that has made some choice

    const Choice& last() const { return choices_.back(); }
    /// The later values of the last choice.
    std::uint64_t siblings_left() const { return last().end - last().index - 1; }
    void move_last_to(std::uint64_t index) { choices_.back().index = index; }
    /// Takes back all but the first `count`, which a run has just made.
    void keep_choices(std::size_t count) {
        choices_.resize(count);
        cursor = count;
    }

    /// Several units may come to the same leaf; it belongs to one.
    bool owns_run() const { return (choices_.empty() ? root_ : choices_.back().share).unit == 0; }
    /// The product of the run's numbers of alternatives: it stands for 1 in so many initial states.
    double volume() const { return choices_.empty() ? sample_volume_ : choices_.back().volume; }
    bool sampling() const { return sampler_.has_value(); }
    Position position() const;

    std::size_t cursor = 0; ///< choices that the run has made
    bus::Route route;       ///< whose step is the part of the run in progress, counted by the runner
    std::uint64_t branching_step = 0; ///< of the choice that last moved on: the place for a checkpoint

private:
    std::uint64_t open(std::uint64_t count, Purpose purpose, isa::Lanes lanes, unsigned tag);

    std::vector<Choice> choices_;
    Share root_;
    std::optional<Sampler> sampler_;
    double sample_volume_ = 1;
    std::uint64_t first_draw_ = 0; ///< the step of a sample's first choice, which is the same for all
};

} // namespace cyclescope::measure
