#include "testbench/measure/boards/snes.hpp"

#include "platforms/snes/line.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <sstream>

namespace cyclescope::measure {
namespace {

/// A phase is a distance before some line's refresh, in steps of 2 master clocks, which is as fine as cycles
/// fall. Phase 0 of each line is as early as can be: just after the refresh before it.
constexpr Tick phase_step = 2;
constexpr Tick longest_between_refreshes = 1368 - ricoh5a22::Line::refresh_ticks;
constexpr Tick shortest_between_refreshes = 1360 - ricoh5a22::Line::refresh_ticks;
constexpr std::uint64_t phases_in_line = longest_between_refreshes / phase_step;
/// The field flag, the short line and the DMA unit's clock come round together after this many frames.
constexpr unsigned frames_in_pattern = 4;
/// Lines are taken backwards from two past NTSC's short one, so that a few show every spacing of refreshes.
constexpr std::size_t first_phase_line = 262 + 240 + 2;

} // namespace

Snes::Snes(const PlatformOptions& options)
    : hirom_(options.chooses("map", "lorom", "hirom")),
      forced_blank_(!options.chooses("display", "off", "on")) {
    const bool fast = options.name == "snes-fast";
    const bool pal = options.chooses("region", "ntsc", "pal");
    clock = pal ? ricoh5a22::pal_clock : ricoh5a22::ntsc_clock;
    origin = fast ? 0x808000 : 0x8000;
    pointers = {{"S", 0x01EF}, {"DB", fast ? 0x80 : 0}};
    assumptions = {fmt::format("a {} cartridge with SRAM, FastROM {}, and no interrupts",
                               hirom_ ? "HiROM" : "LoROM", fast ? "on" : "off")};

    calm_.fast_rom = fast;
    calm_.interrupts = false;
    stalled_ = calm_;
    calm_.refreshes = false;
    settings_ = fmt::format("{}, 224 lines, no interlace, the display {}", pal ? "PAL" : "NTSC",
                            forced_blank_ ? "off" : "on");
    add_hdma(options.settings.contains("hdma") ? lower_case(options.settings.at("hdma")) : "off");

    sppu::Beam beam{.standard = pal ? sppu::Standard::pal : sppu::Standard::ntsc};
    for (unsigned count = 0; count <= frames_in_pattern * beam.lines(); ++count) {
        lines_.push_back(beam);
        beam.advance(false, false);
    }
}

/// Each channel starts a new entry in every line, which is the slowest that it can be.
void Snes::add_hdma(const std::string& channels) {
    using ricoh5a22::Channel;
    if (channels == "off") {
        settings_ += ", no HDMA";
        return;
    }
    ricoh5a22::Dma& dma = stalled_.dma;
    std::size_t number = dma.channels.size();
    hdma_ticks_ = 2 * ricoh5a22::slow_ticks;
    std::istringstream list(channels + "+");
    for (std::string item; std::getline(list, item, '+');) {
        item = trimmed(item);
        const bool indirect = item.ends_with('i');
        item.resize(item.size() - (indirect ? 1 : 0));
        if (number == 0 || (item != "1" && item != "2" && item != "4")) {
            throw InputError(
                "hdma must be off, or the bytes that each of up to 8 channels moves in a line (1, 2 "
                "or 4, with i if it is indirect), such as 1+2+4i; not '" +
                channels + "'");
        }
        const unsigned bytes = item[0] - '0';
        Channel& channel = dma.channels[--number];
        channel.bytes = {};
        channel.bytes[Channel::dmap] = (indirect ? 0x40 : 0) | (bytes == 4 ? 4 : bytes - 1);
        channel.bytes[Channel::bbad] = 0x26; // the windows' edges
        channel.bytes[Channel::ntrl] = 1;
        channel.set_word(Channel::a1t, hdma_tables);
        channel.set_word(Channel::a2a, hdma_tables);
        dma.hdmaen |= 1U << number;
        hdma_ticks_ += (1 + bytes + (indirect ? 2 : 0)) * ricoh5a22::slow_ticks;
    }
    dma.transfers = dma.hdmaen;
    settings_ += ", HDMA of " + channels + " bytes in every line, from channel 7 down";
}

Place Snes::locate(std::uint32_t address) const {
    using namespace ricoh5a22;
    const std::uint32_t offset = address & 0xFFFF;
    const std::uint32_t bank = address >> 16 & 0x7F;
    if (selects_wram(address)) {
        return {Place::Kind::ram, offset < 0x2000 && bank != 0x7F ? offset : address};
    }
    if (!selects_rom(address)) {
        const bool sram = hirom_ && bank >= 0x20 && offset >= 0x6000;
        return {sram ? Place::Kind::ram : Place::Kind::io, bank << 16 | offset};
    }
    if (hirom_) {
        return {Place::Kind::rom, (offset < 0x8000 ? 0xC00000 : 0) | (address & 0x3FFFFF)};
    }
    const std::uint32_t home = (bank < 0x7E ? bank : bank | 0x80) << 16 | offset; // WRAM hides $7E and $7F
    return bank >= 0x70 && offset < 0x8000 ? Place{Place::Kind::ram, home}
                                           : Place{Place::Kind::rom, home | 0x8000};
}

Snes::Start Snes::start(std::optional<std::uint64_t> phase) const {
    if (!phase) {
        return {0, lines_.front(), calm_};
    }
    const std::size_t count = lines_.size() - 1;
    const std::size_t index = 1 + (first_phase_line - 1 + count - *phase / phases_in_line) % count;
    const ricoh5a22::Line before = snes::line_of(lines_[index - 1]);
    const Tick earliest = before.refresh_at() + ricoh5a22::Line::refresh_ticks;
    const Tick distance = *phase % phases_in_line * phase_step;
    const Tick tick =
        distance == 0 ? earliest : std::max(earliest, snes::line_of(lines_[index]).refresh_at() - distance);
    Start moment{tick, lines_[tick < lines_[index].start ? index - 1 : index], stalled_};
    // HDMA lets the cycle in which it asks for the bus end, and one more. No instruction starts while it has
    // it.
    if (const Tick late = tick - before.hdma_at(); !before.vblank && late < hdma_ticks_) {
        constexpr Tick cycle = ricoh5a22::slow_ticks;
        moment.cpu.dma.job = ricoh5a22::Dma::HdmaJob::line;
        moment.cpu.dma.halts_cpu = late % (2 * cycle) >= cycle;
        return {before.hdma_at() + late % (2 * cycle), lines_[index - 1], moment.cpu};
    }
    return moment;
}

Phases Snes::phases(unsigned devices_used, Tick longest) const {
    Phases phases{.count = (lines_.size() - 1) * phases_in_line, .assumptions = {settings_}};
    if ((devices_used & uses_beam) != 0) {
        phases.assumptions.emplace_back("the other figures start where line 0 does");
    } else if (stalled_.dma.hdmaen == 0) {
        constexpr Tick margin = 40; // for every alignment of a DMA
        const Tick lines = (longest + margin) / shortest_between_refreshes;
        phases.count = std::min(phases.count,
                                lines == 0 ? (longest + margin) / phase_step : (lines + 6) * phases_in_line);
    }
    if ((devices_used & uses_dma) != 0) {
        phases.assumptions.emplace_back("the other figures start in step with the DMA unit's clock of 8");
        phases.assumptions.emplace_back(
            "a DMA at the very end is followed by an instruction with an operand");
        phases.assumptions.emplace_back("what DMA sends to the PPU is no input, and is 0 unless it was set");
    }
    if ((devices_used & uses_sound_ports) != 0) {
        phases.assumptions.emplace_back("the sound unit never answers: its ports read 0, or as set");
    }
    if ((devices_used & uses_pads) != 0) {
        phases.assumptions.emplace_back("no button is pressed, unless $4218-$421F are set");
    }
    constexpr unsigned watches_joypad = uses_beam | uses_auto_joypad; // its clock of 256 has a longer pattern
    phases.complete = (devices_used & watches_joypad) != watches_joypad;
    return phases;
}

std::unique_ptr<Platform> make_snes(const PlatformOptions& options) {
    return std::make_unique<Snes>(options);
}

} // namespace cyclescope::measure
