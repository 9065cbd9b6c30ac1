#include "testbench/measure/listing.hpp"

#include "testbench/measure/text.hpp"

namespace cyclescope::measure {
namespace {

/// Lines by their address on the bus.
using LineMap = std::map<std::uint32_t, Line>;

char letter_of(bus::Access kind) {
    switch (kind) {
    case bus::Access::opcode:
    case bus::Access::fetch: return 'f';
    case bus::Access::read: return 'r';
    case bus::Access::write: return 'w';
    case bus::Access::vector: return 'v';
    case bus::Access::idle: return '-';
    default: return 'd';
    }
}

/// Books one run's time to its lines.
class LineProbe : public bus::Probe {
public:
    LineProbe(const Experiment& experiment, Machine& machine, LineMap& lines, Activity Line::* column)
        : experiment_(experiment), machine_(machine), lines_(lines), column_(column) {}

    void on_instruction(Tick /*now*/) override {
        close();
        const Status status = machine_.processor().status();
        Line& line = line_at(status);
        if (machine_.progress().timing) {
            open_ = &(line.*column_);
            ++open_->count;
            start_cycles_ = machine_.port().cycles();
            start_tick_ = machine_.port().now();
        }
    }

    void on_cycle(const bus::BusCycle& cycle, bus::Response /*response*/, Tick /*start*/,
                  Tick /*end*/) override {
        constexpr std::size_t longest = 96;
        if (open_ != nullptr && open_->count == 1 && open_->bus.size() < longest) {
            // The 68000 idles two clocks at a time.
            const unsigned clocks_each = experiment_.request.cpu == isa::Cpu::m68000 ? 2 : 1;
            open_->bus.append(cycle.kind == bus::Access::idle ? cycle.clocks / clocks_each : 1,
                              letter_of(cycle.kind));
        }
    }

    void close() {
        if (open_ != nullptr) {
            open_->cycles += machine_.port().cycles() - start_cycles_;
            open_->master_clocks += machine_.port().now() - start_tick_;
            open_ = nullptr;
        }
    }

private:
    Line& line_at(Status status) {
        const std::uint32_t address = machine_.code().home_of(status.pc);
        const auto [entry, is_new] = lines_.try_emplace(address);
        if (is_new) {
            const InstructionBytes bytes = machine_.code().current_bytes(status.pc);
            const isa::Disassembly found =
                experiment_.architecture.instructions.disassemble(bytes, status.pc, mode_of(status.mode));
            entry->second = {address,
                             {bytes.begin(), bytes.begin() + found.length},
                             found.text,
                             experiment_.subjects[0].locate(address)};
        }
        return entry->second;
    }

    const Experiment& experiment_;
    Machine& machine_;
    LineMap& lines_;
    Activity Line::* column_;
    Activity* open_ = nullptr;
    std::uint64_t start_cycles_ = 0;
    Tick start_tick_ = 0;
};

void book_run(Findings& findings, const Position& position, LineMap& lines, Activity Line::* column) {
    Machine& machine = findings.trial.machine();
    LineProbe probe(findings.experiment, machine, lines, column);
    findings.run_again(position, [&] { machine.port().attach(probe); });
    probe.close();
    machine.port().detach(probe);
}

Line::Branch branch_of(std::uint16_t visits) {
    if ((visits & visit::branch) == 0) {
        return Line::Branch::none;
    }
    if ((visits & visit::went_elsewhere) == 0) {
        return Line::Branch::never_taken;
    }
    return (visits & visit::fell_through) == 0 ? Line::Branch::always_taken : Line::Branch::both_ways;
}

/// The assembler cannot always know the 65816's widths, and the CPU then runs other instructions than the
/// source shows.
void check_length(Result& result, const Line& line, std::uint16_t visits, const Tally& tally) {
    const unsigned lengths = visits & -visit::of_length(1);
    const bool immediate =
        result.cpu == isa::Cpu::w65c816 && !line.data && line.text.find('#') != std::string::npos;
    if (!immediate || lengths == visit::of_length(line.bytes.size()) ||
        std::ranges::binary_search(tally.written_bytes, line.address)) {
        return;
    }
    const std::string cause = std::string("this is assembled for ") +
                              (line.bytes.size() == 2 ? "an 8" : "a 16") + "-bit register, but ";
    if ((lengths & visit::of_length(line.bytes.size())) == 0) {
        throw InputError(
            line.where, cause + "runs with the other width; add REP or SEP, or give --set flag.m and flag.x");
    }
    result.warnings.emplace_back(
        InputError(line.where, cause + "runs with the other width for some inputs").what());
}

} // namespace

void add_listing(Result& result, Findings& findings) {
    const Experiment& experiment = findings.experiment;
    LineMap lines;
    for (const assembler::Item& item : experiment.subjects[0].program.listing) {
        const std::uint32_t address = item.address & experiment.architecture.address_mask;
        if (!item.bytes.empty()) {
            lines[address] = {address, item.bytes, item.text, item.where,
                              item.kind == assembler::Item::Kind::data};
        }
    }
    if (result.cycles) {
        book_run(findings, findings.first_with(&Outcome::cycles, result.cycles->max), lines, &Line::worst);
        if (result.cycles->min != result.cycles->max) {
            book_run(findings, findings.first_with(&Outcome::cycles, result.cycles->min), lines, &Line::best);
        }
    }
    for (auto& [address, line] : lines) {
        line.best = result.cycles && result.cycles->min == result.cycles->max ? line.worst : line.best;
        if (const auto found = findings.tally.visits.find(address); found != findings.tally.visits.end()) {
            check_length(result, line, found->second, findings.tally);
        }
        result.lines.push_back(std::move(line));
    }
    add_visits(result, findings.tally);
}

void add_visits(Result& result, const Tally& tally) {
    for (Line& line : result.lines) {
        if (const auto found = tally.visits.find(line.address); found != tally.visits.end()) {
            const Line::Branch branch = branch_of(found->second);
            line.branch = !line.reached || line.branch == branch ? branch : Line::Branch::both_ways;
            line.reached = true;
        }
    }
}

} // namespace cyclescope::measure
