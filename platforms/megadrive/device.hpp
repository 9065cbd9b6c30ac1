#pragma once

#include "modules/bus/master.hpp"
#include "modules/bus/target.hpp"
#include "modules/m68000/cycle.hpp"
#include "platforms/megadrive/board.hpp"

namespace cyclescope::megadrive {

/// A bus cycle and its answer. The console has no /BERR, so bus::Response::error stands for a cycle that is
/// never acknowledged, which locks the machine up.
using Transaction = bus::CycleExtension;

using Reply = bus::Master::Reply;
inline constexpr Reply lock_up_reply{bus::Response::error, 0, bus::Stall::slow_region};

/// The data strobes of a write come two clocks into the 68000's cycle.
inline constexpr Tick strobe_delay = 2 * m68000_period;

constexpr Tick strobe_tick(const Transaction& transaction) {
    return transaction.start + strobe_delay;
}

/// Answers a read with the word that is on the bus, of which a byte cycle takes its half.
constexpr void answer_word(bus::BusCycle& cycle, std::uint16_t word) {
    cycle.data = cycle.bytes == 2 ? word : cycle.address % 2 == 0 ? word >> 8 : word & 0xFF;
}

/// Answers a read from a chip with eight data pins, whose byte appears on both halves.
constexpr void answer_byte(bus::BusCycle& cycle, std::uint8_t byte) {
    answer_word(cycle, byte * 0x0101);
}

/// Whether the cycle uses D7-D0.
constexpr bool uses_low_byte(const bus::BusCycle& cycle) {
    return cycle.bytes == 2 || cycle.address % 2 != 0;
}

/// The board misses the write of TAS.
constexpr bool is_lost_write(const bus::BusCycle& cycle) {
    return is_write(cycle.kind) && (cycle.pins & m68000::pin::locked) != 0;
}

/// A target that works in whole bus cycles, at the console's own addresses. Its transactions must carry a
/// bus::CycleExtension, as those of a bus::Master or a Link do.
class Device : public sc_core::sc_module, public bus::Target {
protected:
    explicit Device(const sc_core::sc_module_name& name) : sc_module(name) {}

    /// A read comes with the open bus as its data.
    virtual void access(Transaction& transaction) = 0;
    /// Whether get_direct_mem_ptr() would grant this address.
    virtual bool is_plain(std::uint32_t /*address*/) const { return false; }
    /// The byte that debug access reaches, if any.
    virtual std::uint8_t* find(std::uint32_t /*address*/) { return nullptr; }

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) final;
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) final;
};

/// An initiator socket for a chip that keeps its own time. It reads plain memory through DMI.
class Link : tlm::tlm_bw_transport_if<> {
public:
    explicit Link(const char* name);

    tlm::tlm_initiator_socket<> socket;

    /// Whether the cycle is a read of plain memory that needs no transaction.
    bool is_direct(const bus::BusCycle& cycle) const {
        return !is_write(cycle.kind) &&
               (cycle.address - direct_first_) + std::size_t{cycle.bytes} <= direct_.size();
    }
    /// A read that nobody answers keeps its data.
    Reply transport(bus::BusCycle& cycle, Tick start) {
        if (is_direct(cycle)) {
            load(cycle, &direct_[cycle.address - direct_first_]);
            return {};
        }
        return transport_through_socket(cycle, start);
    }
    /// A debug read; $FF where there is no memory.
    std::uint8_t peek(std::uint32_t address);

private:
    [[gnu::noinline]] Reply transport_through_socket(bus::BusCycle& cycle, Tick start);
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;

    std::array<std::uint8_t, 2> bytes_{};
    tlm::tlm_generic_payload payload_;
    Transaction* transaction_; ///< owned by payload_
    std::uint32_t direct_first_ = 0;
    std::span<const std::uint8_t> direct_;
};

} // namespace cyclescope::megadrive
