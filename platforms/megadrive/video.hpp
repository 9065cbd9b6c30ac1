#pragma once

#include "modules/vdp/vdp.hpp"
#include "platforms/megadrive/device.hpp"
#include "platforms/megadrive/psg.hpp"

#include <functional>

namespace cyclescope::megadrive {

/// The ports repeat wherever these bits of the address match.
constexpr bool selects_vdp(std::uint32_t address) {
    return (address & 0xE700E0) == area::vdp.first;
}

constexpr bool selects_psg(std::uint32_t address) {
    return selects_vdp(address) && (address & 0x18) == 0x10;
}

constexpr bool selects_control_port(std::uint32_t address) {
    return selects_vdp(address) && (address & 0x1C) == 0x04;
}

/// Serves a cycle in area::vdp as the board wires the chip. It needs no SystemC kernel.
Reply access_ports(vdp::Vdp& vdp, Psg& psg, bus::BusCycle& cycle, Tick start);

/// The VDP and the PSG inside it, as the console wires them. The Arbiter selects it for area::vdp.
class Video : public sc_core::sc_module, vdp::Host {
public:
    Video(const sc_core::sc_module_name& name, platforms::Region region, std::function<void(Tick)> end_frame);

    /// DMA's way to the 68000's bus.
    Link dma{"dma"};
    /// TMSS is keeping every master away.
    bool locked = false;

    Reply access(bus::BusCycle& cycle, Tick start) {
        return locked ? lock_up_reply : access_ports(vdp_, psg_, cycle, start);
    }

    bool shows_status(std::uint32_t address) const { return !locked && selects_control_port(address); }
    bool is_psg_write(const bus::BusCycle& cycle) const {
        return !locked && is_write(cycle.kind) && selects_psg(cycle.address);
    }

    vdp::Vdp& vdp() { return vdp_; }
    const vdp::Vdp& vdp() const { return vdp_; }
    const Psg& psg() const { return psg_; }

private:
    std::uint16_t dma_read(std::uint32_t address, Tick at) override;
    void on_frame(const vdp::Frame& frame) override { end_frame_(frame.end); }

    vdp::Vdp vdp_;
    Psg psg_;
    std::function<void(Tick)> end_frame_;
};

} // namespace cyclescope::megadrive
