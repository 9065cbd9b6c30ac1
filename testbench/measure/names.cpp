#include "testbench/measure/names.hpp"

#include "testbench/measure/text.hpp"

namespace cyclescope::measure {

expression::Evaluator Names::compile(const Formula& formula, Moment moment) {
    return expression::Evaluator(formula.compile(
        experiment_.constants(subject_), [&](const expression::Node& node, std::uint64_t wanted) {
            return bind(meaning_of(node, wanted, moment, experiment_), node.text);
        }));
}

expression::Reader Names::bind(const Meaning& meaning, const std::string& name) {
    switch (meaning.kind) {
    case Meaning::Kind::view: return bind_register(meaning.view, meaning.initial, name);
    case Meaning::Kind::memory: return bind_memory(meaning, name);
    default: break;
    }
    return [this, word = lower_case(name), ticks = meaning.kind == Meaning::Kind::master_clocks](
               std::int64_t) { return noted(word, ticks ? machine_.ticks() : machine_.cycles()); };
}

expression::Reader Names::bind_register(const View& view, bool initial, const std::string& name) {
    if (initial) {
        return [this, view, name](std::int64_t) {
            initial_.need(view.shapes[initial_.mode].lanes);
            return noted(name, initial_.processor->get(view.index) & view.mask);
        };
    }
    return [this, view, name](std::int64_t) {
        machine_.need(view.shapes[machine_.progress().mode].lanes);
        return noted(name, machine_.processor().get(view.index) & view.mask);
    };
}

expression::Reader Names::bind_memory(const Meaning& meaning, const std::string& name) {
    const auto read = [this, initial = meaning.initial,
                       mask = experiment_.architecture.address_mask](std::int64_t address) -> std::int64_t {
        return initial ? machine_.initial_byte(address & mask) : machine_.current_byte(address & mask);
    };
    if (meaning.is_one_byte()) {
        return [this, read, name](std::int64_t address) { return noted(name, address, read(address)); };
    }
    return [this, read, name, bytes = meaning.bytes](std::int64_t first) {
        std::int64_t value = 0;
        for (const auto& [offset, shift] : bytes) {
            value |= read(static_cast<std::uint32_t>(first) + offset) << shift;
        }
        return noted(name, first, value);
    };
}

[[gnu::noinline]] void Names::note(const std::string& name, std::int64_t address, std::int64_t value) {
    note(name + "[" + hex(address & experiment_.architecture.address_mask) + "]", value);
}

[[gnu::noinline]] void Names::note(const std::string& name, std::int64_t value) {
    const auto earlier = std::ranges::find(*seen_, name, &Value::name);
    if (earlier == seen_->end()) {
        seen_->push_back({name, value});
    } else {
        // Each use reads only the bits that it needs, and the others are 0.
        earlier->value |= value;
    }
}

std::vector<Value> Names::explain(expression::Evaluator& evaluator) {
    std::vector<Value> seen;
    seen_ = &seen;
    evaluator();
    seen_ = nullptr;
    return seen;
}

} // namespace cyclescope::measure
