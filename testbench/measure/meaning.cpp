#include "testbench/measure/meaning.hpp"

#include "testbench/measure/text.hpp"

namespace cyclescope::measure {

Meaning meaning_of(const expression::Node& name, std::uint64_t wanted, Moment moment,
                   const Experiment& experiment) {
    const Architecture& architecture = experiment.architecture;
    std::string word = lower_case(name.text);
    const bool initial = moment == Moment::before || word.starts_with("in.");
    word.erase(0, word.starts_with("in.") ? 3 : 0);
    const unsigned bytes = bytes_of_memory_name(word);
    if ((bytes != 0) != (name.kind == expression::Node::Kind::index)) {
        throw expression::Error(name.offset,
                                "memory is read as mem8[ADDRESS], mem16[ADDRESS] or mem32[ADDRESS]");
    }
    if (bytes != 0) {
        Meaning meaning{Meaning::Kind::memory, initial};
        for (unsigned byte = 0; byte < bytes; ++byte) {
            if (const unsigned shift = architecture.shift_of_byte(byte, bytes);
                (wanted >> shift & 0xFF) != 0) {
                meaning.bytes.push_back({byte, shift});
            }
        }
        return meaning;
    }
    if (const std::optional<View> view = architecture.find(word, wanted)) {
        return {Meaning::Kind::view, initial, *view};
    }
    if (word == "cycles" || word == "master_clocks") {
        const bool ticks = word != "cycles";
        if (initial || (ticks && !experiment.platform->console)) {
            throw expression::Error(
                name.offset, word + (initial ? " has no initial value" : " needs a console: see --on"));
        }
        return {ticks ? Meaning::Kind::master_clocks : Meaning::Kind::cycles};
    }
    const auto& registers = architecture.register_names;
    throw expression::Error(name.offset, "'" + name.text + "' is not a symbol of the snippet, nor any of " +
                                             joined({registers.begin(), registers.end()}, " ") +
                                             " cycles bytes");
}

} // namespace cyclescope::measure
