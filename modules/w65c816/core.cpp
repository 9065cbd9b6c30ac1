#include "modules/w65c816/core.hpp"

#include "modules/w65c816/addressing.hpp"
#include "modules/w65c816/opcodes.hpp"

#include <bit>

namespace cyclescope::w65c816 {
namespace {

constexpr bus::Credit one_step = -1;
constexpr bus::Credit while_in_credit = 0;

/// Data sheet, tables 5-2 and 5-3.
constexpr Word vector_of(Event exception, bool emulation) {
    switch (exception) {
    case Event::cop: return emulation ? 0xfff4 : 0xffe4;
    case Event::brk: return emulation ? 0xfffe : 0xffe6;
    case Event::abort: return emulation ? 0xfff8 : 0xffe8;
    case Event::nmi: return emulation ? 0xfffa : 0xffea;
    case Event::irq: return emulation ? 0xfffe : 0xffee;
    default: return 0xfffc;
    }
}

} // namespace

void Core::reset() {
    state_.lines.reset_latched = true;
    step();
}

void Core::step() {
    advance(one_step, nullptr);
}

void Core::run() {
    advance(while_in_credit, nullptr);
}

void Core::follow(bus::Route& route) {
    advance(one_step, &route);
}

[[gnu::always_inline]] inline void Core::advance(bus::Credit stop, bus::Route* route) {
    port_.begin();
    do {
        mode_pins_ = mode_pins(state_);
        const bool quiet = std::bit_cast<std::uint64_t>(state_.lines) == 0 && !state_.halted() && !watching_;
        if (quiet || !attend(stop)) [[likely]] {
            state_.event = Event::none;
            interpreters[mode_pins_ / pin::x](*this, stop, route);
            if (state_.event != Event::none) [[unlikely]] {
                finish();
            }
        }
        if (abandoned_) [[unlikely]] {
            undone_.lines = state_.lines;
            undone_.event = state_.event;
            state_ = undone_;
            abandoned_ = false;
            state_.lines.due = Event::abort;
        }
    } while ((port_.credit | stop) >= 0);
}

/// Takes a step that is no instruction, if one is called for.
bool Core::attend(bus::Credit stop) {
    const Lines& lines = state_.lines;
    watch_lines();
    if (lines.reset_latched) {
        enter(Event::reset);
    } else if (state_.halted()) {
        halt(stop);
    } else if (lines.due != Event::none) {
        enter(lines.due);
    } else {
        return false;
    }
    return true;
}

/// Runs the rest of an instruction that was handed over after its opcode.
void Core::finish() {
    if (state_.event == Event::brk || state_.event == Event::cop) {
        enter(state_.event);
    } else if (state_.event == Event::stopped) {
        BusUnit c(*this);
        ++c.pc;
        c.look_ahead(2);
        c.close();
    } else if (state_.event == Event::waiting) {
        const Word next = state_.pc + 1;
        wait_cycle(next, 0);
        wait_cycle(next, 0);
        state_.pc = next;
    }
}

/// Data sheet, table 5-7: cases 22a and 22j.
void Core::enter(Event exception) {
    State& r = state_;
    const bool by_opcode = exception == Event::brk || exception == Event::cop;
    r.event = exception;
    if (exception == Event::reset) {
        r.set_e(true);
        r.d = 0;
        r.db = 0;
        r.pb = 0;
        r.lines = {.irq = r.lines.irq, .nmi = r.lines.nmi, .reset = r.lines.reset};
        mode_pins_ = mode_pins(r);
        if (r.lines.reset) {
            transact({.address = r.address()});
            r.lines.reset_latched = true;
            return;
        }
    }
    r.lines.nmi_latched = r.lines.nmi_latched && exception != Event::nmi;
    r.lines.abort_latched = r.lines.abort_latched && exception != Event::abort;

    BusUnit c(*this);
    if (by_opcode) {
        ++c.pc;
        c.fetch_late();
    } else {
        c.read<1>({r.address(), in_bank}, purpose::discarded_opcode);
        c.look_ahead(1);
    }
    Stack stack(c.r.s, r.e, true);
    if (exception == Event::reset) {
        stack.skip(c);
        stack.skip(c);
        stack.skip(c);
    } else {
        if (!r.e) {
            stack.push<1>(c, r.pb);
        }
        stack.push<2>(c, c.pc);
        stack.push<1>(c, r.e && !by_opcode ? r.p() & ~flag::x : r.p());
    }
    r.modes = (r.modes | flag::i) & ~flag::d;
    c.pc = c.read<2>({vector_of(exception, r.e), in_bank}, purpose::vector);
    r.pb = 0;
    stack.commit(c);
    c.close();
}

/// One cycle of WAI or STP, and in a run all that fit before the horizon.
void Core::halt(bus::Credit stop) {
    const bool quiet = !state_.lines.irq && !state_.lines.waking;
    if (stop == while_in_credit && port_.credit >= 0 && (quiet || state_.event == Event::stopped)) {
        port_.try_idle(port_.credit, (port_.credit >> 32) / port_.ticks_per_cycle());
    }
    if (state_.event == Event::waiting) {
        wait_cycle(state_.pc, pin::waiting);
    } else {
        BusUnit c(*this);
        c.idle(state_.address(), 1, pin::stopped);
        c.close();
    }
}

/// WAI ends two cycles after it sees an interrupt, masked or not (table 5-7, note 9).
void Core::wait_cycle(std::uint16_t next, std::uint16_t pins) {
    Lines& lines = state_.lines;
    const bool last = lines.waking;
    lines.waking = !last && (lines.irq || lines.nmi_latched);
    BusUnit c(*this);
    c.idle(c.in_program_bank(next), 1, last || lines.waking ? 0 : pins);
    c.close();
    if (last) {
        state_.event = Event::none;
    }
}

/// The inputs are sampled before each cycle, so the sample that counts is the one before an instruction's
/// last. Returns false if the cycle is not to be run.
bool Core::sample_lines() {
    if (state_.lines.reset_latched) {
        abandon();
        return false;
    }
    state_.lines.due = most_urgent();
    watch_lines();
    return true;
}

void Core::take_abort() {
    state_.lines.abort_latched = true;
    abandon();
    watch_lines();
}

Event Core::most_urgent() const {
    const Lines& lines = state_.lines;
    if (lines.abort_latched) {
        return Event::abort;
    }
    if (lines.nmi_latched) {
        return Event::nmi;
    }
    return lines.irq && (state_.modes & flag::i) == 0 ? Event::irq : Event::none;
}

/// Sees every cycle for as long as a sample of the inputs could matter.
void Core::watch_lines() {
    const Lines& lines = state_.lines;
    const bool active = lines.reset_latched || lines.due != Event::none || most_urgent() != Event::none;
    if (active != watching_) {
        watching_ = active;
        port_.watch(bus::Port::Watcher::core, active);
    }
}

void Core::abandon() {
    if (!abandoned_) {
        abandoned_ = true;
        undone_ = state_;
    }
}

void Core::set_irq(bool asserted) {
    state_.lines.irq = asserted;
    watch_lines();
}

void Core::set_nmi(bool asserted) {
    Lines& lines = state_.lines;
    lines.nmi_latched = lines.nmi_latched || (asserted && !lines.nmi);
    lines.nmi = asserted;
    watch_lines();
}

void Core::set_reset(bool asserted) {
    Lines& lines = state_.lines;
    lines.reset = asserted;
    lines.reset_latched = lines.reset_latched || asserted;
    watch_lines();
}

} // namespace cyclescope::w65c816
