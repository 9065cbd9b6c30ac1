#pragma once

#include "testbench/measure/batch.hpp"
#include "testbench/measure/course.hpp"
#include "testbench/measure/experiment.hpp"
#include "testbench/measure/initial_registers.hpp"
#include "testbench/measure/memory_tap.hpp"

namespace cyclescope::measure {

/// One snippet on its board. It steps the CPU, gives each register its initial value just before that is
/// first read, and sees when the run is over.
class Machine {
public:
    struct Snapshot {
        SavedState state;
        bus::Port::Account account;
        std::uint16_t open_bus = 0;
        std::size_t journal = 0;
        std::uint64_t instructions = 0;
        Lanes pending = 0;
        Stage* stage = nullptr; ///< null if it was not kept
        Progress progress;
    };

    Machine(const Experiment& experiment, const Subject& subject, Chooser& chooser,
            InitialRegisters& registers, InitialMemory& initial_memory);

    /// Goes back to before anything was set.
    void reset(std::optional<std::uint64_t> phase);
    /// Gives a byte its initial value, if the snippet or a device holds it. Otherwise returns false.
    bool preset(std::uint32_t address, std::uint8_t value);
    /// Takes the initial registers, and goes to the entry.
    void enter();
    /// Runs to the end. Calls `checkpoint` before the instruction that is the Chooser's branching step.
    void run(const std::function<void()>& checkpoint);

    /// Whether a Batch can set out from some point of the latest run.
    bool can_batch() const;
    /// Goes back to the first instruction, with all the initial values that are known by now.
    void return_to_entry();
    /// Makes the runs of the `assumed` rows from here, and comes back. It ends the batch before a run that
    /// makes a choice, uses a device, does not end, or clobbers one of the `unclobbered` lanes.
    void run_batch(Batch& batch, Rows assumed, Lanes unclobbered);

    /// Shows the rest of the run in `target`, which must outlive the machine.
    void trace(waves::Trace& target, Frequency clock) {
        tracer_ =
            processor_->trace(target, clock, port_, [this](std::uint32_t address) { return peek(address); });
    }

    void end_trace() { processor_->end_trace(*tracer_, port_.now()); }

    /// Whether a Snapshot would hold all of its state.
    bool at_rest() const { return board_->devices_used == 0 && !devices_set_; }
    void save(Snapshot& snapshot) const;

    [[gnu::always_inline]] void restore(const Snapshot& snapshot) {
        memory_.rewind(snapshot.journal);
        if (!at_rest()) [[unlikely]] {
            rest_devices(std::nullopt);
        }
        processor_->restore(snapshot.state);
        port_.restore(snapshot.account);
        port_.open_bus = snapshot.open_bus;
        instructions_ = snapshot.instructions;
        pending_ = snapshot.pending;
        stage_ = snapshot.stage != nullptr ? snapshot.stage : course_.at(snapshot.progress);
    }

    /// After the run, makes these lanes of the processor true, which may make them inputs.
    void need(Lanes lanes) {
        if ((lanes & pending_) != 0) {
            place(lanes & pending_, progress().doubtful);
            pending_ &= ~lanes;
        }
    }

    /// Which of the lanes that the run may have changed it has clobbered.
    Lanes clobbered_among(Lanes suspects) const;

    /// Platform::locate(), remembered: run after run asks for the same few addresses.
    Place locate(std::uint32_t address) {
        Located& located = located_[address % located_.size()];
        if (located.address != address) [[unlikely]] {
            relocate(located, address);
        }
        return located.place;
    }

    /// A byte of memory now, or before the run. Either may make it an input. Throws InputError for a device
    /// that cannot say.
    [[gnu::always_inline]] std::uint8_t current_byte(std::uint32_t address) {
        const Place place = locate(address);
        return place.kind == Place::Kind::io ? device_byte(address) : memory_.read(place.address);
    }

    [[gnu::always_inline]] std::uint8_t initial_byte(std::uint32_t address) {
        const Place place = locate(address);
        return place.kind == Place::Kind::io || memory_.loaded(place.address)
                   ? own_initial_byte(address)
                   : initial_memory_.need(place.address);
    }

    std::uint8_t peek(std::uint32_t address) const;

    /// What the run has written, oldest first.
    std::span<const Change> writes() const { return memory_.journal().entries().subspan(presets_); }
    /// The places of the stack that a run has pushed to, from `depth` down.
    Span stack_below(const Progress& end, std::int32_t depth) const;

    /// After a run that returned, the places of the address that the caller left for it.
    Span return_places() const {
        return course_.return_places(progress(), code_.current_bytes(progress().last));
    }

    std::uint64_t cycles() const { return port_.cycles() - start_.cycles; }
    Tick ticks() const { return port_.now() - start_.now; }
    Tick lost(bus::Stall cause) const {
        return port_.lost(cause) - start_.stalls[static_cast<std::size_t>(cause)];
    }
    /// Since the entry, whenever the clock started.
    Tick total_ticks() const { return port_.now() - entry_tick_; }

    const Progress& progress() const { return stage_->progress; }
    Processor& processor() const { return *processor_; }
    bus::Port& port() const { return port_; }
    Memory& memory() { return memory_; }
    const CodeMap& code() const { return code_; }
    unsigned devices_used() const { return board_->devices_used; }
    /// By any run so far.
    unsigned memories_used() const { return board_->memories_used; }
    unsigned set_up_work() const { return board_->set_up_work; }

private:
    /// Everything on which the rest of a run depends, to tell when it has come round to the same again.
    struct Landmark {
        Lanes pending = 0;
        std::size_t journal = 0;
        std::array<std::uint32_t, 32> registers{};
    };

    struct Located {
        std::uint32_t address = Subject::nowhere;
        Place place;
    };

    void relocate(Located& located, std::uint32_t address) const;
    void rest_devices(std::optional<std::uint64_t> phase);
    void place(Lanes lanes, Lanes doubtful);
    void copy_initial(Lanes lanes);
    void prepare_lanes(const Stage& stage);
    // The loops in machine_run.cpp are compiled for each core.
    template <class Core>
    void run_on(Core& core, const std::function<void()>& checkpoint);
    template <class Core>
    void run_batch_on(Core& core, Batch& batch, Rows assumed, std::size_t choices, Lanes unclobbered);
    template <class Core>
    Arrival take_steps(Core& core, Stage& stage, std::uint64_t last_step);
    template <class Core>
    Arrival step_with_care(Core& core, Stage& stage);
    std::uint64_t last_step(std::uint64_t more) const;
    void arrive(const Arrival& arrival, std::uint64_t first_step);
    Stage* end_row(Batch& batch, const Arrival& arrival, std::uint64_t first_step);
    std::uint32_t slot_bits(const Slot& slot) const;
    bool clobbers(const Batch& batch, unsigned row, const Progress& end, Lanes unclobbered);
    void vary_memory(const Slot& slot, std::uint32_t value);
    void hand_over_writes(Batch& batch, unsigned row, std::size_t kept);
    void end_with(End end, std::uint32_t last);
    End check_progress();
    void finish();
    std::uint8_t device_byte(std::uint32_t address);
    std::uint8_t own_initial_byte(std::uint32_t address);

    const Experiment& experiment_;
    const Architecture& architecture_;
    const Subject& subject_;
    Chooser& chooser_;
    InitialRegisters& initial_;
    InitialMemory& initial_memory_;
    Memory memory_;
    std::unique_ptr<Board> board_;
    bus::Port& port_;
    Board::AnyCore core_;
    std::unique_ptr<Processor> processor_;
    MemoryTap tap_;
    CodeMap code_;
    Course course_;
    InstructionBytes entry_bytes_;
    std::unique_ptr<bus::Probe> tracer_;
    std::array<Located, 64> located_;

    Leg careful_leg_;
    Stage before_entry_;
    Stage* stage_ = &before_entry_;
    std::uint64_t instructions_ = 0;
    Lanes pending_ = 0;       ///< after the run: of Progress::pending, what no check has needed yet
    bool devices_set_ = true; ///< by a phase or a preset
    bus::Port::Account rested_;
    // These are set once on the way, so they are still right after going back to a snapshot.
    bus::Port::Account start_;
    Tick entry_tick_ = 0;
    std::uint64_t entry_cycles_ = 0;
    std::size_t presets_ = 0;
    std::array<Landmark, 64> landmarks_; ///< one for each power of two of instructions
};

} // namespace cyclescope::measure
