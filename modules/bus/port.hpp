#pragma once

#include "modules/bus/bus_cycle.hpp"
#include "modules/bus/page_table.hpp"
#include "modules/bus/probe.hpp"
#include "modules/bus/stall.hpp"

#include <limits>
#include <span>
#include <vector>

namespace cyclescope::bus {

/// Serves the cycles that a Port cannot do inline. A chip module, a pin module and a recorder are each one.
class Handler {
public:
    virtual ~Handler() = default;

    /// Called with Port::now() at the start of the cycle. Fills in the data of a read, and passes the time
    /// with Port::spend() and Port::stall(). It may suspend the thread, or throw to abandon the instruction.
    virtual Response transact(BusCycle& cycle) = 0;
};

/// What is left before the horizon, in the form of a Cost. Negative: every cycle goes to the Handler.
using Credit = std::int64_t;

/// Memory that is as plain as a mapped page, but whose owner must hear of each access. It spares those cycles
/// the way through the Handler. Both calls pay with Port::try_pay(), or else decline and change nothing.
class Tap {
public:
    static constexpr int declined = -1;

    virtual ~Tap() = default;

    /// Gives the data of a byte or an aligned word.
    virtual int read(Credit& left, std::uint32_t address, unsigned bytes, Access kind) = 0;
    virtual bool write(Credit& left, std::uint32_t address, unsigned bytes, Access kind,
                       std::uint16_t data) = 0;
};

/// The shape of a CPU's bus.
struct Geometry {
    unsigned address_bits;
    unsigned cycles_per_access; ///< CPU cycles in a plain read or write: 4 on the 68000
};

/// Which accesses a mapping serves.
enum Rights : unsigned { may_fetch = 1, may_read = 2, may_write = 4, as_rom = 3, as_ram = 7 };

/// A core's whole view of the world: plain memory, the clock, and a Handler for everything else.
///
/// A cycle runs inline if it is idle or in a mapped page, ends before the horizon, and nobody is watching.
/// All three are one subtraction and a test of the sign. Needs no SystemC kernel.
class Port {
public:
    static constexpr Tick never = std::numeric_limits<Tick>::max();

    /// Who wants to see every cycle: the core while an input is active, a pin module or recorder, a Probe.
    enum class Watcher : std::uint8_t { core = 1, handler = 2, probe = 4 };

    /// The part of a Port that changes as it runs.
    struct Account {
        Tick now = 0;
        std::uint64_t cycles = 0;
        std::array<Tick, all_stalls.size()> stalls{};
    };

    Port(Handler& handler, Geometry geometry, unsigned ticks_per_cycle = 1);
    Port(const Port&) = delete;
    Port& operator=(const Port&) = delete;

    // ---- For the core. It may keep a copy of `credit` in a register, if it stores it back before any other
    // ---- call on the Port and loads it again afterwards.

    Credit credit = 0;
    /// The last data on the bus, which is what an unanswered read returns.
    std::uint16_t open_bus = 0;
    PageTable fetch_pages;
    PageTable read_pages;
    PageTable write_pages;
    Tap* tap = nullptr;

    /// Takes `cost` from the credit, or returns false and changes nothing.
    [[gnu::always_inline]] static bool try_pay(Credit& left, Cost cost) {
        const Credit after = left - cost;
        if (after < 0) [[unlikely]] {
            return false;
        }
        left = after;
        return true;
    }

    /// Pays for an inline access and gives the byte's place in `memory`, or returns false and changes
    /// nothing.
    template <unsigned address_bits>
    [[gnu::always_inline]] static bool try_access(Credit& left, const PageTable& pages, std::uint32_t address,
                                                  std::uint8_t*& memory) {
        constexpr unsigned shift = address_bits - PageTable::index_bits;
        const std::uint32_t page = (address >> shift) % PageTable::size;
        if (!try_pay(left, pages.cost[page])) [[unlikely]] {
            return false;
        }
        memory = pages.memory[page] + address % (1U << shift);
        return true;
    }

    /// Pays for inline idle cycles, or returns false and changes nothing.
    [[gnu::always_inline]] bool try_idle(Credit& left, unsigned clocks = 1) const {
        return try_pay(left, idle_cost_ * clocks);
    }

    /// Offers the Tap an access that found no page. If it is served, its data is in `open_bus`.
    [[gnu::always_inline]] bool try_tap_read(std::uint32_t address, unsigned bytes, Access kind) {
        const int data = tap != nullptr ? tap->read(credit, address, bytes, kind) : Tap::declined;
        if (data != Tap::declined) {
            open_bus = data;
        }
        return data != Tap::declined;
    }

    [[gnu::always_inline]] bool try_tap_write(std::uint32_t address, unsigned bytes, Access kind,
                                              std::uint16_t data) {
        const bool served = tap != nullptr && tap->write(credit, address, bytes, kind, data);
        if (served) {
            open_bus = data;
        }
        return served;
    }

    /// Runs a cycle that could not be done inline.
    Response transact(BusCycle& cycle) {
        cycle_start_ = now();
        const Response response = handler_.transact(cycle);
        if (cycle.kind != Access::idle) {
            open_bus = cycle.data;
        }
        for (Probe* probe : probes_) {
            probe->on_cycle(cycle, response, cycle_start_, now());
        }
        return response;
    }

    /// A core's run() and step() start with this. It tops up the credit, of which only so much is granted at
    /// once, and tells the probes.
    void begin() {
        if (credit < 0) [[unlikely]] {
            pass(0, 0);
            for (Probe* probe : probes_) {
                probe->on_instruction(now());
            }
        }
    }

    // ---- Time

    Tick now() const { return settled_.now + (static_cast<Tick>(granted_ - credit) >> 32); }
    /// CPU cycles run so far. Lost ticks are not among them.
    std::uint64_t cycles() const { return settled_.cycles + static_cast<std::uint32_t>(granted_ - credit); }
    unsigned ticks_per_cycle() const { return ticks_per_cycle_; }
    Geometry geometry() const { return geometry_; }

    /// Passes `clocks` CPU cycles at full speed.
    void spend(unsigned clocks) { pass(Tick{clocks} * ticks_per_cycle_, clocks); }
    /// Passes `ticks` of wait states within the current cycle.
    void stall(Stall cause, Tick ticks);
    /// Passes `ticks` before the current cycle starts, in which the CPU is off the bus.
    void delay(Stall cause, Tick ticks) {
        stall(cause, ticks);
        cycle_start_ = now();
    }
    /// stall(), spend() and set_horizon() in one, for a Port that nobody watches.
    void leap(Stall cause, Tick ticks, unsigned clocks, Tick horizon) {
        settled_.stalls[static_cast<std::size_t>(cause)] += ticks;
        horizon_ = horizon;
        pass(ticks + Tick{clocks} * ticks_per_cycle_, clocks);
    }
    /// Ticks lost so far. With the cycles run, the causes add up to now() exactly.
    Tick lost(Stall cause) const;

    Account account() const { return {now(), cycles(), settled_.stalls}; }
    void restore(const Account& account) {
        settled_ = account;
        grant();
    }

    /// A moment to which rewind() can go back sooner than restore(), by giving back the credit.
    struct Mark {
        Tick settled;
        Credit granted;
        Credit credit;
    };

    Mark mark() const { return {settled_.now, granted_, credit}; }
    /// Returns false, and changes nothing, if more than inline cycles has happened since. There must have
    /// been no restore() in between.
    bool rewind(const Mark& mark) {
        if (settled_.now != mark.settled || granted_ != mark.granted) {
            return false;
        }
        credit = mark.credit;
        return true;
    }

    /// The next tick at which something outside the core may happen. A cycle that reaches it goes to the
    /// Handler, and a core's run() returns after the instruction that reaches it.
    Tick horizon() const { return horizon_; }
    void set_horizon(Tick tick) {
        horizon_ = tick;
        pass(0, 0);
    }
    /// While anyone watches, every cycle goes to the Handler and run() returns after each instruction.
    void watch(Watcher who, bool on);
    /// The probe must outlive its time here. Call these between instructions.
    void attach(Probe& probe);
    void detach(Probe& probe);
    bool probed() const { return !probes_.empty(); }

    // ---- The page tables

    std::uint32_t page_size() const { return 1U << page_shift_; }
    /// Maps the whole pages that `memory` covers when placed at `address`. An access costs `wait` ticks
    /// extra, which count as Stall::slow_region.
    void map(std::uint32_t address, std::span<std::uint8_t> memory, unsigned rights, Tick wait = 0);
    /// Unmaps every page that touches `first..last`.
    void unmap(std::uint32_t first, std::uint32_t last, unsigned rights = as_ram);
    /// The byte at `address` if it is in a mapped page, else null. Takes no time.
    const std::uint8_t* find(std::uint32_t address) const;
    /// For a Handler: serves an idle cycle or one in a mapped page, time included. Otherwise returns false.
    bool serve_plain(BusCycle& cycle);

private:
    /// Books what ran inline, passes more time, and grants credit afresh.
    void pass(Tick ticks, unsigned clocks) {
        settled_.now = now() + ticks;
        settled_.cycles = cycles() + clocks;
        grant();
    }

    void grant() {
        constexpr Tick longest_grant = Tick{1} << 29;
        const Tick room = watchers_ == 0 && horizon_ > settled_.now ? horizon_ - settled_.now : 0;
        granted_ = cost_of(room < longest_grant ? room : longest_grant, 0) - 1;
        credit = granted_;
    }

    Handler& handler_;
    Geometry geometry_;
    unsigned page_shift_;
    unsigned ticks_per_cycle_;
    Cost idle_cost_;
    Account settled_; ///< as of the last grant
    Credit granted_ = 0;
    Tick horizon_ = never;
    Tick cycle_start_ = 0;
    unsigned watchers_ = 0;
    std::vector<Probe*> probes_;
};

} // namespace cyclescope::bus
