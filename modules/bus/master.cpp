#include "modules/bus/master.hpp"

#include "modules/bus/payload.hpp"

#include <algorithm>

namespace cyclescope::bus {
namespace {

Tick in_whole_cycles(Tick ticks, const Port& port) {
    const Tick period = port.ticks_per_cycle();
    return (ticks + period - 1) / period * period;
}

} // namespace

Master::Master(Scheduler& scheduler, Port& port, Frequency frequency)
    : scheduler_(scheduler), member_(scheduler.join()), port_(port), clock_(frequency),
      extension_(new CycleExtension) {
    socket.bind(*this);
    payload_.set_extension(extension_);
    port_.set_horizon(0);
}

void Master::stop_at(Stop stop) {
    stop_ = std::move(stop);
    horizon_ = 0;
    port_.set_horizon(0);
}

void Master::request_stop() {
    stop_requested_ = true;
    horizon_ = 0;
    port_.set_horizon(0);
}

void Master::pause() {
    if (on_pause) {
        on_pause();
    }
    stop_requested_ = false;
    stop_at({});
    scheduler_.pause(member_, clock_.value_of(port_.now()));
    turn_due_ = 0;
}

Response Master::serve(BusCycle& cycle) {
    if (port_.now() >= horizon_) {
        synchronise();
        port_.set_horizon(horizon_);
    }
    if (port_.serve_plain(cycle)) {
        return Response::done;
    }
    const Reply reply = transport(cycle, port_.now());
    port_.stall(reply.cause, in_whole_cycles(reply.wait, port_));
    port_.spend(cycle.clocks);
    port_.set_horizon(horizon_);
    return reply.response;
}

void Master::synchronise(Tick tick) {
    scheduler_.look_at_kernel();
    scheduler_.take_turn(member_, clock_.value_of(tick));
    update_horizon();
}

void Master::update_horizon() {
    if (limit_time_ != scheduler_.limit()) {
        limit_time_ = scheduler_.limit();
        limit_ = clock_.tick_at_value(limit_time_);
    }
    find_next_turn();
    horizon_ = std::min(free_until(), stop_requested_ ? 0 : stop_.tick);
    // No cycle is quicker than ticks_per_cycle(), so the cycle to stop at cannot come sooner than this.
    const std::uint64_t cycles_left = stop_.cycle - std::min(stop_.cycle, port_.cycles());
    if (cycles_left < horizon_) {
        horizon_ = std::min(horizon_, port_.now() + cycles_left * port_.ticks_per_cycle());
    }
}

Master::Reply Master::transport(BusCycle& cycle, Tick tick) {
    const sc_core::sc_time start = clock_.time_of(tick);
    scheduler_.look_at_kernel();
    scheduler_.take_turn(member_, start.value());

    const bool writes = is_write(cycle.kind);
    if (!writes) {
        cycle.data = cycle.bytes == 2 ? port_.open_bus : port_.open_bus & 0xFF;
    }
    store(cycle, bytes_.data());
    describe(payload_, writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, cycle.address,
             {bytes_.data(), cycle.bytes});
    *extension_ = {};
    extension_->cycle = cycle;
    extension_->start = tick;

    sc_core::sc_time delay = start - std::min(start, sc_core::sc_time_stamp());
    socket->b_transport(payload_, delay);
    const sc_core::sc_time end = sc_core::sc_time_stamp() + delay;

    Reply reply{extension_->response, extension_->wait, extension_->cause};
    if (end > start) {
        reply.wait += clock_.ticks_in(end - start);
    }
    if (payload_.is_response_ok()) {
        if (!writes) {
            load(cycle, bytes_.data());
        }
        if (payload_.is_dmi_allowed()) {
            map_direct_memory(cycle.address);
        }
    } else if (payload_.get_response_status() == tlm::TLM_GENERIC_ERROR_RESPONSE) {
        reply.response = Response::error;
    } else if (cycle.kind == Access::acknowledge) {
        reply.response = Response::autovector;
    }
    scheduler_.look_at_kernel(); // the target may have set an event
    update_horizon();
    return reply;
}

void Master::map_direct_memory(std::uint32_t address) {
    tlm::tlm_dmi grant;
    payload_.set_address(address);
    if (!socket->get_direct_mem_ptr(payload_, grant)) {
        return;
    }
    const std::uint64_t top = (std::uint64_t{1} << port_.geometry().address_bits) - 1;
    const std::span memory(grant.get_dmi_ptr(), std::min<std::uint64_t>(grant.get_end_address(), top) -
                                                    grant.get_start_address() + 1);
    const auto map = [&](unsigned rights, const sc_core::sc_time& latency) {
        if (map_pages) {
            map_pages(grant.get_start_address(), memory, rights);
        } else {
            port_.map(grant.get_start_address(), memory, rights,
                      in_whole_cycles(clock_.ticks_in(latency), port_));
        }
    };
    if (grant.is_read_allowed()) {
        map(as_rom, grant.get_read_latency());
    }
    if (grant.is_write_allowed()) {
        map(may_write, grant.get_write_latency());
    }
}

std::optional<std::uint8_t> Master::peek(std::uint32_t address) {
    if (const std::uint8_t* const mapped = port_.find(address)) {
        return *mapped;
    }
    std::uint8_t value = 0;
    return debug(tlm::TLM_READ_COMMAND, address, value) ? std::optional(value) : std::nullopt;
}

bool Master::poke(std::uint32_t address, std::uint8_t value) {
    return debug(tlm::TLM_WRITE_COMMAND, address, value);
}

bool Master::debug(tlm::tlm_command command, std::uint32_t address, std::uint8_t& value) {
    tlm::tlm_generic_payload payload;
    describe(payload, command, address, {&value, 1});
    return socket->transport_dbg(payload) == 1;
}

tlm::tlm_sync_enum Master::nb_transport_bw(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                           sc_core::sc_time& /*delay*/) {
    SC_REPORT_ERROR("cyclescope/bus", "a master only starts blocking transactions");
    return tlm::TLM_COMPLETED;
}

void Master::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
    constexpr sc_dt::uint64 top = 0xFFFF'FFFF;
    port_.unmap(std::min(first, top), std::min(last, top));
}

} // namespace cyclescope::bus
