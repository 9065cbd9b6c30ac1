#pragma once

#include "platforms/snes/console.hpp"
#include "support/input_file.hpp"
#include "testbench/assembler/assembler.hpp"
#include "testbench/tests/harness/harness.hpp"

namespace cyclescope::test {

using RomBytes = std::vector<std::uint8_t>;

/// A cartridge of `size` bytes whose header is at `header`. The program starts at $00:8000 in native mode,
/// and NMI and IRQ lead to its label `handler`.
inline RomBytes snes_rom(const std::string& source, std::size_t size = 0x8000, std::size_t header = 0x7FC0) {
    assembler::Program program =
        assembler::assemble("clc : xce\n" + source + "\nstp", {.cpu = isa::Cpu::w65c816, .origin = 0x8000});
    RomBytes rom(size);
    std::ranges::copy(program.image(), &rom[header - 0x7FC0]);
    std::ranges::copy(std::string("A CARTRIDGE FOR TESTS"), &rom[header]);
    rom[header + 0x15] = header == 0x7FC0 ? 0x20 : header == 0xFFC0 ? 0x21 : 0x25;
    rom[header + 0x3D] = 0x80;
    for (const std::size_t vector : {0x2A, 0x2E}) {
        rom[header + vector] = program.symbols["handler"];
        rom[header + vector + 1] = program.symbols["handler"] >> 8;
    }
    return rom;
}

/// Writes a file in the scratch folder, and gives its name.
inline std::string rom_file(const RomBytes& rom, const std::string& name = "test.sfc") {
    scratch_file(name, std::string(rom.begin(), rom.end()));
    return name;
}

/// Runs `cyclescope run`, and gives the first bytes of WRAM.
inline RomBytes wram_after(const std::string& file, std::size_t count,
                           std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"run", file, "--frames", "3", "--dump", "wram=wram.bin"});
    const Outcome outcome = run_cyclescope(options);
    BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    RomBytes wram = read_bytes(scratch_path("wram.bin"));
    wram.resize(count);
    return wram;
}

/// What a run prints, and then each file that it writes, whose names start with `out`.
inline std::string results_of(std::vector<std::string> command, const std::vector<std::string>& more = {}) {
    command.insert(command.end(), more.begin(), more.end());
    const Outcome outcome = run_cyclescope(command);
    BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    std::string results = outcome.out;
    for (const std::string& word : command) {
        if (const std::size_t name = word.find("out."); name != std::string::npos) {
            const RomBytes bytes = read_bytes(scratch_path(word.substr(name)));
            results.append(bytes.begin(), bytes.end());
        }
    }
    return results;
}

inline const std::vector<std::string> every_memory{"--json",        "--dump", "wram=out.wram",  "--dump",
                                                   "aram=out.aram", "--dump", "vram=out.vram",  "--dump",
                                                   "oam=out.oam",   "--dump", "cgram=out.cgram"};

} // namespace cyclescope::test
