// The Mega Drive's 68000 with both refreshes, the VDP and the I/O chip. The Z80 is off its bus.

#include "platforms/megadrive/io_chip.hpp"
#include "platforms/megadrive/refresh.hpp"
#include "platforms/megadrive/sound_bus.hpp"
#include "platforms/megadrive/video.hpp"
#include "support/number.hpp"
#include "testbench/measure/platform.hpp"

#include <fmt/format.h>

#include <cmath>
#include <mutex>

namespace cyclescope::measure {
namespace {

namespace md = megadrive;

constexpr unsigned md_refresh_phases = md::Refresh::cartridge_period / md::m68000_period;
constexpr unsigned md_line_phases = vdp::line_ticks / md::m68000_period + 1;

/// The bus cycle before a run began four clocks earlier, so a refresh may have been due for three. Refresh
/// therefore keeps a time that is this much ahead of the run's.
constexpr Tick md_refresh_lead = 3 * md::m68000_period;

/// Copying a VDP takes about as long as this many bus cycles.
constexpr unsigned md_work_of_a_vdp = 500;

Place locate_on_megadrive(std::uint32_t address) {
    if (md::area::ram_and_mirrors.holds(address)) {
        return {Place::Kind::ram, address | md::area::ram.first};
    }
    return {md::area::cartridge.holds(address) ? Place::Kind::rom : Place::Kind::io, address};
}

/// The first 128 phases move both refreshes together, which is enough for code that meets only one. Then come
/// all pairs, in growing squares, so that a short run needs only the first few.
md::Refresh refresh_at(std::uint64_t phase) {
    std::uint64_t cartridge = phase;
    std::uint64_t ram = phase;
    if (phase >= md_refresh_phases) {
        const std::uint64_t pair = phase - md_refresh_phases;
        const auto side = static_cast<std::uint64_t>(std::sqrt(pair));
        const std::uint64_t along = pair - side * side;
        cartridge = std::min(along, side);
        ram = std::min(2 * side - along, side);
    }
    constexpr Tick latest_ram = md::Refresh::ram_period - md::Refresh::ram_wait - md::m68000_period;
    return {cartridge * md::m68000_period, std::min(ram * md::m68000_period, latest_ram)};
}

class MegaDrivePlatform final : public Platform {
public:
    enum Use : unsigned { uses_vdp = 1, uses_others = 2, uses_cartridge = 4, uses_ram = 8 };

    explicit MegaDrivePlatform(const PlatformOptions& options) {
        pal = options.chooses("region", "ntsc", "pal");
        h32_ = options.chooses("width", "h40", "h32");
        blanked_ = options.chooses("display", "on", "off");
        const int last_line = pal ? 312 : 261;
        lines_ = {225, 0, 112, 223, 224, last_line};
        if (options.settings.contains("line")) {
            lines_ = {static_cast<int>(require_number(options.settings.at("line"), "line", 0, last_line))};
        }
        clock = md::master_clock(pal ? platforms::Region::pal : platforms::Region::ntsc);
        origin = options.chooses("code", "rom", "ram") ? 0xFF0400 : 0x5400;
        pointers = {{"a0", 0xFF1400}, {"a1", 0xFF2400}, {"a2", 0xFF3400}, {"a3", 0xFF4400}, {"a4", 0xFF5400},
                    {"a5", 0xFF6400}, {"a6", 0xFF7400}, {"a7", 0xFF9400}, {"usp", 0xFF8400}};
        assumptions = {"no interrupts, and the Z80 is off its bus"};
    }

    Place locate(std::uint32_t address) const override { return locate_on_megadrive(address); }
    std::unique_ptr<Board> make_board(Memory& memory) const override;

    Phases phases(unsigned used, Tick longest) const override {
        constexpr Tick most_waits = md_refresh_lead + md::Refresh::cartridge_wait + md::Refresh::ram_wait;
        const std::uint64_t side =
            std::min<Tick>((longest + most_waits) / md::m68000_period + 1, md_refresh_phases);
        const bool both = (used & uses_cartridge) != 0 && (used & uses_ram) != 0;
        Phases result{both ? md_refresh_phases + side * side : side, (used & (uses_vdp | uses_others)) == 0};
        if ((used & uses_vdp) != 0) {
            result.count = lines_.size() * md_line_phases;
            result.assumptions = {
                fmt::format(
                    "VDP: {}, display {}, FIFO empty, DMA enabled, set to write VRAM with an increment of 2",
                    h32_ ? "H32" : "H40", blanked_ ? "off" : "on"),
                fmt::format("starts all along line {}; master clocks are from the start of line {}",
                            fmt::join(lines_, ", "), lines_.front())};
        }
        if ((used & uses_others) != 0) {
            result.assumptions.emplace_back(
                "no button is pressed, and the I/O ports and the Z80's RAM are as at power-on");
        }
        return result;
    }

    /// A VDP at the start of the line that `phase` falls in.
    const vdp::Vdp& vdp_at(std::uint64_t phase) const {
        std::call_once(made_, [this] { make_vdps(); });
        return vdps_[phase / md_line_phases % vdps_.size()];
    }

    bool pal;

private:
    void make_vdps() const {
        struct NoHost : vdp::Host {
            std::uint16_t dma_read(std::uint32_t /*address*/, Tick /*at*/) override { return 0; }
            void on_frame(const vdp::Frame& /*frame*/) override {}
        } host;
        vdp::Vdp chip(pal ? vdp::Region::pal : vdp::Region::ntsc, host);
        for (const int word :
             {0x8004, blanked_ ? 0x8114 : 0x8154, h32_ ? 0x8C00 : 0x8C81, 0x8F02, 0x4000, 0x0000}) {
            chip.write(4, word, 0);
        }
        for (const int line : lines_) {
            do {
                chip.run_until(chip.now() + vdp::line_ticks);
            } while (chip.line() != line);
            vdps_.push_back(chip);
        }
    }

    bool h32_;
    bool blanked_;
    std::vector<int> lines_;
    mutable std::once_flag made_;
    mutable std::vector<vdp::Vdp> vdps_;
};

class MegaDriveBoard final : public CoreBoard<m68000::Core>, vdp::Host {
public:
    MegaDriveBoard(Memory& memory, const MegaDrivePlatform& platform)
        : CoreBoard(memory, m68000::geometry, md::m68000_period), platform_(platform) {
        for (const Memory::CodePage& page : memory.code_pages()) {
            port_.map(page.address, page.bytes, bus::may_fetch);
            code_in_ram_ = code_in_ram_ || md::area::ram_and_mirrors.holds(page.address);
            note_memory(page.address);
        }
    }

    void start(std::optional<std::uint64_t> phase) override {
        phase_ = phase.value_or(0);
        refresh_ = phase ? refresh_at(*phase) : md::Refresh{md::never, md::never};
        vdp_started_ = false;
        set_up_work = 0;
        dma_from_.reset();
        others_.reset();
        port_.restore({});
        set_horizon();
    }

    void finish() override {
        if (dma_from_) {
            vdp_->grant_bus(*dma_from_ + vdp_origin_);
            const Tick end = md::round_up(vdp_->run_transfer() - vdp_origin_, md::m68000_period);
            port_.delay(bus::Stall::dma, end - std::min(end, port_.now()));
            dma_from_.reset();
        }
    }

    std::optional<Tick> plain_wait(std::uint32_t /*address*/) const override { return 0; }
    bool plain_with_stalls() const override { return false; } // see set_horizon()

    bus::Response transact(bus::BusCycle& cycle) override {
        bus::Response response = bus::Response::done;
        if (cycle.kind != bus::Access::idle) {
            finish();
            port_.stall(bus::Stall::refresh, refresh_.wait(cycle.address, port_.now() + md_refresh_lead));
            const Place place = locate_on_megadrive(cycle.address);
            if (place.kind == Place::Kind::io) {
                response = serve_device(cycle);
            } else {
                note_memory(cycle.address);
                if (!is_write(cycle.kind) || (place.kind == Place::Kind::ram && !md::is_lost_write(cycle))) {
                    memory_.serve(cycle, place.address);
                }
            }
        }
        port_.spend(cycle.clocks);
        set_horizon();
        return response;
    }

private:
    using enum MegaDrivePlatform::Use;

    /// The devices that few snippets touch.
    struct Others {
        explicit Others(bool pal) : io({.pal = pal}, md::Pad()) {}

        md::IoChip io;
        md::SoundBus sound;
    };

    void note_memory(std::uint32_t address) {
        memories_used |= md::area::cartridge.holds(address) ? uses_cartridge : uses_ram;
    }

    /// Only fetches run inline, so work RAM's refresh bounds them only if the code is there.
    void set_horizon() {
        const Tick refresh = std::min(refresh_.cartridge_due, code_in_ram_ ? refresh_.ram_due : md::never);
        port_.set_horizon(dma_from_ ? 0 : refresh - std::min(refresh, md_refresh_lead));
    }

    bus::Response serve_device(bus::BusCycle& cycle) {
        if (!is_write(cycle.kind)) {
            md::answer_word(cycle, core_.state().irc);
        }
        const md::Reply reply = md::area::vdp.holds(cycle.address) ? serve_vdp(cycle) : serve_other(cycle);
        port_.stall(reply.cause, md::round_up(reply.wait, md::m68000_period));
        if (vdp_started_ && vdp_->bus_requested()) {
            dma_from_ = port_.now() + cycle.clocks * md::m68000_period;
        }
        return reply.response;
    }

    md::Reply serve_other(bus::BusCycle& cycle) {
        md::Transaction transaction;
        transaction.cycle = cycle;
        transaction.start = port_.now();
        devices_used |= uses_others;
        Others& others = others_ ? *others_ : others_.emplace(platform_.pal);
        if (md::area::io.holds(cycle.address)) {
            others.io.access(transaction, 0);
        } else if (md::area::z80.holds(cycle.address)) {
            others.sound.serve_68000(transaction, true);
        } else if (md::area::z80_bus_request.holds(cycle.address) && !is_write(cycle.kind)) {
            md::answer_word(transaction.cycle, core_.state().irc & ~0x100); // granted
        } else if (md::area::unanswered.holds(cycle.address)) {
            transaction.response = bus::Response::error;
        }
        cycle.data = transaction.cycle.data;
        return {transaction.response, transaction.wait, transaction.cause};
    }

    /// A VDP is large, so a run gets its copy only when it first needs one.
    md::Reply serve_vdp(bus::BusCycle& cycle) {
        devices_used |= uses_vdp;
        if (!vdp_started_) {
            vdp_started_ = true;
            set_up_work = md_work_of_a_vdp;
            if (vdp_) {
                *vdp_ = platform_.vdp_at(phase_); // into the buffers that it has
            } else {
                vdp_ = std::make_unique<vdp::Vdp>(platform_.vdp_at(phase_));
            }
            vdp_->set_host(*this);
            vdp_origin_ = vdp_->now() + phase_ % md_line_phases * md::m68000_period;
        }
        return md::access_ports(*vdp_, psg_, cycle, port_.now() + vdp_origin_);
    }

    std::uint16_t dma_read(std::uint32_t address, Tick /*at*/) override {
        const Place place = locate_on_megadrive(address);
        return memory_.peek(place.address) << 8 | memory_.peek(place.address + 1);
    }

    void on_frame(const vdp::Frame& /*frame*/) override {}

    const MegaDrivePlatform& platform_;
    bool code_in_ram_ = false;
    std::uint64_t phase_ = 0;
    md::Refresh refresh_{md::never, md::never};
    std::optional<Others> others_;
    md::Psg psg_;
    std::unique_ptr<vdp::Vdp> vdp_;
    bool vdp_started_ = false;
    Tick vdp_origin_ = 0; ///< the VDP's tick when the run began
    std::optional<Tick> dma_from_;
};

std::unique_ptr<Board> MegaDrivePlatform::make_board(Memory& memory) const {
    return std::make_unique<MegaDriveBoard>(memory, *this);
}

} // namespace

std::unique_ptr<Platform> make_megadrive(const PlatformOptions& options) {
    return std::make_unique<MegaDrivePlatform>(options);
}

} // namespace cyclescope::measure
