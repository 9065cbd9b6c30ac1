#include "modules/sdsp/dsp.hpp"

namespace cyclescope::sdsp {

bool Reach::depends_on(std::uint8_t address) const {
    const unsigned voice = address / 0x10;
    switch (address % 0x10) {
    case reg::srcn: return !has_lane(resting, voice);
    case reg::pitchl:
    case reg::pitchh: return has_lane(resting, voice);
    default:
        return (address == reg::kon && resting != 0) || address == reg::dir || address == reg::esa ||
               address == reg::edl || address == reg::flg;
    }
}

void Dsp::find_reach(unsigned frames, Ram ram, Reach& reach) const {
    reach.touched.clear();
    echo_.ring.add_extents(registers_, frames, reach.touched);
    reach.written.clear();
    if (echo_.ring.will_write(registers_)) {
        echo_.ring.add_extents(registers_, frames, reach.written);
    }
    reach.directory.clear();

    // At most a group a frame, from where the voice is or from any place that the directory sends it to.
    const std::uint32_t run = (frames / brr::group_size + 3) * brr::block_bytes;
    const PlainRam plain{ram};
    const auto follow = [&](std::uint8_t dir, std::uint8_t source) {
        const Extent entry{without_sign(directory_entries(dir, splat(source)))[0], 4};
        reach.directory.add(entry);
        reach.touched.add(entry);
        reach.touched.add({read_word(plain, entry.first, Use::directory), run});
        reach.touched.add({read_word(plain, entry.first + 2, Use::directory), run});
        if (reach.written.overlap(entry)) {
            reach.touched.add({0, ram_size});
        }
    };

    const Lanes still = ((registers_.pitches() | voices_.latched.pitch) == 0) & ~voices_.decoding();
    reach.resting =
        set_of(still & voices_.envelopes.ended() & (voices_.starting == 0)) & ~(pending_kon_ | latched_.kon);

    for (unsigned index = 0; index < voice_count; ++index) {
        if (has_lane(reach.resting, index)) {
            continue;
        }
        reach.touched.add({without_sign(voices_.cursors.block)[index], run});
        if (has_lane(prepares_ahead | stage::read_directory.done_before(done_), index)) {
            reach.touched.add({without_sign(voices_.latched.next_block)[index], run});
        }

        // Just after a write, the latches and the registers differ.
        const std::uint8_t source = registers_[reg::of(index, reg::srcn)];
        const std::uint8_t latched_source = voices_.latched.source[index];
        follow(latched_.dir, source);
        if (source != latched_source || registers_[reg::dir] != latched_.dir) {
            follow(latched_.dir, latched_source);
            follow(registers_[reg::dir], latched_source);
            follow(registers_[reg::dir], source);
        }
    }
}

} // namespace cyclescope::sdsp
