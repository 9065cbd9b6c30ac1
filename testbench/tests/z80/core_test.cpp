#include "modules/z80/core.hpp"
#include "modules/z80/disassembler.hpp"
#include "testbench/tests/harness/harness.hpp"

#include <random>

using namespace cyclescope;

namespace {

/// A Z80 with a program at address 0 and its stack at $8000.
struct Board : bus::Handler {
    explicit Board(const std::vector<std::uint8_t>& program) {
        std::ranges::copy(program, ram.begin());
        port.map(0, ram, bus::as_ram);
        state.sp = 0x8000;
    }

    bus::Response transact(bus::BusCycle& cycle) override {
        if (!port.serve_plain(cycle)) {
            cycle.data = answer;
            port.spend(cycle.clocks);
        }
        return bus::Response::done;
    }

    /// Returns the T-states that it took.
    Tick step() {
        const Tick start = port.now();
        core.step();
        return port.now() - start;
    }

    unsigned pushed() const { return ram[0x7FFF] << 8 | ram[0x7FFE]; }

    std::vector<std::uint8_t> ram = std::vector<std::uint8_t>(0x10000);
    std::uint8_t answer = 0xFF;
    bus::Port port{*this, z80::geometry};
    z80::Core core{port};
    z80::State& state = core.state();
};

constexpr std::uint8_t op_ei = 0xFB;
constexpr std::uint8_t op_halt = 0x76;

} // namespace

BOOST_AUTO_TEST_CASE(each_interrupt_mode_takes_zilogs_time) {
    struct Row {
        std::uint8_t mode, answer;
        unsigned target, t_states;
    };
    for (const Row row : {Row{0, 0xD7, 0x10, 13}, Row{1, 0xD7, 0x38, 13}, Row{2, 0x21, 0x5678, 19}}) {
        Board board({op_ei, 0x00, 0x00});
        board.ram[0x1221] = 0x78;
        board.ram[0x1222] = 0x56;
        board.state.i = 0x12;
        board.state.im = row.mode;
        board.answer = row.answer;
        board.core.set_int(true);
        board.step();
        BOOST_TEST(board.step() == 4U); // the instruction after EI still runs
        BOOST_TEST(board.step() == row.t_states);
        BOOST_TEST(board.state.pc == row.target);
        BOOST_TEST(board.pushed() == 2U);
        BOOST_TEST((!board.state.iff1 && !board.state.iff2));
        BOOST_TEST(board.state.r() == 3);
    }
}

BOOST_AUTO_TEST_CASE(nmi_is_an_edge_and_retn_restores_iff1) {
    Board board({op_ei, op_halt});
    board.ram[0x66] = 0xED;
    board.ram[0x67] = 0x45;
    board.step();
    board.step();
    BOOST_TEST(board.step() == 4U);
    BOOST_TEST((board.state.last.event == z80::Event::halted));
    board.core.set_nmi(true);
    BOOST_TEST(board.step() == 11U);
    BOOST_TEST((board.state.pc == 0x66 && !board.state.iff1 && board.state.iff2));
    board.core.set_nmi(true);
    BOOST_TEST(board.step() == 14U);
    BOOST_TEST((board.state.pc == 2 && board.state.iff1));
}

BOOST_AUTO_TEST_CASE(halt_ignores_a_masked_interrupt_and_goes_on_refreshing) {
    Board board({op_halt});
    board.core.set_int(true);
    board.port.set_horizon(400);
    board.core.run();
    BOOST_TEST(board.state.pc == 1);
    BOOST_TEST(board.state.r() == 100);
}

BOOST_AUTO_TEST_CASE(an_interrupt_after_ld_a_i_clears_the_parity_flag) {
    Board board({op_ei, 0xED, 0x57});
    board.core.set_int(true);
    board.step();
    board.step();
    BOOST_TEST((board.state.f & z80::flag::pv) != 0U);
    board.step();
    BOOST_TEST((board.state.f & z80::flag::pv) == 0U);
}

BOOST_AUTO_TEST_CASE(the_last_prefix_counts_and_none_lets_an_interrupt_in) {
    Board board({0xDD, 0xDD, 0xFD, 0x21, 0x34, 0x12});
    board.step();
    board.core.set_nmi(true);
    board.step();
    board.step();
    BOOST_TEST((board.state.iy == 0x1234 && board.state.ix == 0 && board.state.hl == 0));
    BOOST_TEST(board.port.now() == 22U);
    board.step();
    BOOST_TEST(board.pushed() == 6U);
}

BOOST_AUTO_TEST_CASE(the_disassembler_spells_each_kind_of_operand) {
    const std::vector<std::pair<std::vector<std::uint8_t>, std::string>> rows{
        {{0x18, 0xFE}, "jr $0100"},
        {{0x22, 0x34, 0x12}, "ld ($1234),hl"},
        {{0xDD, 0x36, 0xFB, 0x07}, "ld (ix-$05),$07"},
        {{0xFD, 0x66, 0x02}, "ld h,(iy+$02)"},
        {{0xDD, 0x65}, "ld ixh,ixl"},
        {{0xCB, 0x7E}, "bit 7,(hl)"},
        {{0xFD, 0xCB, 0x01, 0x00}, "rlc (iy+$01),b"},
        {{0xED, 0x7B, 0x00, 0x20}, "ld sp,($2000)"},
        {{0xED, 0xB0}, "ldir"},
    };
    for (const auto& [bytes, text] : rows) {
        BOOST_TEST(z80::disassemble(bytes, 0x100).text == text);
        BOOST_TEST(z80::disassemble(bytes, 0x100).length == bytes.size());
    }
}

BOOST_AUTO_TEST_CASE(the_disassembler_and_the_core_agree_on_lengths) {
    struct Fetches : bus::Probe {
        void on_cycle(const bus::BusCycle& cycle, bus::Response, Tick, Tick) override {
            count += is_fetch(cycle.kind) ? 1 : 0;
        }
        unsigned count = 0;
    } fetches;
    Board board({});
    board.port.attach(fetches);
    std::mt19937 random(80);
    for (int trial = 0; trial < 20000; ++trial) {
        std::generate_n(board.ram.begin(), 4, std::ref(random));
        board.ram[0] = std::array<std::uint8_t, 4>{board.ram[0], 0xDD, 0xED, 0xFD}[trial % 4];
        const isa::Disassembly shown = z80::disassemble(board.ram, 0);
        board.core.reset();
        fetches.count = 0;
        board.step();
        BOOST_TEST_REQUIRE((shown.length == fetches.count || shown.text == "nop"), shown.text);
    }
}

BOOST_AUTO_TEST_CASE(chained_instructions_equal_single_steps) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 40; ++trial) {
        std::vector<std::uint8_t> program(0x10000);
        std::ranges::generate(program, [&] { return random() % 256; });
        std::ranges::replace(program, op_halt, op_ei);
        Board chained(program);
        Board stepped(program);
        stepped.port.watch(bus::Port::Watcher::handler, true);
        for (int stretch = 0; stretch < 20; ++stretch) {
            const Tick horizon = chained.port.now() + 1 + random() % 2000;
            const bool interrupt = random() % 4 == 0;
            for (Board* const board : {&chained, &stepped}) {
                board->core.set_int(interrupt);
                board->port.set_horizon(horizon);
            }
            chained.core.run();
            while (stepped.port.now() < horizon) {
                stepped.step();
            }
        }
        BOOST_TEST(chained.port.now() == stepped.port.now());
        BOOST_TEST((chained.state == stepped.state && chained.ram == stepped.ram), "trial " << trial);
    }
}
