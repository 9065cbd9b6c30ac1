#include "modules/m68000/bus_unit.hpp"

#include <algorithm>

namespace cyclescope::m68000 {

namespace {

using bus::Access;

constexpr BusUnit::Purpose data_write{Access::write, pin::data_space};

/// /IPL must be the same at two falling edges of CLK before the chip believes it.
constexpr unsigned synchroniser_clocks = 2;

} // namespace

BusUnit::BusUnit(bus::Port& bus_port, const Instruction* instructions)
    : clock_cost(bus::cost_of(bus_port.ticks_per_cycle(), 1)), table(instructions), port(bus_port) {}

void BusUnit::idle(bus::Credit overdrawn, unsigned clocks) {
    port.credit = overdrawn + clock_cost * clocks;
    if (shortcut == nullptr || port.credit < 0) {
        signal(0, clocks);
        return;
    }
    const bus::Credit chain_left = chain_after(clocks);
    shortcut->idle(clocks);
    resume_chain(chain_left);
}

std::uint16_t BusUnit::fetch(bus::Credit overdrawn, std::uint32_t address, std::uint32_t pc) {
    port.credit = overdrawn + window.cost;
    if (address < window.end) { // it was the credit that ran out
        if (const int served = try_shortcut(address & address_mask, 2, Access::fetch, 0);
            served != Shortcut::declined) {
            return served;
        }
    }
    const std::uint16_t word = plain_access(address, 2, {Access::fetch, pin::program_space}, 0, pc);
    open_window(address + 2);
    return word;
}

std::uint16_t BusUnit::prefetch(bus::Credit overdrawn, std::uint32_t address, bool samples) {
    sampling_ = sampling_ || samples;
    const std::uint16_t word = fetch(overdrawn, address, address);
    sampling_ = false; // it may have been done inline after all
    return word;
}

std::uint32_t BusUnit::read(bus::Credit credit, std::uint32_t address, std::uint32_t pc, unsigned bytes,
                            Purpose purpose) {
    port.credit = credit;
    if (bus::is_write(purpose.kind) || bus::is_fetch(purpose.kind)) {
        __builtin_unreachable(); // spares plain_access() its choices
    }
    if (bytes != 4) {
        return plain_access(address, bytes, purpose, 0, pc);
    }
    const std::uint32_t high = plain_access(address, 2, purpose, 0, pc);
    return high << 16 | plain_access(address + 2, 2, purpose, 0, pc);
}

void BusUnit::write(bus::Credit credit, std::uint32_t address, std::uint32_t pc, unsigned bytes,
                    std::uint32_t value) {
    port.credit = credit;
    plain_access(address, bytes, data_write, value, pc);
}

void BusUnit::write_long(bus::Credit credit, std::uint32_t address, std::uint32_t pc, Order order,
                         std::uint32_t value) {
    port.credit = credit;
    if (order == Order::low_first) {
        plain_access(address + 2, 2, data_write, value, pc);
        plain_access(address, 2, data_write, value >> 16, pc);
        return;
    }
    plain_access(address, 2, data_write, value >> 16, pc);
    if (order == Order::sampling) {
        sample_interrupts(port.credit);
    }
    plain_access(address + 2, 2, data_write, value, pc);
}

[[gnu::always_inline]] inline std::uint16_t BusUnit::plain_access(std::uint32_t address, unsigned bytes,
                                                                  Purpose purpose, std::uint16_t data,
                                                                  std::uint32_t pc) {
    const bool writes = bus::is_write(purpose.kind);
    const bus::PageTable& pages = writes                        ? port.write_pages
                                  : bus::is_fetch(purpose.kind) ? port.fetch_pages
                                                                : port.read_pages;
    if ((address & (bytes - 1)) != 0) {
        return access(address, bytes, purpose, data, pc);
    }
    std::uint8_t* memory = nullptr;
    if (!bus::Port::try_access<geometry.address_bits>(port.credit, pages, address, memory)) {
        if (const int served = try_shortcut(address & address_mask, bytes, purpose.kind, data);
            served != Shortcut::declined) {
            return served;
        }
        const bool tapped = writes ? port.try_tap_write(address & address_mask, bytes, purpose.kind, data)
                                   : port.try_tap_read(address & address_mask, bytes, purpose.kind);
        return tapped ? port.open_bus : access(address, bytes, purpose, data, pc);
    }
    bus::BusCycle cycle{.data = data, .bytes = static_cast<std::uint8_t>(bytes)};
    if (writes) {
        bus::store(cycle, memory);
    } else {
        bus::load(cycle, memory);
    }
    port.open_bus = cycle.data;
    return cycle.data;
}

[[gnu::always_inline]] inline int BusUnit::try_shortcut(std::uint32_t address, unsigned bytes, Access kind,
                                                        std::uint16_t data) {
    if (shortcut == nullptr || port.credit < 0) {
        return Shortcut::declined;
    }
    const bus::Credit chain_left = chain_after(geometry.cycles_per_access);
    const int served = bus::is_write(kind)   ? shortcut->write(address, bytes, data)
                       : bus::is_fetch(kind) ? shortcut->fetch(address)
                                             : shortcut->read(address, bytes);
    if (served != Shortcut::declined) {
        port.open_bus = served;
        resume_chain(chain_left);
    }
    return served;
}

[[gnu::always_inline]] inline bus::Credit BusUnit::chain_after(unsigned clocks) const {
    return std::max<bus::Credit>(port.credit - floor, 0) - clock_cost * clocks;
}

/// The board may have changed the memory map or the horizon. The chain ends if `left` is negative.
[[gnu::always_inline]] inline void BusUnit::resume_chain(bus::Credit left) {
    if (port.fetch_pages.cost[page_of(window.first)] != window.cost) {
        window.end = 0;
    }
    floor = (left | port.credit) >= 0 ? port.credit - left : no_further;
}

std::uint16_t BusUnit::access(std::uint32_t address, unsigned bytes, Purpose purpose, std::uint16_t data,
                              std::uint32_t pc) {
    if (faulted_) {
        return 0;
    }
    constexpr std::uint16_t read_bit = 0x10;
    const bool writes = bus::is_write(purpose.kind);
    bus::BusCycle cycle{address & address_mask,           data,         purpose.kind,
                        static_cast<std::uint8_t>(bytes), purpose.pins, geometry.cycles_per_access};
    cycle.pins |= state.supervisor() ? pin::supervisor : 0;
    const std::uint16_t status = (cycle.pins & pin::function_code) | (writes ? 0 : read_bit);

    if ((address & (bytes - 1)) != 0) {
        cycle.kind = Access::idle;
        cycle.pins |= writes ? pin::aborted_write : pin::aborted_read;
        if (!port.try_idle(port.credit, cycle.clocks)) {
            transact(cycle);
        }
        record_fault({Event::address_error, address, pc, status});
    } else if (transact(cycle) == bus::Response::error) {
        signal(0, bus_error_clocks);
        record_fault({Event::bus_error, address, pc, status});
    }
    return cycle.data;
}

void BusUnit::signal(std::uint16_t pins, unsigned clocks) {
    if (!faulted_ && clocks != 0) {
        bus::BusCycle cycle{.pins = pins, .clocks = static_cast<std::uint16_t>(clocks)};
        transact(cycle);
    }
}

bus::Response BusUnit::transact(bus::BusCycle& cycle) {
    const Tick start = port.now();
    const bus::Credit chain_left = chain_after(cycle.clocks);
    const bus::Response response = port.transact(cycle);
    if (response != bus::Response::done) {
        const Tick period = port.ticks_per_cycle();
        port.stall(cycle.kind == Access::acknowledge ? bus::Stall::interrupt : bus::Stall::slow_region,
                   added_clocks(response, port.now() / period) * period);
    }
    // Only now is it certain that the Handler has reported all that happened before the cycle.
    if (std::exchange(sampling_, false)) {
        latch_interrupt(start);
    }
    if (window.end != 0) { // the Handler may have put other memory there at the same cost
        open_window(window.first);
    }
    resume_chain(state.interrupts.accepted == 0 ? chain_left : -1);
    return response;
}

void BusUnit::record_fault(const Fault& fault) {
    fault_ = fault;
    state_at_fault_ = state;
    credit_at_fault_ = port.credit;
    faulted_ = true;
    state.event = fault.event;
    port.credit = -1;
    floor = no_further;
}

BusUnit::Fault BusUnit::take_fault() {
    state = state_at_fault_;
    port.credit = credit_at_fault_;
    faulted_ = false;
    sampling_ = false;
    return fault_;
}

bool BusUnit::interrupts_at(unsigned level) const {
    return level > state.interrupt_mask() || (level == 7 && !state.interrupts.level_7_taken);
}

void BusUnit::latch_interrupt(Tick tick) {
    InterruptInputs& inputs = state.interrupts;
    const bool settled = inputs.changed + synchroniser_clocks * port.ticks_per_cycle() <= tick;
    const unsigned level = settled ? inputs.level : inputs.earlier_level;
    inputs.accepted = interrupts_at(level) ? level : 0;
}

void BusUnit::wait_for_interrupt() {
    sampling_ = true;
    signal(0, waiting_clocks);
}

void BusUnit::review_interrupts() {
    const InterruptInputs& inputs = state.interrupts;
    const bool settled = inputs.changed + synchroniser_clocks * port.ticks_per_cycle() <= port.now();
    const bool possible = interrupts_at(inputs.level) || inputs.accepted != 0 ||
                          (!settled && interrupts_at(inputs.earlier_level));
    if (possible != watching_ && !faulted_) {
        watching_ = possible;
        port.watch(bus::Port::Watcher::core, possible);
    }
}

} // namespace cyclescope::m68000
