#pragma once

#include "modules/m68000/core.hpp"
#include "platforms/megadrive/io_chip.hpp"
#include "platforms/megadrive/plain_memory.hpp"
#include "platforms/megadrive/video.hpp"

namespace cyclescope::megadrive {

/// Tells whether the 68000 is only waiting, by running its next instructions on a spare core, outside time.
///
/// A waiting loop writes nothing, and reads only plain memory, the I/O chip and, once in a round at most, the
/// VDP's status. Whatever the flickering bits of that status are, each round has the same cycles, and the
/// State depends on no reads of it but the last two.
class LoopFinder final : bus::Handler, m68000::Shortcut {
public:
    static constexpr std::size_t most_cycles = 40;

    struct Loop {
        std::vector<bus::BusCycle> cycles; ///< of one round, without their data
        Tick until = never;                ///< it holds for reads before this, while nobody writes anything
    };

    LoopFinder(PlainMemory memory, Video& video, Io& io);

    /// The loop that starts at `state`, or null. No interrupt may be possible. A loop that would not hold
    /// until `worthwhile` is not looked into.
    const Loop* find(const m68000::State& state, Tick now, Tick worthwhile);

private:
    bool holds_for_any_status(const m68000::State& start);
    bool forgets_each_round() const;
    bool repeats(const m68000::State& from, std::uint16_t flicker);
    bool run_round(const m68000::State& from, std::uint16_t flicker);

    // The spare core's board. Every cycle that a waiting loop may have comes to the Shortcut.
    bus::Response transact(bus::BusCycle& cycle) override;
    void idle(unsigned clocks) override;
    int fetch(std::uint32_t address) override;
    int read(std::uint32_t address, unsigned bytes) override;
    int write(std::uint32_t address, unsigned bytes, std::uint16_t data) override;
    int serve(bus::BusCycle cycle);
    std::uint16_t read_status();

    PlainMemory memory_;
    Video& video_;
    Io& io_;
    bus::Port port_{*this, m68000::geometry, m68000_period};
    m68000::Core core_{port_};

    Loop loop_;
    Tick now_ = 0;
    std::optional<vdp::StatusOutlook> outlook_; ///< once the loop has read the status

    // The round being run.
    std::vector<bus::BusCycle> cycles_;
    std::vector<std::uint32_t> instructions_;
    std::uint16_t flicker_ = 0;
    bool polled_ = false;
    bool refused_ = false;
};

} // namespace cyclescope::megadrive
