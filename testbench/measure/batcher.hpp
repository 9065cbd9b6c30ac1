#pragma once

#include "testbench/measure/batch_names.hpp"
#include "testbench/measure/recorder.hpp"

namespace cyclescope::measure {

/// The innermost loop of a walk.
///
/// Most runs differ from the one before only in their last choice. These are all run on the core like any
/// other, but from the very instruction that takes that value, and they are judged and counted in batches. A
/// run that would make a further choice, or is unusual in some other way, is left to the Trial.
class Batcher {
public:
    Batcher(const Scope& scope, Trial& trial, Recorder& recorder);

    /// Goes on from the Trial's latest run, which must have been recorded, through as many of its siblings as
    /// it can, and at most `limit`. Returns how many. The Trial is then fit only for Chooser::advance() and
    /// rerun().
    std::uint64_t run_siblings(std::uint64_t limit) {
        return enabled_ && trial_.chooser.siblings_left() >= fewest_worthwhile ? try_siblings(limit) : 0;
    }

private:
    static constexpr std::uint64_t fewest_worthwhile = 6;

    struct CompiledCheck {
        std::uint64_t bit;
        expression::ColumnEvaluator evaluator;
    };

    std::uint64_t try_siblings(std::uint64_t limit);
    void compile();
    void run_batch();
    void cut_at(Rows unknown);

    const Scope& scope_;
    Trial& trial_;
    Recorder& recorder_;
    bool enabled_;
    bool compiled_ = false;
    Batch batch_;
    BatchNames names_;
    std::vector<expression::ColumnEvaluator> assumptions_;
    std::vector<CompiledCheck> checks_;
    unsigned pause_ = 0; ///< chances still to be passed over, after tries that came to little
    unsigned next_pause_ = 0;
};

} // namespace cyclescope::measure
