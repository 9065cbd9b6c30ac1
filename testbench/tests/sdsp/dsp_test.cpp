#include "modules/bus/memory.hpp"
#include "modules/bus/payload.hpp"
#include "modules/sdsp/follower.hpp"
#include "modules/sdsp/module.hpp"
#include "testbench/tests/harness/harness.hpp"
#include "testbench/tests/harness/lanes.hpp"

#include <random>

using namespace cyclescope;
using namespace cyclescope::sdsp;

namespace {

using Writes = std::vector<std::pair<std::uint8_t, std::uint8_t>>;

/// A DSP with its RAM.
struct Rig : RamBus {
    Dsp dsp;
    std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(ram_size);
    Sound sound;

    Ram ram() { return Ram(bytes); }
    std::uint8_t read(std::uint16_t address, Use /*use*/) override { return bytes[address]; }
    void write(std::uint16_t address, std::uint8_t data) override { bytes[address] = data; }

    void step(unsigned steps) {
        for (unsigned done = 0; done < steps; ++done) {
            dsp.step(*this, sound);
        }
    }
};

/// Voice 0 on a looping block of the constant $4000, with direct gain and everything at half volume.
const Writes constant_note{
    {reg::dir, 2},     {reg::voll, 0x40},        {reg::volr, 0xC0}, {reg::pitchh, 0x10}, {reg::gain, 0x40},
    {reg::mvol, 0x40}, {reg::mvol + 0x10, 0x40}, {reg::flg, 0x20},  {reg::kon, 1}};

void load_constant_sample(std::span<std::uint8_t> ram) {
    ram[0x201] = ram[0x203] = 0x03;
    ram[0x300] = 0xC3;
    std::fill_n(&ram[0x301], 8, 0x44);
}

Rig playing_a_constant() {
    Rig rig;
    load_constant_sample(rig.bytes);
    for (const auto& [address, data] : constant_note) {
        rig.dsp.write(address, data);
    }
    return rig;
}

/// Random RAM in which few headers end a sample, so that voices last.
Rig random_rig(std::mt19937& random) {
    Rig rig;
    for (std::uint8_t& byte : rig.bytes) {
        const unsigned bits = random();
        byte = bits % 61 == 0 ? bits >> 8 : bits >> 8 & 0xFE;
    }
    return rig;
}

/// Mostly keeps clear of the soft reset, mute, KOFF and PMON.
Writes::value_type random_write(std::mt19937& random) {
    const std::uint8_t address = random() % 8 == 0 ? reg::kon : random() % 0x80;
    std::uint8_t data = random();
    if ((address == reg::flg || address == reg::koff || address == reg::edl) && random() % 4 != 0) {
        data &= address == reg::flg ? 0x3F : 0x01;
    }
    if (address == reg::pmon && random() % 4 != 0) {
        data = 0;
    }
    return {address, data};
}

} // namespace

BOOST_AUTO_TEST_CASE(a_note_starts_six_frames_after_the_poll) {
    Rig rig = playing_a_constant();
    rig.step(16 * steps_per_frame);
    // KON is polled at the end of frame 1, where voice 0 makes its sample for frame 2.
    const auto first = std::ranges::find_if(rig.sound, [](Sample sample) { return sample != 0; });
    BOOST_TEST(std::distance(rig.sound.begin(), first) == 2 * (2 + 6));
    // $4000, through weights that add up to $801, and three halvings.
    BOOST_TEST(rig.sound[22] == 2049);
    BOOST_TEST(rig.sound[23] == -2049);
    BOOST_TEST(rig.dsp.read(reg::envx) == 0x40);
    BOOST_TEST(rig.dsp.read(0x80 | reg::outx) == 0x20);
    BOOST_TEST(rig.dsp.read(reg::endx) == 1);
    rig.dsp.write(reg::endx, 0xFF);
    BOOST_TEST(rig.dsp.read(reg::endx) == 0);
}

BOOST_AUTO_TEST_CASE(a_release_falls_by_eight_in_each_frame) {
    Rig rig = playing_a_constant();
    rig.step(13 * steps_per_frame);
    rig.dsp.write(reg::koff, 1);
    rig.step(100 * steps_per_frame);
    BOOST_TEST(rig.dsp.voices().envelopes.levels()[0] == 0x400 - 8 * 100);
}

BOOST_AUTO_TEST_CASE(the_directory_wraps_past_the_top_of_ram) {
    Rig rig = playing_a_constant();
    rig.bytes[0x201] = rig.bytes[0x203] = 0;
    rig.bytes[0x059] = rig.bytes[0x05B] = 0x03;
    rig.dsp.write(reg::dir, 0xFD);
    rig.dsp.write(reg::srcn, 0xD6);
    rig.step(16 * steps_per_frame);
    BOOST_TEST(rig.sound[22] == 2049);
}

BOOST_AUTO_TEST_CASE(the_narrow_arithmetic_is_the_plain_arithmetic) {
    std::mt19937 random(5);
    const auto any_sample = [&] {
        return static_cast<Sample>(random() % 8 == 0 ? 0x7FFF + random() % 2 : random());
    };
    for (int trial = 0; trial < 50'000; ++trial) {
        const Sample first = any_sample();
        const Sample second = any_sample();
        const std::int8_t volume = second >> 8;
        const int weight = random() % 1306;
        const int level = random() % 0x800;
        const int pitch = random() % 0x4000;
        const LaneSet set = random();
        const auto is = [&](Lanes lanes, int value) {
            return lanes[trial % lane_count] == static_cast<Sample>(value);
        };
        const int sum = std::clamp(first + second, -0x8000, 0x7FFF);
        if (!is(add_clamping(splat(first), splat(second)), sum) ||
            !is(portable::add_clamping(splat(first), splat(second)), sum) ||
            !is(portable::multiply_high(splat(first), splat(second)), first * second >> 16) ||
            set_of(mask_of(set)) != set || portable::set_of(mask_of(set)) != set ||
            !is(scale(splat(first), splat(volume & 0xFF)), first * volume >> 7) ||
            !is(weigh(splat(first & ~1), splat(weight_of(weight))), (first >> 1) * weight >> 10) ||
            !is(apply_envelope(splat(first), splat(level)), first * level >> 11 & ~1) ||
            !is(modulate(splat(pitch), splat(first)), pitch + ((first >> 5) * pitch >> 10))) {
            BOOST_FAIL("trial " << trial);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_run_equals_its_steps) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        std::mt19937 random(seed);
        Rig running = random_rig(random);
        Rig stepping = running;
        for (int round = 0; round < 250; ++round) {
            for (unsigned writes = round == 0 ? 600 : random() % 12; writes > 0; --writes) {
                const auto [address, data] = random_write(random);
                running.dsp.write(address, data);
                stepping.dsp.write(address, data);
            }
            const unsigned steps = 1 + random() % (round % 8 == 0 ? 9000 : 700);
            stepping.step(steps);
            running.dsp.run(steps, running.ram(), running.sound);

            BOOST_TEST_INFO("seed " << seed << ", round " << round);
            BOOST_REQUIRE(running.sound == stepping.sound && running.bytes == stepping.bytes &&
                          running.dsp.registers() == stepping.dsp.registers());
            running.sound.clear();
            stepping.sound.clear();
        }
        // A run leaves alone the latches that will be loaded again before their next use.
        running.step(2 * steps_per_frame);
        stepping.step(2 * steps_per_frame);
        BOOST_TEST((running.dsp == stepping.dsp));
    }
}

BOOST_AUTO_TEST_CASE(a_follower_equals_a_dsp_that_keeps_step) {
    for (unsigned seed = 0; seed < 32; ++seed) {
        std::mt19937 random(seed);
        Rig stepping = random_rig(random);
        std::vector<std::uint8_t> bytes = stepping.bytes;
        Follower follower{Ram(bytes)};
        Tick now = 0;
        for (int access = 0; access < 3000; ++access) {
            const unsigned steps = 1 + random() % (access < 400 ? 4 : 4U << seed % 8);
            stepping.step(steps);
            now += steps;
            const std::array<unsigned, 4> reads{reg::endx, reg::of(random() % 16, reg::envx),
                                                reg::of(random() % 16, reg::outx),
                                                static_cast<std::uint8_t>(random())};
            // At times it only reads, for long enough that the follower plays ahead.
            const bool watching = access > 400 && access % 500 < 100 * static_cast<int>(seed % 5);
            if (random() % 100 == 0) {
                follower.run_to(now);
                const std::uint16_t address =
                    stepping.dsp.voices().cursors.block[random() % 8] + random() % 9;
                bytes[address] = stepping.bytes[address] = random();
            } else if (seed % 4 == 3 && access > 400 && random() % 32 != 0) {
                const std::uint8_t address = reg::of(random() % voice_count, reg::voll + random() % 2);
                const std::uint8_t data = random();
                follower.write(address, data, now);
                stepping.dsp.write(address, data);
            } else if (const unsigned choice =
                           watching ? 1 + random() % 2 - (random() % 32 == 0) : random() % 8;
                       choice < reads.size()) {
                BOOST_TEST_INFO("seed " << seed << ", access " << access);
                BOOST_REQUIRE(follower.read(reads[choice], now) == stepping.dsp.read(reads[choice]));
            } else {
                const auto [address, data] =
                    random() % 8 == 0 ? Writes::value_type{reg::endx, 0} : random_write(random);
                follower.write(address, data, now);
                stepping.dsp.write(address, data);
            }
        }
        follower.run_to(now);
        BOOST_TEST_INFO("seed " << seed);
        BOOST_REQUIRE(follower.sound == stepping.sound && bytes == stepping.bytes &&
                      follower.dsp().registers() == stepping.dsp.registers());
    }
}

BOOST_AUTO_TEST_CASE(ram_beyond_the_reach_makes_no_difference) {
    constexpr unsigned frames = 32;
    std::mt19937 random(20);
    Rig rig = random_rig(random);
    Reach reach;
    for (int round = 0; round < 400; ++round) {
        for (int writes = 0; writes < 8; ++writes) {
            const auto [address, data] = random_write(random);
            rig.dsp.write(address, data);
        }
        rig.step(random() % 40);
        rig.dsp.find_reach(frames, rig.ram(), reach);

        Rig other = rig;
        std::memset(other.bytes.data(), round, ram_size);
        const auto keep = [&](const auto& extents) {
            for (const Extent extent : extents) {
                for (std::uint32_t offset = 0; offset < std::min<std::size_t>(extent.size, ram_size);
                     ++offset) {
                    const std::uint16_t address = extent.first + offset;
                    other.bytes[address] = rig.bytes[address];
                }
            }
        };
        keep(reach.touched);
        const std::vector<std::uint8_t> before = rig.bytes;
        for (unsigned frame = 0; frame < frames; ++frame) {
            rig.step(steps_per_frame);
            other.step(steps_per_frame);
            if (const auto [address, data] = random_write(random); !reach.depends_on(address)) {
                rig.dsp.write(address, data);
                other.dsp.write(address, data);
            }
        }
        BOOST_REQUIRE(rig.sound == other.sound && rig.dsp.registers() == other.dsp.registers());
        other.bytes = before;
        keep(reach.written);
        BOOST_REQUIRE(other.bytes == rig.bytes);
    }
}

BOOST_AUTO_TEST_CASE(the_module_plays_through_its_sockets_and_is_traced) {
    Module dsp("dsp");
    bus::Memory ram("ram", ram_size);
    struct Host : sc_core::sc_module {
        explicit Host(const sc_core::sc_module_name& name) : sc_module(name) {}
        tlm_utils::simple_initiator_socket<Host> socket{"socket"};
    } host("host");
    host.socket.bind(dsp.socket);
    dsp.ram.bind(ram.socket);
    load_constant_sample(ram.bytes());
    Sound sound;
    dsp.on_frame = [&](Stereo frame) { sound.insert(sound.end(), frame.begin(), frame.end()); };

    std::uint8_t envx = 0;
    tlm::tlm_response_status beyond = tlm::TLM_OK_RESPONSE;
    sc_core::sc_spawn([&] {
        const auto access = [&](tlm::tlm_command command, unsigned address, std::uint8_t& data,
                                double delay) {
            tlm::tlm_generic_payload payload;
            bus::describe(payload, command, address, {&data, 1});
            sc_core::sc_time time(delay, sc_core::SC_US);
            host.socket->b_transport(payload, time);
            return payload.get_response_status();
        };
        for (auto [address, data] : constant_note) {
            access(tlm::TLM_WRITE_COMMAND, address, data, 0);
        }
        beyond = access(tlm::TLM_READ_COMMAND, 0x100, envx, 0);
        access(tlm::TLM_READ_COMMAND, reg::envx, envx, 500);
    });
    waves::Trace trace;
    dsp.start_trace(trace);
    sc_core::sc_start(1, sc_core::SC_MS);
    dsp.stop_trace();
    trace.close(1024, {1'024'000});

    Rig rig = playing_a_constant();
    rig.step(1024);
    BOOST_TEST(sound == rig.sound);
    BOOST_TEST(envx == 0x40);
    BOOST_TEST(beyond == tlm::TLM_ADDRESS_ERROR_RESPONSE);

    const waves::VcdSource vcd = waves::VcdSource::text(trace.vcd());
    constexpr double step = 1e12 / 1'024'000;
    BOOST_TEST(test::lane(vcd, "voice0.envelope", step) == "0=000 222=400 ");
    BOOST_TEST(test::lane(vcd, "voice0.block", step) == "0=0000 94=0300 ");
    BOOST_TEST(test::lane(vcd, "left", step, 284) == "27=0000 283=0801 ");
    BOOST_TEST(test::lane(vcd, "ram_use", step / 3, 6) == "0=directory 2= 3=brr_header 4=brr_data 5= ");
}
