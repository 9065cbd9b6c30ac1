// The readers of what users give us.

#include "platforms/apu/snapshot.hpp"
#include "platforms/megadrive/rom.hpp"
#include "platforms/snes/cartridge.hpp"
#include "testbench/assembler/listing.hpp"
#include "testbench/expression/evaluator.hpp"
#include "testbench/fuzz/targets.hpp"
#include "testbench/symbols/symbols.hpp"
#include "waves/diagram.hpp"
#include "waves/vcd_reader.hpp"

#include <cstdlib>

namespace cyclescope::fuzz {
namespace {

/// The first byte chooses the CPU.
void source(std::string_view text) {
    if (!text.empty()) {
        const auto cpu = static_cast<isa::Cpu>(static_cast<std::uint8_t>(text[0]) % 3);
        assembler::listing_of(assembler::assemble(text.substr(1), {.cpu = cpu}), cpu);
    }
}

void formula(std::string_view text) {
    const auto any_name = [](const expression::Node& node) -> expression::Binding {
        return expression::Reader([offset = node.offset](std::int64_t index) { return index ^ offset; });
    };
    expression::Evaluator(text, "the input", any_name)();
}

/// Headers lie at multiples of 32 KiB, far beyond a short input. So its first two bytes give a size, and the
/// rest is repeated to fill it.
platforms::Image image_of(std::string_view text, const char* name) {
    platforms::Image image{name};
    if (text.size() > 2) {
        const std::size_t size =
            std::size_t{512} * static_cast<std::uint8_t>(text[0]) + text[1] % 2 * text[1];
        while (image.bytes.size() < size) {
            image.bytes.insert(image.bytes.end(), text.begin() + 2, text.end());
        }
        image.bytes.resize(size);
    }
    return image;
}

void snes_rom(std::string_view text) {
    const platforms::Image image = image_of(text, "input.sfc");
    snes::recognise(image);
    const snes::Cartridge cartridge = snes::read_cartridge(image);
    for (const std::uint32_t address : {0x008000, 0x40FFFF, 0x7DFFFF, 0xC00000, 0xFFFFFF}) {
        if (cartridge.rom_offset(address) >= cartridge.rom.size()) {
            std::abort();
        }
    }
}

void megadrive_rom(std::string_view text) {
    const platforms::Image image = image_of(text, "input.smd");
    megadrive::recognise(image);
    megadrive::read_rom(image);
}

void spc_file(std::string_view text) {
    apu::read_spc(image_of(text, "input.spc"));
}

void symbol_file(std::string_view text) {
    symbols::values_of(symbols::parse(std::string(text), "input"));
}

void trace(std::string_view text) {
    for (waves::VcdReader reader(waves::VcdSource::text(text)); reader.next();) {
    }
    waves::draw_svg(waves::read_diagram(waves::VcdSource::text(text), {}));
}

} // namespace

Targets parser_targets() {
    return {
        {"assembler", source}, {"expression", formula},  {"snes", snes_rom}, {"megadrive", megadrive_rom},
        {"spc", spc_file},     {"symbols", symbol_file}, {"vcd", trace},
    };
}

} // namespace cyclescope::fuzz
