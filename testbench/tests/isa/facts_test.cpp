// Proofs sweep only the lanes that the facts call read, so the facts are checked against the cores
// themselves.

#include "modules/m68000/core.hpp"
#include "modules/m68000/isa/isa.hpp"
#include "modules/spc700/core.hpp"
#include "modules/spc700/isa/isa.hpp"
#include "modules/w65c816/core.hpp"
#include "modules/w65c816/isa/isa.hpp"
#include "testbench/tests/harness/harness.hpp"

#include <random>

using namespace cyclescope;

namespace {

constexpr std::uint32_t code_address = 0x4000;
using Code = std::array<std::uint8_t, 10>;

/// One instruction, with noise at every other address.
class NoiseBus : public bus::Handler {
public:
    explicit NoiseBus(bus::Geometry geometry) : port(*this, geometry) {}

    bus::Response transact(bus::BusCycle& cycle) override {
        if (cycle.kind != bus::Access::idle && !bus::is_write(cycle.kind)) {
            cycle.data =
                cycle.bytes == 2 ? byte(cycle.address) << 8 | byte(cycle.address + 1) : byte(cycle.address);
        }
        // An odd vector would end in a second exception.
        cycle.data &= cycle.kind == bus::Access::vector ? ~1U : ~0U;
        port.spend(cycle.clocks);
        cycles.push_back(cycle);
        return bus::Response::done;
    }

    bus::Port port;
    Code code{};
    std::uint32_t seed = 0;
    std::vector<bus::BusCycle> cycles;

private:
    std::uint8_t byte(std::uint32_t address) const {
        return address - code_address < code.size() ? code[address - code_address]
                                                    : (address + seed) * 0x9E3779B1 >> 24;
    }
};

template <class Core, class State>
class FactChecker {
public:
    using Register = bus::Register<State>;

    FactChecker(const isa::InstructionSet& set, bus::Geometry geometry, std::span<const Register> registers)
        : set_(set), bus_(geometry), core_(bus_.port),
          pc_(*std::ranges::find(registers, "pc", &Register::name)) {
        for (const isa::Lane& lane : set.lanes) {
            const auto found = std::ranges::find(registers, lane.name, &Register::name);
            BOOST_REQUIRE_MESSAGE(found != registers.end(), "the core has no register " << lane.name);
            registers_.push_back(*found);
        }
    }

    /// Half of the values are small, so that zero results and zero counts turn up.
    std::uint32_t noise() {
        const std::uint32_t bits = random_();
        return random_() % 2 == 0 ? bits : bits % 3 - 1;
    }

    void scramble(State& state, isa::Lanes lanes) {
        for (std::size_t i = 0; i < registers_.size(); ++i) {
            if ((lanes >> i & 1) != 0) {
                const std::uint32_t mask = set_.lanes[i].mask;
                registers_[i].set(state, (registers_[i].get(state) & ~mask) | (noise() & mask));
            }
        }
        pc_.set(state, code_address);
    }

    Code random_code() {
        Code code{};
        std::ranges::generate(code, [this] { return noise(); });
        return code;
    }

    /// Runs the instruction from `first`, and again with other values in all the lanes that it does not read.
    /// `faulted` tells whether an exception led to a state.
    void check(const Code& code, const State& first, isa::Mode mode,
               bool (*faulted)(const State&) = never_faults) {
        const isa::Facts facts = set_.facts(code, code_address, mode);
        State second = first;
        scramble(second, ~facts.reads);
        bus_.code = code;
        bus_.seed = random_();
        const State first_end = run(first);
        const std::vector<bus::BusCycle> first_cycles = bus_.cycles;
        const State second_end = run(second);

        const auto require = [&](bool holds, std::string_view what, std::string_view lane = "") {
            if (!holds) {
                BOOST_FAIL(set_.disassemble(code, code_address, mode).text
                           << ": " << what << lane << " (m " << mode.m << ", x " << mode.x << ", e " << mode.e
                           << ')');
            }
        };
        require(faulted(first_end) == faulted(second_end), "only one run faults");
        if (faulted(first_end) && facts.flow != isa::Flow::trap) {
            return;
        }
        require(first_cycles == bus_.cycles, "the bus cycles differ");
        const std::uint32_t next = pc_.get(first_end);
        require(next == pc_.get(second_end), "the next address differs");
        const bool falls_through = next == code_address + facts.length;
        const bool at_target = facts.target && ((next ^ *facts.target) & 0xFFFFFF) == 0;
        require(facts.flow != isa::Flow::next || falls_through, "the length is wrong");
        require(!facts.target || at_target || (facts.flow == isa::Flow::branch && falls_through),
                "the target is wrong");
        for (std::size_t i = 0; i < registers_.size(); ++i) {
            const auto lane = [&](const State& state) {
                return registers_[i].get(state) & set_.lanes[i].mask;
            };
            const bool kept = lane(first) == lane(first_end) && lane(second) == lane(second_end);
            const bool agrees = lane(first_end) == lane(second_end);
            const bool written = (facts.writes >> i & 1) != 0;
            require(written ? agrees : kept || (agrees && (facts.changes >> i & 1) != 0), "wrong about ",
                    set_.lanes[i].name);
        }
    }

    /// Runs the instruction from `first`, and again with other memory and other values in the `free` lanes.
    void check_variation(const Code& code, const State& first, isa::Mode mode, isa::Lanes free,
                         bool (*faulted)(const State&) = never_faults) {
        const isa::Facts facts = set_.facts(code, code_address, mode);
        if (facts.can_vary() || facts.flow == isa::Flow::trap) {
            return;
        }
        State second = first;
        scramble(second, free);
        bus_.code = code;
        const auto time_and_destination = [&](const State& start) {
            bus_.seed = random_();
            const std::uint64_t before = bus_.port.cycles();
            const State end = run(start);
            const std::uint32_t next = facts.flow == isa::Flow::returns ? 0 : pc_.get(end);
            return faulted(end) ? std::nullopt : std::optional(std::pair(bus_.port.cycles() - before, next));
        };
        const auto one = time_and_destination(first);
        const auto other = time_and_destination(second);
        if (one && other && one != other) {
            BOOST_FAIL(set_.disassemble(code, code_address, mode).text << " varies with data");
        }
    }

private:
    static bool never_faults(const State& /*state*/) { return false; }

    State run(const State& start) {
        bus_.cycles.clear();
        bus_.port.open_bus = 0;
        core_.state() = start;
        core_.step();
        return core_.state();
    }

    const isa::InstructionSet& set_;
    NoiseBus bus_;
    Core core_;
    Register pc_;
    std::vector<Register> registers_; ///< of each lane
    std::mt19937 random_{1};
};

constexpr isa::Lanes all_lanes = ~isa::Lanes{0};

isa::Lanes lanes_named(const isa::InstructionSet& set, std::string_view name) {
    isa::Lanes lanes = 0;
    for (std::size_t i = 0; i < set.lanes.size(); ++i) {
        lanes |= set.lanes[i].name == name ? isa::Lanes{1} << i : 0;
    }
    return lanes;
}

/// The bits of a register that an instruction reads.
std::uint32_t bits_read(const isa::InstructionSet& set, std::vector<std::uint8_t> code, std::string_view name,
                        isa::Mode mode = {}) {
    const isa::Lanes lanes = set.facts(code, 0, mode).reads & lanes_named(set, name);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < set.lanes.size(); ++i) {
        bits |= (lanes >> i & 1) != 0 ? set.lanes[i].mask : 0;
    }
    return bits;
}

} // namespace

BOOST_AUTO_TEST_CASE(w65c816_facts_agree_with_the_core) {
    const isa::InstructionSet& set = w65c816::instruction_set();
    const auto registers = w65c816::registers();
    FactChecker<w65c816::Core, w65c816::State> checker(set, w65c816::geometry, registers);
    const isa::Lanes widths =
        lanes_named(set, "flag.e") | lanes_named(set, "flag.m") | lanes_named(set, "flag.x");
    for (const isa::Mode mode :
         {isa::Mode{true, true, true}, {true, true}, {true, false}, {false, true}, {false, false}}) {
        for (unsigned round = 0; round < 256 * 40; ++round) {
            w65c816::State state;
            for (const auto& [name, value] :
                 {std::pair{"flag.e", mode.e}, {"flag.m", mode.m}, {"flag.x", mode.x}}) {
                std::ranges::find(registers, name, &bus::Register<w65c816::State>::name)->set(state, value);
            }
            checker.scramble(state, ~widths);
            Code code = checker.random_code();
            code[0] = round;
            checker.check(code, state, mode);
            checker.check_variation(code, state, mode, ~(widths | lanes_named(set, "D")));
        }
    }
}

BOOST_AUTO_TEST_CASE(spc700_facts_agree_with_the_core) {
    FactChecker<spc700::Core, spc700::State> checker(spc700::instruction_set(), spc700::geometry,
                                                     spc700::registers());
    for (unsigned round = 0; round < 256 * 200; ++round) {
        spc700::State state;
        checker.scramble(state, all_lanes);
        Code code = checker.random_code();
        code[0] = round;
        checker.check(code, state, {});
        checker.check_variation(code, state, {}, all_lanes);
    }
}

BOOST_AUTO_TEST_CASE(m68000_facts_agree_with_the_core) {
    using m68000::State;
    std::vector registers(m68000::registers().begin(), m68000::registers().end());
    registers.insert(registers.begin(), {"usp", 32, [](const State& state) { return state.other_sp; },
                                         [](State& state, std::uint32_t value) { state.other_sp = value; }});
    FactChecker<m68000::Core, State> checker(m68000::instruction_set(), m68000::geometry, registers);
    for (unsigned round = 0; round < 0x10000 * 3; ++round) {
        State state;
        checker.scramble(state, all_lanes);
        Code code = checker.random_code();
        // An odd address would end most instructions early.
        for (unsigned i = 0; i < 16 && round >= 0x10000; ++i) {
            state.r[i] &= ~1U;
            code[i % 4 * 2 + 3] &= ~1U;
        }
        state.system &= ~State::trace_bit;
        code[0] = round >> 8;
        code[1] = round;
        state.ir = round;
        state.irc = code[2] << 8 | code[3];
        const auto faulted = [](const State& end) {
            return end.event != m68000::Event::none && end.event != m68000::Event::stopped;
        };
        checker.check(code, state, {}, faulted);
        if (round >= 0x20000) {
            checker.check_variation(code, state, {}, ~lanes_named(m68000::instruction_set(), "sr"), faulted);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_core_and_the_table_agree_on_legal_68000_opcodes) {
    NoiseBus memory(m68000::geometry);
    m68000::Core core(memory.port);
    unsigned legal = 0;
    for (unsigned opcode = 0; opcode < 0x10000; ++opcode) {
        core.state() = {.pc = code_address, .ir = static_cast<std::uint16_t>(opcode)};
        core.step();
        memory.cycles.clear();
        using enum m68000::Event;
        const m68000::Event event = core.state().event;
        const bool refused =
            opcode != 0x4AFC && (event == illegal_instruction || event == line_a || event == line_f);
        if (m68000::is_legal(opcode) == refused) {
            BOOST_FAIL("they disagree on opcode " << std::hex << opcode);
        }
        legal += refused ? 0 : 1;
    }
    BOOST_TEST(legal == 45816);
}

BOOST_AUTO_TEST_CASE(only_the_bits_that_matter_are_read) {
    const isa::InstructionSet& m68k = m68000::instruction_set();
    BOOST_TEST(bits_read(m68k, {0x12, 0x00}, "d0") == 0xFF);               // move.b d0,d1
    BOOST_TEST(bits_read(m68k, {0x12, 0x00}, "d1") == 0);                  //
    BOOST_TEST(bits_read(m68k, {0xC0, 0xC1}, "d0") == 0xFFFF);             // mulu.w d1,d0
    BOOST_TEST(bits_read(m68k, {0xE3, 0xA8}, "d1") == 0x3F);               // lsl.l d1,d0
    BOOST_TEST(bits_read(m68k, {0x03, 0xC0}, "d1") == 0x1F);               // bset d1,d0
    BOOST_TEST(bits_read(m68k, {0x08, 0x00, 0x00, 0x09}, "d0") == 0xFF00); // btst #9,d0
    BOOST_TEST(bits_read(m68k, {0x02, 0x40, 0x00, 0x0F}, "d0") == 0x1F);   // andi.w #$F,d0
    const isa::InstructionSet& snes = w65c816::instruction_set();
    BOOST_TEST(bits_read(snes, {0x0A}, "C") == 0xFF);                           // asl
    BOOST_TEST(bits_read(snes, {0xAA}, "C", {.x = false}) == 0xFFFF);           // tax
    BOOST_TEST(bits_read(snes, {0x29, 0xFF, 0x00}, "C", {.m = false}) == 0xFF); // and #$00FF
    BOOST_TEST(bits_read(snes, {0x0A}, "flag.c") == 0);
}

BOOST_AUTO_TEST_CASE(plain_instructions_do_not_vary) {
    const auto varies = [](const isa::InstructionSet& set, std::vector<std::uint8_t> code) {
        return set.facts(code, 0, {}).can_vary();
    };
    const isa::InstructionSet& m68k = m68000::instruction_set();
    BOOST_TEST(!varies(m68k, {0xD0, 0x81}));                             // add.l d1,d0
    BOOST_TEST(!varies(m68k, {0xE5, 0x88}));                             // lsl.l #2,d0
    BOOST_TEST(!varies(m68k, {0x03, 0x00}));                             // btst d1,d0
    BOOST_TEST(!varies(m68k, {0x60, 0x02}));                             // bra.s
    BOOST_TEST(!varies(w65c816::instruction_set(), {0x9C, 0x00, 0x21})); // stz a
    BOOST_TEST(!varies(spc700::instruction_set(), {0x9E}));              // div ya,x
}
