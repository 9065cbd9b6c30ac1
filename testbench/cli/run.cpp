#include "support/text.hpp"
#include "testbench/cli/run_options.hpp"
#include "testbench/run/simulation.hpp"
#include "waves/time_text.hpp"

namespace cyclescope::cli {
namespace {

struct RunOptions {
    run::Request request;
    bool json = false;
};

double seconds_run(platforms::System& system) {
    return static_cast<double>(system.master().port().now()) / system.master().clock().frequency().hertz();
}

void print_run_json(platforms::System& system, const run::Request& request, const run::Outcome& outcome) {
    const bus::Port& port = system.master().port();
    nlohmann::ordered_json result{{"system", system.name()},
                                  {"cpu", name_of(system.cpu())},
                                  {"cycles", port.cycles()},
                                  {"master_clocks", port.now()},
                                  {"seconds", seconds_run(system)}};
    if (system.abilities().frames) {
        result["frames"] = system.frames();
    }
    if (const std::optional<platforms::Region> region = system.region()) {
        result["region"] = lower_case(name_of(*region));
    }
    if (!request.until.empty()) {
        result["until_met"] = outcome.until_met;
    }
    if (outcome.fault) {
        result["fault"] = *outcome.fault;
    }
    if (const auto& trace = outcome.trace) {
        result["wave"] = {{"from_ps", trace->from}, {"trigger_ps", trace->trigger}, {"to_ps", trace->to}};
    }
    for (const bus::Stall cause : bus::all_stalls) {
        result["stalls"][std::string(name(cause))] = port.lost(cause);
    }
    for (const platforms::Reading& reading : system.registers()) {
        result["registers"][std::string(reading.name)] = reading.get();
    }
    for (std::size_t i = 0; i < outcome.values.size(); ++i) {
        const std::optional<std::int64_t>& value = outcome.values[i];
        result["values"][request.prints[i]] = value ? nlohmann::ordered_json(*value) : nullptr;
    }
    if (!request.decoders.empty()) {
        result["decoded"] = decoded_json(outcome.decoded);
    }
    print_json(result);
}

void print_run_text(platforms::System& system, const run::Request& request, const run::Outcome& outcome) {
    const bus::Port& port = system.master().port();
    if (request.decode_log.empty()) {
        fmt::print("{}", to_text(outcome.decoded));
    }
    fmt::print("{:<15}{}, {}\n", "system", system.name(), name_of(system.cpu()));
    if (const std::optional<platforms::Region> region = system.region()) {
        fmt::print("{:<15}{}\n", "region", name_of(*region));
    }
    fmt::print("{:<15}{:.9f} s\n", "time", seconds_run(system));
    if (system.abilities().frames) {
        fmt::print("{:<15}{}\n", "frames", system.frames());
    }
    fmt::print("{:<15}{}\n", "cycles", port.cycles());
    if (port.now() != port.cycles()) {
        fmt::print("{:<15}{}\n", "master clocks", port.now());
    }
    for (const bus::Stall cause : bus::all_stalls) {
        if (const Tick lost = port.lost(cause); lost > 0) {
            fmt::print("  {:<13}{} lost ({:.2f}%)\n", name(cause), lost,
                       100.0 * static_cast<double>(lost) / static_cast<double>(port.now()));
        }
    }
    int shown = 0;
    for (const platforms::Reading& reading : system.registers()) {
        if (reading.bits > 1) {
            if (shown % 6 == 0) {
                fmt::print("{}{:<14}", shown == 0 ? "" : "\n", shown == 0 ? "registers" : "");
            }
            fmt::print(" {}=${:0{}X}", reading.name, reading.get(), (reading.bits + 3) / 4);
            ++shown;
        }
    }
    fmt::print("\n");
    if (!request.until.empty()) {
        fmt::print("{:<15}{}\n", "until", outcome.until_met ? "met" : "NOT met");
    }
    if (const auto& trace = outcome.trace) {
        fmt::print(
            "{:<15}{} to {}{}\n", "wave", waves::format_time(trace->from), waves::format_time(trace->to),
            trace->trigger == trace->from ? "" : ", triggered at " + waves::format_time(trace->trigger));
    }
    if (outcome.fault) {
        fmt::print("{:<15}{}\n", "fault", *outcome.fault);
    }
    for (std::size_t i = 0; i < outcome.values.size(); ++i) {
        const std::optional<std::int64_t> value = outcome.values[i];
        fmt::print("{} = {}\n", request.prints[i], value ? fmt::format("{0} (${0:X})", *value) : "undefined");
    }
}

} // namespace

void add_run(CLI::App& app) {
    const auto options = std::make_shared<RunOptions>();
    CLI::App& command = *app.add_subcommand("run", "Run a whole program on a console or a bare CPU");
    add_run_options(command, options->request);
    command.add_option("--print", options->request.prints, "Show this expression's value at the end")
        ->allow_extra_args(false)
        ->type_name("EXPR");
    CLI::Option* const decode =
        command
            .add_option("--decode", options->request.decoders,
                        "Put the sound ports' traffic into words: boot, whittaker-3.1 ...")
            ->allow_extra_args(false)
            ->delimiter(',')
            ->type_name("PROTOCOL");
    command
        .add_option("--decode-log", options->request.decode_log, "Save those words, instead of printing them")
        ->type_name("FILE")
        ->needs(decode);
    command.add_flag("--json", options->json, "Print one JSON object");
    command.footer("Examples:\n"
                   "  cyclescope run game.md --frames 300 --png title.png\n"
                   "  cyclescope run song.spc --seconds 60 --wav song.wav\n"
                   "  cyclescope run test.bin --system flat --cpu 68000 --cycles 10000 --wave test.vcd");
    on_run(command, [options] {
        run::Simulation simulation(options->request);
        const run::Outcome outcome = simulation.run();
        (options->json ? print_run_json : print_run_text)(simulation.system(), options->request, outcome);
        const bool unmet = !options->request.until.empty() && !outcome.until_met;
        const bool untraced = !options->request.wave.empty() && !outcome.trace;
        return unmet || untraced || outcome.fault ? Status::failed : Status::ok;
    });
}

} // namespace cyclescope::cli
