#pragma once

#include "modules/ricoh5a22/chip.hpp"
#include "modules/sppu/ppu.hpp"
#include "testbench/measure/platform.hpp"

namespace cyclescope::measure {

/// `--on snes` and `snes-fast`: the memory map, the settings, and the moments at which a run may start.
class Snes final : public Platform {
public:
    /// The bits of Board::devices_used.
    enum Use : unsigned {
        uses_registers = 1,
        uses_beam = 2, ///< what it does may depend on where in the frame it is
        uses_dma = 4,
        uses_auto_joypad = 8,
        uses_sound_ports = 16,
        uses_pads = 32,
    };

    /// The HDMA of `--with hdma` has its tables here, where a console has nothing. Their every byte is 1.
    static constexpr std::uint32_t hdma_tables = 0x5000;
    static constexpr std::uint32_t hdma_tables_size = 0x1000;

    struct Start {
        Tick tick;
        const sppu::Beam& beam;
        ricoh5a22::State cpu;
    };

    explicit Snes(const PlatformOptions& options);

    Place locate(std::uint32_t address) const override;
    std::unique_ptr<Board> make_board(Memory& memory) const override;
    Phases phases(unsigned devices_used, Tick longest) const override;

    Start start(std::optional<std::uint64_t> phase) const;
    bool forced_blank() const { return forced_blank_; }

private:
    void add_hdma(const std::string& channels);

    bool hirom_;
    bool forced_blank_;
    ricoh5a22::State calm_;
    ricoh5a22::State stalled_;
    Tick hdma_ticks_ = 0;           ///< the least that it takes of a line
    std::vector<sppu::Beam> lines_; ///< from power-on, until the pattern repeats
    std::string settings_;          ///< in words
};

} // namespace cyclescope::measure
