#include "testbench/measure/memory_tap.hpp"

namespace cyclescope::measure {

MemoryTap::MemoryTap(const Platform& platform, Board& board, Memory& memory)
    : platform_(platform), board_(board), memory_(memory),
      page_shift_(std::countr_zero(board.port().page_size() / 2)) {}

/// The access that leads to this is declined, so that the board sees the first to each page.
[[gnu::noinline]] void MemoryTap::survey(std::uint32_t address) {
    const Place place = platform_.locate(address);
    const std::optional<Tick> wait =
        place.kind == Place::Kind::io ? std::nullopt : board_.plain_wait(address);
    const bus::Port& port = board_.port();
    const unsigned clocks = port.geometry().cycles_per_access;
    pages_[address >> page_shift_] = {
        wait ? bus::cost_of(Tick{clocks} * port.ticks_per_cycle() + *wait, clocks) : bus::PageTable::unmapped,
        place.address - address, place.kind == Place::Kind::ram};
}

[[gnu::noinline]] bool MemoryTap::write_word(std::uint32_t place, bus::Access kind, std::uint16_t data) {
    memory_.serve_write(place, 2, kind, data);
    return true;
}

[[gnu::noinline]] int MemoryTap::read_anyhow(std::uint32_t place, unsigned bytes, bus::Access kind) {
    return memory_.serve_read(place, bytes, kind);
}

int MemoryTap::read(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind) {
    const Page& page = pages_[address >> page_shift_];
    if (board_.devices_used != 0 || !bus::Port::try_pay(left, page.cost)) {
        return declined;
    }
    if (page.cost == 0) [[unlikely]] {
        survey(address);
        return declined;
    }
    const int data = memory_.known_data(address + page.to_place, bytes);
    return data >= 0 ? data : read_anyhow(address + page.to_place, bytes, kind);
}

bool MemoryTap::write(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind,
                      std::uint16_t data) {
    const Page& page = pages_[address >> page_shift_];
    if (board_.devices_used != 0) {
        return false;
    }
    if (!page.writable) [[unlikely]] {
        if (page.cost == 0) {
            survey(address);
        }
        return false;
    }
    if (!memory_.journal().has_room(bytes) || !bus::Port::try_pay(left, page.cost)) {
        return false;
    }
    if (bytes != 1) {
        return write_word(address + page.to_place, kind, data);
    }
    memory_.serve_write(address + page.to_place, 1, kind, data);
    return true;
}

} // namespace cyclescope::measure
