#include "platforms/megadrive/video.hpp"

namespace cyclescope::megadrive {

Reply access_ports(vdp::Vdp& vdp, Psg& psg, bus::BusCycle& cycle, Tick start) {
    const bool writes = is_write(cycle.kind);
    const std::uint32_t offset = cycle.address & 0x1E;
    const bool is_psg = selects_psg(cycle.address);
    if (!selects_vdp(cycle.address) || (is_psg && !writes)) {
        return lock_up_reply;
    }
    if (is_psg) {
        if (uses_low_byte(cycle)) {
            psg.write(cycle.data);
        }
        return {};
    }
    const Tick at = start + strobe_delay;
    const std::uint16_t lines = m68000::data_lines(cycle);
    const vdp::Reply reply = writes ? vdp.write(offset, lines, at) : vdp.read(offset, at, lines);
    if (reply.ready == vdp::never) {
        return lock_up_reply;
    }
    if (!writes) {
        answer_word(cycle, reply.data);
    }
    return {bus::Response::done, reply.ready - std::min(at, reply.ready), reply.cause};
}

Video::Video(const sc_core::sc_module_name& name, platforms::Region region,
             std::function<void(Tick)> end_frame)
    : sc_module(name), vdp_(region == platforms::Region::pal ? vdp::Region::pal : vdp::Region::ntsc, *this),
      end_frame_(std::move(end_frame)) {}

[[gnu::flatten]] std::uint16_t Video::dma_read(std::uint32_t address, Tick at) {
    bus::BusCycle cycle{.address = address, .data = 0xFFFF, .kind = bus::Access::read, .bytes = 2};
    if (address < area::z80.first || area::ram_and_mirrors.holds(address)) {
        dma.transport(cycle, at);
    }
    return cycle.data;
}

} // namespace cyclescope::megadrive
