#pragma once

#include "modules/vdp/scene.hpp"

namespace cyclescope::vdp {

/// A line of each layer. A pixel has its priority in bit 7, its palette in bits 5 and 4, and its colour in
/// the low four, where 0 is transparent.
struct Layers {
    const std::uint8_t* a;
    const std::uint8_t* b;
    const std::uint8_t* sprites;
};

/// Settles priority, shadow and highlight for pixels `from` up to `to`, and puts their colours in `row`, a
/// row of a Frame. It reads up to 31 pixels further in each layer.
void mix(const Scene& scene, const Layers& layers, int from, int to, std::uint8_t* row);

} // namespace cyclescope::vdp
