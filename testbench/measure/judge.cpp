#include "testbench/measure/judge.hpp"

namespace cyclescope::measure {

Judge::Judge(const Experiment& experiment, std::vector<Machine*> machines, std::deque<Names>& names,
             const InitialRegisters& initial)
    : checks_(experiment.checks), machines_(std::move(machines)), alone_(machines_.size() == 1),
      all_checks_(checks_.empty() ? 0 : ~std::uint64_t{0} >> (64 - checks_.size())), names_(names),
      initial_(initial), evaluators_(checks_.size()) {
    for (std::size_t check = 0; check < checks_.size(); ++check) {
        if (const std::optional<Formula>& formula = checks_[check].formula) {
            for (Names& scope : names) {
                evaluators_[check].push_back(scope.compile(*formula, Moment::after));
            }
        }
    }
}

std::optional<Judge::Disagreement> Judge::difference(std::size_t check) {
    const auto destination = [](const Machine* machine) -> std::int64_t {
        return machine->progress().end == End::jumped_out ? std::int64_t{machine->processor().status().pc}
                                                          : -1;
    };
    Disagreement values{};
    switch (checks_[check].kind) {
    case Check::Kind::same_register: values = registers(checks_[check].view); break;
    case Check::Kind::same_memory: values = memory(); break;
    case Check::Kind::same_destination:
        values = {destination(machines_[0]), destination(machines_[1])};
        break;
    case Check::Kind::same_value:
    case Check::Kind::expectation: {
        const std::optional<std::int64_t> first = evaluators_[check][0]();
        const std::optional<std::int64_t> second = evaluators_[check][1]();
        if (!first || !second) {
            throw InputError("--output " + checks_[check].name +
                             " has no value for some input, as after a division by zero");
        }
        values = {*first, *second};
    }
    }
    return values.first == values.second ? std::nullopt : std::optional(values);
}

/// Bits that neither routine has touched are equal whatever they hold, and need not be swept.
Judge::Disagreement Judge::registers(const View& view) {
    Machine& first = *machines_[0];
    Machine& second = *machines_[1];
    const Lanes in_first = view.shapes[first.progress().mode].lanes;
    const Lanes in_second = view.shapes[second.progress().mode].lanes;
    const Lanes touched = first.progress().changed | second.progress().changed | initial_.knowledge.known |
                          (in_first ^ in_second);
    first.need(in_first & touched);
    second.need(in_second & touched);
    return {first.processor().get(view.index) & view.mask, second.processor().get(view.index) & view.mask};
}

Judge::Disagreement Judge::memory() {
    for (Machine* writer : machines_) {
        const Span free_stack = writer->stack_below(writer->progress(), writer->progress().depth);
        for (const Change& write : writer->writes()) {
            if (free_stack.contains(write.address)) {
                continue;
            }
            const std::uint8_t first = machines_[0]->memory().read(write.address);
            const std::uint8_t second = machines_[1]->memory().read(write.address);
            if (first != second) {
                return {first, second, write.address};
            }
        }
    }
    return {};
}

} // namespace cyclescope::measure
