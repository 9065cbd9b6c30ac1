#include "testbench/measure/stalls.hpp"

#include "support/text.hpp"
#include "testbench/measure/listing.hpp"
#include "testbench/measure/summary.hpp"

namespace cyclescope::measure {
namespace {

bool mentions_clocks(const expression::Node& node) {
    const std::string word = lower_case(node.text);
    return word == "master_clocks" || std::ranges::any_of(node.children, mentions_clocks);
}

/// A device may answer otherwise at another moment, so these must hold there too. Those on master clocks are
/// about the run without stalls.
std::uint64_t checks_of_behaviour(const Experiment& experiment) {
    std::uint64_t checks = 0;
    for (std::size_t check = 0; check < experiment.checks.size(); ++check) {
        const std::optional<Formula>& formula = experiment.checks[check].formula;
        checks |= formula && mentions_clocks(formula->tree()) ? 0 : std::uint64_t{1} << check;
    }
    return checks;
}

void widen(std::optional<Extremes>& all, const Extremes& found) {
    if (!all) {
        all = found;
    }
    if (found.min < all->min) {
        all->min = found.min;
        all->best = found.best;
    }
    if (found.max > all->max) {
        all->max = found.max;
        all->worst = found.worst;
    }
}

/// Runs a snippet from the moments at which it may start, and adds what happens then to its result.
class PhaseSearch {
public:
    PhaseSearch(Result& result, const Experiment& experiment, const Phases& phases)
        : stalls{.phases = phases.count, .complete = phases.complete, .assumptions = phases.assumptions},
          result_(result), experiment_(experiment) {}

    /// Sweeps the phases and whatever inputs `fixed` leaves open. Returns whether that was exhaustive.
    bool sweep_all(const Input& fixed, std::uint64_t checks = 0) {
        const std::vector<Assignment> assignments = experiment_.pinned(fixed);
        const Scope scope{
            .experiment = experiment_, .assignments = assignments, .phases = stalls.phases, .checks = checks};
        Trial trial(scope);
        const Sweep done = sweep(scope, make_plan(scope, trial));
        if (std::ranges::all_of(done.tally.outcomes,
                                [](const auto& entry) { return is_excluded(entry.first.end); })) {
            return false;
        }
        Findings findings(scope, trial, done);
        add_times(findings.extremes(&Outcome::ticks), findings.extremes(&Outcome::cycles), fixed);
        stalls.runs += findings.runs([](const Outcome& outcome) { return ended_well(outcome.end); });
        for (const bus::Stall cause : bus::all_stalls) {
            const Tick lost = done.tally.most_lost[static_cast<std::size_t>(cause)];
            if (lost > 0 && cause != bus::Stall::slow_region) {
                stalls.causes[cause] = std::max(stalls.causes[cause], lost);
            }
        }
        if (result_.uses_devices) {
            add_visits(result_, done.tally);
        }
        if (result_.holds() && done.tally.devices_used != 0 && fixed.values.empty()) {
            add_faults(result_, findings);
            add_expectations(result_, findings);
        }
        return done.exhaustive();
    }

    /// A wait grows as its start moves away from what it waits for, up to a cliff that a sample would miss.
    /// So this follows the slope from an extreme in halving steps, and then tries each phase nearby.
    void climb(Input Extremes::* extreme) {
        constexpr std::int64_t nearby = 32;
        constexpr int most_moves = 8;
        const auto place = [&] { return (master_clocks.value_or(Extremes{}).*extreme); };
        for (auto step = static_cast<std::int64_t>(stalls.phases / 2); step > 0; step /= 2) {
            std::optional<Input> from;
            for (int move = 0; move < most_moves && from != place(); ++move) {
                from = place();
                try_beside(*from, -step);
                try_beside(*from, step);
            }
        }
        const Input centre = place();
        for (std::int64_t distance = -nearby; distance <= nearby; ++distance) {
            try_beside(centre, distance);
        }
    }

    WithStalls stalls;
    std::optional<Extremes> master_clocks;

private:
    void add_times(std::optional<Extremes> ticks, std::optional<Extremes> cycles, const Input& fixed) {
        if (!ticks || !cycles) {
            return;
        }
        for (Input* input : {&ticks->best, &ticks->worst, &cycles->best, &cycles->worst}) {
            input->values = fixed.values.empty() ? input->values : fixed.values;
        }
        widen(master_clocks, *ticks);
        if (result_.uses_devices) {
            widen(result_.cycles, *cycles);
        }
    }

    void try_beside(const Input& known, std::int64_t distance) {
        const std::uint64_t phase = known.phase.value_or(0) + distance;
        if (distance == 0 || phase >= stalls.phases) {
            return;
        }
        const std::vector<Assignment> assignments = experiment_.pinned(known);
        Trial trial({experiment_, assignments, 1, phase, 0});
        trial.chooser.start_walk(0, 1);
        if (const Outcome outcome = trial.run(); ended_well(outcome.end)) {
            Input input = trial.input();
            input.values.insert(input.values.begin(), known.values.begin(), known.values.end());
            add_times(Extremes{outcome.ticks, outcome.ticks, input, input},
                      Extremes{outcome.cycles, outcome.cycles, input, input}, {});
            ++stalls.runs;
        }
    }

    Result& result_;
    const Experiment& experiment_;
};

} // namespace

void add_stalls(Result& result, const Extremes& calm, const Findings& findings) {
    const Experiment& experiment = findings.experiment;
    const Phases phases = experiment.platform->phases(
        findings.tally.devices_used | findings.tally.memories_used, findings.tally.longest);
    PhaseSearch search(result, experiment, phases);
    const bool exhaustive = search.sweep_all({}, result.uses_devices ? checks_of_behaviour(experiment) : 0);
    search.stalls.exhaustive = exhaustive && phases.complete;
    if (!exhaustive && !calm.worst.values.empty()) {
        // A sample could well miss the inputs that are most likely to give the extremes.
        search.sweep_all(calm.worst);
        if (calm.best != calm.worst) {
            search.sweep_all(calm.best);
        }
    }
    if (!exhaustive && result.uses_devices && search.master_clocks) {
        search.climb(&Extremes::worst);
        search.climb(&Extremes::best);
    }
    if (result.uses_devices && !search.stalls.exhaustive) {
        result.assumptions.emplace_back(
            "the devices answer as they did in the starting phases that were tried");
    }
    if (search.master_clocks) {
        search.stalls.master_clocks = *search.master_clocks;
        result.with_stalls = std::move(search.stalls);
    }
}

} // namespace cyclescope::measure
