#include "testbench/measure/recorder.hpp"

namespace cyclescope::measure {

[[gnu::noinline]] void Recorder::AddressSet::insert_new(std::uint32_t address) {
    std::uint64_t& word = words_[address / 64];
    if (word == 0) {
        used_.push_back(address / 64);
    }
    word |= std::uint64_t{1} << address % 64;
}

std::vector<std::uint32_t> Recorder::AddressSet::lowest() {
    std::ranges::sort(used_);
    std::vector<std::uint32_t> addresses;
    for (const std::uint32_t index : used_) {
        for (std::uint64_t word = words_[index]; word != 0 && addresses.size() <= most_addresses;
             word &= word - 1) {
            addresses.push_back(index * 64 + std::countr_zero(word));
        }
    }
    return addresses;
}

Recorder::Recorder(const Scope& scope, Trial& trial)
    : architecture_(scope.experiment.architecture), phased_(scope.phases > 0), trial_(trial),
      machine_(trial.machine()), stack_lanes_(architecture_.stack_pointer.shapes[0].lanes),
      input_bytes_(architecture_.address_bits), written_bytes_(architecture_.address_bits) {}

[[gnu::noinline]] Recorder::Entry& Recorder::entry_of(const Outcome& outcome) {
    const auto [entry, is_new] = tally_.outcomes.try_emplace(outcome);
    if (is_new) {
        entry->second.first = trial_.chooser.position();
    }
    return *entry;
}

inline Tally::Count& Recorder::count_of(const Outcome& outcome) {
    const std::uint64_t mixed =
        (outcome.cycles + outcome.ticks * 61 + outcome.failed * 509 + outcome.last * 127) ^
        std::bit_cast<std::uint64_t>(outcome.volume) >> 49;
    Entry*& recent = recent_[mixed % recent_.size()];
    if (recent == nullptr || recent->first != outcome) [[unlikely]] {
        recent = &entry_of(outcome);
    }
    return recent->second;
}

void Recorder::record(const Outcome& outcome) {
    ++count_of(outcome).runs;
    tally_.input_lanes |= trial_.initial_registers().inputs();
    for (const InitialMemory::Byte& byte : trial_.fresh_bytes()) {
        if (byte.chosen) {
            input_bytes_.insert(byte.address);
        }
    }
    if (!ended_well(outcome.end)) {
        return;
    }
    const Progress& progress = machine_.progress();
    tally_.clobbered_lanes |= progress.depth != 0 ? stack_lanes_ : 0;
    if (const Lanes suspects = progress.changed & ~(tally_.clobbered_lanes | stack_lanes_); suspects != 0) {
        record_clobbers(suspects);
    }
    tally_.stack_bytes = std::max(tally_.stack_bytes, progress.deepest);
    if (const std::span<const Memory::Undo> writes = machine_.writes(); !writes.empty()) {
        const Span stack = progress.deepest > 0 ? machine_.stack_below(0) : Span();
        for (const Memory::Undo& write : writes) {
            if (!stack.contains(write.address)) {
                written_bytes_.insert(write.address);
            }
        }
    }
    tally_.devices_used |= machine_.devices_used();
    tally_.longest = std::max(tally_.longest, machine_.total_ticks());
    if (phased_) {
        for (const bus::Stall cause : bus::all_stalls) {
            Tick& most = tally_.most_lost[static_cast<std::size_t>(cause)];
            most = std::max(most, machine_.lost(cause));
        }
    }
}

/// A lane that is saved and restored is not clobbered. One that is overwritten unread is, for some input.
void Recorder::record_clobbers(Lanes suspects) {
    const InitialRegisters& initial = trial_.initial_registers();
    tally_.clobbered_lanes |= suspects & ~initial.knowledge.known;
    for (Lanes rest = suspects & initial.knowledge.known; rest != 0; rest &= rest - 1) {
        Lanes lane = rest & -rest;
        const Field field = architecture_.take_field(lane);
        if (((machine_.processor().get(field.index) ^ initial.processor->get(field.index)) & field.mask) !=
            0) {
            tally_.clobbered_lanes |= field.lanes;
        }
    }
}

Tally Recorder::finish() {
    tally_.input_bytes = input_bytes_.lowest();
    tally_.written_bytes = written_bytes_.lowest();
    tally_.visits = machine_.code().visits();
    return std::move(tally_);
}

} // namespace cyclescope::measure
