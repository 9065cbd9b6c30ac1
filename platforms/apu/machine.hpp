#pragma once

#include "modules/bus/storage.hpp"
#include "modules/sdsp/follower.hpp"
#include "modules/sdsp/tracer.hpp"
#include "modules/ssmp/tracer.hpp"
#include "platforms/apu/page_set.hpp"
#include "platforms/apu/snapshot.hpp"

namespace cyclescope::apu {

/// The nominal crystal, in hertz. Real ones run up to half a percent faster.
inline constexpr std::uint64_t nominal_crystal = 24'576'000;

/// The rate of the SPC700's cycles and the DSP's steps.
constexpr Frequency tick_rate(std::uint64_t crystal = nominal_crystal) {
    return {crystal, 24};
}

/// An S-SMP, an S-DSP and the RAM that they share. Needs no SystemC kernel.
///
/// The S-SMP runs ahead, and the DSP catches up when it has to. For a lease of a few milliseconds at a time,
/// the DSP says which bytes it might touch. The S-SMP has the other pages to itself.
class Machine : protected ssmp::Board {
public:
    explicit Machine(const ssmp::BootRom& rom = ssmp::own_boot_rom());

    /// Takes the place of a reset. Call it before the first cycle.
    void load(const Snapshot& snapshot);

    ssmp::Smp& smp() { return smp_; }
    const ssmp::Smp& smp() const { return smp_; }
    /// Both are as of the last catch_up().
    const sdsp::Dsp& dsp() const { return dsp_.dsp(); }
    std::span<const std::uint8_t> ram() const { return ram_; }

    /// Runs whole instructions until `tick` is reached, and then catches up.
    void run_to(Tick tick);
    /// Brings the DSP and the timers up to the SPC700, and hands over the sound so far.
    void catch_up();
    /// Makes the DSP keep step with every cycle. No result changes.
    void keep_lockstep() { lockstep_ = true; }

    /// What the SPC700 would read, and a write to RAM. Neither takes time.
    std::uint8_t peek(std::uint16_t address);
    void poke(std::uint16_t address, std::uint8_t data);

    /// Given the DSP's output as it is made: left and right samples in turn.
    std::function<void(std::span<const std::int16_t>)> on_sound;

    /// Declares `smp` and `dsp` under `scope`, and records them until stop_trace().
    void start_trace(waves::Trace& trace, const std::string& scope, Frequency rate);
    void stop_trace();

protected:
    Tick keep_up(Tick now) override;
    bool traced() const { return smp_tracer_.has_value(); }

private:
    /// Who has which pages, for the S-SMP's reads or for its writes.
    struct Sharing {
        unsigned rights;
        PageSet mapped;    ///< in the S-SMP's Port
        PageSet contested; ///< the DSP's use of them might conflict before the lease ends
    };

    void serve_ram(bus::BusCycle& cycle, Tick now) override;
    std::uint8_t read_dsp(std::uint8_t address, Tick now) override;
    void write_dsp(std::uint8_t address, std::uint8_t data, Tick now) override;
    Tick dsp_read_repeats_until(std::uint8_t address, Tick now) override;
    Tick dsp_write_repeats_until(std::uint8_t address, std::uint8_t data, Tick now) override;
    void allow_ram_writes(bool allowed, Tick now) override;

    /// Makes a byte safe to read or write now. Returns true if its whole page is so until the lease ends.
    bool claim_ram(std::uint16_t address, bool writing, Tick now);
    /// Runs the steps before `tick`.
    void run_dsp(Tick tick);
    void deliver_sound();
    void renew_lease();
    void end_lease();
    /// Makes these the contested pages, and takes them from the S-SMP.
    void contest(std::span<const sdsp::Extent> extents, Sharing& sharing);

    bus::Storage storage_{sdsp::ram_size};
    sdsp::Ram ram_{storage_.bytes()};
    ssmp::Smp smp_;
    sdsp::Follower dsp_{ram_};
    sdsp::Reach reach_;
    Sharing reads_{bus::as_rom};
    Sharing writes_{bus::may_write};
    Tick lease_end_ = 0;
    Tick run_end_ = bus::Port::never;
    bool lockstep_ = false;
    std::optional<ssmp::Tracer> smp_tracer_;
    std::optional<sdsp::Tracer> dsp_tracer_;
};

} // namespace cyclescope::apu
