#pragma once

#include "modules/spc700/alu.hpp"
#include "modules/spc700/core.hpp"

namespace cyclescope::spc700 {

// The cycles that the Port could not do inline. A read or a write is first offered to its Tap.
std::uint8_t transact(bus::Port& port, bus::Access kind, std::uint16_t address, std::uint8_t data);
std::uint8_t read_slowly(bus::Port& port, bus::Access kind, std::uint16_t address);
void write_slowly(bus::Port& port, std::uint16_t address, std::uint8_t data);

/// The registers while instructions run, the bus cycles, and the addressing modes. Private to the core.
///
/// Everything is inlined into one function, where this is a local value that lives in the host's registers.
class Datapath {
public:
    Datapath(bus::Port& port, State& state)
        : port_(port), state_(state), credit_(port.credit), alu_(state.psw), pc_(state.pc), a_(state.a),
          x_(state.x), y_(state.y), open_bus_(port.open_bus) {}

    bus::Credit credit() const { return credit_; }

    /// Makes the State and the Port current again.
    [[gnu::always_inline]] void put_back() const {
        port_.credit = credit_;
        port_.open_bus = open_bus_;
        state_.psw = alu_.psw();
        state_.pc = pc_;
        state_.a = a_;
        state_.x = x_;
        state_.y = y_;
    }

protected:
    std::uint16_t ya() const { return y_ << 8 | a_; }
    void set_ya(std::uint16_t value) {
        a_ = value;
        y_ = value >> 8;
    }

    // ---- Bus cycles

    [[gnu::always_inline]] std::uint8_t read(std::uint16_t address, bus::Access kind = bus::Access::read) {
        const bus::PageTable& pages = bus::is_fetch(kind) ? port_.fetch_pages : port_.read_pages;
        std::uint8_t* memory = nullptr;
        if (!bus::Port::try_access<geometry.address_bits>(credit_, pages, address, memory)) [[unlikely]] {
            return slow_cycle(kind, address, 0);
        }
        return open_bus_ = *memory;
    }

    [[gnu::always_inline]] void write(std::uint16_t address, std::uint8_t data) {
        std::uint8_t* memory = nullptr;
        if (!bus::Port::try_access<geometry.address_bits>(credit_, port_.write_pages, address, memory))
            [[unlikely]] {
            slow_cycle(bus::Access::write, address, data);
            return;
        }
        *memory = open_bus_ = data;
    }

    /// No document says what the address pins hold in an idle cycle. Here it is the program counter.
    [[gnu::always_inline]] void idle(unsigned count = 1) {
        if (!port_.try_idle(credit_, count)) [[unlikely]] {
            for (unsigned done = 0; done < count; ++done) {
                slow_cycle(bus::Access::idle, pc_, 0);
            }
        }
    }

    [[gnu::always_inline]] std::uint8_t fetch(bus::Access kind = bus::Access::fetch) {
        return read(pc_++, kind);
    }
    /// The second cycle of an instruction with no operand reads the next byte all the same.
    [[gnu::always_inline]] void dummy_fetch() { read(pc_, bus::Access::dummy_read); }

    [[gnu::always_inline]] std::uint16_t read_word(std::uint16_t address, bus::Access kind) {
        const std::uint8_t low = read(address, kind);
        return low | read(address + 1, kind) << 8;
    }
    /// A word in the direct page wraps within it.
    [[gnu::always_inline]] std::uint16_t read_direct_word(std::uint8_t offset) {
        const std::uint8_t low = read(in_page(offset));
        return low | read(in_page(offset + 1)) << 8;
    }

    [[gnu::always_inline]] void push(std::uint8_t data) { write(0x100 | state_.sp--, data); }
    [[gnu::always_inline]] std::uint8_t pull() { return read(0x100 | ++state_.sp); }
    [[gnu::always_inline]] void push_pc() {
        push(pc_ >> 8);
        push(pc_);
    }
    [[gnu::always_inline]] void pull_pc() {
        const std::uint8_t low = pull();
        pc_ = low | pull() << 8;
    }

    // ---- Addressing modes. Each runs the cycles that form the address.

    std::uint16_t in_page(std::uint8_t offset) const { return (state_.psw & flag::p) << 3 | offset; }

    /// d
    [[gnu::always_inline]] std::uint16_t direct() { return in_page(fetch()); }
    /// d+X and d+Y
    [[gnu::always_inline]] std::uint16_t direct(std::uint8_t index) {
        const std::uint8_t offset = fetch();
        idle();
        return in_page(offset + index);
    }
    /// !a
    [[gnu::always_inline]] std::uint16_t absolute() {
        const std::uint8_t low = fetch();
        return low | fetch() << 8;
    }
    /// !a+X and !a+Y
    [[gnu::always_inline]] std::uint16_t absolute(std::uint8_t index) {
        const std::uint16_t base = absolute();
        idle();
        return base + index;
    }
    /// (X) and (Y)
    [[gnu::always_inline]] std::uint16_t indirect(std::uint8_t index) {
        dummy_fetch();
        return in_page(index);
    }
    /// [d+X]
    [[gnu::always_inline]] std::uint16_t indexed_pointer() { return read_direct_word(direct(x_)); }
    /// [d]+Y as a source
    [[gnu::always_inline]] std::uint16_t pointer_indexed() { return read_direct_word(direct(0)) + y_; }
    /// [d]+Y as a destination, which has its idle cycle later
    [[gnu::always_inline]] std::uint16_t pointer_indexed_for_store() {
        const std::uint16_t base = read_direct_word(fetch());
        idle();
        return base + y_;
    }

    bus::Port& port_;
    State& state_;
    bus::Credit credit_;
    Alu alu_;
    std::uint16_t pc_;
    std::uint8_t a_;
    std::uint8_t x_;
    std::uint8_t y_;

private:
    [[gnu::always_inline]] std::uint8_t slow_cycle(bus::Access kind, std::uint16_t address,
                                                   std::uint8_t data) {
        port_.open_bus = open_bus_;
        port_.credit = credit_;
        if (kind == bus::Access::idle) {
            transact(port_, kind, address, data);
        } else if (kind == bus::Access::write) {
            write_slowly(port_, address, open_bus_ = data);
        } else {
            open_bus_ = read_slowly(port_, kind, address);
        }
        credit_ = port_.credit;
        return open_bus_;
    }

    std::uint8_t open_bus_;
};

} // namespace cyclescope::spc700
