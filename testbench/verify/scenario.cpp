#include "testbench/verify/scenario.hpp"

#include "support/child.hpp"
#include "testbench/run/simulation.hpp"
#include "testbench/verify/event_rule.hpp"
#include "testbench/verify/reading.hpp"
#include "testbench/verify/snippet.hpp"
#include "testbench/whittaker/firmware.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <deque>

namespace cyclescope::verify {

// How a child process hands back its Case.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Check, what, claimed, measured, verdict)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Times, name, unit, count, min, max, sum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, parameters, checks, assumptions, files, intervals, constants,
                                   events_vcd)

namespace {

/// The claim's symbols choose the version and the driver's parameters. By default it runs to its script's
/// end.
void load_whittaker(whittaker::Recipe recipe, run::Request& request, Case& subject) {
    for (const std::string& name : whittaker::parameter_names()) {
        const auto given = request.symbols.find(name);
        if (given != request.symbols.end() && name == "version") {
            recipe.version = whittaker::version_numbered(given->second);
        } else if (given != request.symbols.end()) {
            recipe.parameters.insert(*given);
        }
    }
    whittaker::Cartridge cartridge = whittaker::build_cartridge(recipe);
    request.image = {"whittaker.sfc", std::move(cartridge.rom)};
    subject.files = cartridge.files;
    if (!request.frames && !request.seconds && !request.cycles) {
        request.seconds = static_cast<double>(cartridge.script.end) / waves::picoseconds_per_second;
    }
}

/// The run of one case, with the claim's code assembled if it has no program.
run::Request prepare(const Claim& claim, const Scenario& scenario, Case& subject) {
    const measure::Request code = request_of(claim, subject.parameters);
    run::Request request = scenario.request;
    request.symbols = code.defines;
    if (!request.program.empty()) {
        subject.files = {request.program};
    } else if (scenario.whittaker) {
        load_whittaker(*scenario.whittaker, request, subject);
    } else {
        const measure::Snippet& source = code.snippet;
        const assembler::Options options{.cpu = code.cpu,
                                         .dialect = source.dialect,
                                         .origin = code.origin.value_or(0),
                                         .defines = code.defines,
                                         .include_folders = source.include_folders,
                                         .name = source.name,
                                         .first_line = source.first_line};
        const assembler::Program program = source.file.empty()
                                               ? assembler::assemble(source.text, options)
                                               : assembler::assemble_file(source.file, options);
        request.image = {"the claim's code", program.image()};
        request.symbols = program.symbols;
        subject.files = program.files;
        if (request.system == "flat") {
            request.options.load =
                std::ranges::min(program.segments, {}, &assembler::Segment::address).address;
        }
    }
    if (request.system == "flat") {
        request.options.cpu = code.cpu;
    }
    return request;
}

Check check_interval(const Interval& interval, const Times& times, const Parameters& parameters) {
    Check check = check_range(interval.name, interval.is, parameters, {times.min, times.max}, Verdict::held,
                              Verdict::refuted);
    check.witness.reset();
    check.claimed += " " + interval.unit;
    check.measured += ", " + counted(times.count, "time");
    if (times.count == 0) {
        check = {check.what, check.claimed, "never happened", Verdict::refuted};
    }
    return check;
}

/// In an expression the system's own names come first.
void refuse_hidden(const Parameters& parameters, platforms::System& system) {
    const run::Symbols none;
    for (const auto& [name, value] : parameters) {
        if (!std::holds_alternative<std::monostate>(
                run::names_of(system, none)({.kind = expression::Node::Kind::name, .text = name}))) {
            throw InputError(fmt::format("'{}' is the CPU's own; give the parameter another name", name));
        }
    }
}

Case run_case(const Claim& claim, const Scenario& scenario, const Parameters& parameters) {
    Case subject{.parameters = parameters};
    const run::Request request = prepare(claim, scenario, subject);
    run::Simulation simulation(request);
    platforms::System& system = simulation.system();
    const expression::Resolver system_names = run::names_of(system, request.symbols);
    EventLog log(system, scenario.events, system_names);
    refuse_hidden(parameters, system);
    const run::Outcome outcome = simulation.run();
    log.end_step();

    const bus::Master& master = system.master();
    subject.assumptions = {fmt::format(
        "one run of {:.6f} s on the {} system, from power-on",
        static_cast<double>(master.port().now()) / master.clock().frequency().hertz(), system.name())};
    if (request.program.empty() && scenario.whittaker && scenario.whittaker->driver.empty()) {
        subject.assumptions.emplace_back(
            "our own driver, so it shows conformance to the description, and no fact about the original");
    }
    if (outcome.fault) {
        subject.checks.push_back({"faults", "none", *outcome.fault, Verdict::refuted});
    }
    if (!request.until.empty() && !outcome.until_met) {
        subject.checks.push_back({"until", request.until, "never met", Verdict::refuted});
    }
    for (const Interval& interval : scenario.intervals) {
        const Times& times = subject.intervals.emplace_back(log.measure(interval, parameters));
        if (interval.is.stated()) {
            subject.checks.push_back(check_interval(interval, times, parameters));
        }
    }
    const auto names = [&](const expression::Node& node) {
        const expression::Binding binding = log.bind(node);
        return std::holds_alternative<std::monostate>(binding) ? system_names(node) : binding;
    };
    for (const std::string& text : claim.request.expect) {
        const Reading reading = read_at_end(text, names);
        subject.checks.push_back({"expect", text, reading.shown,
                                  reading.value.value_or(0) != 0 ? Verdict::held : Verdict::refuted});
    }
    for (const EventRule& rule : scenario.rules) {
        std::ranges::move(check_rule(rule, scenario.terms, log, names), std::back_inserter(subject.checks));
    }
    for (const std::string& text : scenario.constant) {
        const Reading reading = read_at_end(text, names);
        subject.constants.push_back(reading.value.value_or(0));
        subject.checks.push_back(
            {"constant", text, reading.shown, reading.value ? Verdict::held : Verdict::refuted});
    }
    subject.events_vcd = log.to_vcd();
    return subject;
}

/// The checks of Scenario::constant are the last of each case.
void compare_constants(std::vector<Case>& cases) {
    const Case& first = cases.front();
    for (Case& other : cases) {
        const std::span checks = std::span(other.checks).last(other.constants.size());
        for (std::size_t i = 0; i < checks.size(); ++i) {
            if (other.constants[i] != first.constants[i]) {
                checks[i].measured = fmt::format("{}, but {} with {}", other.constants[i], first.constants[i],
                                                 to_text(first.parameters));
                checks[i].verdict = Verdict::refuted;
            }
        }
    }
}

} // namespace

std::vector<Case> check_scenario(const Claim& claim, const Scenario& scenario, unsigned jobs) {
    if (!scenario.constant.empty() && claim.cases.size() < 2) {
        throw InputError("'constant' compares the cases of a claim, so it needs 'parameters'");
    }
    // SystemC elaborates once in a process, so each case gets its own.
    std::vector<Case> cases;
    std::deque<Child> running;
    for (std::size_t started = 0; cases.size() < claim.cases.size(); running.pop_front()) {
        for (; started < claim.cases.size() && running.size() < jobs; ++started) {
            running.emplace_back(
                [&] { return nlohmann::json::to_cbor(run_case(claim, scenario, claim.cases[started])); });
        }
        cases.push_back(nlohmann::json::from_cbor(running.front().result()).get<Case>());
    }
    compare_constants(cases);
    return cases;
}

} // namespace cyclescope::verify
