#pragma once

#include "modules/m68000/cycle.hpp"
#include "modules/m68000/shortcut.hpp"
#include "modules/m68000/state.hpp"

namespace cyclescope::m68000 {

class BusUnit;

/// The code of one instruction, which goes straight on to that of the next. The arguments are the state that
/// stays in the host's registers meanwhile: see Sequencer.
using Instruction = void (*)(BusUnit& unit, bus::Credit credit, std::uint32_t next_fetch, unsigned opcode,
                             unsigned irc, unsigned open_bus);

/// How the two words of a long are written.
enum class Order : std::uint8_t {
    high_first,
    low_first,
    sampling, ///< the high word first, and the core looks for interrupts between the two
};

/// The inside of a Core: its State, and every bus cycle that an instruction cannot do inline.
///
/// Instructions hold no code for bus and address errors. A fault saves the State as it is then; the rest of
/// the instruction runs with every cycle ignored; and take_fault() puts the State back.
class BusUnit {
public:
    static constexpr unsigned page_shift = geometry.address_bits - bus::PageTable::index_bits;
    static constexpr std::uint32_t page_size = 1U << page_shift;
    /// A stopped or halted chip repeats two microinstructions.
    static constexpr unsigned waiting_clocks = 4;
    /// The microcode stands still until /BERR has been seen to end.
    static constexpr unsigned bus_error_clocks = 2;
    static constexpr bus::Credit no_further = std::numeric_limits<bus::Credit>::max();

    /// The page from which instructions come, so that a fetch need not look it up.
    struct Window {
        std::uint32_t first = 0;
        std::uint32_t end = 0;     ///< a fetch from here on must move the window; 0 closes it
        std::uintptr_t origin = 0; ///< the host address that the 68000's address 0 would have
        bus::Cost cost = 0;
    };

    /// The purpose of a data cycle.
    struct Purpose {
        bus::Access kind;
        std::uint8_t pins; ///< all but FC2
    };

    /// What a bus error or an address error puts on the stack.
    struct Fault {
        Event event;
        std::uint32_t address;
        std::uint32_t pc;
        std::uint16_t status; ///< R/W and the function code
    };

    BusUnit(bus::Port& bus_port, const Instruction* instructions);

    State state;
    Window window;
    bus::Credit floor = no_further; ///< one instruction leads to the next until the credit is below this
    bus::Cost clock_cost;
    const Instruction* table; ///< by opcode
    bus::Port& port;
    Shortcut* shortcut = nullptr;

    void open_window(std::uint32_t address) {
        const std::size_t page = page_of(address);
        window.first = address & ~(page_size - 1);
        window.cost = port.fetch_pages.cost[page];
        const bool plain = window.cost != bus::PageTable::unmapped && address % 2 == 0;
        window.end = plain ? window.first + page_size - 2 : 0;
        window.origin =
            plain ? reinterpret_cast<std::uintptr_t>(port.fetch_pages.memory[page]) - window.first : 0;
    }

    static std::size_t page_of(std::uint32_t address) {
        return (address >> page_shift) % bus::PageTable::size;
    }

    // ---- For a Sequencer whose inline cycle has failed. `overdrawn` is its credit less that cycle's cost,
    // ---- and the new credit is left in the Port. `pc` is what a fault would put on the stack.

    [[gnu::cold]] void idle(bus::Credit overdrawn, unsigned clocks);
    [[gnu::cold]] std::uint16_t fetch(bus::Credit overdrawn, std::uint32_t address, std::uint32_t pc);
    [[gnu::cold]] std::uint16_t prefetch(bus::Credit overdrawn, std::uint32_t address, bool samples);
    [[gnu::cold]] std::uint32_t read(bus::Credit credit, std::uint32_t address, std::uint32_t pc,
                                     unsigned bytes, Purpose purpose);
    [[gnu::cold]] void write(bus::Credit credit, std::uint32_t address, std::uint32_t pc, unsigned bytes,
                             std::uint32_t value);
    [[gnu::cold]] void write_long(bus::Credit credit, std::uint32_t address, std::uint32_t pc, Order order,
                                  std::uint32_t value);

    // ---- These take the credit from the Port.

    /// A cycle that the Handler sees even if it could be done inline.
    bus::Response transact(bus::BusCycle& cycle);
    /// The same for a byte or a word, with any fault recorded.
    std::uint16_t access(std::uint32_t address, unsigned bytes, Purpose purpose, std::uint16_t data,
                         std::uint32_t pc);
    /// Idle clocks in which the core drives one of its pins.
    void signal(std::uint16_t pins, unsigned clocks);

    /// The next cycle is the one in which the chip decides whether an interrupt follows this instruction.
    /// With credit in hand, no input has changed and none is active, so there is no need.
    void sample_interrupts(bus::Credit credit) {
        if (credit < 0) [[unlikely]] {
            sampling_ = true;
        }
    }
    /// One turn of the loop in which a stopped chip waits.
    void wait_for_interrupt();
    /// Call after a change of the interrupt inputs or the mask. While an interrupt is possible no cycle is
    /// done inline, so the inline ones need not look.
    void review_interrupts();
    bool watching() const { return watching_; }

    bool faulted() const { return faulted_; }
    /// Returns the State and the credit to what they were at the fault.
    Fault take_fault();

private:
    std::uint16_t plain_access(std::uint32_t address, unsigned bytes, Purpose purpose, std::uint16_t data,
                               std::uint32_t pc);
    int try_shortcut(std::uint32_t address, unsigned bytes, bus::Access kind, std::uint16_t data);
    /// What is left of the chain after a cycle of `clocks`, in a form that outlasts a new grant of credit.
    bus::Credit chain_after(unsigned clocks) const;
    void resume_chain(bus::Credit left);
    void record_fault(const Fault& fault);
    void latch_interrupt(Tick tick);
    bool interrupts_at(unsigned level) const;

    bool watching_ = false;
    bool sampling_ = false;
    bool faulted_ = false;
    Fault fault_{};
    State state_at_fault_;
    bus::Credit credit_at_fault_ = 0;
};

} // namespace cyclescope::m68000
