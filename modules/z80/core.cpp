#include "modules/z80/machine.hpp"

#include <utility>

namespace cyclescope::z80 {
namespace {

/// Instructions jump to one another this many times at most. That bounds the stack in a build which does not
/// turn their last calls into jumps.
constexpr unsigned longest_chain = 128;

void enter_nmi(Machine& cpu) {
    State& state = cpu.state;
    state.nmi_edge = false;
    state.iff1 = false;
    cpu.m1(bus::Access::opcode, cpu.pc); // and ignores it
    cpu.extend_m1(1);
    cpu.call(0x66);
    cpu.finish();
    state.last.event = Event::nmi;
}

void enter_interrupt(Machine& cpu) {
    State& state = cpu.state;
    state.iff1 = false;
    state.iff2 = false;
    const std::uint8_t answer = cpu.acknowledge();
    if (state.im == 2) {
        cpu.extend_m1(1);
        cpu.push(cpu.pc);
        cpu.jump(cpu.read_word(state.i << 8 | answer));
        cpu.finish();
    } else {
        constexpr std::uint8_t restart_38 = 0xFF;
        cpu.execute(plain_instructions[state.im == 1 ? restart_38 : answer], state.hl);
    }
    if (state.last.event == Event::none) {
        state.last.event = Event::interrupt;
    }
}

/// Runs the step if it is anything but a new instruction.
[[gnu::noinline]] bool run_unusual_step(Unit& unit, State::Aftermath last) {
    State& state = unit.state;
    Machine cpu{unit, unit.port.credit, state.pc, 1, last.q};
    if (last.event == Event::ix_prefix || last.event == Event::iy_prefix) {
        cpu.execute_indexed(last.event == Event::ix_prefix ? state.ix : state.iy);
    } else if (state.nmi_edge) {
        enter_nmi(cpu);
    } else if (state.int_line && state.iff1 && !last.enabled) {
        if (last.read_iff2) {
            state.f &= ~flag::pv;
        }
        enter_interrupt(cpu);
    } else if (last.event == Event::halted) {
        cpu.m1(bus::Access::dummy_read, cpu.pc);
        cpu.finish();
        state.last.event = Event::halted;
    } else {
        return false;
    }
    return true;
}

[[gnu::flatten]] void run_steps(Unit& unit, unsigned most) {
    State& state = unit.state;
    const bool unusual = needs_attention(state);
    const State::Aftermath last = std::exchange(state.last, {});
    if (unusual && run_unusual_step(unit, last)) [[unlikely]] {
        return;
    }
    Machine cpu{unit, unit.port.credit, state.pc, unusual ? 1 : most, last.q};
    const std::uint8_t opcode = cpu.fetch_opcode();
    cpu.execute(plain_instructions[opcode], state.hl);
}

} // namespace

void Core::reset() {
    State& state = unit_.state;
    state.set_af(0xFFFF);
    state.sp = 0xFFFF;
    state.pc = 0;
    state.i = 0;
    state.set_r(0);
    state.im = 0;
    state.iff1 = false;
    state.iff2 = false;
    state.nmi_edge = false;
    state.last = {};
}

void Core::step() {
    unit_.port.begin();
    run_steps(unit_, 1);
}

void Core::run() {
    unit_.port.begin();
    do {
        run_steps(unit_, longest_chain);
    } while (unit_.port.credit >= 0);
}

} // namespace cyclescope::z80
