// How a Machine runs its core: one run, and a batch of them.

#include "testbench/measure/machine.hpp"

namespace cyclescope::measure {
namespace {

constexpr std::uint64_t instructions_between_checks = 64;
/// A batch keeps a copy of what its runs write.
constexpr std::size_t most_batched_writes = 1 << 16;

constexpr Progress left_out_by_assumption{.end = End::not_assumed};

} // namespace

/// Runs the instruction at `stage`, whose lanes are in place, and up to `steps` more if their way is known.
template <class Core>
[[gnu::always_inline]] inline void Machine::go_on(Core& core, Stage* stage, std::uint64_t steps) {
    bus::Route& route = chooser_.route;
    const std::uint64_t first_step = route.step - instructions_;
    Arrival arrival;
    if (stage->may_return || !stage->instruction.complete || after_steps_) [[unlikely]] {
        arrival = step_with_care(core, *stage);
    } else {
        route.at = stage;
        route.last = route.step + std::min(steps, ~instructions_ % instructions_between_checks);
        core.follow(route);
        stage = static_cast<Stage*>(route.at);
        arrival = arrival_of(core.state());
    }
    instructions_ = ++route.step - first_step;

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
        Stage* const stage = patched ? course_.as_patched(stage_, *processor_) : stage_;
        if ((stage->needs | stage->doubts) != 0) {
            prepare_lanes(*stage);
        }
        go_on(core, stage, patched ? 0 : to_checkpoint - 1);
    } while (progress().end == End::running);
    finish();
}

/// One step, which may be the return to the caller, or cannot be taken at all.
template <class Core>
Arrival Machine::step_with_care(Core& core, const Stage& stage) {
    if (!stage.instruction.complete) {
        return arrival_of(core.state());
    }
    Memory::ReturnFrame frame{.address = return_address_};
    bool returns = false;
    if (stage.may_return) {
        const StackTop top = processor_->stack_top(processor_->get(architecture_.stack_pointer.index),
                                                   stage.progress.mode, stage.instruction.bytes);
        frame.top = locate(top.address).address & architecture_.address_mask;
        frame.status_bytes = top.status_bytes;
        return_places_ = {frame.top + top.status_bytes, frame.top + top.status_bytes + top.address_bytes};
        // A snippet that has moved its stack may also return to an address that it pushed itself.
        returns =
            (stage.progress.depth == 0 && stage.progress.open_calls == 0) || !memory_.written(frame.top);
    }
    memory_.supply(returns ? &frame : nullptr);
    core.step();
    if (after_steps_) {
        board_->after_step();
    }
    memory_.supply(nullptr);
    return arrival_of(core.state(), returns);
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
    return at_rest() && !memory_.ever_patched() && !course_.full() && writes().size() < most_batched_writes;
}

void Machine::run_batch(Batch& batch, Rows assumed, Lanes unclobbered) {
    batch.ended_well = 0;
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

/// Whether the run that has just ended can be told in full by a row of a Batch.
[[gnu::always_inline]] inline bool Machine::fits_batch(const Batch& batch, unsigned row, std::size_t choices,
                                                       Lanes unclobbered) {
    const Progress& end = progress();
    if (chooser_.cursor != choices || board_->devices_used != 0 || memory_.ever_patched() || !stage_->kept) {
        return false;
    }
    if (!ended_well(end.end)) [[unlikely]] {
        return end.end < End::repeats && end.end != End::missing_callee;
    }
    if ((end.changed & unclobbered) == 0) [[likely]] {
        return true;
    }
    const Field& field = batch.slot.field;
    initial_.processor->deposit(field.index, field.mask, batch.values[row]);
    return clobbered_among(end.changed & unclobbered) == 0;
}

/// Moves the journal's entries from `first` on into the batch.
inline void Machine::keep_writes(Batch& batch, std::size_t first) {
    for (const Memory::Undo& write : std::span(memory_.journal()).subspan(first)) {
        batch.writes.push_back({write.address, memory_.peek(write.address)});
    }
    memory_.rewind(first);
}

template <class Core>
void Machine::run_batch_on(Core& core, Batch& batch, Rows assumed, std::size_t choices, Lanes unclobbered) {
    auto& state = core.state();
    const auto* const registers = registers_of(state).data();
    const Slot slot = batch.slot;
    const std::uint32_t varied = slot_bits(slot);
    const std::uint32_t unvaried = registers[slot.field.index].get(state) & ~varied;
    const std::uint64_t step = chooser_.route.step;
    const bool runs = progress().end == End::running; // otherwise only a check has asked for the value
    const Lanes placed = runs ? 0 : progress().pending & ~pending_;
    Snapshot start;
    save(start);
    const auto first_state = state;
    bus::Port::Mark mark = port_.mark();

    for (unsigned row = 0; row < batch.size; batch.first_writes[++row] = batch.writes.size()) {
        if ((assumed >> row & 1) == 0) {
            batch.runs[row] = {&left_out_by_assumption};
            continue;
        }
        const std::uint32_t value = batch.values[row];
        if (varied != 0) {
            registers[slot.field.index].set(state, unvaried | (value & varied));
        }
        for (unsigned byte = 0; byte < slot.bytes; ++byte) {
            initial_memory_.vary(slot.place + byte, value >> architecture_.shift_of_byte(byte, slot.bytes));
        }
        if (runs) {
            go_on(core, stage_, instructions_between_checks);
            progress().end == End::running ? run_on(core, {}) : finish();
        }

        const Progress& end = progress();
        if (!fits_batch(batch, row, choices, unclobbered)) [[unlikely]] {
            batch.size = row;
            memory_.rewind(start.journal);
        } else if (!ended_well(end.end)) [[unlikely]] {
            batch.runs[row] = {&end};
            memory_.rewind(start.journal);
        } else {
            batch.runs[row] = {&end, cycles(), ticks(), total_ticks()};
            batch.ended_well |= Rows{1} << row;
            batch.pending |= end.pending;
            batch.modes |= 1U << end.mode;
            for (Batch::Output& output : batch.outputs) {
                output.values[row] = registers[output.index].get(state);
            }
            if (memory_.journal().size() != start.journal) {
                keep_writes(batch, start.journal);
                batch.size = batch.writes.size() < most_batched_writes ? batch.size : row + 1;
            }
        }

        state = first_state;
        if (!port_.rewind(mark)) {
            port_.restore(start.account);
            mark = port_.mark();
        }
        port_.open_bus = start.open_bus;
        stage_ = start.stage;
        instructions_ = start.instructions;
        chooser_.route.step = step;
    }
    batch.pending &= ~placed;
}

} // namespace cyclescope::measure
