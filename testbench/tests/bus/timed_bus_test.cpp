#include "modules/bus/master.hpp"
#include "modules/bus/memory.hpp"
#include "modules/bus/timed_bus.hpp"
#include "testbench/tests/harness/harness.hpp"

#include <random>

namespace {

using namespace cyclescope;
using namespace cyclescope::bus;
using sc_core::sc_time;

constexpr Frequency snes_clock{1'890'000'000, 88};
constexpr Frequency ten_megahertz{10'000'000};

/// A bus master whose every instruction is one call of `program`.
struct ScriptedCpu : sc_core::sc_module, Handler {
    Port port{*this, {24, 1}};
    Master master;
    std::function<void(ScriptedCpu&)> program;
    bool follows = false;
    int handled = 0;

    ScriptedCpu(const sc_core::sc_module_name& name, Scheduler& scheduler, Frequency clock,
                std::function<void(ScriptedCpu&)> instruction)
        : sc_module(name), master(scheduler, port, clock), program(std::move(instruction)) {
        const auto drive = [this] { master.drive(*this); };
        sc_core::sc_spawn([this, drive] { follows ? master.follow(drive) : drive(); });
    }

    Response transact(BusCycle& cycle) override {
        ++handled;
        return master.serve(cycle);
    }

    void step() {
        port.begin();
        program(*this);
    }

    void run() {
        do {
            step();
        } while (port.credit >= 0);
    }

    std::uint8_t access(Access kind, std::uint32_t address, std::uint8_t data = 0) {
        BusCycle cycle{.address = address, .data = data, .kind = kind};
        std::uint8_t* byte = nullptr;
        if (!Port::try_access<24>(port.credit, is_write(kind) ? port.write_pages : port.read_pages, address,
                                  byte)) {
            port.transact(cycle);
        } else if (is_write(kind)) {
            store(cycle, byte);
        } else {
            load(cycle, byte);
        }
        port.open_bus = cycle.data;
        return cycle.data;
    }

    std::uint8_t read(std::uint32_t address) { return access(Access::read, address); }
    void write(std::uint32_t address, std::uint8_t data) { access(Access::write, address, data); }
};

/// A user's device that knows nothing of cyclescope: it notes the time of each access and takes 250 ns.
struct SlowDevice : sc_core::sc_module, Target {
    std::vector<sc_time> seen;

    explicit SlowDevice(const sc_core::sc_module_name& name) : sc_module(name) {}

    void b_transport(tlm::tlm_generic_payload& payload, sc_time& delay) override {
        seen.push_back(sc_core::sc_time_stamp() + delay);
        wait(250, sc_core::SC_NS);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }
};

/// Two masters on different clocks and a user's thread, all at work on one RAM. Gives what each master read.
struct SharedRam : sc_core::sc_module {
    Scheduler scheduler;
    TimedBus bus{"bus", ten_megahertz};
    Memory ram{"ram", 0x1000};
    std::array<std::vector<int>, 2> seen;
    ScriptedCpu first{"first", scheduler, ten_megahertz, mixer(0)};
    ScriptedCpu second{"second", scheduler, {3'579'545}, mixer(1)};

    SharedRam(const sc_core::sc_module_name& name, bool lockstep) : sc_module(name), scheduler(lockstep) {
        first.master.socket.bind(bus.masters);
        second.master.socket.bind(bus.masters);
        bus.map({.last = 0xFFF}, ram.socket);
        sc_core::sc_spawn([this] {
            for (;;) {
                wait(7300, sc_core::SC_NS); // often on the very tick of one of the first master's cycles
                ram.bytes()[1] += 3;
            }
        });
    }

    std::function<void(ScriptedCpu&)> mixer(int which) {
        return [this, which, random = std::mt19937(which)](ScriptedCpu& cpu) mutable {
            seen[which].push_back(cpu.read(random() % 4));
            cpu.write(random() % 4, seen[which].back() + 1);
        };
    }
};

} // namespace

BOOST_AUTO_TEST_CASE(a_clock_domain_does_not_drift) {
    const ClockDomain clock(snes_clock);
    // 88 hours are a whole number of ticks.
    BOOST_TEST(clock.time_of(1'890'000'000ULL * 3600).value() == 88ULL * 3600 * 1'000'000'000'000);
    std::mt19937_64 random(2);
    for (int i = 0; i < 1000; ++i) {
        const Tick tick = random() >> 20;
        BOOST_TEST(clock.tick_at(clock.time_of(tick)) == tick);
        BOOST_TEST(clock.tick_at(clock.time_of(tick) + sc_time::from_value(1)) == tick + 1);
    }
    BOOST_TEST(clock.ticks_in(3 * sc_time(1 / snes_clock.hertz(), sc_core::SC_SEC)) == 3U);
}

BOOST_AUTO_TEST_CASE(a_clock_domain_agrees_with_its_frequency) {
    constexpr std::uint64_t picoseconds = 1'000'000'000'000;
    std::mt19937_64 random(3);
    const auto of_any_size = [&](unsigned bits) { return random() >> (64 - bits) >> random() % bits; };
    for (int i = 0; i < 20'000; ++i) {
        const Frequency rate =
            i % 9 == 0 ? ten_megahertz : Frequency{1'000 + of_any_size(32), 1 + of_any_size(7)};
        const ClockDomain clock(rate);
        const std::uint64_t time = of_any_size(63);
        const Tick tick = rate.tick_at(time, picoseconds);
        if (clock.tick_at_value(time) != tick || clock.value_of(tick) != rate.time_of(tick, picoseconds)) {
            BOOST_FAIL(rate.ticks << " / " << rate.seconds << " Hz at " << time);
        }
    }
    BOOST_TEST(ClockDomain({picoseconds}).value_of(7) == 7U);
}

BOOST_AUTO_TEST_CASE(wait_states_are_the_same_through_the_socket_and_through_dmi) {
    Scheduler scheduler;
    TimedBus bus("bus", snes_clock);
    Memory ram("ram", 0x2000);
    ScriptedCpu cpu("cpu", scheduler, snes_clock, [](ScriptedCpu& self) { self.read(0x1234); });
    cpu.master.socket.bind(bus.masters);
    bus.map({.last = 0x1FFF, .wait = 3}, ram.socket);
    cpu.master.stop_at({.cycle = 1000});
    sc_core::sc_start();
    BOOST_TEST(cpu.port.cycles() == 1000U);
    BOOST_TEST(cpu.port.lost(Stall::slow_region) == 3000U);
    BOOST_TEST(sc_core::sc_time_stamp() == cpu.master.clock().time_of(4000));
    BOOST_TEST(cpu.handled < 100);
}

BOOST_AUTO_TEST_CASE(mirrors_overlays_rom_and_open_bus) {
    Scheduler scheduler;
    TimedBus bus("bus", snes_clock);
    Memory ram("ram", 0x4000);
    const std::vector<std::uint8_t> contents(0x1000, 0x77);
    Memory rom("rom", contents);
    std::vector<int> seen;
    ScriptedCpu cpu("cpu", scheduler, snes_clock, [&seen](ScriptedCpu& self) {
        self.write(0x1'0005, 0x11);
        self.write(0x1'5005, 0x22);
        for (const std::uint32_t address : {0x1'4005, 0x1'5005, 0x2'0000, 0x1'C005, 0x2'0000}) {
            seen.push_back(self.read(address));
        }
    });
    cpu.master.socket.bind(bus.masters);
    bus.map({.first = 0x1'0000, .last = 0x1'FFFF, .repeat = 0x4000}, ram.socket);
    bus.map({.first = 0x1'5000, .last = 0x1'5FFF}, rom.socket);
    cpu.master.stop_at({.cycle = 14}); // twice: the second time the pages are mapped
    sc_core::sc_start();
    const std::vector<int> expected{0x11, 0x77, 0x77, 0x11, 0x11, 0x11, 0x77, 0x77, 0x11, 0x11};
    BOOST_TEST(seen == expected, boost::test_tools::per_element());
    BOOST_TEST(ram.bytes()[0x1005] == 0);

    BOOST_TEST(cpu.master.poke(0x1'5000, 0x42));
    BOOST_TEST(cpu.master.peek(0x1'5000).value_or(0) == 0x42);
    BOOST_TEST(!cpu.master.peek(0x2'0000).has_value());
    BOOST_TEST(cpu.port.cycles() == 14U);
}

BOOST_AUTO_TEST_CASE(a_plain_tlm_target_is_called_on_time_and_its_delay_becomes_wait_states) {
    Scheduler scheduler;
    TimedBus bus("bus", ten_megahertz);
    Memory ram("ram", 0x1000);
    SlowDevice device("device");
    ScriptedCpu cpu("cpu", scheduler, ten_megahertz, [](ScriptedCpu& self) {
        self.read(0);
        self.read(0x8000);
    });
    cpu.master.socket.bind(bus.masters);
    bus.map({.last = 0xFFF}, ram.socket);
    bus.map({.first = 0x8000, .last = 0x8000}, device.socket);
    cpu.master.stop_at({.cycle = 4});
    sc_core::sc_start();
    const std::vector<sc_time> expected{{100, sc_core::SC_NS}, {600, sc_core::SC_NS}};
    BOOST_TEST(device.seen == expected, boost::test_tools::per_element());
    BOOST_TEST(cpu.port.lost(Stall::slow_region) == 6U);
}

BOOST_AUTO_TEST_CASE(a_run_in_steps_stops_at_each_step) {
    Scheduler scheduler;
    Memory ram("ram", 0x1000);
    std::vector<int> seen;
    ScriptedCpu cpu("cpu", scheduler, ten_megahertz,
                    [&seen](ScriptedCpu& self) { seen.push_back(self.read(0)); });
    cpu.master.socket.bind(ram.socket);
    scheduler.run_for({1, sc_core::SC_US});
    BOOST_TEST(seen.size() == 10U);
    ram.bytes()[0] = 5;
    scheduler.run_for({1, sc_core::SC_US});
    BOOST_TEST(std::ranges::count(seen, 0) == 10);
    BOOST_TEST(std::ranges::count(seen, 5) == 10);
}

BOOST_AUTO_TEST_CASE(running_ahead_changes_no_result) {
    SharedRam ahead("ahead", false);
    SharedRam lockstep("lockstep", true);
    ahead.scheduler.run_for({2, sc_core::SC_MS});
    for (const int which : {0, 1}) {
        BOOST_TEST(ahead.seen[which].size() > 3000U);
        BOOST_TEST((ahead.seen[which] == lockstep.seen[which]));
    }
}

BOOST_AUTO_TEST_CASE(a_follower_does_the_same_as_a_master_with_a_thread) {
    SharedRam threads("threads", false);
    SharedRam first("first", false);
    SharedRam second("second", false);
    SharedRam both("both", false);
    first.first.follows = second.second.follows = both.first.follows = both.second.follows = true;
    threads.scheduler.run_for({500, sc_core::SC_US});
    BOOST_TEST(threads.seen[1].size() > 700U);
    for (const SharedRam* variant : {&first, &second, &both}) {
        BOOST_TEST((variant->seen == threads.seen), variant->name());
    }
}

BOOST_AUTO_TEST_CASE(what_a_follower_throws_ends_the_simulation) {
    SharedRam machine("machine", false);
    machine.second.follows = true;
    machine.second.program = [](ScriptedCpu& self) {
        if (self.read(0) == 9) {
            throw std::runtime_error("nine");
        }
    };
    machine.first.program = [](ScriptedCpu& self) { self.write(0, self.port.cycles() / 100); };
    BOOST_CHECK_EXCEPTION(
        sc_core::sc_start(1, sc_core::SC_MS), sc_core::sc_report,
        [](const sc_core::sc_report& report) { return test::contains(report.get_msg(), "nine"); });
}
