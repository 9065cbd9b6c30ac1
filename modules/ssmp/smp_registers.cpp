// The SPC700's accesses to $F0-$FF.

#include "modules/ssmp/smp.hpp"

namespace cyclescope::ssmp {

/// Pays for a cycle, if the register may be used with no more ado.
inline bool Smp::take_shortcut(bus::Credit& left, std::uint32_t address) {
    return reg::is_register(address) && listeners_.empty() && !must_wait_for_cpu(address, port_.now()) &&
           bus::Port::try_pay(left, bus::cost_of(1, 1));
}

int Smp::read(bus::Credit& left, std::uint32_t address, unsigned /*bytes*/, bus::Access kind) {
    // A dummy read's data goes nowhere, and only on a timer has it an effect.
    if (kind == bus::Access::dummy_read && address >= reg::test && address < reg::tout) {
        return bus::Port::try_pay(left, bus::cost_of(1, 1)) ? 0 : declined;
    }
    return take_shortcut(left, address) ? read_register(address, kind, port_.now() - 1) : declined;
}

bool Smp::write(bus::Credit& left, std::uint32_t address, unsigned /*bytes*/, bus::Access /*kind*/,
                std::uint16_t data) {
    if (under_registers_ == nullptr || address <= reg::control || address >= reg::tdiv || skipper_.trying() ||
        !take_shortcut(left, address)) {
        return false;
    }
    under_registers_[address % page_size] = data;
    write_register(address, data, port_.now() - 1);
    return true;
}

std::uint8_t Smp::read_register(std::uint8_t address, bus::Access kind, Tick now) {
    if (skipper_.trying()) {
        judge_read(address, now);
    }
    std::uint8_t data = 0;
    bool polls = true;
    if (address >= reg::tout) {
        data = io_.timers.take_output(address - reg::tout, now + 1 - io_.timer_lag);
        polls = data == 0;
    } else if (address == reg::dspdata) {
        data = board_.read_dsp(io_.dsp_address, now);
    } else {
        data = io_.peek(address);
        polls = address >= reg::cpuio;
    }
    if (polls && kind != bus::Access::dummy_read) {
        skipper_.suspect();
    }
    return data;
}

void Smp::write_register(std::uint8_t address, std::uint8_t data, Tick now) {
    if (address == reg::dspaddr) {
        io_.dsp_address = data;
    } else if (address == reg::dspdata) {
        board_.write_dsp(io_.dsp_address, data, now);
    } else if (address >= reg::cpuio && address < reg::tdiv) {
        io_.write(address, data);
    } else {
        write_setting(address, data, now);
    }
}

/// TEST, CONTROL or a timer's register. TEST ignores writes while the P flag is set.
void Smp::write_setting(std::uint8_t address, std::uint8_t data, Tick now) {
    run_timers(now + 1);
    if (address == reg::test && (core_.state().psw & spc700::flag::p) != 0) {
        return;
    }
    Io next = io_;
    next.write(address, data);
    if (next.test.ram_writable() != io_.test.ram_writable()) {
        board_.allow_ram_writes(next.test.ram_writable(), now);
    }
    set_io(next);
}

// ---- During the trial of a loop, and before the access: how long could it be repeated?

void Smp::judge_read(std::uint8_t address, Tick now) {
    if (reports_reads_) {
        skipper_.repeats_until(0);
    } else if (reg::meets_cpu(address)) {
        skipper_.reads_port();
    } else if (address == reg::dspdata) {
        skipper_.repeats_until(board_.dsp_read_repeats_until(io_.dsp_address, now));
    } else if (address >= reg::tout) {
        run_timers(now + 1);
        const unsigned index = address - reg::tout;
        // A clock of n is the cycle at tick n - 1.
        const Tick tick =
            std::min(io_.timers.next_tick(index) - 1, port_.horizon() - io_.timer_lag) + io_.timer_lag;
        skipper_.repeats_until(io_.timers[index].output == 0 ? tick : 0);
    }
}

void Smp::judge_write(std::uint8_t address, std::uint8_t data, Tick now) {
    const bool unseen =
        listeners_.empty() && under_registers_ != nullptr && under_registers_[address % page_size] == data;
    const bool port = address >= reg::cpuio && address < reg::auxio;
    if (unseen && address == reg::dspdata) {
        skipper_.repeats_until(board_.dsp_write_repeats_until(io_.dsp_address, data, now));
    } else if (!unseen || !(port ? io_.to_cpu[address - reg::cpuio] == data
                                 : address == reg::dspaddr && io_.dsp_address == data)) {
        skipper_.repeats_until(0);
    }
}

} // namespace cyclescope::ssmp
