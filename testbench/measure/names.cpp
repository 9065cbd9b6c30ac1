#include "testbench/measure/names.hpp"

#include "testbench/measure/text.hpp"

namespace cyclescope::measure {

expression::Evaluator Names::compile(const Formula& formula, Moment moment) {
    return formula.compile(
        experiment_.constants(subject_),
        [&](const expression::Node& node, std::uint64_t wanted) { return bind(node, wanted, moment); });
}

expression::Binding Names::bind(const expression::Node& node, std::uint64_t wanted, Moment moment) {
    std::string word = lower_case(node.text);
    const bool initial = moment == Moment::before || word.starts_with("in.");
    word.erase(0, word.starts_with("in.") ? 3 : 0);
    const unsigned bytes = bytes_of_memory_name(word);
    if ((bytes != 0) != (node.kind == expression::Node::Kind::index)) {
        throw expression::Error(node.offset,
                                "memory is read as mem8[ADDRESS], mem16[ADDRESS] or mem32[ADDRESS]");
    }
    if (bytes != 0) {
        return bind_memory(bytes, wanted, initial, node.text);
    }
    if (const std::optional<View> view = experiment_.architecture.find(word, wanted)) {
        return bind_register(*view, initial, node.text);
    }
    if (word == "cycles" || word == "master_clocks") {
        const bool ticks = word != "cycles";
        if (initial || (ticks && !experiment_.platform->console)) {
            throw expression::Error(
                node.offset, word + (initial ? " has no initial value" : " needs a console: see --on"));
        }
        return [this, word, ticks](std::int64_t) {
            return noted(word, ticks ? machine_.ticks() : machine_.cycles());
        };
    }
    const auto& registers = experiment_.architecture.register_names;
    throw expression::Error(node.offset, "'" + node.text + "' is not a symbol of the snippet, nor any of " +
                                             joined({registers.begin(), registers.end()}, " ") +
                                             " cycles bytes");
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

expression::Reader Names::bind_memory(unsigned bytes, std::uint64_t wanted, bool initial,
                                      const std::string& name) {
    const Architecture& architecture = experiment_.architecture;
    const auto read = [this, initial,
                       mask = architecture.address_mask](std::int64_t address) -> std::int64_t {
        return initial ? machine_.initial_byte(address & mask) : machine_.current_byte(address & mask);
    };
    if (bytes == 1 && (wanted & 0xFF) != 0) {
        return [this, read, name](std::int64_t address) { return noted(name, address, read(address)); };
    }
    std::vector<std::pair<unsigned, unsigned>> offsets_and_shifts;
    for (unsigned byte = 0; byte < bytes; ++byte) {
        const unsigned shift = 8 * (architecture.big_endian ? bytes - 1 - byte : byte);
        if ((wanted >> shift & 0xFF) != 0) {
            offsets_and_shifts.emplace_back(byte, shift);
        }
    }
    return [this, read, name, offsets_and_shifts](std::int64_t first) {
        std::int64_t value = 0;
        for (const auto& [offset, shift] : offsets_and_shifts) {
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
