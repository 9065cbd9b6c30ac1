#include "support/input_file.hpp"
#include "testbench/tests/megadrive/rig.hpp"

#include <random>

using namespace cyclescope;

namespace {

/// 800 bytes, which leave a mark in d0.
void write_small_rom(const std::string& name) {
    std::vector<std::uint8_t> rom = test::assemble_cartridge("  move.l #$600DCAFE,d0\n  bra.s *").image();
    rom.resize(800);
    test::scratch_file(name, test::as_text(rom));
}

void make_zip(std::vector<std::string> files) {
    files.insert(files.begin(), {"cmake", "-E", "tar", "cf", "game.zip", "--format=zip"});
    BOOST_TEST_REQUIRE(test::run_tool(files).status == 0);
}

test::Outcome run_a_frame(const std::string& name) {
    return test::run_cyclescope({"run", name, "--frames", "1"});
}

} // namespace

BOOST_AUTO_TEST_CASE(a_rom_of_800_bytes_runs_bare_and_zipped) {
    write_small_rom("game");
    test::scratch_file("README.md", "# A game\n");
    make_zip({"README.md", "game"});
    const test::Outcome bare = run_a_frame("game");
    BOOST_TEST(bare.status == 0);
    BOOST_TEST(test::contains(bare.out, "600DCAFE"));
    BOOST_TEST(run_a_frame("game.zip").out == bare.out);
}

BOOST_AUTO_TEST_CASE(a_doubtful_or_damaged_zip_is_refused) {
    const auto refused = [](const std::string& cause) {
        const test::Outcome outcome = run_a_frame("game.zip");
        BOOST_TEST((outcome.status == 2 && test::contains(outcome.err, cause)), outcome.err);
    };
    write_small_rom("one.bin");
    write_small_rom("two.bin");
    make_zip({"one.bin", "two.bin"});
    refused("holds 2 programs");

    make_zip({"one.bin"});
    const std::string whole = test::as_text(read_bytes(test::scratch_path("game.zip")));
    test::scratch_file("game.zip", whole.substr(0, whole.size() / 2));
    refused("damaged");

    const std::size_t directory = whole.find("PK\1\2");
    test::scratch_file("game.zip", std::string(whole).replace(directory + 16, 4, "junk")); // the CRC
    refused("damaged");
    test::scratch_file("game.zip", std::string(whole).replace(directory + 27, 1, "\x7F")); // the size
    refused("limit");
}

BOOST_AUTO_TEST_CASE(frames_that_a_long_dma_adds_belong_to_the_next_run) {
    // One instruction sends 65,536 words to CRAM, which changes the backdrop in every frame.
    test::Rig rig(R"(
    move.l #$80048154,vdp_control
    move.l #$8F029300,vdp_control
    move.l #$94009500,vdp_control
    move.l #$96009700,vdp_control
    move.l #$C0000080,vdp_control
    bra.s *
)",
                  {}, [](std::vector<std::uint8_t>& rom) {
                      std::mt19937 random(1);
                      std::generate_n(std::back_inserter(rom), 0x20000 - rom.size(), random);
                  });
    struct Recorder : vdp::Observer {
        std::vector<vdp::Frame> frames;
        void on_frame(const vdp::Frame& frame) override { frames.push_back(frame); }
    } drawn;
    rig.console->vdp().attach(drawn);
    std::vector<Tick> ends;
    rig.console->on_frame.emplace_back([&](Tick tick) { ends.push_back(tick); });

    for (const unsigned frames : {1, 2, 4, 12}) {
        rig.console->run({.frames = frames});
        BOOST_TEST_REQUIRE(drawn.frames.size() > 4U);
        BOOST_TEST(rig.console->frames() == frames);
        BOOST_TEST(ends.size() == frames);
        BOOST_TEST(ends.back() == drawn.frames[frames - 1].end);
        BOOST_TEST(std::ranges::equal(rig.console->picture().rgb, drawn.frames[frames - 1].rgb));
    }
    BOOST_TEST((drawn.frames[0].rgb != drawn.frames[1].rgb));
}
