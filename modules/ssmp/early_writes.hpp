#pragma once

#include "support/frequency.hpp"

#include <array>

namespace cyclescope::ssmp {

/// The writes to the ports that the SPC700 has made ahead of the main CPU's time, oldest first, each with
/// what the port held before it.
class EarlyWrites {
public:
    bool empty() const { return first_ == end_; }
    bool full() const { return end_ == writes_.size(); }

    void add(Tick tick, std::uint8_t port, std::uint8_t before) { writes_[end_++] = {tick, port, before}; }
    void clear() { first_ = end_ = 0; }

    /// Forgets the writes whose ticks the main CPU has passed.
    template <class Predicate>
    void forget(Predicate has_passed) {
        while (!empty() && has_passed(writes_[first_].tick)) {
            ++first_;
        }
    }

    /// What a port would hold without them, if it now holds `latest`.
    std::uint8_t undone(unsigned port, std::uint8_t latest) const {
        for (unsigned index = first_; index < end_; ++index) {
            if (writes_[index].port == port) {
                return writes_[index].before;
            }
        }
        return latest;
    }

private:
    struct Write {
        Tick tick;
        std::uint8_t port;
        std::uint8_t before;
    };

    std::array<Write, 16> writes_{};
    unsigned first_ = 0;
    unsigned end_ = 0;
};

} // namespace cyclescope::ssmp
