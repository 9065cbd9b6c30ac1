#pragma once

#include "testbench/expression/column_evaluator.hpp"
#include "testbench/measure/names.hpp"

namespace cyclescope::measure {

/// Gives the names in formulas their values in all the runs of a Batch, while the machine is at the point
/// where those part. It makes no input: a value that would need one is unknown.
class BatchNames {
public:
    BatchNames(const Experiment& experiment, Batch& batch, Machine& machine, InitialRegisters& registers,
               const InitialMemory& memory)
        : experiment_(experiment), batch_(batch), machine_(machine), registers_(registers), memory_(memory) {}

    /// The result must not outlive this. It adds to Batch::outputs.
    expression::ColumnEvaluator compile(const Formula& formula, Moment moment);

private:
    /// What a byte of memory holds before the runs part.
    struct Source {
        std::uint32_t place = Subject::nowhere;
        bool known = false;
        std::int64_t fixed = 0;
        std::int64_t slot_mask = 0; ///< $FF if it is a byte of the slot
        unsigned slot_shift = 0;
    };

    expression::ColumnReader bind(const Meaning& meaning);
    Rows read_initial(const View& view, Rows wanted, Column& result);
    Rows read_final(const View& view, std::size_t output, Rows wanted, Column& result) const;
    Rows read_byte(const Column& address, unsigned offset, bool initial, Rows wanted, Column& result);
    Rows read_memory(const Meaning& meaning, const Column& address, Rows wanted, Column& result);
    Source source_of(std::uint32_t address, bool initial);

    const Experiment& experiment_;
    Batch& batch_;
    Machine& machine_;
    InitialRegisters& registers_;
    const InitialMemory& memory_;
    Column byte_;
};

} // namespace cyclescope::measure
