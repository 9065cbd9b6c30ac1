#include "testbench/measure/sweep.hpp"

#include "testbench/measure/batcher.hpp"

#include <chrono>
#include <mutex>
#include <thread>

namespace cyclescope::measure {
namespace {

// Work is counted in bus cycles, and never in seconds, so that a result does not depend on the computer.
constexpr double work_of_a_unit = 1 << 18;
constexpr double work_of_scouting = 1 << 24;
constexpr double work_of_sampling = 1 << 27;
constexpr double work_of_phases = 1 << 27;
constexpr std::uint64_t most_waste = 1 << 26;
constexpr std::uint64_t least_waste = 1 << 14;
constexpr double cost_of_a_console = 4;
constexpr std::uint64_t most_scouts = 64;
constexpr std::uint64_t fewest_samples = 16;
constexpr std::uint64_t most_units = 1 << 20;

std::uint64_t clamped(double value, std::uint64_t low, std::uint64_t high) {
    return value >= static_cast<double>(high) ? high : std::max(low, static_cast<std::uint64_t>(value));
}

/// What some runs have used up of the two limits on a sweep.
struct Effort {
    std::uint64_t runs = 0;
    /// The work of long runs that never ended. One refutes the snippet, and millions could take years.
    std::uint64_t waste = 0;
    bool unfinished = false;

    void add(const Outcome& outcome, const Trial& trial) {
        ++runs;
        if (outcome.end == End::missing_callee) [[unlikely]] {
            waste += most_waste;
        } else if (outcome.end >= End::repeats && trial.work() >= least_waste) [[unlikely]] {
            waste += trial.work();
        }
    }

    void add(const Effort& other) {
        runs += other.runs;
        waste += other.waste;
        unfinished = unfinished || other.unfinished;
    }
};

/// The units of one shard, shared out among threads.
///
/// Units are taken in order, and none is stopped by another. So whichever limit or error one thread would
/// come to first can be told afterwards.
class Pass {
public:
    Pass(const Scope& scope, const Plan& plan, bool walk, Shard shard)
        : scope_(scope), plan_(plan), walk_(walk), shard_(shard),
          units_(std::max<std::uint64_t>(walk ? plan.walk_units : plan.sample_units, shard.count)),
          own_units_((units_ + shard.count - shard.index) / shard.count) {}

    /// Empty if a walk has more runs than the limit.
    std::optional<Tally> run() {
        const unsigned jobs = scope_.experiment.request.jobs;
        const std::uint64_t threads =
            own_units_ == 1
                ? 1
                : std::min<std::uint64_t>(own_units_, jobs != 0 ? jobs : std::thread::hardware_concurrency());
        {
            std::vector<std::jthread> helpers;
            for (std::uint64_t thread = 1; thread < threads; ++thread) {
                helpers.emplace_back([this] { work(false); });
            }
            work(true);
        }
        Effort effort;
        std::uint64_t counted = 0;
        for (; counted < std::min<std::uint64_t>(efforts_.size(), error_unit_) && !exhausted(effort);
             ++counted) {
            effort.add(efforts_[counted]);
        }
        if (error_ && !exhausted(effort)) {
            std::rethrow_exception(error_);
        }
        if (effort.runs > plan_.max_runs) {
            return std::nullopt;
        }
        if (counted < efforts_.size()) {
            // Other threads went on past the limit.
            Pass shorter(scope_, plan_, walk_, shard_);
            shorter.own_units_ = counted;
            tally_ = shorter.run().value_or(Tally());
        }
        tally_.cut_short = effort.unfinished || counted < own_units_;
        return std::move(tally_);
    }

private:
    using Clock = std::chrono::steady_clock;

    bool exhausted(const Effort& effort) const {
        return effort.runs > plan_.max_runs || effort.waste >= most_waste;
    }

    bool may_go_on(Effort& effort) const {
        effort.unfinished = exhausted(effort);
        return !effort.unfinished;
    }

    std::optional<std::uint64_t> take() {
        const std::scoped_lock lock(mutex_);
        if (error_ || exhausted(total_) || efforts_.size() == own_units_) {
            return std::nullopt;
        }
        efforts_.emplace_back();
        return efforts_.size() - 1;
    }

    void work(bool reports) {
        std::optional<std::uint64_t> taken;
        try {
            Trial trial(scope_);
            Recorder recorder(scope_, trial);
            Batcher batcher(scope_, trial, recorder);
            for (taken = take(); taken; taken = take()) {
                const std::uint64_t index = *taken;
                const std::uint64_t unit = index * shard_.count + shard_.index - 1;
                const Effort effort =
                    walk_ ? walk(trial, recorder, batcher, unit) : sample(trial, recorder, unit);
                if (reports) {
                    report(index + 1);
                }
                const std::scoped_lock lock(mutex_);
                efforts_[index] = effort;
                total_.add(effort);
            }
            Tally tally = recorder.finish();
            tally.memories_used = trial.machine().memories_used();
            const std::scoped_lock lock(mutex_);
            tally_.add(tally);
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            if (taken.value_or(0) < error_unit_) {
                error_unit_ = taken.value_or(0);
                error_ = std::current_exception();
            }
        }
    }

    Effort walk(Trial& trial, Recorder& recorder, Batcher& batcher, std::uint64_t unit) const {
        Effort effort;
        trial.chooser.start_walk(unit, units_);
        const Outcome first = trial.run();
        if (!trial.chooser.owns_run()) {
            return effort;
        }
        recorder.record(first);
        effort.add(first, trial);
        for (std::uint64_t stale_step = 0; trial.chooser.advance(stale_step) && may_go_on(effort);) {
            const Outcome outcome = trial.rerun(stale_step);
            recorder.record(outcome);
            effort.add(outcome, trial);
            if (!exhausted(effort)) {
                effort.runs += batcher.run_siblings(plan_.max_runs - effort.runs);
            }
        }
        return effort;
    }

    Effort sample(Trial& trial, Recorder& recorder, std::uint64_t unit) const {
        const auto start_of = [this](std::uint64_t which) {
            return static_cast<std::uint64_t>(__uint128_t{plan_.samples} * which / units_);
        };
        Effort effort;
        trial.chooser.start_walk(0, 1);
        for (std::uint64_t number = start_of(unit), end = start_of(unit + 1);
             number < end && may_go_on(effort); ++number) {
            const Outcome outcome = trial.rerun(trial.chooser.next_sample(Sampler(number, plan_.samples)));
            recorder.record(outcome);
            effort.add(outcome, trial);
        }
        return effort;
    }

    void report(std::uint64_t done) {
        const auto& progress = scope_.experiment.request.progress;
        if (progress && Clock::now() - reported_ >= std::chrono::seconds(1)) {
            reported_ = Clock::now();
            progress(static_cast<double>(done) / static_cast<double>(own_units_));
        }
    }

    const Scope& scope_;
    const Plan& plan_;
    bool walk_;
    Shard shard_;
    std::uint64_t units_;
    std::uint64_t own_units_;
    Clock::time_point reported_ = Clock::now();

    std::mutex mutex_;            ///< guards all below
    std::vector<Effort> efforts_; ///< of each unit taken
    Effort total_;
    std::uint64_t error_unit_ = ~std::uint64_t{0};
    Tally tally_;
    std::exception_ptr error_;
};

} // namespace

/// The mean volume of random runs estimates the number of leaves (Knuth, "Estimating the efficiency of
/// backtrack programs"). No volume exceeds the product of all the inputs, so whatever fits the limit is
/// walked.
Plan make_plan(const Scope& scope, Trial& trial) {
    double scouts = 0;
    double volume = 0;
    double work = 0;
    while (scouts < most_scouts && work < work_of_scouting && (scouts == 0 || volume > scouts)) {
        trial.chooser.start_sample(Sampler(static_cast<std::uint64_t>(scouts++), 0));
        trial.run();
        volume += trial.chooser.volume();
        work += static_cast<double>(trial.work());
    }
    const double leaves = volume / scouts;
    const double run_work = work / scouts * (scope.experiment.platform->console ? cost_of_a_console : 1);

    const std::optional<std::uint64_t> asked = scope.experiment.request.max_runs;
    const std::uint64_t usual =
        scope.phases > 0 ? clamped(work_of_phases * cost_of_a_console / run_work, 1, default_max_runs)
                         : default_max_runs;
    Plan plan{.max_runs = asked.value_or(usual)};
    const std::uint64_t affordable =
        std::min(clamped(work_of_sampling / run_work, fewest_samples, default_max_runs), plan.max_runs);
    plan.samples = asked && scope.phases == 0 ? *asked : affordable;
    plan.walk = leaves <= 2 * static_cast<double>(plan.max_runs);
    plan.walk_units = clamped(std::min(leaves, leaves * run_work / work_of_a_unit), 1, most_units);
    plan.sample_units = clamped(static_cast<double>(plan.samples) * run_work / work_of_a_unit, 1,
                                std::min(plan.samples, most_units));
    return plan;
}

Sweep sweep(const Scope& scope, const Plan& plan, Shard shard) {
    if (plan.walk) {
        if (std::optional<Tally> tally = Pass(scope, plan, true, shard).run()) {
            return {std::move(*tally), true, 0, plan.max_runs};
        }
        if (shard.count > 1) {
            throw InputError("this shard alone has more than " + std::to_string(plan.max_runs) +
                             " runs; raise --max-runs");
        }
    }
    return {Pass(scope, plan, false, shard).run().value_or(Tally()), false, plan.samples, plan.max_runs};
}

} // namespace cyclescope::measure
