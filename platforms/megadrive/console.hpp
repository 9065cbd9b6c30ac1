#pragma once

#include "modules/bus/memory.hpp"
#include "modules/bus/timed_bus.hpp"
#include "modules/vdp/border.hpp"
#include "platforms/megadrive/cartridge.hpp"
#include "platforms/megadrive/control.hpp"
#include "platforms/megadrive/io_chip.hpp"
#include "platforms/megadrive/main_cpu.hpp"
#include "platforms/megadrive/video_events.hpp"
#include "platforms/system.hpp"

#include <deque>

namespace cyclescope::megadrive {

/// A Mega Drive with a cartridge in it. It is large: make it on the heap.
class Console : public platforms::System {
public:
    Console(const sc_core::sc_module_name& name, const Rom& rom, const platforms::Options& options,
            bus::Scheduler& scheduler);
    ~Console() override;

    Abilities abilities() const override { return {.frames = true, .picture = true}; }
    std::optional<platforms::Region> region() const override { return region_; }
    isa::Cpu cpu() const override { return isa::Cpu::m68000; }
    bus::Master& master() override { return cpu_.master; }
    std::vector<platforms::Reading> registers() override;
    std::optional<std::string> fault() const override;
    std::optional<std::uint8_t> peek(std::uint32_t address) override;
    std::vector<platforms::Space> spaces() override;
    Tick line_ticks() const override { return vdp::line_ticks; }
    platforms::Picture picture() const override;
    std::vector<platforms::EventSource> event_sources() override { return video_events_.sources(); }
    void start_trace(waves::Trace& trace) override;
    void stop_trace() override;

    /// The 68000's bus. A device of your own may be mapped on it, such as at the expansion port's $400000.
    bus::TimedBus& main_bus() { return bus_; }
    m68000::Core& core() { return cpu_.core(); }
    vdp::Vdp& vdp() { return video_.vdp(); }
    const Psg& psg() const { return video_.psg(); }
    const Sound& sound() const { return sound_; }
    const MainCpu& main_cpu() const { return cpu_; }

private:
    struct Tracers;

    void set_longest_lag();
    const vdp::Frame& drawn_frame() const { return border_ ? border_->frame() : video_.vdp().frame(); }
    void take_frame(Tick tick);
    void resume() override;

    platforms::Region region_;
    bus::TimedBus bus_;
    Cartridge cartridge_;
    bus::Memory ram_;
    Video video_;
    VideoEvents video_events_{video_.vdp(), master_clock(region_)};
    std::optional<vdp::Border> border_;
    // A DMA can hold the 68000 in one instruction for many frames after the last one of a run.
    std::optional<vdp::Frame> kept_frame_; ///< the last to be counted, if the VDP may have drawn over it
    std::deque<vdp::Frame> late_frames_;   ///< those for the next run to count
    Io io_;
    Sound sound_;
    Control control_;
    Arbiter arbiter_;
    MainCpu cpu_;
    std::unique_ptr<Tracers> tracers_;
};

/// Reads the image as a cartridge, and makes a Console named "megadrive". Throws InputError.
std::unique_ptr<platforms::System> build(const platforms::Image& image, const platforms::Options& options,
                                         bus::Scheduler& scheduler);

} // namespace cyclescope::megadrive
