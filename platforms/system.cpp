#include "platforms/system.hpp"

#include "support/error.hpp"

#include <fmt/core.h>

namespace cyclescope::platforms {

void System::run(const Limits& limits) {
    frame_limit_ = limits.frames;
    bus::Master::Stop stop{limits.tick.value_or(bus::Port::never), limits.cycles.value_or(bus::Port::never)};
    if (limits.condition) {
        stop.condition = [this, condition = limits.condition] {
            in_condition_ = true;
            const bool holds = condition();
            in_condition_ = false;
            return holds;
        };
    }
    master().stop_at(std::move(stop));
    resume();
    if (at_frame_limit()) {
        master().request_stop();
    }
    try {
        sc_core::sc_start();
    } catch (const sc_core::sc_report& report) { // the kernel's wrapping of what a thread threw
        throw std::runtime_error(report.get_msg());
    }
    frame_limit_.reset();
    catch_up();
}

void System::end_frame(Tick tick) {
    ++frames_;
    for (const auto& listener : on_frame) {
        listener(tick);
    }
    if (frames_ == frame_limit_) {
        master().request_stop();
    }
}

void System::start_of_simulation() {
    for (const Poke& change : pokes_) {
        std::uint32_t address = change.address;
        for (const std::uint8_t byte : change.bytes) {
            if (!poke(address, byte)) {
                throw InputError(fmt::format("--poke: there is no memory at ${:X}", address));
            }
            ++address;
        }
    }
}

} // namespace cyclescope::platforms
