// The keys of a claim about a running program.

#include "support/text.hpp"
#include "testbench/verify/claim_keys.hpp"

#include <algorithm>

namespace cyclescope::verify {
namespace {

run::Request read_run(const Entry& entry, bool needs_limit) {
    Table table(entry);
    run::Request request;
    if (const std::optional<Entry> program = table.find("program")) {
        request.program = program->path();
    }
    request.system = lower_case(table.text("system"));
    if (const std::optional<Entry> region = table.find("region")) {
        request.options.region = region->parsed(run::parse_region);
    }
    if (const std::optional<Entry> frames = table.find("frames")) {
        request.frames = frames->number(1, largest);
    }
    if (const std::optional<Entry> cycles = table.find("cycles")) {
        request.cycles = cycles->number(1, largest);
    }
    if (const std::optional<Entry> seconds = table.find("seconds")) {
        request.seconds = seconds->node().value<double>();
        if (!request.seconds) {
            seconds->fail("expected a number");
        }
    }
    request.until = table.text("until");
    for (const Entry& presses : table.find_all("press")) {
        for (const Entry& press : presses.items()) {
            request.options.presses.push_back(press.parsed(run::parse_press));
        }
    }
    for (const Entry& pokes : table.find_all("poke")) {
        for (const Entry& poke : pokes.items()) {
            request.options.pokes.push_back(poke.parsed(run::parse_poke));
        }
    }
    table.finish();
    if (needs_limit && !request.frames && !request.cycles && !request.seconds) {
        entry.fail("give 'frames', 'seconds' or 'cycles'");
    }
    return request;
}

Interval read_interval(const Entry& entry) {
    Table table(entry);
    Interval interval{entry.key(), table.require("from").text()};
    interval.to = table.text("to", interval.from);
    interval.nth = table.text("nth", interval.nth);
    interval.unit = table.text("unit", interval.unit);
    interval.is = read_range(table.find("is"), Lone::exact);
    table.finish();
    return interval;
}

EventRule read_rule(const Entry& entry) {
    Table table(entry);
    if (const Entry expect = table.require("expect"); expect.items().empty()) {
        expect.fail("it claims nothing");
    }
    EventRule rule{entry.key(), table.text("where"), table.texts("expect"), table.texts("show")};
    rule.at_least = table.text("at_least", rule.at_least);
    table.finish();
    return rule;
}

/// The claim's own keys replace those of the defaults.
std::optional<whittaker::Recipe> read_whittaker(const std::vector<Entry>& entries) {
    if (entries.empty()) {
        return std::nullopt;
    }
    whittaker::Recipe recipe;
    Table table(entries.back(), entries.size() > 1 ? std::optional(entries.front()) : std::nullopt);
    if (const std::optional<Entry> driver = table.find("driver")) {
        recipe.driver = driver->path();
    }
    if (const std::optional<Entry> song = table.find("song")) {
        recipe.song = song->path();
    }
    if (const std::optional<Entry> script = table.find("script")) {
        recipe.script = script->text();
        recipe.script_start = {script->where().file, first_line_of(*script)};
    }
    table.finish();
    return recipe;
}

} // namespace

Scenario read_scenario(const std::optional<Entry>& run, Table& table) {
    Scenario scenario{.whittaker = read_whittaker(table.find_all("whittaker"))};
    if (run) {
        scenario.request = read_run(*run, !scenario.whittaker);
    }
    for (const Entry& terms : table.find_all("terms")) {
        for (const Entry& term : terms.members()) {
            scenario.terms[term.key()] = term.text();
        }
    }
    for (const Entry& rules : table.find_all("each")) {
        std::ranges::transform(rules.members(), std::back_inserter(scenario.rules), read_rule);
    }
    for (const Entry& events : table.find_all("events")) {
        for (const Entry& event : events.members()) {
            const std::string text = event.text();
            const std::size_t at = lower_case(text).find(" if ");
            std::erase_if(scenario.events,
                          [&](const EventFilter& earlier) { return earlier.name == event.key(); });
            scenario.events.push_back({event.key(), lower_case(trimmed(text.substr(0, at))),
                                       at == std::string::npos ? "" : text.substr(at + 4)});
        }
    }
    for (const Entry& intervals : table.find_all("intervals")) {
        for (const Entry& interval : intervals.members()) {
            std::erase_if(scenario.intervals,
                          [&](const Interval& earlier) { return earlier.name == interval.key(); });
            scenario.intervals.push_back(read_interval(interval));
        }
    }
    scenario.constant = table.texts("constant");
    return scenario;
}

} // namespace cyclescope::verify
