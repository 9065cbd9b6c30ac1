#include "testbench/measure/processor.hpp"

#include "modules/m68000/tracer.hpp"
#include "modules/spc700/tracer.hpp"
#include "modules/w65c816/tracer.hpp"

namespace cyclescope::measure {
namespace {

/// What is the same for every CPU.
template <class Core, class State, class Tracer>
class ProcessorOf : public Processor {
public:
    explicit ProcessorOf(Core* core)
        : state_(core != nullptr ? core->state() : own_state_), registers_(registers_of(state_)) {
        attach(state_, registers_);
    }

    std::vector<std::string_view> register_names() const override {
        std::vector<std::string_view> names;
        for (const bus::Register<State>& entry : registers_) {
            names.push_back(entry.name);
        }
        return names;
    }

    void recall_prefetch(InstructionBytes& /*bytes*/) const override {}

    std::unique_ptr<bus::Probe> trace(waves::Trace& trace, Frequency clock, bus::Port& port,
                                      bus::Peek peek) override {
        return std::make_unique<Tracer>(trace, "cpu", clock, port, state_, std::move(peek));
    }

    void end_trace(bus::Probe& tracer, Tick now) override { dynamic_cast<Tracer&>(tracer).on_end(now); }

protected:
    State own_state_;
    State& state_;
    std::span<const bus::Register<State>> registers_;
};

class Processor65816 final : public ProcessorOf<w65c816::Core, w65c816::State, w65c816::Tracer> {
public:
    explicit Processor65816(w65c816::Core* core) : ProcessorOf(core) {}

    void jump(std::uint32_t address, const InstructionBytes& /*bytes*/) override { state_.jump(address); }

    StackTop stack_top(std::uint32_t pointer, ModeKey mode, const InstructionBytes& bytes) const override {
        constexpr std::uint8_t rti = 0x40;
        constexpr std::uint8_t rtl = 0x6B;
        const bool emulation = mode_of(mode).e;
        const bool with_bank = bytes[0] == rtl || (bytes[0] == rti && !emulation);
        return {emulation ? 0x100 | ((pointer + 1) & 0xFF) : (pointer + 1) & 0xFFFF,
                bytes[0] == rti ? 1U : 0U, with_bank ? 3U : 2U};
    }

    std::string fault_name(std::uint8_t event) const override {
        switch (static_cast<w65c816::Event>(event)) {
        case w65c816::Event::brk: return "brk";
        case w65c816::Event::cop: return "cop";
        case w65c816::Event::waiting:
        case w65c816::Event::stopped: return "halt";
        default: return "interrupt";
        }
    }
};

class ProcessorSpc700 final : public ProcessorOf<spc700::Core, spc700::State, spc700::Tracer> {
public:
    explicit ProcessorSpc700(spc700::Core* core) : ProcessorOf(core) {}

    void jump(std::uint32_t address, const InstructionBytes& /*bytes*/) override { state_.pc = address; }

    StackTop stack_top(std::uint32_t pointer, ModeKey /*mode*/,
                       const InstructionBytes& bytes) const override {
        constexpr std::uint8_t reti = 0x7F;
        return {0x100 | ((pointer + 1) & 0xFF), bytes[0] == reti ? 1U : 0U, 2};
    }

    std::string fault_name(std::uint8_t event) const override {
        return static_cast<spc700::Event>(event) == spc700::Event::brk ? "brk" : "halt";
    }
};

class Processor68000 final : public ProcessorOf<m68000::Core, m68000::State, m68000::Tracer> {
public:
    explicit Processor68000(m68000::Core* core) : ProcessorOf(core) {}

    void jump(std::uint32_t address, const InstructionBytes& bytes) override {
        state_.place(address, bytes[0] << 8 | bytes[1], bytes[2] << 8 | bytes[3]);
    }

    void recall_prefetch(InstructionBytes& bytes) const override {
        bytes[0] = state_.ir >> 8;
        bytes[1] = state_.ir;
        bytes[2] = state_.irc >> 8;
        bytes[3] = state_.irc;
    }

    StackTop stack_top(std::uint32_t pointer, ModeKey /*mode*/,
                       const InstructionBytes& bytes) const override {
        constexpr std::uint8_t rts_low_byte = 0x75;
        return {pointer & 0xFF'FFFF, bytes[1] == rts_low_byte ? 0U : 2U, 4};
    }

    std::string fault_name(std::uint8_t event) const override {
        const auto which = static_cast<m68000::Event>(event);
        return which == m68000::Event::stopped ? "halt" : std::string(m68000::name(which));
    }
};

} // namespace

std::unique_ptr<Processor> make_processor(isa::Cpu cpu) {
    switch (cpu) {
    case isa::Cpu::w65c816: return std::make_unique<Processor65816>(nullptr);
    case isa::Cpu::spc700: return std::make_unique<ProcessorSpc700>(nullptr);
    case isa::Cpu::m68000: break;
    }
    return std::make_unique<Processor68000>(nullptr);
}

std::unique_ptr<Processor> make_processor(Board& board) {
    const Board::AnyCore core = board.core();
    if (const auto* found = std::get_if<w65c816::Core*>(&core)) {
        return std::make_unique<Processor65816>(*found);
    }
    if (const auto* found = std::get_if<spc700::Core*>(&core)) {
        return std::make_unique<ProcessorSpc700>(*found);
    }
    return std::make_unique<Processor68000>(std::get<m68000::Core*>(core));
}

} // namespace cyclescope::measure
