#include "testbench/measure/machine.hpp"

#include "testbench/measure/text.hpp"

namespace cyclescope::measure {
namespace {

constexpr std::uint64_t instructions_between_checks = 64;

std::unique_ptr<Board> load_board(const Experiment& experiment, const Subject& subject, Memory& memory) {
    const std::uint32_t page_size = 1U << (experiment.architecture.address_bits - bus::PageTable::index_bits);
    for (const Region& region : subject.regions) {
        for (std::uint32_t offset = 0; offset < region.bytes.size(); ++offset) {
            memory.load(region.address + offset, region.place + offset, region.bytes[offset], page_size);
        }
    }
    return experiment.platform->make_board(memory);
}

/// The caller is taken to be in the same memory as the snippet, which decides the time of the last prefetch.
std::array<std::uint8_t, 4> stacked_return_address(const Subject& subject, bool big_endian) {
    std::array<std::uint8_t, 4> bytes{};
    for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        bytes[big_endian ? bytes.size() - 1 - byte : byte] = subject.entry_pc >> 8 * byte;
    }
    return bytes;
}

[[noreturn, gnu::noinline]] void refuse_device(std::uint32_t address,
                                               const char* why = "which cannot be set or looked at") {
    throw InputError("mem8[" + hex(address) + "] is an I/O register or open bus, " + why);
}

} // namespace

Machine::Machine(const Experiment& experiment, const Subject& subject, Chooser& chooser,
                 InitialRegisters& registers, InitialMemory& initial_memory)
    : experiment_(experiment), architecture_(experiment.architecture), subject_(subject), chooser_(chooser),
      initial_(registers), initial_memory_(initial_memory),
      memory_(initial_memory, chooser.route, architecture_.address_bits),
      board_(load_board(experiment, subject, memory_)), port_(board_->port()), core_(board_->core()),
      after_steps_(board_->after_step), processor_(make_processor(*board_)),
      tap_(*experiment.platform, *board_, memory_),
      code_(subject, architecture_, *experiment.platform, memory_), course_(subject, architecture_, code_),
      entry_bytes_(code_.current_bytes(subject.entry)),
      return_address_(stacked_return_address(subject, architecture_.big_endian)) {
    before_entry_.kept = true;
}

void Machine::rest_devices(std::optional<std::uint64_t> phase) {
    board_->start(phase);
    board_->devices_used = 0;
    port_.tap = !phase || board_->plain_with_stalls() ? &tap_ : nullptr;
    devices_set_ = phase.has_value();
    rested_ = port_.account();
}

void Machine::reset(std::optional<std::uint64_t> phase) {
    memory_.rewind(0);
    if (phase || !at_rest()) {
        rest_devices(phase);
    } else {
        port_.restore(rested_);
    }
    port_.open_bus = 0;
    stage_ = &before_entry_;
    instructions_ = 0;
    presets_ = 0;
}

bool Machine::preset(std::uint32_t address, std::uint8_t value) {
    const Place place = experiment_.platform->locate(address);
    if (place.kind == Place::Kind::io) {
        devices_set_ = true;
        if (!board_->preset(address, value)) {
            refuse_device(address);
        }
        return true;
    }
    if (memory_.loaded(place.address)) {
        memory_.write(place.address, value);
    }
    return memory_.loaded(place.address);
}

void Machine::enter() {
    SavedState state;
    initial_.processor->save(state);
    processor_->restore(state);
    presets_ = memory_.journal().size();
    processor_->jump(subject_.entry_pc, presets_ == 0 ? entry_bytes_ : code_.current_bytes(subject_.entry));
    entry_tick_ = port_.now();
    entry_cycles_ = port_.cycles();
    stage_ = course_.first(~initial_.knowledge.known,
                           std::visit([](auto* core) { return arrival_of(core->state()); }, core_));
    if (progress().timing) {
        start_ = port_.account();
    }
}

void Machine::save(Snapshot& snapshot) const {
    processor_->save(snapshot.state);
    snapshot.account = port_.account();
    snapshot.open_bus = port_.open_bus;
    snapshot.journal = memory_.journal().size();
    snapshot.instructions = instructions_;
    snapshot.pending = pending_;
    snapshot.stage = stage_->kept ? stage_ : nullptr;
    snapshot.progress = progress();
}

// ---- Registers

void Machine::copy_initial(Lanes lanes) {
    while (lanes != 0) {
        const Field field = architecture_.take_field(lanes);
        processor_->deposit(field.index, field.mask, initial_.processor->get(field.index));
    }
}

/// Those that are `doubtful` have been given their values already.
void Machine::place(Lanes lanes, Lanes doubtful) {
    initial_.need(lanes);
    copy_initial(lanes & ~doubtful);
}

void Machine::prepare_lanes(const Stage& stage) {
    place(stage.needs, stage.progress.doubtful);
    for (Lanes rest = stage.doubts; rest != 0; rest &= rest - 1) {
        initial_.foresee(rest & -rest);
    }
    copy_initial(stage.doubts);
}

// ---- Running

void Machine::run(const std::function<void()>& checkpoint) {
    std::visit([&](auto* core) { run_on(*core, checkpoint); }, core_);
}

template <class Core>
void Machine::run_on(Core& core, const std::function<void()>& checkpoint) {
    bus::Route& route = chooser_.route;
    const std::uint64_t first_step = route.step - instructions_;
    do {
        if (route.step == chooser_.branching_step) [[unlikely]] {
            checkpoint();
        }
        // The core may go on to the next check or checkpoint.
        route.last = route.step + std::min(~instructions_ % instructions_between_checks,
                                           chooser_.branching_step - 1 - route.step);
        Stage* stage = stage_;
        if (memory_.ever_patched()) [[unlikely]] {
            stage = course_.as_patched(stage, *processor_);
            route.last = 0;
        }
        if ((stage->needs | stage->doubts) != 0) {
            prepare_lanes(*stage);
        }
        Arrival arrival;
        if (stage->may_return || !stage->instruction.complete || after_steps_) [[unlikely]] {
            arrival = step_with_care(core, *stage);
        } else {
            route.at = stage;
            core.follow(route);
            stage = static_cast<Stage*>(route.at);
            arrival = arrival_of(core.state());
        }
        instructions_ = ++route.step - first_step;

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
                                                   stage.instruction.bytes);
        frame.top = locate(top.address).address & architecture_.address_mask;
        frame.status_bytes = top.status_bytes;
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

inline void Machine::finish() {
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

// ---- Memory

std::uint8_t Machine::peek(std::uint32_t address) const {
    const Place place = experiment_.platform->locate(address & architecture_.address_mask);
    return place.kind == Place::Kind::io ? 0 : memory_.peek(place.address);
}

[[gnu::noinline]] void Machine::relocate(Located& located, std::uint32_t address) const {
    located = {address, experiment_.platform->locate(address)};
}

[[gnu::noinline]] std::uint8_t Machine::device_byte(std::uint32_t address) {
    const std::optional<std::uint8_t> value = board_->peek(address);
    if (!value) {
        refuse_device(address);
    }
    return *value;
}

/// Of a byte that the snippet or a device holds.
[[gnu::noinline]] std::uint8_t Machine::own_initial_byte(std::uint32_t address) {
    const auto [kind, place] = locate(address);
    if (kind == Place::Kind::io) {
        refuse_device(address, "and so not an input");
    }
    const std::span<const Memory::Undo> since =
        progress().end == End::running ? std::span<const Memory::Undo>() : writes();
    const auto first = std::ranges::find(since, place, &Memory::Undo::address);
    return first == since.end() ? memory_.peek(place) : first->value;
}

std::uint32_t Machine::return_place() const {
    return experiment_.platform->locate(processor_->stack_top(progress().entry_stack, {}).address).address;
}

Span Machine::stack_below(std::int32_t depth) const {
    if (progress().deepest <= depth) {
        return {};
    }
    const std::uint32_t top = processor_->stack_top(progress().entry_stack - progress().deepest, {}).address;
    const std::uint32_t first = experiment_.platform->locate(top).address;
    return {first, first + (progress().deepest - depth)};
}

} // namespace cyclescope::measure
