#include "support/text.hpp"
#include "testbench/profile/result.hpp"

#include <nlohmann/json.hpp>

namespace cyclescope::profile {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Lost& lost, bool with_slow_regions = true) {
    Json causes;
    for (const bus::Stall cause : bus::all_stalls) {
        if (with_slow_regions || cause != bus::Stall::slow_region) {
            causes[std::string(name(cause))] = lost[static_cast<std::size_t>(cause)];
        }
    }
    return causes;
}

Json json_of(std::uint64_t cycles, Tick ticks) {
    return {{"cycles", cycles}, {"master_clocks", ticks}};
}

Json json_of(const Spent& spent) {
    Json json = json_of(spent.cycles, spent.ticks);
    json["stalls"] = json_of(spent.lost);
    return json;
}

Json with_spread(Json json, const Spread& spread) {
    const bool any = spread.count > 0;
    json["best"] = any ? json_of(spread.cycles.best, spread.ticks.best) : Json();
    json["worst"] = any ? json_of(spread.cycles.worst, spread.ticks.worst) : Json();
    json["worst_at_cycle"] = any ? Json(spread.worst_at) : Json();
    return json;
}

Json json_of(const Routine* routine) {
    return with_spread({{"name", routine->name},
                        {"address", routine->address},
                        {"kind", routine->kind},
                        {"calls", routine->calls},
                        {"completed", routine->each.count},
                        {"inclusive", json_of(routine->inclusive)},
                        {"exclusive", json_of(routine->exclusive)}},
                       routine->each);
}

Json json_of(const Stretch& stretch) {
    return {{"name", stretch.name},
            {"address", stretch.address},
            {"passes", stretch.passes},
            {"cycles", stretch.cycles},
            {"master_clocks", stretch.ticks}};
}

Json json_of(const Interval& interval) {
    Json json = with_spread({{"from", interval.from},
                             {"to", interval.to},
                             {"count", interval.each.count},
                             {"repeats", interval.repeats},
                             {"open", interval.open},
                             {"total", json_of(interval.total)}},
                            interval.each);
    json["without_interrupts"] = with_spread({}, interval.uninterrupted);
    return json;
}

Json json_of(const Frame& frame) {
    return {{"frame", frame.number}, {"start", frame.start}, {"master_clocks", frame.ticks},
            {"idle", frame.idle},    {"load", frame.load()}, {"stalls", json_of(frame.lost, false)}};
}

std::string text_of(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// An element to a line.
template <class Elements>
void write_array(std::string_view key, const Elements& elements, const Writer& write) {
    write(",\n  " + text_of(key) + ": [");
    std::string separator = "\n    ";
    for (const auto& element : elements) {
        write(std::exchange(separator, ",\n    ") + text_of(json_of(element)));
    }
    write(elements.empty() ? "]" : "\n  ]");
}

} // namespace

void write_json(const Result& result, const Writer& write) {
    Json head{{"system", result.system}, {"cpu", isa::name_of(result.cpu)}, {"start", result.start}};
    if (!result.region.empty()) {
        head["region"] = lower_case(result.region);
    }
    head.update(json_of(result.elapsed));
    head["seconds"] = result.seconds();
    head["instructions"] = result.instructions;
    head["idle"] = result.idle;
    if (result.until_met) {
        head["until_met"] = *result.until_met;
    }
    if (result.fault) {
        head["fault"] = *result.fault;
    }
    std::string separator = "{\n  ";
    for (const auto& [key, value] : head.items()) {
        write(std::exchange(separator, ",\n  ") + text_of(key) + ": " + text_of(value));
    }
    write_array("routines", ranked(result), write);
    write_array("labels", result.stretches, write);
    write_array("between", result.intervals, write);
    write_array("frames", result.frames, write);
    write("\n}\n");
}

} // namespace cyclescope::profile
