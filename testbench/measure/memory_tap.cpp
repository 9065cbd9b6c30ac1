#include "testbench/measure/memory_tap.hpp"

namespace cyclescope::measure {

MemoryTap::MemoryTap(const Platform& platform, Board& board, Memory& memory)
    : platform_(platform), board_(board), memory_(memory),
      page_shift_(std::countr_zero(board.port().page_size())) {}

[[gnu::noinline]] void MemoryTap::survey(Page& page, std::uint32_t address) {
    const Place place = platform_.locate(address);
    const std::optional<Tick> wait =
        place.kind == Place::Kind::io ? std::nullopt : board_.plain_wait(address);
    const bus::Port& port = board_.port();
    const unsigned clocks = port.geometry().cycles_per_access;
    page = {wait ? bus::cost_of(Tick{clocks} * port.ticks_per_cycle() + *wait, clocks)
                 : bus::PageTable::unmapped,
            place.address - address, place.kind == Place::Kind::ram};
}

int MemoryTap::read(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind) {
    if (board_.devices_used != 0) {
        return declined;
    }
    Page& page = pages_[address >> page_shift_];
    if (page.cost == 0) [[unlikely]] {
        survey(page, address); // the board serves this one
        return declined;
    }
    return bus::Port::try_pay(left, page.cost) ? memory_.serve_read(address + page.to_place, bytes, kind)
                                               : declined;
}

bool MemoryTap::write(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind,
                      std::uint16_t data) {
    if (board_.devices_used != 0) {
        return false;
    }
    Page& page = pages_[address >> page_shift_];
    if (page.cost == 0) [[unlikely]] {
        survey(page, address);
        return false;
    }
    if (!page.writable || !bus::Port::try_pay(left, page.cost)) {
        return false;
    }
    memory_.serve_write(address + page.to_place, bytes, kind, data);
    return true;
}

} // namespace cyclescope::measure
