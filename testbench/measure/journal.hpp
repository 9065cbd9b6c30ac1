#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cyclescope::measure {

/// One byte of memory, with a value that it has had.
struct Change {
    std::uint32_t address;
    std::uint8_t value;
    std::uint8_t marks; ///< Memory's own
};

/// A list of changes whose room is made apart from adding to it, so that adding never calls anything.
class Journal {
public:
    Journal() = default;
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;

    std::span<const Change> entries() const { return {room_.data(), end_}; }
    std::size_t size() const { return end_ - room_.data(); }

    bool has_room(std::size_t count) const { return static_cast<std::size_t>(limit_ - end_) >= count; }
    void make_room(std::size_t count) {
        if (!has_room(count)) [[unlikely]] {
            grow(count);
        }
    }

    /// There must be room.
    void add(Change change) { *end_++ = change; }
    Change take_last() { return *--end_; }
    void clear() { end_ = room_.data(); }

private:
    [[gnu::noinline]] void grow(std::size_t count) {
        constexpr std::size_t step = 1024; // the vector doubles its capacity, but touches no more than this
        const std::size_t used = size();
        room_.resize(used + count + step);
        end_ = room_.data() + used;
        limit_ = room_.data() + room_.size();
    }

    std::vector<Change> room_;
    Change* end_ = nullptr;
    Change* limit_ = nullptr;
};

} // namespace cyclescope::measure
