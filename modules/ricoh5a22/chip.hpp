#pragma once

#include "modules/ricoh5a22/arithmetic.hpp"
#include "modules/ricoh5a22/dma.hpp"
#include "modules/ricoh5a22/joypads.hpp"
#include "modules/ricoh5a22/memory_map.hpp"
#include "modules/ricoh5a22/timer.hpp"
#include "modules/w65c816/core.hpp"

#include <bitset>

namespace cyclescope::ricoh5a22 {

/// All of a 5A22 but its 65c816 core, between two CPU cycles.
struct State {
    Timer timer;
    Arithmetic arithmetic;
    AutoJoypad joypad;
    Dma dma;
    std::uint32_t wram_port = 0; ///< WMADD
    std::uint8_t wrio = 0xff;
    bool fast_rom = false;
    bool interrupts = true;           ///< the timer is wired to the core
    bool refreshes = true;            ///< the /DRAMMODE pin, which a console ties low
    std::uint64_t refresh_clocks = 0; ///< how often refresh has clocked the arithmetic unit
    // What is still to come in this line.
    Tick refresh_at = bus::Port::never;
    Tick hdma_init_at = bus::Port::never;
    Tick hdma_at = bus::Port::never;
};

/// The Ricoh 5A22, revision 2: a 65c816 with the SNES's bus timing, DMA, timer and arithmetic unit.
/// It needs no SystemC kernel. The ticks of its Port are master clocks.
class Chip : bus::Handler {
public:
    explicit Chip(Board& board);

    bus::Port& port() { return port_; }
    w65c816::Core& core() { return core_; }
    const w65c816::Core& core() const { return core_; }
    const State& state() const { return state_; }

    /// Waits for the reset to end, and runs the core's reset sequence.
    void power_on();
    /// Goes on from `state` at the Port's present tick, which lies in `line`.
    void resume(const State& state, const Line& line);
    /// Takes up a line that has begun already, and leaves out what it would have done so far.
    void join_line(const Line& line);
    /// Runs a DMA that has been asked for, as if the CPU now fetched an opcode and then ran a cycle of
    /// `next_cycle_ticks`. The time of those two cycles is not passed.
    void finish_dma(unsigned next_cycle_ticks);

    /// Maps plain memory on the A bus, at the speed of its addresses. Pages with registers are left out.
    void map(std::uint32_t address, std::span<std::uint8_t> memory, unsigned rights);

    /// Reads or writes one of the chip's registers, at once. Returns false if there is none at the address.
    bool access_register(bus::BusCycle& cycle);

    /// A Board calls this if an access has brought forward the tick that its keep_up() gave.
    void end_calm() { port_.set_horizon(0); }

    /// The observer sees the CPU's cycles only while something watches the Port. Null for none.
    void observe(Observer* observer) { observer_ = observer; }

private:
    // chip.cpp: the CPU's cycles and the passing of time
    bus::Response transact(bus::BusCycle& cycle) override;
    void run_cycle(bus::BusCycle& cycle, unsigned ticks);
    [[gnu::noinline]] void run_eventful_cycle(bus::BusCycle& cycle, unsigned ticks);
    [[gnu::noinline]] void end_cycle(const bus::BusCycle& cycle, unsigned ticks);
    void access(bus::BusCycle& cycle);
    void access_a(bus::BusCycle& cycle);
    void access_b(bus::BusCycle& cycle); ///< at $2100-$21FF of bank 0
    void pass(Tick ticks) {
        now_ += ticks;
        if (now_ >= next_event_) {
            run_events();
        }
    }
    void run_events();
    void plan_events();
    void start_line(const Line& line);
    void refresh();
    void book(bus::Stall cause) { port_.delay(cause, now_ - port_.now()); }
    void drive_interrupts();
    void set_horizon(Tick limit);
    void set_fast_rom(bool fast);
    void observe_cpu(const bus::BusCycle& cycle, Tick start);

    // registers.cpp
    std::uint8_t read_register(std::uint16_t address, std::uint8_t open_bus);
    void write_register(std::uint16_t address, std::uint8_t value);
    void access_wram_port(bus::BusCycle& cycle);
    Arithmetic& arithmetic(unsigned cycles_ahead);
    AutoJoypad& joypad();

    // dma.cpp
    void lend_bus(unsigned cpu_cycle_ticks);
    void run_dma();
    void run_hdma(Tick lead);
    void advance_table(unsigned number);
    template <bool inward>
    unsigned run_burst(unsigned number, unsigned index);
    template <bool inward, class Pass>
    void move_byte(std::uint32_t address, std::uint8_t b_address, Pass pass_half);
    void transfer(unsigned channel, std::uint32_t address, std::uint8_t b_address);
    std::uint8_t read_table(unsigned channel, std::uint32_t address);
    void dma_access_a(bus::BusCycle& cycle);
    void dma_pass(Tick ticks);

    Board& board_;
    bus::Port port_{*this, w65c816::geometry, fast_ticks};
    w65c816::Core core_{port_, w65c816::Wdm::fetches};
    State state_;
    Tick now_ = 0; ///< within a cycle: ahead of the Port, which is told at the end
    Tick next_event_ = 0;
    Tick keep_up_at_ = 0;
    bool interrupts_held_ = false;
    bus::Stall dma_cause_ = bus::Stall::dma;
    Observer* observer_ = nullptr;
    std::vector<std::uint16_t> memsel_pages_; ///< those ever mapped whose speed depends on FastROM
    std::bitset<bus::PageTable::size> in_memsel_pages_;
};

[[gnu::always_inline]] inline void Chip::access_a(bus::BusCycle& cycle) {
    const bool writes = bus::is_write(cycle.kind);
    const bus::PageTable& pages = writes                      ? port_.write_pages
                                  : bus::is_fetch(cycle.kind) ? port_.fetch_pages
                                                              : port_.read_pages;
    const std::uint32_t page = cycle.address / page_size;
    if (pages.cost[page] == bus::PageTable::unmapped) {
        board_.access_a(cycle, now_);
    } else if (writes) {
        pages.memory[page][cycle.address % page_size] = cycle.data;
    } else {
        cycle.data = pages.memory[page][cycle.address % page_size];
    }
}

[[gnu::always_inline]] inline void Chip::access_b(bus::BusCycle& cycle) {
    if (in_system_area(cycle.address, 0x2180, 0x2183)) {
        access_wram_port(cycle);
    } else {
        board_.access_b(cycle, now_);
    }
}

} // namespace cyclescope::ricoh5a22
