#include "testbench/measure/summary.hpp"

#include "testbench/measure/listing.hpp"
#include "testbench/measure/measure.hpp"
#include "testbench/measure/stalls.hpp"
#include "testbench/measure/text.hpp"

#include <set>

namespace cyclescope::measure {
namespace {

std::string name_of(End end) {
    switch (end) {
    case End::passed_end: return "passed the end";
    case End::returned: return "returned";
    case End::jumped_out: return "jumped out";
    case End::reached_stop: return "reached the stop";
    case End::incomplete: return "incomplete instruction";
    case End::wrapped: return "end of the bank";
    default: return "endless loop";
    }
}

void add_endings(Result& result, Findings& findings) {
    std::map<std::pair<End, std::uint32_t>, std::pair<Ending, const Position*>> endings;
    for (const auto& [outcome, count] : findings.tally.outcomes) {
        if (!ended_well(outcome.end)) {
            continue;
        }
        const std::uint64_t runs = findings.runs(outcome, count);
        result.histogram[outcome.cycles] += runs;
        // Outcomes come in order of cycles.
        auto& [ending, first] = endings[{outcome.end, outcome.last}];
        ending.min_cycles = first == nullptr ? outcome.cycles : ending.min_cycles;
        ending.max_cycles = outcome.cycles;
        ending.runs += runs;
        first = first == nullptr || count.first < *first ? &count.first : first;
    }
    const Machine& machine = findings.trial.machine();
    for (auto& [key, entry] : endings) {
        Ending& ending = entry.first;
        ending.kind = name_of(key.first);
        ending.address = machine.code().home_of(key.second);
        ending.where = findings.experiment.subjects[0].locate(ending.address);
        if (key.first == End::jumped_out) {
            findings.run_again(*entry.second);
            ending.destination = machine.processor().status().pc;
        }
        result.endings.push_back(std::move(ending));
    }
}

std::string detail_of(End end, const Request& request) {
    switch (end) {
    case End::incomplete: return "its operand lies past the end of the code";
    case End::wrapped: return "the program counter wraps within its bank, and misses the rest of the code";
    case End::repeats: return "it comes back to the same state";
    case End::over_limit:
        return "not done after " + std::to_string(request.max_cycles) + " cycles; see --max-cycles";
    default: return "";
    }
}

void add_clobbers(Result& result, const Findings& findings) {
    const Tally& tally = findings.tally;
    for (const auto& [view, lanes] :
         findings.experiment.architecture.name_lanes(tally.clobbered_lanes, findings.entry_mode)) {
        result.clobbers.push_back(view.name);
    }
    // Registers matter more than flags.
    std::ranges::stable_partition(result.clobbers,
                                  [](const std::string& name) { return !name.starts_with("flag."); });
    for (const auto& [name, bytes] : Findings::name_bytes(tally.written_bytes)) {
        result.clobbers.push_back(name);
    }
    result.more_clobbers = tally.written_bytes.size() > most_addresses;
    result.stack_bytes = tally.stack_bytes;
}

/// Empty if none of the addresses is a register, or if there are so many that they come from a pointer.
std::string_view console_with_registers_at(const std::vector<std::uint32_t>& addresses, isa::Cpu cpu) {
    struct Registers {
        isa::Cpu cpu;
        std::uint32_t first;
        std::uint32_t last;
        std::string_view console;
    };
    static constexpr auto all = std::to_array<Registers>({
        {isa::Cpu::w65c816, 0x2134, 0x2143, "snes"},
        {isa::Cpu::w65c816, 0x4210, 0x421F, "snes"},
        {isa::Cpu::spc700, 0xF3, 0xFF, "apu"},
        {isa::Cpu::m68000, 0xA10000, 0xA11201, "megadrive"},
        {isa::Cpu::m68000, 0xC00000, 0xC0000F, "megadrive"},
    });
    constexpr std::size_t most = 128;
    for (const Registers& range : all) {
        const auto inside = [&](std::uint32_t place) { return place >= range.first && place <= range.last; };
        if (range.cpu == cpu && addresses.size() <= most && std::ranges::any_of(addresses, inside)) {
            return range.console;
        }
    }
    return {};
}

/// Whether any run writes to the return address, as long as any of the returns that end a run takes it to be.
bool writes_return_address(Findings& findings) {
    const std::vector<std::uint32_t>& written = findings.tally.written_bytes;
    std::set<std::uint32_t> returns;
    for (const auto& [outcome, count] : findings.tally.outcomes) {
        if (outcome.end == End::returned && !written.empty() && returns.insert(outcome.last).second) {
            findings.run_again(count.first);
            const Span places = findings.trial.machine().return_places();
            if (std::ranges::any_of(written,
                                    [places](std::uint32_t place) { return places.contains(place); })) {
                return true;
            }
        }
    }
    return false;
}

/// Where the result may not mean what it seems to.
void add_warnings(Result& result, Findings& findings) {
    const Tally& tally = findings.tally;
    const Subject& subject = findings.experiment.subjects[0];
    Machine& machine = findings.trial.machine();
    const Memory& memory = machine.memory();
    if (std::ranges::any_of(tally.written_bytes, [&](std::uint32_t place) { return memory.loaded(place); })) {
        result.warnings.emplace_back("some runs write to the snippet's own bytes, which start at " +
                                     hex(subject.regions.front().address, 16));
    }
    if (writes_return_address(findings)) {
        result.warnings.emplace_back("some runs write to the return address; a return at the entry's stack "
                                     "depth ends a run, wherever it leads");
    }
    for (const Value& pointer : result.defaults) {
        const Place place = findings.experiment.platform->locate(pointer.value & 0xFF'FFFF);
        if (pointer.name.starts_with('a') && place.kind != Place::Kind::io && memory.loaded(place.address)) {
            result.warnings.push_back(pointer.name + "'s default, " + hex(pointer.value) +
                                      ", points into the snippet's own bytes, which are not swept");
        }
    }
    if (const std::string_view console = console_with_registers_at(tally.input_bytes, result.cpu);
        !console.empty() && !findings.experiment.platform->console) {
        result.warnings.push_back(
            "this reads what would be a console's registers, and here they are RAM; for "
            "the registers, give --on " +
            std::string(console));
    }
    if (tally.cut_short) {
        result.warnings.emplace_back("the sweep was cut short, because run after run did not end");
    }
}

void add_assumptions(Result& result, const Experiment& experiment) {
    const Architecture& architecture = experiment.architecture;
    const std::unique_ptr<Processor> registers = experiment.set_registers();
    std::vector<std::string> given;
    Lanes given_lanes = 0;
    for (const Assignment& assignment : experiment.assignments) {
        given.push_back(assignment.source);
        given_lanes |= assignment.view.shapes[0].lanes;
    }
    for (const std::string_view name : architecture.modes_and_pointers) {
        if (const std::optional<View> view = architecture.find(name);
            view && (view->shapes[0].lanes & ~given_lanes) != 0) {
            result.defaults.push_back({view->name, registers->get(view->index)});
        }
    }
    result.origin = experiment.subjects[0].entry_pc;
    if (!given.empty()) {
        result.assumptions.push_back(joined(given));
    }
    result.assumptions.insert(result.assumptions.end(), experiment.request.assume.begin(),
                              experiment.request.assume.end());
    result.assumptions.push_back("code at " + hex(result.origin, 16) +
                                 (result.defaults.empty() ? "" : ", " + to_text(Input{result.defaults})));
    result.assumptions.insert(result.assumptions.end(), experiment.platform->assumptions.begin(),
                              experiment.platform->assumptions.end());
    const Request& request = experiment.request;
    if (!request.snippet.from.empty()) {
        result.assumptions.push_back("control gets to " + request.snippet.from);
    }
    if (request.max_cycles != default_max_cycles) {
        result.assumptions.push_back("a run of over " + std::to_string(request.max_cycles) +
                                     " cycles is endless");
    }
    if (result.uses_devices) {
        result.assumptions.emplace_back(
            "for the listing, the histogram, the endings and the master clocks without "
            "stalls, the devices answer as at one moment");
    }
}

} // namespace

void add_faults(Result& result, Findings& findings) {
    std::set<std::pair<End, std::uint8_t>> kinds;
    for (const auto& [outcome, count] : findings.tally.outcomes) {
        if (is_fault(outcome.end)) {
            kinds.emplace(outcome.end, outcome.event);
        }
    }
    const Machine& machine = findings.trial.machine();
    for (const std::pair<End, std::uint8_t>& kind : kinds) {
        const auto matches = [&](const Outcome& outcome) {
            return std::pair(outcome.end, outcome.event) == kind;
        };
        Fault fault{.kind = kind.first == End::event ? machine.processor().fault_name(kind.second)
                                                     : name_of(kind.first),
                    .detail = detail_of(kind.first, findings.experiment.request),
                    .runs = findings.runs(matches),
                    .input = findings.run_again(*findings.first(matches))};
        fault.address = machine.code().home_of(machine.progress().last);
        fault.where = findings.experiment.subjects[0].locate(fault.address);
        result.faults.push_back(std::move(fault));
    }
}

void add_expectations(Result& result, Findings& findings) {
    result.expectations.clear();
    for (std::size_t check = 0; check < findings.experiment.checks.size(); ++check) {
        const auto fails = [check](const Outcome& outcome) { return (outcome.failed >> check & 1) != 0; };
        Expectation expectation{findings.experiment.checks[check].name, findings.runs(fails)};
        if (const Position* position = findings.first(fails)) {
            expectation.counterexample = findings.run_again(*position);
            expectation.seen = findings.trial.judge().explain(check);
        }
        result.expectations.push_back(std::move(expectation));
    }
    const auto fails = [](const Outcome& outcome) { return outcome.failed != 0; };
    result.failures = findings.runs(fails);
    if (const Position* position = findings.first(fails)) {
        result.counterexample = findings.run_again(*position);
    }
}

Result summarise(const Scope& scope, Trial& trial, const Sweep& sweep) {
    const Experiment& experiment = scope.experiment;
    const Subject& subject = experiment.subjects[0];
    Findings findings(scope, trial, sweep);
    Result result{.cpu = experiment.request.cpu,
                  .platform = lower_case(experiment.request.platform),
                  .clock = experiment.platform->clock,
                  .bytes = subject.bytes,
                  .coverage = findings.coverage(),
                  .cycles = findings.extremes(&Outcome::cycles),
                  .uses_devices = findings.tally.devices_used != 0,
                  .warnings = subject.program.warnings,
                  .files = subject.program.files};
    add_endings(result, findings);
    add_faults(result, findings);
    add_expectations(result, findings);
    add_clobbers(result, findings);
    add_listing(result, findings);
    add_assumptions(result, experiment);
    add_warnings(result, findings);
    if (experiment.platform->console) {
        result.master_clocks = findings.extremes(&Outcome::ticks);
        if (result.master_clocks && (experiment.request.with_stalls || result.uses_devices)) {
            add_stalls(result, *result.master_clocks, findings);
        }
    }
    return result;
}

} // namespace cyclescope::measure
