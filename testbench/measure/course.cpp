#include "testbench/measure/course.hpp"

namespace cyclescope::measure {
namespace {

void join(Stage& stage, const Arrival& arrival, Stage& next) {
    auto* const exit = std::ranges::find(stage.exits, nullptr, &Stage::Exit::next);
    if (exit == stage.exits.end() || !stage.kept || !next.kept) {
        return;
    }
    *exit = {arrival, &next};
    auto* const link = std::ranges::find(stage.links, nullptr, &bus::Waypoint::Link::next);
    const bool plain = next.progress.end == End::running && (next.needs | next.doubts) == 0 && !next.careful;
    if (link != stage.links.end() && plain && next.progress.mode == stage.progress.mode &&
        next.progress.timing == stage.progress.timing) {
        *link = {arrival.where(), &next};
    }
}

} // namespace

Course::Course(const Subject& subject, const Architecture& architecture, const Platform& platform,
               const Processor& processor, const Board& board, CodeMap& code)
    : subject_(subject), architecture_(architecture), platform_(platform), processor_(processor),
      board_(board), code_(code) {
    // The caller is taken to be in the same memory as the snippet, which decides the time of the last
    // prefetch.
    for (unsigned byte = 0; byte < return_address_.size(); ++byte) {
        return_address_[byte] = subject.entry_pc >> architecture.shift_of_byte(byte, return_address_.size());
    }
}

std::size_t Course::Hash::operator()(const Progress& progress) const {
    std::uint64_t hash = 0;
    for (const std::uint64_t part : {progress.pending, progress.changed, std::uint64_t{progress.last},
                                     std::uint64_t{progress.entry_stack}, std::uint64_t{progress.open_calls},
                                     static_cast<std::uint64_t>(progress.depth)}) {
        hash = (hash ^ part) * 0x9E3779B97F4A7C15;
    }
    return hash;
}

Stage* Course::first(Lanes pending, const Arrival& arrival) {
    Progress progress{.pending = pending,
                      .watched = subject_.from,
                      .last = subject_.entry,
                      .entry_stack = arrival.stack_pointer(),
                      .mode = arrival.mode()};
    if (subject_.from == Subject::nowhere || subject_.from == subject_.entry) {
        pass_watched(progress);
    }
    if (first_ == nullptr || first_->progress != progress) {
        first_ = at(progress);
    }
    return first_->kept ? first_ : std::exchange(first_, nullptr);
}

Stage* Course::at(const Progress& progress) {
    if (const auto found = stages_.find(progress); found != stages_.end()) {
        return &found->second;
    }
    const bool kept = !full();
    Stage& stage = kept ? stages_[progress] : spare_;
    stage.progress = progress;
    stage.kept = kept;
    if (progress.end == End::running) {
        stage.original = code_.find({progress.last, progress.mode});
        plan_step(stage, *stage.original);
    }
    return &stage;
}

/// With the place, and not the address.
StackTop Course::stack_top(const Progress& progress, const InstructionBytes& bytes) const {
    StackTop top = processor_.stack_top(progress.entry_stack - progress.depth, progress.mode, bytes);
    top.address = platform_.locate(top.address).address & architecture_.address_mask;
    return top;
}

Span Course::return_places(Progress progress, const InstructionBytes& bytes) const {
    progress.depth = 0;
    const StackTop top = stack_top(progress, bytes);
    return {top.address + top.status_bytes, top.address + top.status_bytes + top.address_bytes};
}

void Course::plan_step(Stage& stage, const Decoded& instruction) const {
    const Progress& progress = stage.progress;
    stage.instruction = instruction;
    stage.needs = instruction.reads & progress.pending;
    // A lane that it only may overwrite needs its initial value now, yet is an input only if something reads
    // it.
    stage.doubts = instruction.changes & progress.pending &
                   ~(instruction.reads | instruction.writes | progress.doubtful);

    const bool at_top = instruction.flow == isa::Flow::returns && progress.depth <= 0;
    if (at_top) {
        const StackTop top = stack_top(progress, instruction.bytes);
        stage.return_frame = {top.address, top.status_bytes, return_address_};
    }
    // A snippet that has moved its stack may also return to an address that it pushed itself.
    stage.may_return = at_top && (progress.depth != 0 || progress.open_calls != 0);
    stage.frame = at_top && !stage.may_return ? &stage.return_frame : nullptr;
    stage.careful =
        stage.may_return || !instruction.complete || board_.may_wait_after(progress.last, instruction.bytes);
}

Stage* Course::as_patched(Stage* stage) {
    const std::optional<Decoded> instruction = code_.as_patched(stage->instruction, processor_);
    if (!instruction) {
        return stage;
    }
    patched_.progress = stage->progress;
    patched_.original = stage->original;
    plan_step(patched_, *instruction);
    return &patched_;
}

Stage* Course::after(Stage& stage, const Arrival& arrival) {
    Stage* const next = at(advanced(stage, arrival));
    join(stage, arrival, *next);
    return next;
}

Progress Course::advanced(const Stage& stage, const Arrival& arrival) {
    const Decoded& instruction = stage.instruction;
    const std::uint32_t pc = arrival.pc() & architecture_.address_mask;
    Progress progress = stage.progress;
    progress.pending &= ~(instruction.reads | instruction.writes);
    progress.doubtful |= stage.doubts;
    progress.changed |= instruction.changes;
    progress.mode = arrival.mode();
    stage.original->visits |=
        instruction.traits |
        (pc - progress.last == instruction.length ? visit::fell_through : visit::went_elsewhere);

    if (!instruction.complete) {
        progress.end = End::incomplete;
    } else if (stage.frame != nullptr || arrival.returned()) {
        progress.end = End::returned;
    } else if (!instruction.ordinary) {
        move_stack(progress, instruction, arrival.stack_pointer());
    }
    if (arrival.event() != 0) {
        progress.event = arrival.event();
        progress.end = End::event;
    } else if (pc == progress.watched && progress.end == End::running) {
        pass_watched(progress);
    }
    if (progress.end != End::running) {
        return progress;
    }
    const Decoded* const next = code_.find({pc, arrival.mode()});
    if (next == nullptr || (!next->inside && (!subject_.callees_outside || progress.open_calls == 0))) {
        progress.end = leave(progress, instruction, pc);
    } else {
        progress.last = pc;
    }
    return progress;
}

void Course::move_stack(Progress& progress, const Decoded& instruction, std::uint32_t pointer) const {
    progress.depth = architecture_.stack_depth(progress.entry_stack, pointer);
    if (progress.depth > progress.deepest &&
        progress.depth - progress.deepest <= architecture_.longest_push) {
        progress.deepest = progress.depth;
    }
    if (instruction.flow == isa::Flow::call) {
        ++progress.open_calls;
    } else if (instruction.flow == isa::Flow::returns && progress.open_calls > 0) {
        --progress.open_calls;
    }
}

void Course::pass_watched(Progress& progress) const {
    if (progress.timing) {
        progress.end = End::reached_stop;
    } else {
        progress.timing = true;
        progress.watched = subject_.to;
    }
}

/// `instruction` has taken control out of the code.
End Course::leave(const Progress& progress, const Decoded& instruction, std::uint32_t destination) const {
    const std::uint32_t following = progress.last + instruction.length;
    if (instruction.flow == isa::Flow::call) {
        return End::missing_callee;
    }
    if (destination == following) {
        return End::passed_end;
    }
    const auto in_code = [this](std::uint32_t address) {
        return std::ranges::any_of(subject_.code, [address](Span span) { return span.contains(address); });
    };
    // The 65816's program counter does not carry into the bank.
    if (following == destination + 0x1'0000 && instruction.flow <= isa::Flow::branch && in_code(following)) {
        return End::wrapped;
    }
    const auto ends_at = [this](std::uint32_t address) {
        return std::ranges::find(subject_.ends, address & architecture_.address_mask) != subject_.ends.end();
    };
    if (instruction.flow == isa::Flow::next || ends_at(destination) ||
        ends_at(code_.home_of((destination - 1) & architecture_.address_mask) + 1)) {
        return End::passed_end;
    }
    // A subroutine that jumps away would have come back to finish the snippet.
    return progress.open_calls > 0 && progress.depth > 0 ? End::missing_callee : End::jumped_out;
}

} // namespace cyclescope::measure
