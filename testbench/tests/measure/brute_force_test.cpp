// Random programs, measured by the engine and by running a bare core on every combination of a few inputs.

#include "modules/m68000/core.hpp"
#include "modules/w65c816/core.hpp"
#include "testbench/tests/measure/snippets.hpp"

using namespace cyclescope;
using namespace cyclescope::test;

namespace {

constexpr std::uint32_t origin = 0x800;

/// Runs by their cycles and by whether the expectation failed.
using Census = std::map<std::pair<std::int64_t, bool>, std::uint64_t>;

/// 4 KiB of RAM at address 0.
template <class Core>
struct Bench : bus::Handler {
    Bench(bus::Geometry geometry, const measure::Request& request) : port(*this, geometry), core(port) {
        const std::vector<std::uint8_t> code =
            assembler::assemble(request.snippet.text, {.cpu = request.cpu, .origin = origin}).image();
        std::ranges::copy(code, ram.begin() + origin);
        end = origin + code.size();
        port.map(0, ram, bus::as_ram);
    }

    bus::Response transact(bus::BusCycle& cycle) override {
        BOOST_REQUIRE(port.serve_plain(cycle));
        return bus::Response::done;
    }

    std::int64_t run() {
        const std::uint64_t start = port.cycles();
        while (core.state().pc != end) {
            core.step();
        }
        return static_cast<std::int64_t>(port.cycles() - start);
    }

    std::vector<std::uint8_t> ram = std::vector<std::uint8_t>(4096);
    bus::Port port;
    Core core;
    std::uint32_t end = 0;
};

/// The engine counts only the inputs that it found, so its counts are scaled up to all of them.
void require_same(const measure::Request& request, const Census& census) {
    const measure::Result result = measure::measure(request);
    std::map<std::int64_t, std::uint64_t> histogram;
    std::uint64_t total = 0;
    std::uint64_t failures = 0;
    for (const auto& [key, runs] : census) {
        histogram[key.first] += runs;
        failures += key.second ? runs : 0;
        total += runs;
    }
    BOOST_TEST_INFO_SCOPE(request.snippet.text);
    BOOST_REQUIRE(result.coverage.exhaustive);
    BOOST_REQUIRE(result.histogram.size() == histogram.size());
    BOOST_REQUIRE(result.failures * total == failures * result.coverage.runs);
    for (const auto& [cycles, runs] : result.histogram) {
        BOOST_REQUIRE(runs * total == histogram[cycles] * result.coverage.runs);
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(random_65816_programs_agree_with_brute_force) {
    const std::vector<std::string> choices{"adc $10",   "sbc #$55",
                                           "rol",       "ror $10",
                                           "lda $10",   "sta $10",
                                           "stz $10",   "lda #$81",
                                           "bit $10",   "cmp $10",
                                           "clc",       "clv",
                                           "pha : pla", "php : plp",
                                           "tsb $10",   "and #0",
                                           "inc $10",   "nop",
                                           "bcc >",     "bvs >",
                                           "bcs >",     "php : pla : and #$41"};
    std::mt19937 random(1);
    for (int round = 0; round < 12; ++round) {
        const measure::Request request =
            with_code(isa::Cpu::w65c816, random_program(random, choices),
                      {.origin = origin, .expect = {"(A + mem8[$10] + flag.c + flag.v + in.flag.c) % 3"}});
        Bench<w65c816::Core> bench(w65c816::geometry, request);
        Census census;
        for (unsigned input = 0; input < 1U << 18; ++input) {
            const bool carry = (input >> 16 & 1) != 0;
            w65c816::State& state = bench.core.state();
            state = {.a = static_cast<std::uint8_t>(input),
                     .pc = origin,
                     .carry = carry,
                     .overflow = input >> 17 != 0};
            bench.ram[0x10] = input >> 8;
            const std::int64_t cycles = bench.run();
            ++census[{cycles,
                      ((state.a & 0xFF) + bench.ram[0x10] + state.carry + state.overflow + carry) % 3 == 0}];
        }
        require_same(request, census);
    }
}

BOOST_AUTO_TEST_CASE(random_68000_programs_agree_with_brute_force) {
    const std::vector<std::string> choices{
        "addx.b d0,d0", "lsl.b d0,d0",   "roxr.b d0,d0",    "asr.b d0,d0",    "negx.b d0", "abcd d0,d0",
        "moveq #3,d0",  "btst #6,d0",    "bchg #1,d0",      "andi.b #$E0,d0", "sgt d0",    "svs d0",
        "tst.b d0",     "andi #$15,ccr", "eori #9,ccr",     "bhi.s >",        "blt.s >",   "bne.s >",
        "bvc.s >",      "nop",           "move.b d0,$10.w", "cmpi.b #9,d0"};
    std::mt19937 random(2);
    for (int round = 0; round < 150; ++round) {
        const measure::Request request = with_code(
            isa::Cpu::m68000, random_program(random, choices),
            {.origin = origin, .expect = {round % 2 == 0 ? "(d0.b + ccr) % 3" : "(d0.b + in.flag.x) % 3"}});
        Bench<m68000::Core> bench(m68000::geometry, request);
        const std::uint8_t* code = &bench.ram[origin];
        Census census;
        for (unsigned input = 0; input < 1U << 13; ++input) {
            m68000::State& state = bench.core.state();
            state.d(0) = input & 0xFF;
            state.set_ccr(input >> 8);
            state.place(origin, code[0] << 8 | code[1], code[2] << 8 | code[3]);
            const std::int64_t cycles = bench.run();
            ++census[{cycles, ((state.d(0) & 0xFF) + (round % 2 == 0 ? state.ccr() : input >> 12)) % 3 == 0}];
        }
        require_same(request, census);
    }
}
