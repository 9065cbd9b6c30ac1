#include "testbench/measure/trial.hpp"

#include "testbench/measure/text.hpp"

namespace cyclescope::measure {

Trial::Trial(const Scope& scope)
    : scope_(scope), architecture_(scope.experiment.architecture), registers_(architecture_, chooser),
      memory_(chooser, architecture_.address_bits), machines_(make_machines()),
      judge_(scope.experiment, machines_, names_, registers_), entry_step_(scope.assignments.size() + 1),
      checkpoint_callback_([this] { save_checkpoint(); }) {
    for (const Assignment& assignment : scope.assignments) {
        Setter& setter = setters_.emplace_back(Setter{assignment});
        if (assignment.stage == Assignment::Stage::memory) {
            assignment.require_fit(8 * assignment.bytes);
            for (Names& names : names_) {
                setter.addresses.push_back(names.compile(assignment.target.subscript(), Moment::before));
            }
        }
    }
    for (const Formula& assumption : scope.experiment.assumptions) {
        assumptions_.push_back(names_[0].compile(assumption, Moment::before));
    }
    registers_.processor->restore(scope.experiment.default_state);
    registers_.processor->jump(scope.experiment.subjects[0].entry_pc, {});
    registers_.processor->save(start_state_);
}

std::vector<Machine*> Trial::make_machines() {
    std::vector<Machine*> machines;
    for (const Subject& subject : scope_.experiment.subjects) {
        Machine& machine =
            owned_machines_.emplace_back(scope_.experiment, subject, chooser, registers_, memory_);
        names_.emplace_back(scope_.experiment, machines.size(), machine, registers_);
        machines.push_back(&machine);
    }
    return machines;
}

/// The parts are gathered first, so that the result is written once and in place.
[[gnu::always_inline]] inline Outcome Trial::conclude() {
    const Machine& first = *machines_.front();
    const Machine& second = *machines_.back();
    if (!ended_well(first.progress().end) || !ended_well(second.progress().end)) [[unlikely]] {
        const Progress& worst = (second.progress().end > first.progress().end ? second : first).progress();
        return {.volume = volume(), .end = worst.end, .event = worst.event};
    }
    const std::uint64_t failed = judge_.failures(scope_.checks);
    const bool alone = &first == &second;
    return {.cycles = static_cast<std::int64_t>(first.cycles() - (alone ? 0 : second.cycles())),
            .ticks = static_cast<std::int64_t>(first.ticks() - (alone ? 0 : second.ticks())),
            .failed = failed,
            .volume = volume(),
            .last = first.progress().last,
            .end = first.progress().end};
}

[[gnu::always_inline]] inline Outcome Trial::run_machines() {
    for (Machine* machine : machines_) {
        if (machine->progress().end == End::running) {
            machine->run(checkpoint_callback_);
        }
    }
    begin_step();
    return conclude();
}

Outcome Trial::run(const std::function<void()>& on_entry) {
    live_ = 0;
    fresh_bytes_ = 0;
    chooser.cursor = 0;
    chooser.route.step = 0;
    memory_.rewind(0);
    registers_.processor->restore(start_state_);
    registers_.knowledge = {};
    registers_.give(~architecture_.data_lanes);
    if (scope_.phases > 0) {
        phase_ = scope_.first_phase + chooser.choose(scope_.phases, Chooser::Purpose::setting);
    }
    for (Machine* machine : machines_) {
        machine->reset(phase_);
    }
    chooser.route.step = 1;
    return proceed(on_entry);
}

Outcome Trial::rerun(std::uint64_t stale_step) {
    while (live_ > 0 && checkpoints_[live_ - 1].step > stale_step) {
        --live_;
    }
    if (live_ == 0) {
        return run();
    }
    const Checkpoint& checkpoint = checkpoints_[live_ - 1];
    chooser.route.step = checkpoint.step;
    chooser.cursor = checkpoint.cursor;
    if (checkpoint.step == chooser.branching_step) {
        chooser.branching_step = 0;
    }
    memory_.rewind(checkpoint.known_bytes);
    registers_.knowledge = checkpoint.knowledge;
    fresh_bytes_ = checkpoint.known_bytes;
    const Machine::Snapshot* snapshot = checkpoint.machines.data();
    for (Machine* machine : machines_) {
        machine->restore(*snapshot++);
    }
    if (checkpoint.step > entry_step_) {
        return run_machines(); // since then, only initial values that are now unknown again have changed
    }
    registers_.processor->restore(checkpoint.initial_state);
    return proceed({});
}

void Trial::save_checkpoint() {
    if (!std::ranges::all_of(machines_, &Machine::at_rest)) {
        return;
    }
    checkpoints_.resize(std::max(checkpoints_.size(), live_ + 1));
    Checkpoint& checkpoint = checkpoints_[live_++];
    checkpoint.step = chooser.route.step;
    checkpoint.cursor = chooser.cursor;
    checkpoint.known_bytes = memory_.known().size();
    checkpoint.knowledge = registers_.knowledge;
    registers_.processor->save(checkpoint.initial_state);
    for (std::size_t subject = 0; subject < machines_.size(); ++subject) {
        machines_[subject]->save(checkpoint.machines[subject]);
    }
}

/// Takes the steps from the Chooser's on, which is no later than the entry.
Outcome Trial::proceed(const std::function<void()>& on_entry) {
    for (; chooser.route.step < entry_step_; ++chooser.route.step) {
        begin_step();
        assign(setters_[chooser.route.step - 1]);
    }
    begin_step();
    registers_.settle_mode();
    if (!std::ranges::all_of(assumptions_, &expression::Evaluator::holds)) {
        return {.volume = volume(), .end = End::not_assumed};
    }
    std::ranges::for_each(machines_, &Machine::enter);
    if (on_entry) {
        on_entry();
    }
    ++chooser.route.step;
    return run_machines();
}

void Trial::assign(Setter& setter) {
    const Assignment& assignment = setter.assignment;
    const std::uint64_t choice =
        assignment.count > 1 ? chooser.choose(assignment.count, Chooser::Purpose::setting) : 0;
    setter.value = assignment.first + assignment.step * static_cast<std::int64_t>(choice);
    if (assignment.stage == Assignment::Stage::memory) {
        registers_.settle_mode();
        assign_memory(setter);
        return;
    }
    Processor& processor = *registers_.processor;
    const View& view = assignment.view;
    const View::Shape& shape = view.shapes[processor.status().mode];
    assignment.require_fit(std::bit_width(shape.bits));
    processor.deposit(view.index, view.mask, setter.value);
    registers_.give(shape.lanes);
    if (assignment.stage == Assignment::Stage::mode) {
        // Emulation mode forces the widths, whichever is set first.
        for (const Setter& earlier : std::span(setters_.data(), &setter + 1)) {
            const View& flag = earlier.assignment.view;
            if (flag.shapes[0].bits == 1 && processor.get(flag.index) != (earlier.value & 1)) {
                earlier.assignment.reject("the other modes do not allow this");
            }
        }
    }
}

void Trial::assign_memory(Setter& setter) {
    const Assignment& assignment = setter.assignment;
    const std::size_t known_before = memory_.known().size();
    for (std::size_t subject = 0; subject < machines_.size(); ++subject) {
        const std::optional<std::int64_t> first = setter.addresses[subject]();
        if (!first) {
            assignment.reject("the address has no value for some input");
        }
        setter.address = *first & architecture_.address_mask;
        for (unsigned byte = 0; byte < assignment.bytes; ++byte) {
            const std::uint32_t address = (setter.address + byte) & architecture_.address_mask;
            const std::uint8_t value = setter.value >> architecture_.shift_of_byte(byte, assignment.bytes);
            if (machines_[subject]->preset(address, value)) {
                continue;
            }
            const std::uint32_t place = scope_.experiment.platform->locate(address).address;
            const InitialMemory::Byte* known = memory_.find(place);
            if (known == nullptr) {
                memory_.add(place, value, false);
            } else if (known->chosen || known < memory_.known().data() + known_before) {
                assignment.reject("mem8[" + hex(address) + "] already has a value");
            }
        }
    }
}

std::optional<Slot> Trial::return_to_last_choice() {
    const Chooser::Choice& choice = chooser.last();
    Machine& only = machine();
    // A foreseen choice has had its effect before it was made, and its step is 0.
    if (choice.step == 0 || !only.can_batch()) {
        return std::nullopt;
    }
    if (choice.step > entry_step_) {
        if (choice.step < chooser.route.step) { // an instruction made it, and not a check
            if (live_ == 0 || checkpoints_[live_ - 1].step != choice.step) {
                return std::nullopt;
            }
            only.restore(checkpoints_[live_ - 1].machines[0]);
            chooser.route.step = choice.step;
        }
        return slot_of_input(choice);
    }
    std::optional<Slot> slot;
    if (choice.step == entry_step_) {
        slot = slot_of_input(choice);
    } else if (choice.purpose == Chooser::Purpose::setting) {
        slot = slot_of_setter(choice.step - 1);
    }
    if (slot) {
        slot->before_entry = true;
        only.return_to_entry();
        chooser.route.step = entry_step_ + 1;
    }
    return slot;
}

Slot Trial::slot_of_input(const Chooser::Choice& choice) const {
    if (choice.purpose == Chooser::Purpose::byte) {
        return {.place = memory_.known().back().address, .bytes = 1};
    }
    Lanes lanes = choice.lanes;
    const Field field = architecture_.take_field(lanes);
    return {.field = field, .step = field.mask & -field.mask};
}

/// Empty if more than its own bits could depend on its value.
std::optional<Slot> Trial::slot_of_setter(std::size_t index) {
    const Assignment& assignment = setters_[index].assignment;
    const View& view = assignment.view;
    const Lanes lanes = view.shapes[registers_.mode].lanes;
    const auto depends = [&](const Setter& later) {
        return later.addresses.empty() ? (later.assignment.view.shapes[registers_.mode].lanes & lanes) != 0
                                       : !later.addresses[0].constant();
    };
    // A 68000 in user mode knows its stack pointer as usp too.
    const bool stack = (lanes & architecture_.stack_pointer.shapes[0].lanes) != 0 || view.name == "usp";
    if (assignment.stage == Assignment::Stage::mode || stack ||
        std::ranges::any_of(std::span(setters_).subspan(index + 1), depends)) {
        return std::nullopt;
    }
    Slot slot{.bytes = assignment.bytes, .first = assignment.first, .step = assignment.step};
    if (assignment.stage != Assignment::Stage::memory) {
        slot.field = {view.index, view.mask, lanes};
        return slot;
    }
    const std::uint32_t address = setters_[index].address;
    slot.place = machine().locate(address).address;
    for (unsigned byte = 0; byte < slot.bytes; ++byte) {
        const std::uint32_t place = machine().locate((address + byte) & architecture_.address_mask).address;
        if (place != slot.place + byte || machine().memory().loaded(place)) {
            return std::nullopt;
        }
    }
    return slot;
}

Input Trial::input() const {
    Input input{.phase = phase_};
    for (const Setter& setter : setters_) {
        if (setter.assignment.ranged) {
            input.values.push_back({setter.assignment.name, setter.value});
        }
    }
    for (const auto& [view, lanes] : architecture_.name_lanes(registers_.inputs(), registers_.mode)) {
        input.values.push_back({view.name, registers_.processor->get(view.index)});
    }
    std::vector<InitialMemory::Byte> bytes = memory_.known();
    std::ranges::sort(bytes, {}, &InitialMemory::Byte::address);
    for (const InitialMemory::Byte& byte : bytes) {
        if (byte.chosen) {
            input.values.push_back({"mem8[" + hex(byte.address) + "]", byte.value});
        }
    }
    return input;
}

std::uint64_t Trial::work() const {
    constexpr std::uint64_t overhead = 16;
    std::uint64_t work = overhead + setters_.size();
    for (const Machine* machine : machines_) {
        const bus::Port& port = machine->port();
        const bool ran = machine->progress().end != End::running;
        work += ran ? machine->total_ticks() / port.ticks_per_cycle() / port.geometry().cycles_per_access : 0;
        work += machine->set_up_work();
    }
    return work;
}

} // namespace cyclescope::measure
