#include "modules/bus/port.hpp"

#include <algorithm>

namespace cyclescope::bus {
namespace {

template <class Action>
void for_each_table(Port& port, unsigned rights, Action action) {
    if ((rights & may_fetch) != 0) {
        action(port.fetch_pages);
    }
    if ((rights & may_read) != 0) {
        action(port.read_pages);
    }
    if ((rights & may_write) != 0) {
        action(port.write_pages);
    }
}

} // namespace

Port::Port(Handler& handler, Geometry geometry, unsigned ticks_per_cycle)
    : handler_(handler), geometry_(geometry), page_shift_(geometry.address_bits - PageTable::index_bits),
      ticks_per_cycle_(ticks_per_cycle), idle_cost_(cost_of(ticks_per_cycle, 1)) {
    pass(0, 0);
}

void Port::stall(Stall cause, Tick ticks) {
    if (ticks == 0) {
        return;
    }
    for (Probe* probe : probes_) {
        probe->on_stall(cause, now(), ticks);
    }
    settled_.stalls[static_cast<std::size_t>(cause)] += ticks;
    pass(ticks, 0);
}

Tick Port::lost(Stall cause) const {
    if (cause != Stall::slow_region) {
        return settled_.stalls[static_cast<std::size_t>(cause)];
    }
    // Inline accesses book nothing: their wait states are whatever no other cause explains.
    Tick rest = now() - cycles() * ticks_per_cycle_;
    for (const Stall other : all_stalls) {
        rest -= other == cause ? 0 : settled_.stalls[static_cast<std::size_t>(other)];
    }
    return rest;
}

void Port::watch(Watcher who, bool on) {
    const auto bit = static_cast<unsigned>(who);
    watchers_ = on ? watchers_ | bit : watchers_ & ~bit;
    pass(0, 0);
}

void Port::attach(Probe& probe) {
    probes_.push_back(&probe);
    watch(Watcher::probe, true);
}

void Port::detach(Probe& probe) {
    std::erase(probes_, &probe);
    watch(Watcher::probe, !probes_.empty());
}

void Port::map(std::uint32_t address, std::span<std::uint8_t> memory, unsigned rights, Tick wait) {
    const unsigned clocks = geometry_.cycles_per_access;
    const Cost cost = cost_of(Tick{clocks} * ticks_per_cycle_ + wait, clocks);
    const std::size_t first = (std::size_t{address} + page_size() - 1) >> page_shift_;
    const std::size_t end = std::min((address + memory.size()) >> page_shift_, PageTable::size);
    for_each_table(*this, rights, [&](PageTable& pages) {
        for (std::size_t page = first; page < end; ++page) {
            pages.cost[page] = cost;
            pages.memory[page] = memory.data() + ((page << page_shift_) - address);
        }
    });
}

void Port::unmap(std::uint32_t first, std::uint32_t last, unsigned rights) {
    const std::size_t end = std::min((std::size_t{last} >> page_shift_) + 1, PageTable::size);
    for_each_table(*this, rights, [&](PageTable& pages) {
        for (std::size_t page = first >> page_shift_; page < end; ++page) {
            pages.cost[page] = PageTable::unmapped;
        }
    });
}

const std::uint8_t* Port::find(std::uint32_t address) const {
    const std::size_t page = (address >> page_shift_) % PageTable::size;
    for (const PageTable* pages : {&fetch_pages, &read_pages}) {
        if (pages->cost[page] != PageTable::unmapped) {
            return pages->memory[page] + (address & (page_size() - 1));
        }
    }
    return nullptr;
}

bool Port::serve_plain(BusCycle& cycle) {
    if (cycle.kind == Access::idle) {
        spend(cycle.clocks);
        return true;
    }
    if (cycle.kind == Access::acknowledge || cycle.kind == Access::io_read ||
        cycle.kind == Access::io_write) {
        return false;
    }
    const PageTable& pages = is_write(cycle.kind)   ? write_pages
                             : is_fetch(cycle.kind) ? fetch_pages
                                                    : read_pages;
    const std::size_t page = (cycle.address >> page_shift_) % PageTable::size;
    const Cost cost = pages.cost[page];
    if (cost == PageTable::unmapped) {
        return false;
    }
    std::uint8_t* const memory = pages.memory[page] + (cycle.address & (page_size() - 1));
    if (is_write(cycle.kind)) {
        store(cycle, memory);
    } else {
        load(cycle, memory);
    }
    stall(Stall::slow_region,
          static_cast<Tick>(cost >> 32) - Tick{geometry_.cycles_per_access} * ticks_per_cycle_);
    spend(cycle.clocks);
    return true;
}

} // namespace cyclescope::bus
