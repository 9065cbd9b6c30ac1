#pragma once

#include "testbench/measure/judge.hpp"

namespace cyclescope::measure {

/// What a sweep ranges over.
struct Scope {
    const Experiment& experiment;
    const std::vector<Assignment>& assignments;
    std::uint64_t phases = 0; ///< that a run may start in; 0 for no periodic stalls
    std::uint64_t first_phase = 0;
    std::uint64_t checks = ~std::uint64_t{0}; ///< a bit for each that is applied
};

/// Makes the runs that its Chooser asks for, on one thread.
///
/// A run is a sequence of steps: each assignment, the assumptions, each instruction, and the checks. The next
/// run of a walk differs only from some step on, so it starts from a checkpoint taken there.
class Trial {
public:
    explicit Trial(const Scope& scope);

    /// Runs from the start. `on_entry` is called before the first instruction.
    Outcome run(const std::function<void()>& on_entry = {});
    /// Runs again after Chooser::advance() or next_sample(), which gave `stale_step`.
    Outcome rerun(std::uint64_t stale_step);

    /// Puts the only machine at the point from which the latest run depends on its last choice, with every
    /// input of that run still known, and tells where that choice goes. Empty, with nothing changed, if the
    /// value could not simply be replaced there.
    std::optional<Slot> return_to_last_choice();

    // Of the latest run

    Input input() const;
    /// Roughly the bus cycles that it took.
    std::uint64_t work() const;
    Machine& machine(std::size_t subject = 0) const { return *machines_[subject]; }
    InitialRegisters& initial_registers() { return registers_; }
    const InitialMemory& initial_memory() const { return memory_; }
    /// The initial memory that it did not take over from the run before.
    std::span<const InitialMemory::Byte> fresh_bytes() const {
        return std::span(memory_.known()).subspan(fresh_bytes_);
    }
    Judge& judge() { return judge_; }

    Chooser chooser;

private:
    struct Checkpoint {
        std::uint64_t step = 0;
        std::size_t cursor = 0;
        std::size_t known_bytes = 0;
        InitialRegisters::Knowledge knowledge;
        SavedState initial_state;
        std::array<Machine::Snapshot, 2> machines;
    };

    /// An Assignment, ready to be made.
    struct Setter {
        const Assignment& assignment;
        std::vector<expression::Evaluator> addresses; ///< of memory, on each machine
        std::uint32_t address = 0;                    ///< the latest that one of those gave
        std::int64_t value = 0;
    };

    std::vector<Machine*> make_machines();
    Outcome proceed(const std::function<void()>& on_entry);
    Outcome run_machines();
    void begin_step() {
        if (chooser.route.step == chooser.branching_step) {
            save_checkpoint();
        }
    }
    void save_checkpoint();
    std::optional<Slot> slot_of_setter(std::size_t index);
    Slot slot_of_input(const Chooser::Choice& choice) const;
    void assign(Setter& setter);
    void assign_memory(Setter& setter);
    Outcome conclude();
    double volume() const { return chooser.sampling() ? 1 : chooser.volume(); }

    Scope scope_;
    const Architecture& architecture_;
    InitialRegisters registers_;
    InitialMemory memory_;
    std::deque<Machine> owned_machines_;
    std::deque<Names> names_;
    std::vector<Machine*> machines_;
    Judge judge_;
    std::vector<Setter> setters_;
    std::vector<expression::Evaluator> assumptions_;
    SavedState start_state_;
    std::uint64_t entry_step_; ///< tests the assumptions and enters the code
    std::function<void()> checkpoint_callback_;

    std::optional<std::uint64_t> phase_;
    std::vector<Checkpoint> checkpoints_; ///< the first `live_` are in use, earliest first
    std::size_t live_ = 0;
    std::size_t fresh_bytes_ = 0;
};

} // namespace cyclescope::measure
