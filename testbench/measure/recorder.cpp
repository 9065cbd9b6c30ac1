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
    : phased_(scope.phases > 0), trial_(trial), machine_(trial.machine()),
      stack_lanes_(scope.experiment.architecture.stack_pointer.shapes[0].lanes),
      input_bytes_(scope.experiment.architecture.address_bits),
      written_bytes_(scope.experiment.architecture.address_bits) {}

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

/// Returns the places that the run pushed to.
inline Span Recorder::record_stack(const Progress& end) {
    tally_.clobbered_lanes |= end.depth != 0 ? stack_lanes_ : 0;
    tally_.stack_bytes = std::max(tally_.stack_bytes, end.deepest);
    return end.deepest > 0 ? machine_.stack_below(end, 0) : Span();
}

[[gnu::always_inline]] inline void Recorder::record_writes(std::span<const Change> writes, Span stack) {
    for (const Change& write : writes) {
        if (!stack.contains(write.address)) {
            written_bytes_.insert(write.address);
        }
    }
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
    if (const Lanes suspects = progress.changed & unclobbered(); suspects != 0) {
        tally_.clobbered_lanes |= machine_.clobbered_among(suspects);
    }
    record_writes(machine_.writes(), record_stack(progress));
    tally_.devices_used |= machine_.devices_used();
    tally_.longest = std::max(tally_.longest, machine_.total_ticks());
    if (phased_) {
        for (const bus::Stall cause : bus::all_stalls) {
            Tick& most = tally_.most_lost[static_cast<std::size_t>(cause)];
            most = std::max(most, machine_.lost(cause));
        }
    }
}

/// Makes `kind` that of a row.
[[gnu::noinline]] void Recorder::meet(Kind& kind, const Batch& batch, unsigned row) {
    const auto& [end, cycles, ticks, total_ticks] = batch.runs[row];
    const bool well = ended_well(end->end);
    const Outcome outcome{.cycles = static_cast<std::int64_t>(cycles),
                          .ticks = static_cast<std::int64_t>(ticks),
                          .failed = batch.failed[row],
                          .volume = trial_.chooser.volume(),
                          .last = well ? end->last : 0,
                          .end = end->end,
                          .event = end->event};
    trial_.chooser.move_last_to(batch.first_choice + row);
    kind = {end,
            cycles,
            ticks,
            outcome.failed,
            outcome.volume,
            &count_of(outcome),
            well ? record_stack(*end) : Span()};
}

/// A batch has the inputs of the run before it, and adds no clobbered lane and no device.
void Recorder::record(const Batch& batch) {
    const double volume = trial_.chooser.volume();
    // Writes are taken together for as long as the runs push to the same places.
    Span stack{.first = Subject::nowhere, .end = Subject::nowhere};
    unsigned first_row = 0;
    Tick longest = tally_.longest;
    for (unsigned row = 0; row < batch.size; ++row) {
        const auto& [end, cycles, ticks, total_ticks] = batch.runs[row];
        const std::uint64_t failed = batch.failed[row];
        Kind& kind = kinds_[(std::bit_cast<std::uintptr_t>(end) / 16 + cycles + ticks * 4 + failed * 61) %
                            kinds_.size()];
        if (kind.end != end || kind.cycles != cycles || kind.ticks != ticks || kind.failed != failed ||
            kind.volume != volume) [[unlikely]] {
            meet(kind, batch, row);
        }
        ++kind.count->runs;
        longest = std::max(longest, total_ticks);
        if (kind.stack != stack && ended_well(end->end)) [[unlikely]] {
            record_writes(batch.writes_of(std::exchange(first_row, row), row), stack);
            stack = kind.stack;
            record_writes(machine_.writes(), stack);
        }
    }
    record_writes(batch.writes_of(first_row, batch.size), stack);
    tally_.longest = longest;
}

Tally Recorder::finish() {
    tally_.input_bytes = input_bytes_.lowest();
    tally_.written_bytes = written_bytes_.lowest();
    tally_.visits = machine_.code().visits();
    return std::move(tally_);
}

} // namespace cyclescope::measure
