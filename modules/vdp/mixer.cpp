#include "modules/vdp/mixer.hpp"

#include <algorithm>

namespace cyclescope::vdp {
namespace {

// Sixteen pixels fit the vector registers that every 64-bit processor has, and 32 those of AVX2. A comparison
// gives a mask with all bits set in each pixel for which it holds.
using Narrow = std::uint8_t __attribute__((vector_size(16)));
using Wide = std::uint8_t __attribute__((vector_size(32)));

constexpr std::uint8_t priority = 0x80;
constexpr std::uint8_t in_front = 0x40;
constexpr std::uint8_t colour_number = 0x3F;

template <class Pixels>
[[gnu::always_inline]] inline Pixels load_pixels(const std::uint8_t* from) {
    Pixels pixels;
    std::memcpy(&pixels, from, sizeof pixels);
    return pixels;
}

template <class Pixels>
[[gnu::always_inline]] inline Pixels only_opaque(Pixels layer) {
    return (layer & 0x0F) == 0 ? 0 : layer;
}

/// With priority in the top bit and the order of the two layers in the next, the larger pixel wins.
template <class Pixels>
[[gnu::always_inline]] inline Pixels overlay(Pixels front, Pixels back) {
    const Pixels marked = only_opaque(front | in_front);
    const Pixels unmarked = back & (priority | colour_number);
    return marked > unmarked ? marked : unmarked;
}

template <class Pixels>
[[gnu::always_inline]] inline Pixels colour_or_backdrop(Pixels pixels, Pixels backdrop) {
    return (pixels | (pixels == 0 ? backdrop : 0)) & colour_number;
}

template <class Pixels>
[[gnu::always_inline]] inline Pixels mix_plain(Pixels a, Pixels b, Pixels sprites, Pixels backdrop) {
    return colour_or_backdrop(overlay(sprites, overlay(a, only_opaque(b))), backdrop);
}

/// The rules are Kabuto's. Where neither plane has priority, transparent or not, the picture is in shadow.
/// Sprite colours 62 and 63 are not drawn, but lighten and darken what is under them.
template <class Pixels>
[[gnu::always_inline]] inline Pixels mix_shaded(Pixels a, Pixels b, Pixels sprites, Pixels backdrop) {
    const Pixels planes = overlay(a, only_opaque(b));
    const Pixels top = overlay(sprites, planes);
    const Pixels sprite = (top & in_front) == 0 ? 0 : top;
    const auto lightens = (sprite & colour_number) == 62;
    const auto darkens = (sprite & colour_number) == 63;
    const auto lit_planes = ((a | b) & priority) != 0;
    const auto lit_sprite = ((sprite & priority) != 0) | ((sprite & 0x0F) == 14);

    const auto shadow = darkens | ~(lit_planes | lit_sprite);
    const auto highlight = lightens & lit_planes;
    return colour_or_backdrop(lightens | darkens ? planes : top, backdrop) |
           (reinterpret_cast<Pixels>(shadow) & Cram::shadow) |
           (reinterpret_cast<Pixels>(highlight) & Cram::highlight);
}

template <class Pixels, bool shaded>
[[gnu::always_inline]] inline void mix_with(const Layers& layers, std::uint8_t backdrop, int from, int to,
                                            std::uint8_t* numbers) {
    const Pixels backdrops = Pixels{} + backdrop;
    const auto [a_row, b_row, sprite_row] = layers;
    for (std::ptrdiff_t x = from; x < to; x += sizeof(Pixels)) {
        const auto a = load_pixels<Pixels>(a_row + x);
        const auto b = load_pixels<Pixels>(b_row + x);
        const auto sprites = load_pixels<Pixels>(sprite_row + x);
        const Pixels mixed =
            shaded ? mix_shaded(a, b, sprites, backdrops) : mix_plain(a, b, sprites, backdrops);
        std::memcpy(numbers + x, &mixed, sizeof mixed);
    }
}

template <class Pixels>
[[gnu::always_inline]] inline void mix_layers(const Registers& registers, const Layers& layers, int from,
                                              int to, std::uint8_t* numbers) {
    if (registers.shadow_highlight()) {
        mix_with<Pixels, true>(layers, registers.backdrop(), from, to, numbers);
    } else {
        mix_with<Pixels, false>(layers, registers.backdrop(), from, to, numbers);
    }
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] void mix_with_avx2(const Registers& registers, const Layers& layers, int from, int to,
                                           std::uint8_t* numbers) {
    mix_layers<Wide>(registers, layers, from, to, numbers);
}
#endif

void mix_with_best(const Registers& registers, const Layers& layers, int from, int to,
                   std::uint8_t* numbers) {
#if defined(__x86_64__)
    if (to - from > int{sizeof(Narrow)} && __builtin_cpu_supports("avx2")) {
        mix_with_avx2(registers, layers, from, to, numbers);
        return;
    }
#endif
    mix_layers<Narrow>(registers, layers, from, to, numbers);
}

} // namespace

void mix(const Scene& scene, const Layers& layers, int from, int to, std::uint8_t* row) {
    const Registers& registers = scene.registers;
    std::array<std::uint8_t, 320 + sizeof(Wide)> numbers;
    if (!registers.display_enabled() || !registers.mode5()) {
        std::fill(&numbers[from], &numbers[to], registers.backdrop());
    } else {
        mix_with_best(registers, layers, from, to, numbers.data());
    }
    if (registers.blanks_left_column()) {
        std::fill_n(numbers.begin(), 8, registers.backdrop());
    }
    scene.cram.look_up(std::span(numbers).subspan(from, to - from), row + 3 * from);
}

} // namespace cyclescope::vdp
