#pragma once

#include "testbench/measure/stage.hpp"

#include <unordered_map>

namespace cyclescope::measure {

/// The rules by which a run makes progress and ends.
///
/// Millions of runs take the same few paths, so each Stage is worked out once and joined to those that have
/// followed it. Where nothing has to be done between two, the core goes from one to the other by itself.
class Course {
public:
    Course(const Subject& subject, const Architecture& architecture, const Platform& platform,
           const Processor& processor, const Board& board, CodeMap& code);

    /// Where a run starts, if the CPU is at the entry.
    Stage* first(Lanes pending, const Arrival& arrival);
    /// What comes of the step from `stage`. Stage::after() knows it from then on.
    Stage* after(Stage& stage, const Arrival& arrival);
    Stage* at(const Progress& progress);
    /// `stage`, or if the run has written over its instruction a copy with what that now is.
    Stage* as_patched(Stage* stage);
    /// The places from which the return `bytes` would take its address at the entry's depth.
    Span return_places(Progress progress, const InstructionBytes& bytes) const;
    /// Whether there may be stages that are not kept.
    bool full() const { return stages_.size() >= most_stages; }

private:
    /// About 5 MB for each thread. A loop that pushes makes a new one in every turn.
    static constexpr std::size_t most_stages = 1 << 14;

    struct Hash {
        std::size_t operator()(const Progress& progress) const;
    };

    void plan_step(Stage& stage, const Decoded& instruction) const;
    StackTop stack_top(const Progress& progress, const InstructionBytes& bytes) const;
    Progress advanced(const Stage& stage, const Arrival& arrival);
    void move_stack(Progress& progress, const Decoded& instruction, std::uint32_t pointer) const;
    void pass_watched(Progress& progress) const;
    End leave(const Progress& progress, const Decoded& instruction, std::uint32_t destination) const;

    const Subject& subject_;
    const Architecture& architecture_;
    const Platform& platform_;
    const Processor& processor_;
    const Board& board_;
    CodeMap& code_;
    std::array<std::uint8_t, 4> return_address_{};
    std::unordered_map<Progress, Stage, Hash> stages_;
    Stage spare_; ///< for when there are too many to keep
    Stage patched_;
    Stage* first_ = nullptr; ///< the latest result of first() that was kept
};

} // namespace cyclescope::measure
