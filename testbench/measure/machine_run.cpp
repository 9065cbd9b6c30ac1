// How a Machine runs its core: one run, and a batch of them.

#include "testbench/measure/machine.hpp"

namespace cyclescope::measure {
namespace {

constexpr std::uint64_t instructions_between_checks = 64;
/// A batch keeps a copy of what its runs write.
constexpr std::size_t most_batched_writes = 1 << 16;

constexpr Progress left_out_by_assumption{.end = End::not_assumed};

} // namespace

/// The step up to which the core may go by itself: `more` after this one, or to the next check.
inline std::uint64_t Machine::last_step(std::uint64_t more) const {
    return chooser_.route.step + std::min(more, ~instructions_ % instructions_between_checks);
}

/// Runs the instruction at `stage`, whose lanes are in place, and more if their way is known. It leaves the
/// route at the last of them.
template <class Core>
[[gnu::always_inline]] inline Arrival Machine::take_steps(Core& core, Stage& stage, std::uint64_t last_step) {
    if (stage.careful) [[unlikely]] {
        return step_with_care(core, stage);
    }
    chooser_.route.at = &stage;
    chooser_.route.last = last_step;
    core.follow(chooser_.route);
    return Arrival(core.state());
}

template <class Core>
Arrival Machine::step_with_care(Core& core, Stage& stage) {
    const bool returns = stage.may_return && !memory_.written(stage.return_frame.top);
    if (stage.instruction.complete) {
        careful_leg_.frame = returns ? &stage.return_frame : stage.frame;
        chooser_.route.at = &careful_leg_;
        const std::uint64_t before = port_.cycles();
        core.step();
        board_->wait_after(stage.instruction.bytes[0], port_.cycles() - before);
    }
    chooser_.route.at = &stage;
    return Arrival(core.state(), returns);
}

/// Takes note of the steps from `first_step` on.
[[gnu::always_inline]] inline void Machine::arrive(const Arrival& arrival, std::uint64_t first_step) {
    auto* const stage = static_cast<Stage*>(chooser_.route.at);
    memory_.leave_route();
    instructions_ += ++chooser_.route.step - first_step;

    // Course::after() may use the same Stage again.
    const std::uint32_t last = stage->progress.last;
    const bool was_timing = stage->progress.timing;
    stage_ = stage->after(arrival);
    if (stage_ == nullptr) [[unlikely]] {
        stage_ = course_.after(*stage, arrival);
    }
    if (!was_timing && progress().timing) [[unlikely]] {
        start_ = port_.account();
    }
    if (instructions_ % instructions_between_checks == 0 && progress().end == End::running) [[unlikely]] {
        end_with(check_progress(), last);
    }
}

[[gnu::always_inline]] inline void Machine::finish() {
    pending_ = progress().pending;
    if (!ended_well(progress().end)) {
        return;
    }
    if (!at_rest()) {
        board_->finish();
    }
    if (port_.cycles() - entry_cycles_ > experiment_.request.max_cycles) {
        end_with(End::over_limit, progress().last);
    } else if (!progress().timing) {
        end_with(End::never_timed, progress().last);
    }
}

void Machine::run(const std::function<void()>& checkpoint) {
    std::visit([&](auto* core) { run_on(*core, checkpoint); }, core_);
}

template <class Core>
void Machine::run_on(Core& core, const std::function<void()>& checkpoint) {
    do {
        // This wraps round to a great number once the step has been passed.
        const std::uint64_t to_checkpoint = chooser_.branching_step - chooser_.route.step;
        if (to_checkpoint == 0) [[unlikely]] {
            checkpoint();
        }
        const bool patched = memory_.ever_patched();
        Stage* const stage = patched ? course_.as_patched(stage_) : stage_;
        if ((stage->needs | stage->doubts) != 0) {
            prepare_lanes(*stage);
        }
        const std::uint64_t step = chooser_.route.step;
        arrive(take_steps(core, *stage, last_step(patched ? 0 : to_checkpoint - 1)), step);
    } while (progress().end == End::running);
    finish();
}

/// For the ends that the path alone does not tell.
void Machine::end_with(End end, std::uint32_t last) {
    if (end != End::running) {
        Progress ended = progress();
        ended.end = end;
        ended.last = last;
        stage_ = course_.at(ended);
    }
}

/// Finds most endless loops long before the limit, by Brent's method.
End Machine::check_progress() {
    if (port_.cycles() - entry_cycles_ > experiment_.request.max_cycles) {
        return End::over_limit;
    }
    Landmark& landmark = landmarks_[std::bit_width(instructions_) - 1];
    const bool fresh = std::has_single_bit(instructions_);
    if (!fresh && (!at_rest() || landmark.pending != progress().pending)) {
        return End::running;
    }
    if (fresh) {
        landmark = {.pending = progress().pending, .journal = memory_.journal().size()};
    }
    for (unsigned index = 0; index < architecture_.register_names.size(); ++index) {
        if (fresh) {
            landmark.registers.at(index) = processor_->get(index);
        } else if (landmark.registers.at(index) != processor_->get(index)) {
            return End::running;
        }
    }
    return !fresh && memory_.same_as_after(landmark.journal) ? End::repeats : End::running;
}

// ---- Batches

bool Machine::can_batch() const {
    return at_rest() && !memory_.ever_patched() && !course_.full();
}

void Machine::run_batch(Batch& batch, Rows assumed, Lanes unclobbered) {
    ++batch.number;
    batch.pending = 0;
    batch.modes = 0;
    batch.writes.clear();
    const std::size_t known_bytes = initial_memory_.known().size();
    const std::size_t choices = chooser_.cursor;
    const InitialRegisters::Knowledge knowledge = initial_.knowledge;
    chooser_.branching_step = 0;
    if (progress().end == End::running) {
        prepare_lanes(*stage_);
    }
    std::visit([&](auto* core) { run_batch_on(*core, batch, assumed, choices, unclobbered); }, core_);

    memory_.leave_route();

    // The run that ended the batch may have found more inputs.
    initial_memory_.rewind(known_bytes);
    initial_.knowledge = knowledge;
    chooser_.keep_choices(choices);
}

/// The bits of the processor's register that now hold the slot's value.
std::uint32_t Machine::slot_bits(const Slot& slot) const {
    if (slot.before_entry) {
        return slot.field.mask;
    }
    std::uint32_t bits = 0;
    for (Lanes rest = slot.field.lanes & progress().pending; rest != 0; rest &= rest - 1) {
        bits |= architecture_.field_of(std::countr_zero(rest)).mask;
    }
    return bits;
}

[[gnu::noinline]] bool Machine::clobbers(const Batch& batch, unsigned row, const Progress& end,
                                         Lanes unclobbered) {
    const Lanes suspects = ended_well(end.end) ? end.changed & unclobbered : 0;
    if (const Field& field = batch.slot.field; (field.lanes & suspects) != 0) {
        initial_.processor->deposit(field.index, field.mask, batch.values[row]);
    }
    return clobbered_among(suspects) != 0;
}

[[gnu::always_inline]] inline void Machine::vary_memory(const Slot& slot, std::uint32_t value) {
    if (slot.bytes == 1) [[likely]] {
        initial_memory_.vary(slot.place, value);
        return;
    }
    for (unsigned byte = 0; byte < slot.bytes; ++byte) {
        initial_memory_.vary(slot.place + byte, value >> architecture_.shift_of_byte(byte, slot.bytes));
    }
}

/// Undoes all but the first `kept` changes, and lists them in the batch, or else ends that before `row`.
[[gnu::always_inline]] inline void Machine::hand_over_writes(Batch& batch, unsigned row, std::size_t kept) {
    const std::size_t writes = memory_.journal().size() - kept;
    if (writes == 0) {
        return;
    }
    if (batch.writes.size() + writes > most_batched_writes) [[unlikely]] {
        batch.size = row;
        memory_.rewind(kept);
        return;
    }
    batch.writes.make_room(writes);
    memory_.rewind(
        kept, [&batch](std::uint32_t address, std::uint8_t value) { batch.writes.add({address, value}); });
}

/// Takes a row's run on from its first steps to its end, as any other run. Null if a row cannot tell of that
/// end.
[[gnu::noinline]] Stage* Machine::end_row(Batch& batch, const Arrival& arrival, std::uint64_t first_step) {
    Stage* const start = stage_;
    const std::uint64_t instructions = instructions_;
    arrive(arrival, first_step);
    progress().end == End::running ? run({}) : finish();
    Stage* const end = std::exchange(stage_, start);
    instructions_ = instructions;
    const End how = end->progress.end;
    if (!end->kept || how == End::missing_callee || how >= End::repeats) {
        return nullptr;
    }
    if (ended_well(how)) {
        batch.admit(end->progress);
        end->batch = start->progress.timing ? batch.number : 0; // or else each run must start its clock
    }
    return end;
}

template <class Core>
void Machine::run_batch_on(Core& core, Batch& batch, Rows assumed, std::size_t choices, Lanes unclobbered) {
    auto& state = core.state();
    const auto first_state = state;
    const bus::Port::Account account = port_.account();
    const std::uint16_t open_bus = port_.open_bus;
    const std::size_t journal = memory_.journal().size();
    const std::uint64_t step = chooser_.route.step;
    const std::uint64_t last = last_step(instructions_between_checks);
    const std::uint64_t max_cycles = experiment_.request.max_cycles;
    bus::Port::Mark mark = port_.mark();

    const auto* const registers = registers_of(state).data();
    const Slot slot = batch.slot;
    const std::uint32_t varied = slot_bits(slot);
    const std::uint32_t unvaried = registers[slot.field.index].get(state) & ~varied;
    const bool runs = progress().end == End::running; // otherwise only a check has asked for the value

    Rows well = 0;
    for (unsigned row = 0; row < batch.size; batch.first_writes[++row] = batch.writes.size()) {
        if ((assumed >> row & 1) == 0) {
            batch.runs[row] = {&left_out_by_assumption};
            continue;
        }
        const std::uint32_t value = batch.values[row];
        if (varied != 0) {
            registers[slot.field.index].set(state, unvaried | (value & varied));
        } else {
            vary_memory(slot, value);
        }

        const Stage* end = stage_;
        if (runs) {
            const Arrival arrival = take_steps(core, *stage_, last);
            end = static_cast<Stage*>(chooser_.route.at)->after(arrival);
            if (end == nullptr || end->batch != batch.number || port_.cycles() - entry_cycles_ > max_cycles)
                [[unlikely]] {
                end = end_row(batch, arrival, step);
            }
        }

        const bool usual = end != nullptr && chooser_.cursor == choices && board_->devices_used == 0 &&
                           !memory_.ever_patched();
        if (!usual || ((end->progress.changed & unclobbered) != 0 &&
                       clobbers(batch, row, end->progress, unclobbered))) [[unlikely]] {
            batch.size = row;
        } else if (!ended_well(end->progress.end)) [[unlikely]] {
            batch.runs[row] = {&end->progress};
            memory_.rewind(journal);
        } else {
            batch.runs[row] = {&end->progress, cycles(), ticks(), total_ticks()};
            well |= Rows{1} << row;
            for (Batch::Output& output : batch.outputs) {
                output.values[row] = registers[output.index].get(state);
            }
        }

        hand_over_writes(batch, row, journal);
        state = first_state;
        if (!port_.rewind(mark)) [[unlikely]] {
            port_.restore(account);
            mark = port_.mark();
        }
        port_.open_bus = open_bus;
        chooser_.route.step = step;
    }
    batch.ended_well = well;
    if (!runs) {
        batch.admit(progress());
        batch.pending = pending_;
    }
}

} // namespace cyclescope::measure
