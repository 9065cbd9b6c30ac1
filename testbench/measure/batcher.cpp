#include "testbench/measure/batcher.hpp"

namespace cyclescope::measure {

Batcher::Batcher(const Scope& scope, Trial& trial, Recorder& recorder)
    : scope_(scope), trial_(trial), recorder_(recorder),
      enabled_(scope.experiment.request.batches && scope.experiment.subjects.size() == 1 &&
               scope.phases == 0),
      names_(scope.experiment, batch_, trial.machine(), trial.initial_registers(), trial.initial_memory()) {}

void Batcher::compile() {
    const Experiment& experiment = scope_.experiment;
    for (const Formula& assumption : experiment.assumptions) {
        assumptions_.push_back(names_.compile(assumption, Moment::before));
    }
    for (std::size_t check = 0; check < experiment.checks.size(); ++check) {
        const std::optional<Formula>& formula = experiment.checks[check].formula;
        if (const std::uint64_t bit = scope_.checks & std::uint64_t{1} << check; bit != 0 && formula) {
            checks_.push_back({bit, names_.compile(*formula, Moment::after)});
        }
    }
    compiled_ = true;
}

std::uint64_t Batcher::try_siblings(std::uint64_t limit) {
    constexpr unsigned longest_pause = 63;
    if (pause_ > 0) {
        --pause_;
        return 0;
    }
    const std::optional<Slot> slot = trial_.return_to_last_choice();
    if (!slot) {
        return 0;
    }
    if (!compiled_) {
        compile();
    }
    batch_.slot = *slot;
    Chooser& chooser = trial_.chooser;
    const std::uint64_t wanted = std::min(limit, chooser.siblings_left());
    std::uint64_t done = 0;
    for (bool whole = true; whole && done < wanted; done += batch_.size) {
        const unsigned size = std::min<std::uint64_t>(wanted - done, expression::column_height);
        batch_.first_choice = chooser.last().index + 1;
        batch_.size = size;
        run_batch();
        recorder_.record(batch_);
        chooser.move_last_to(batch_.first_choice + batch_.size - 1);
        whole = batch_.size == size;
    }
    next_pause_ = done < fewest_worthwhile ? std::min(2 * next_pause_ + 1, longest_pause) : 0;
    pause_ = next_pause_;
    return done;
}

/// Ends the batch before the first of these rows.
void Batcher::cut_at(Rows unknown) {
    batch_.size = std::min<unsigned>(batch_.size, std::countr_zero(unknown));
}

void Batcher::run_batch() {
    const Slot& slot = batch_.slot;
    const std::int64_t first = slot.first + slot.step * static_cast<std::int64_t>(batch_.first_choice);
    batch_.values.generate([first, step = slot.step](unsigned row) { return first + step * row; });

    Rows assumed = expression::first_rows(batch_.size);
    for (expression::ColumnEvaluator& assumption :
         std::span(assumptions_).first(slot.before_entry ? assumptions_.size() : 0)) {
        const auto [holds, unknown] = assumption(assumed);
        assumed = holds;
        cut_at(unknown);
    }
    trial_.machine().run_batch(batch_, assumed, recorder_.unclobbered());

    batch_.failed = {};
    for (CompiledCheck& check : checks_) {
        const Rows rows = batch_.ended_well & expression::first_rows(batch_.size);
        const auto [holds, unknown] = check.evaluator(rows);
        for (Rows failed = rows & ~holds; failed != 0; failed &= failed - 1) {
            batch_.failed[std::countr_zero(failed)] |= check.bit;
        }
        cut_at(unknown);
    }
}

} // namespace cyclescope::measure
