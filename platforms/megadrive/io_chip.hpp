#pragma once

#include "modules/vdp/vdp.hpp"
#include "platforms/megadrive/device.hpp"
#include "platforms/megadrive/pad.hpp"

namespace cyclescope::megadrive {

/// The version register and the three controller ports. The first has the scripted pad, the second one at
/// rest.
class IoChip {
public:
    /// What the version register tells.
    struct Model {
        bool overseas = true;
        bool pal = false;
        bool tmss = false;
    };

    IoChip(Model model, Pad pad);

    /// Serves a cycle in area::io. `frame` is the number of the frame in progress.
    void access(bus::BusCycle& cycle, Tick start, std::uint64_t frame);
    void access(Transaction& transaction, std::uint64_t frame) {
        access(transaction.cycle, transaction.start, frame);
    }
    /// Reading changes nothing, and until then only a write or a new frame changes what is read.
    Tick steady_until(Tick now) const;

private:
    struct Connector {
        std::optional<Pad> pad;
        std::uint8_t data = 0x7F;
        std::uint8_t outputs = 0; ///< the control register: a set bit makes its pin an output
        std::uint8_t transmit = 0xFF;
        std::uint8_t serial_control = 0;
    };

    std::uint8_t read(unsigned number, std::uint64_t frame, Tick now) const;
    void write(unsigned number, std::uint8_t value, Tick now);

    std::uint8_t version_;
    std::array<Connector, 3> connectors_;
};

/// The IoChip on a socket.
class Io : public Device {
public:
    Io(const sc_core::sc_module_name& name, IoChip chip, const vdp::Vdp& frame_counter)
        : Device(name), chip_(std::move(chip)), frame_counter_(frame_counter) {}

    /// Whether a cycle at `address` has come through the socket, which shows that nothing is mapped over it.
    /// If so, a master may call serve() instead.
    bool answers(std::uint32_t address) const {
        return area::io.holds(address) && (answered_ >> (address - area::io.first) & 1) != 0;
    }
    void serve(bus::BusCycle& cycle, Tick start) { chip_.access(cycle, start, frame_counter_.frames()); }
    Tick steady_until(Tick now) const { return chip_.steady_until(now); }

private:
    void access(Transaction& transaction) override {
        answered_ |= 1U << (transaction.cycle.address - area::io.first);
        serve(transaction.cycle, transaction.start);
    }

    IoChip chip_;
    const vdp::Vdp& frame_counter_;
    std::uint32_t answered_ = 0; ///< a bit for each address
};

} // namespace cyclescope::megadrive
