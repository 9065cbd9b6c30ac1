#include "testbench/measure/machine.hpp"

#include "testbench/measure/text.hpp"

namespace cyclescope::measure {
namespace {

std::unique_ptr<Board> load_board(const Experiment& experiment, const Subject& subject, Memory& memory) {
    const std::uint32_t page_size = 1U << (experiment.architecture.address_bits - bus::PageTable::index_bits);
    for (const Region& region : subject.regions) {
        for (std::uint32_t offset = 0; offset < region.bytes.size(); ++offset) {
            memory.load(region.address + offset, region.place + offset, region.bytes[offset], page_size);
        }
    }
    return experiment.platform->make_board(memory);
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
      processor_(make_processor(*board_)), tap_(*experiment.platform, *board_, memory_),
      code_(subject, architecture_, *experiment.platform, memory_),
      course_(subject, architecture_, *experiment.platform, *processor_, *board_, code_),
      entry_bytes_(code_.current_bytes(subject.entry)) {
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
                           std::visit([](auto* core) { return Arrival(core->state()); }, core_));
    if (progress().timing) {
        start_ = port_.account();
    }
}

void Machine::return_to_entry() {
    if (stage_ != &before_entry_) {
        memory_.rewind(presets_);
        port_.restore(rested_);
        port_.open_bus = 0;
        instructions_ = 0;
    }
    enter();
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
    if ((lanes & (doubtful | initial_.knowledge.known | initial_.knowledge.foreseen)) == 0) [[likely]] {
        initial_.need_fresh(lanes, [this](const Field& field, std::uint32_t bits) {
            processor_->deposit(field.index, field.mask, bits);
        });
        return;
    }
    initial_.need(lanes);
    copy_initial(lanes & ~doubtful);
}

void Machine::prepare_lanes(const Stage& stage) {
    place(stage.needs, stage.progress.doubtful);
    if (stage.doubts == 0) [[likely]] {
        return;
    }
    for (Lanes rest = stage.doubts; rest != 0; rest &= rest - 1) {
        initial_.foresee(rest & -rest);
    }
    copy_initial(stage.doubts);
}

/// A lane that is saved and restored is not clobbered. One that is overwritten unread is, for some input.
Lanes Machine::clobbered_among(Lanes suspects) const {
    Lanes clobbered = suspects & ~initial_.knowledge.known;
    for (Lanes rest = suspects & initial_.knowledge.known; rest != 0; rest &= rest - 1) {
        const Field& field = architecture_.field_of(std::countr_zero(rest));
        const std::uint32_t difference = processor_->get(field.index) ^ initial_.processor->get(field.index);
        clobbered |= (difference & field.mask) != 0 ? field.lanes : 0;
    }
    return clobbered;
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
    const std::span<const Change> since = stage_ == &before_entry_ ? std::span<const Change>() : writes();
    const auto first = std::ranges::find(since, place, &Change::address);
    return first == since.end() ? memory_.peek(place) : first->value;
}

Span Machine::stack_below(const Progress& end, std::int32_t depth) const {
    if (end.deepest <= depth) {
        return {};
    }
    const std::uint32_t top = processor_->stack_top(end.entry_stack - end.deepest, end.mode, {}).address;
    const std::uint32_t first = experiment_.platform->locate(top).address;
    return {first, first + (end.deepest - depth)};
}

} // namespace cyclescope::measure
