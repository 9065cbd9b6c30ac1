#pragma once

#include "testbench/measure/platform.hpp"

namespace cyclescope::measure {

/// Takes the CPU's accesses straight to Memory, where the board would do no more than pass them on.
class MemoryTap final : public bus::Tap {
public:
    MemoryTap(const Platform& platform, Board& board, Memory& memory);

    int read(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind) override;
    bool write(bus::Credit& left, std::uint32_t address, unsigned bytes, bus::Access kind,
               std::uint16_t data) override;

private:
    /// Half a page of the Port, as the SA-1 has 2 KiB of RAM. It is all zeros until its first access.
    struct Page {
        bus::Cost cost;
        std::uint32_t to_place; ///< to add to an address
        bool writable;
    };

    void survey(std::uint32_t address);
    // Kept apart, so that the commonest accesses have few registers to save.
    bool write_word(std::uint32_t place, bus::Access kind, std::uint16_t data);
    int read_anyhow(std::uint32_t place, unsigned bytes, bus::Access kind);

    const Platform& platform_;
    Board& board_;
    Memory& memory_;
    unsigned page_shift_;
    SparseArray<Page> pages_{2 * bus::PageTable::size};
};

} // namespace cyclescope::measure
