#include "platforms/megadrive/console.hpp"

#include "modules/m68000/tracer.hpp"
#include "modules/vdp/tracer.hpp"

namespace cyclescope::megadrive {

struct Console::Tracers {
    Tracers(Console& console, waves::Trace& trace, Frequency clock)
        : cpu(trace, console.cpu_.name(), clock, console.master().port(), console.core().state(),
              [&console](std::uint32_t address) { return console.peek(address).value_or(0); }),
          vdp(trace, console.video_.name(), clock, console.vdp()) {}

    m68000::Tracer cpu;
    vdp::Tracer vdp;
};

Console::Console(const sc_core::sc_module_name& name, const Rom& rom, const platforms::Options& options,
                 bus::Scheduler& scheduler)
    : System(name, options), region_(options.region.value_or(rom.region)), bus_("bus", master_clock(region_)),
      cartridge_("cartridge", rom), ram_("ram", area::ram.size()),
      video_("vdp", region_, [this](Tick tick) { take_frame(tick); }),
      io_("io",
          IoChip({.overseas = !rom.domestic || region_ == platforms::Region::pal,
                  .pal = region_ == platforms::Region::pal,
                  .tmss = options.tmss},
                 Pad(options.presses, options.six_buttons)),
          video_.vdp()),
      sound_("z80", scheduler.lockstep()), control_("control", sound_, video_, options.tmss),
      arbiter_("arbiter", sound_, video_),
      cpu_("cpu", scheduler, master_clock(region_), arbiter_, video_, io_, ram_.bytes()) {
    cpu_.master.socket.bind(bus_.masters);
    video_.dma.socket.bind(bus_.masters);
    arbiter_.main_bus.socket.bind(bus_.masters);

    const auto map = [this](Area range, Device& device) {
        bus_.map({.first = range.first, .last = range.last, .offset = range.first, .on_kernel_time = false},
                 device.socket);
    };
    for (const Area range : {area::unanswered, area::tmss, area::z80_reset, area::z80_bus_request}) {
        map(range, control_);
    }
    map(area::cartridge_registers, cartridge_);
    map(area::cartridge, cartridge_);
    map(area::io, io_);
    map(area::z80, sound_);
    bus_.map({.first = area::ram_and_mirrors.first,
              .last = area::ram_and_mirrors.last,
              .repeat = area::ram.size(),
              .on_kernel_time = false},
             ram_.socket);
    if (options.border) {
        border_.emplace(vdp());
    }
    set_longest_lag();
}

Console::~Console() = default;

std::vector<platforms::Reading> Console::registers() {
    return platforms::readings(core().state(), m68000::registers());
}

std::optional<std::string> Console::fault() const {
    if (cpu_.core().state().event == m68000::Event::halted) {
        return "double bus fault";
    }
    return arbiter_.fault();
}

std::optional<std::uint8_t> Console::peek(std::uint32_t address) {
    // At a pause, and before another module runs, the Z80 has been settled already.
    if (area::z80.holds(address) && cpu_.is_running()) {
        sound_.settle(master().port().now());
    }
    return System::peek(address);
}

std::vector<platforms::Space> Console::spaces() {
    std::vector<platforms::Space> all{{"ram", {ram_.bytes().begin(), ram_.bytes().end()}},
                                      {"vram", vdp().vram()},
                                      {"cram", vdp().cram()},
                                      {"vsram", vdp().vsram()},
                                      {"z80ram", {sound_.ram().begin(), sound_.ram().end()}}};
    if (!cartridge_.sram().empty()) {
        all.push_back({"sram", cartridge_.sram()});
    }
    return all;
}

platforms::Picture Console::picture() const {
    const vdp::Frame& frame = kept_frame_ ? *kept_frame_ : drawn_frame();
    return {frame.width, frame.height, frame.rgb};
}

void Console::take_frame(Tick tick) {
    if (at_frame_limit()) {
        late_frames_.push_back(drawn_frame());
        return;
    }
    kept_frame_.reset();
    end_frame(tick);
    if (at_frame_limit()) {
        kept_frame_ = drawn_frame();
    }
}

void Console::resume() {
    for (; !late_frames_.empty() && !at_frame_limit(); late_frames_.pop_front()) {
        kept_frame_ = std::move(late_frames_.front());
        end_frame(kept_frame_->end);
    }
}

void Console::start_trace(waves::Trace& trace) {
    const Frequency clock = master_clock(region_);
    tracers_ = std::make_unique<Tracers>(*this, trace, clock);
    sound_.start_trace(trace, clock);
    set_longest_lag();
}

void Console::stop_trace() {
    tracers_.reset();
    sound_.stop_trace();
    set_longest_lag();
}

/// A trace holds changes in memory until its slowest chip has caught up.
void Console::set_longest_lag() {
    arbiter_.set_longest_lag(master().scheduler().lockstep() ? 0 : tracers_ ? vdp::line_ticks : never);
}

std::unique_ptr<platforms::System> build(const platforms::Image& image, const platforms::Options& options,
                                         bus::Scheduler& scheduler) {
    // Each turn with the kernel cuts the skipping of a waiting loop short.
    scheduler.quantum = std::max(scheduler.quantum, sc_core::sc_time(100, sc_core::SC_MS));
    return std::make_unique<Console>("megadrive", read_rom(image), options, scheduler);
}

} // namespace cyclescope::megadrive
