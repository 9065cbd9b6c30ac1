#include "testbench/measure/batch_names.hpp"

namespace cyclescope::measure {

expression::ColumnEvaluator BatchNames::compile(const Formula& formula, Moment moment) {
    return expression::ColumnEvaluator(
        formula.compile(experiment_.constants(0), [&](const expression::Node& node, std::uint64_t wanted) {
            return bind(meaning_of(node, wanted, moment, experiment_));
        }));
}

expression::ColumnReader BatchNames::bind(const Meaning& meaning) {
    if (meaning.kind == Meaning::Kind::memory) {
        return [this, meaning](const Column& address, Rows wanted, Column& result) {
            return read_memory(meaning, address, wanted, result);
        };
    }
    if (meaning.kind != Meaning::Kind::view) {
        const auto time = meaning.kind == Meaning::Kind::cycles ? &Batch::Run::cycles : &Batch::Run::ticks;
        return [this, time](const Column&, Rows, Column& result) {
            result.generate([&](unsigned row) { return batch_.runs[row].*time; });
            return Rows{0};
        };
    }
    if (meaning.initial) {
        return [this, view = meaning.view](const Column&, Rows wanted, Column& result) {
            return read_initial(view, wanted, result);
        };
    }
    std::vector<Batch::Output>& outputs = batch_.outputs;
    const std::size_t output =
        std::ranges::find(outputs, meaning.view.index, &Batch::Output::index) - outputs.begin();
    if (output == outputs.size()) {
        outputs.push_back({meaning.view.index});
    }
    return [this, view = meaning.view, output](const Column&, Rows wanted, Column& result) {
        return read_final(view, output, wanted, result);
    };
}

Rows BatchNames::read_initial(const View& view, Rows wanted, Column& result) {
    const View::Shape& shape = view.shapes[registers_.mode];
    if ((shape.lanes & ~registers_.knowledge.known) != 0) {
        return wanted;
    }
    Processor& processor = *registers_.processor;
    const Field& field = batch_.slot.field;
    const std::uint32_t value = processor.get(view.index) & view.mask;
    if ((shape.lanes & field.lanes) == 0) {
        result.fill(value);
    } else if (view.index == field.index) {
        const std::uint32_t varied = field.mask & shape.bits;
        result.generate([&](unsigned row) { return (value & ~varied) | (batch_.values[row] & varied); });
    } else {
        // It is another name for some of the same bits.
        for (unsigned row = 0; row < batch_.size; ++row) {
            processor.deposit(field.index, field.mask, batch_.values[row]);
            result.set(row, processor.get(view.index) & view.mask);
        }
    }
    return 0;
}

Rows BatchNames::read_final(const View& view, std::size_t output, Rows wanted, Column& result) const {
    result.generate([&values = batch_.outputs[output].values, mask = view.mask](unsigned row) {
        return values[row] & mask;
    });
    Lanes missing = 0;
    for (unsigned modes = batch_.modes; modes != 0; modes &= modes - 1) {
        missing |= view.shapes[std::countr_zero(modes)].lanes & batch_.pending;
    }
    Rows unknown = 0;
    for (Rows rest = missing != 0 ? wanted : 0; rest != 0; rest &= rest - 1) {
        const Progress& end = *batch_.runs[std::countr_zero(rest)].end;
        unknown |= (view.shapes[end.mode].lanes & end.pending & missing) != 0 ? rest & -rest : 0;
    }
    return unknown;
}

BatchNames::Source BatchNames::source_of(std::uint32_t address, bool initial) {
    const Architecture& architecture = experiment_.architecture;
    address &= architecture.address_mask;
    const auto [kind, place] = machine_.locate(address);
    const Memory& memory = machine_.memory();
    const Slot& slot = batch_.slot;
    if (kind == Place::Kind::io) {
        return {};
    }
    if (memory.loaded(place) || (!initial && memory.written(place))) {
        return {place, true, initial ? machine_.initial_byte(address) : memory.peek(place)};
    }
    if (place - slot.place < slot.bytes) {
        return {place, true, 0, 0xFF, architecture.shift_of_byte(place - slot.place, slot.bytes)};
    }
    return {place, memory_.knows(place), memory_.peek(place)};
}

Rows BatchNames::read_byte(const Column& address, unsigned offset, bool initial, Rows wanted,
                           Column& result) {
    Source source;
    const auto before = [&](unsigned row) {
        return source.fixed | (batch_.values[row] >> source.slot_shift & source.slot_mask);
    };
    const bool rewritten = !initial && batch_.writes.size() != 0;
    if (address.uniform()) {
        source = source_of(address[0] + offset, initial);
        if (!rewritten) {
            source.slot_mask == 0 ? result.fill(source.fixed) : result.generate(before);
            return source.known ? 0 : wanted;
        }
    }
    Rows unknown = 0;
    for (Rows rest = wanted; rest != 0; rest &= rest - 1) {
        const unsigned row = std::countr_zero(rest);
        if (!address.uniform()) {
            source = source_of(static_cast<std::uint32_t>(address[row]) + offset, initial);
        }
        const std::span<const Change> writes =
            rewritten ? batch_.writes_of(row, row + 1) : std::span<const Change>();
        if (const auto write = std::ranges::find(writes, source.place, &Change::address);
            write != writes.end()) {
            result.set(row, write->value);
        } else {
            result.set(row, before(row));
            unknown |= source.known ? 0 : rest & -rest;
        }
    }
    return unknown;
}

Rows BatchNames::read_memory(const Meaning& meaning, const Column& address, Rows wanted, Column& result) {
    if (meaning.is_one_byte()) {
        return read_byte(address, 0, meaning.initial, wanted, result);
    }
    Rows unknown = 0;
    result.fill(0);
    for (const Meaning::Byte& byte : meaning.bytes) {
        unknown |= read_byte(address, byte.offset, meaning.initial, wanted, byte_);
        if (result.uniform() && byte_.uniform()) {
            result.fill(result[0] | byte_[0] << byte.shift);
        } else {
            result.generate([&](unsigned row) { return result[row] | byte_[row] << byte.shift; });
        }
    }
    return unknown;
}

} // namespace cyclescope::measure
