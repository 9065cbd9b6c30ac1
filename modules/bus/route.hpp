#pragma once

#include <array>
#include <cstdint>

namespace cyclescope::bus {

/// Where a CPU is between two instructions, as one number.
using Whereabouts = std::uint64_t;

constexpr Whereabouts whereabouts(std::uint32_t pc, std::uint32_t stack_pointer) {
    return Whereabouts{stack_pointer} << 32 | pc;
}

/// An instruction, with the places to which it may lead without its owner hearing of it.
struct Waypoint {
    struct Link {
        Whereabouts destination = ~Whereabouts{0};
        Waypoint* next = nullptr;
    };

    std::array<Link, 2> links;
};

/// Lets a core step by itself for as long as it keeps to ways that are known, as a Core's follow() does.
/// The core runs each instruction as ever: the route only says when to stop.
struct Route {
    Waypoint* at = nullptr; ///< the instruction that is running, or that ran last
    std::uint64_t step = 0; ///< counts each move to another Waypoint
    std::uint64_t last = 0; ///< the step beyond which it does not move

    /// Moves on if the instruction has led to one of its links.
    [[gnu::always_inline]] bool leads_on(Whereabouts now) {
        const auto& [first, second] = at->links;
        Waypoint* const next = first.destination == now    ? first.next
                               : second.destination == now ? second.next
                                                           : nullptr;
        if (next == nullptr || step >= last) {
            return false;
        }
        at = next;
        ++step;
        return true;
    }
};

} // namespace cyclescope::bus
