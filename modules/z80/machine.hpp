#pragma once

#include "modules/z80/core.hpp"
#include "modules/z80/pins.hpp"

namespace cyclescope::z80 {

/// The rest of an instruction whose opcode has been fetched. It goes straight on to the next, for `steps` in
/// all at most. The arguments stay in the host's registers meanwhile. After a prefix, IX or IY stands in for
/// HL.
using Instruction = void(Unit& unit, bus::Credit credit, unsigned pc, unsigned steps, std::uint16_t& hl,
                         unsigned last_q);

/// By opcode: with no prefix, and after DD or FD.
extern const std::array<Instruction*, 256> plain_instructions;
extern const std::array<Instruction*, 256> indexed_instructions;

Instruction bit_instruction;         ///< CB
Instruction indexed_bit_instruction; ///< DD CB or FD CB
Instruction extended_instruction;    ///< ED

/// Whether the next step may be anything but a new instruction.
constexpr bool needs_attention(const State& state) {
    return state.last.event != Event::none || state.int_line || state.nmi_edge;
}

/// The machine cycles that instructions are made of. Private to the core.
///
/// One exists for the length of an instruction. Its `pc` and `credit` stand for those of the State and the
/// Port until finish().
struct Machine {
    Unit& unit;
    bus::Credit credit;
    std::uint16_t pc;
    unsigned steps;
    unsigned last_q; ///< State::Aftermath::q of the step before
    State& state = unit.state;
    bus::Port& port = unit.port;

    void finish() const {
        state.pc = pc;
        port.credit = credit;
    }

    /// Hands over to `code`, by a call that the compiler makes a jump.
    void execute(Instruction* code, std::uint16_t& hl) const { code(unit, credit, pc, steps, hl, last_q); }

    /// Fetches and runs what follows DD or FD.
    void execute_indexed(std::uint16_t& index) {
        const std::uint8_t opcode = fetch_opcode();
        execute(indexed_instructions[opcode], index);
    }

    /// Goes on to the next instruction if it can be fetched inline, or else returns to the Core.
    void dispatch() {
        std::uint8_t* opcode = nullptr;
        if (--steps == 0 || !try_m1(pc, opcode)) [[unlikely]] {
            finish();
            return;
        }
        ++pc;
        last_q = state.last.q;
        state.last = {};
        execute(plain_instructions[*opcode], state.hl);
    }

    /// Ends the instruction with an event, which the Core then deals with.
    void raise(Event event) {
        state.last.event = event;
        steps = 1;
    }

    /// An M1 cycle: a read and a refresh, in four T-states.
    std::uint8_t m1(bus::Access kind, std::uint16_t address) {
        if (std::uint8_t* memory = nullptr; try_m1(address, memory)) [[likely]] {
            return *memory;
        }
        ++state.refresh_count;
        return transact(kind, address, 0xFF, 4, refresh_address());
    }

    std::uint8_t fetch_opcode() { return m1(bus::Access::opcode, pc++); }

    /// The chip adds two wait states, in which a chain of devices settles who answers.
    std::uint8_t acknowledge() {
        ++state.refresh_count;
        return transact(bus::Access::acknowledge, pc, 0xFF, 6, refresh_address());
    }

    std::uint8_t fetch() { return load(bus::Access::fetch, port.fetch_pages, pc++); }
    std::uint8_t read(std::uint16_t address) { return load(bus::Access::read, port.read_pages, address); }

    void write(std::uint16_t address, std::uint8_t value) {
        std::uint8_t* memory = nullptr;
        if (bus::Port::try_access<16>(credit, port.write_pages, address, memory)) {
            *memory = value;
        } else {
            call_out([&] { write_slowly(port, address, value); });
        }
    }

    std::uint8_t input(std::uint16_t address) { return transact(bus::Access::io_read, address, 0xFF, 4); }
    void output(std::uint16_t address, std::uint8_t value) {
        transact(bus::Access::io_write, address, value, 4);
    }

    /// A machine cycle with no transfer. The pins keep `address`, the last one that they showed.
    void idle(unsigned clocks, std::uint16_t address) {
        if (!port.try_idle(credit, clocks)) [[unlikely]] {
            transact(bus::Access::idle, address, 0, clocks);
        }
    }

    /// Lengthens the machine cycle that has just ended.
    void extend(unsigned clocks, std::uint16_t address) {
        if (!port.try_idle(credit, clocks)) [[unlikely]] {
            transact(bus::Access::idle, address, 0, clocks, extension);
        }
    }

    void extend_m1(unsigned clocks) { extend(clocks, refresh_address()); }

    /// Of the latest M1 cycle. R counts up after it has been put out.
    std::uint16_t refresh_address() const {
        return state.i << 8 | state.r_bit7 | ((state.refresh_count - 1) & 0x7F);
    }

    std::uint16_t fetch_word() {
        const unsigned low = fetch();
        return fetch() << 8 | low;
    }

    std::uint16_t read_word(std::uint16_t address) {
        const unsigned low = read(address);
        return read(address + 1) << 8 | low;
    }

    void push(std::uint16_t value) {
        write(--state.sp, value >> 8);
        write(--state.sp, value);
    }

    std::uint16_t pop() {
        state.sp += 2;
        return read_word(state.sp - 2);
    }

    void jump(std::uint16_t target) {
        state.wz = target;
        pc = target;
    }

    void call(std::uint16_t target) {
        push(pc);
        jump(target);
    }

    /// LD rr,(nn) and LD (nn),rr.
    void transfer_word(std::uint16_t& pair, bool to_register) {
        const std::uint16_t address = fetch_word();
        state.wz = address + 1;
        if (to_register) {
            pair = read_word(address);
        } else {
            write(address, pair);
            write(address + 1, pair >> 8);
        }
    }

    /// The seven T-states in which a 16-bit sum goes through the 8-bit ALU.
    void await_sum(std::uint16_t augend) {
        idle(4, refresh_address());
        idle(3, refresh_address());
        state.wz = augend + 1;
    }

    /// BC, DE, `hl` or SP, by their numbers in an opcode.
    std::uint16_t& pair(unsigned number, std::uint16_t& hl) const {
        return number == 0 ? state.bc : number == 1 ? state.de : number == 2 ? hl : state.sp;
    }

    /// B, C, D, E, the halves of `hl`, or with 7 A. Number 6 stands for memory, and is the caller's business.
    std::uint8_t get(unsigned number, std::uint16_t& hl) const {
        return number == 7 ? state.a : pair(number / 2, hl) >> (number % 2 == 0 ? 8 : 0);
    }

    void set(unsigned number, std::uint16_t& hl, std::uint8_t value) const {
        if (number == 7) {
            state.a = value;
            return;
        }
        std::uint16_t& both = pair(number / 2, hl);
        both = number % 2 == 0 ? value << 8 | (both & 0x00FF) : (both & 0xFF00) | value;
    }

private:
    bool try_m1(std::uint16_t address, std::uint8_t*& memory) {
        bus::Credit left = credit;
        if (!port.try_idle(left) || !bus::Port::try_access<16>(left, port.fetch_pages, address, memory)) {
            return false;
        }
        credit = left;
        ++state.refresh_count;
        return true;
    }

    std::uint8_t load(bus::Access kind, const bus::PageTable& pages, std::uint16_t address) {
        std::uint8_t* memory = nullptr;
        if (bus::Port::try_access<16>(credit, pages, address, memory)) {
            return *memory;
        }
        std::uint8_t data = 0;
        call_out([&] { data = load_slowly(port, kind, address); });
        return data;
    }

    std::uint8_t transact(bus::Access kind, std::uint16_t address, std::uint8_t data, std::uint16_t clocks,
                          std::uint16_t pins = 0) {
        call_out([&] { data = transact(port, kind, address, data, clocks, pins); });
        return data;
    }

    template <class Action>
    void call_out(Action action) {
        finish();
        action();
        credit = port.credit;
        steps = needs_attention(state) ? 1 : steps; // the Handler may have moved an input
    }

    [[gnu::noinline]] static std::uint8_t load_slowly(bus::Port& port, bus::Access kind,
                                                      std::uint16_t address) {
        return port.try_tap_read(address, 1, kind) ? port.open_bus
                                                   : transact(port, kind, address, 0xFF, 3, 0);
    }

    [[gnu::noinline]] static void write_slowly(bus::Port& port, std::uint16_t address, std::uint8_t value) {
        if (!port.try_tap_write(address, 1, bus::Access::write, value)) {
            transact(port, bus::Access::write, address, value, 3, 0);
        }
    }

    [[gnu::noinline]] static std::uint8_t transact(bus::Port& port, bus::Access kind, std::uint16_t address,
                                                   std::uint8_t data, std::uint16_t clocks,
                                                   std::uint16_t pins) {
        bus::BusCycle cycle{.address = address, .data = data, .kind = kind, .pins = pins, .clocks = clocks};
        // Inline cycles do not keep the last data, so the data pins are taken to be pulled up.
        port.open_bus = 0xFF;
        port.transact(cycle);
        return cycle.data;
    }
};

/// Makes an Instruction of a function that lists its machine cycles.
template <void (*body)(Machine&, std::uint16_t& hl)>
[[gnu::flatten]] void instruction(Unit& unit, bus::Credit credit, unsigned pc, unsigned steps,
                                  std::uint16_t& hl, unsigned last_q) {
    Machine cpu{unit, credit, static_cast<std::uint16_t>(pc), steps, last_q};
    body(cpu, hl);
    cpu.dispatch();
}

} // namespace cyclescope::z80
