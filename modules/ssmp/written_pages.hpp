#pragma once

#include "modules/ssmp/board.hpp"

#include <algorithm>
#include <bitset>
#include <cstring>

namespace cyclescope::ssmp {

/// The pages that a Port has mapped for writing. They are all the RAM that a core can change unnoticed.
class WrittenPages {
public:
    explicit WrittenPages(bus::Port& port) : port_(port) {}

    /// To be called whenever a page may have been mapped.
    void note(std::uint16_t address) {
        const unsigned page = address / page_size;
        if (!listed_[page] && is_mapped(page)) {
            listed_[page] = true;
            pages_.push_back({page, port_.write_pages.memory[page]});
        }
    }

    /// Copies them. If they have grown many, it unmaps them instead and returns false: those in use come
    /// back.
    bool remember() {
        constexpr std::size_t most_pages = 128;
        if (pages_.size() > most_pages) {
            for (const Page& page : pages_) {
                port_.unmap(page.number * page_size, page.number * page_size, bus::may_write);
            }
            pages_.clear();
            listed_.reset();
            return false;
        }
        for (Page& page : pages_) {
            std::memcpy(page.copy.data(), page.bytes, page_size);
        }
        return true;
    }

    bool as_remembered() const {
        return std::ranges::all_of(pages_, [&](const Page& page) {
            return std::memcmp(page.copy.data(), page.bytes, page_size) == 0 || !is_mapped(page.number);
        });
    }

private:
    struct Page {
        unsigned number;
        const std::uint8_t* bytes;
        std::array<std::uint8_t, page_size> copy{};
    };

    bool is_mapped(unsigned page) const { return port_.write_pages.cost[page] != bus::PageTable::unmapped; }

    bus::Port& port_;
    std::vector<Page> pages_;
    std::bitset<bus::PageTable::size> listed_;
};

} // namespace cyclescope::ssmp
