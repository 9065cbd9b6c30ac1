#pragma once

#include "testbench/measure/tally.hpp"
#include "testbench/measure/trial.hpp"

namespace cyclescope::measure {

/// Keeps the Tally of one Trial's runs, which must come in the order of their positions.
class Recorder {
public:
    Recorder(const Scope& scope, Trial& trial);

    /// Counts the Trial's latest run.
    void record(const Outcome& outcome);
    /// Counts the runs that follow it. It moves the Chooser's last choice among them.
    void record(const Batch& batch);
    Tally finish();

    /// The lanes, but for the stack pointer's, that no run so far has clobbered.
    Lanes unclobbered() const { return ~(tally_.clobbered_lanes | stack_lanes_); }

private:
    class AddressSet {
    public:
        explicit AddressSet(unsigned address_bits) : words_((std::size_t{1} << address_bits) / 64) {}

        void insert(std::uint32_t address) {
            if ((words_[address / 64] >> address % 64 & 1) == 0) [[unlikely]] {
                insert_new(address);
            }
        }

        std::vector<std::uint32_t> lowest();

    private:
        void insert_new(std::uint32_t address);

        SparseArray<std::uint64_t> words_;
        std::vector<std::uint32_t> used_;
    };

    using Entry = std::pair<const Outcome, Tally::Count>;

    /// Rows of batches that are counted together.
    struct alignas(64) Kind {
        const Progress* end = nullptr;
        std::uint64_t cycles = 0;
        Tick ticks = 0;
        std::uint64_t failed = 0;
        double volume = 0;
        Tally::Count* count = nullptr;
        Span stack;
    };

    Entry& entry_of(const Outcome& outcome);
    Tally::Count& count_of(const Outcome& outcome);
    Span record_stack(const Progress& end);
    void record_writes(std::span<const Change> writes, Span stack);
    void meet(Kind& kind, const Batch& batch, unsigned row);

    bool phased_;
    Trial& trial_;
    Machine& machine_;
    Lanes stack_lanes_;
    Tally tally_;
    AddressSet input_bytes_;
    AddressSet written_bytes_;
    std::array<Entry*, 1024> recent_{}; ///< a cache of tally_.outcomes
    std::array<Kind, 512> kinds_{};     ///< another
};

} // namespace cyclescope::measure
