// What the status registers are going to show, told without running.

#include "modules/sdsp/stages.hpp"

namespace cyclescope::sdsp {

std::optional<std::uint8_t> Dsp::foresee(std::uint8_t address, unsigned steps) const {
    const Span span{done_, done_ + steps};
    if (address % 0x80 == reg::endx) {
        return span.lanes(stage::show_endx) == 0 ? std::optional(read(address)) : std::nullopt;
    }
    const unsigned voice = reg::row_of(address);
    const bool envx = address % 0x10 == reg::envx;
    if (!reg::is_status(address) ||
        !has_lane(span.lanes(envx ? stage::show_envx : stage::show_outx), voice)) {
        return read(address);
    }
    if (done_ != 0) {
        return std::nullopt;
    }
    // Both go by what the last pass left, whatever is written in this one.
    if (voices_.starting[voice] != 0) {
        return 0;
    }
    if (envx) {
        return envx_of(voices_.envelopes.levels())[voice];
    }
    Counter counter = counter_;
    Noise noise = noise_;
    count(counter, noise);
    return outx_of(voices_.next_output(latched_.non, noise))[voice];
}

unsigned Dsp::passes_with_no_end(LaneSet among, unsigned most, Ram ram) const {
    if (done_ != 0 || (pending_kon_ | set_of(voices_.starting > 0)) != 0) {
        return 0;
    }
    Extents<EchoRing::most_extents> echo_writes;
    if (echo_.ring.will_write(registers_)) {
        echo_.ring.add_extents(registers_, most, echo_writes);
    }
    // The first voice has latched its pitch and its header already. Modulation at most doubles a pitch.
    Lanes pitches = higher_of(registers_.pitches(), voices_.latched.pitch & mask_of(prepares_ahead));
    pitches += pitches & mask_of(latched_.pmon | registers_[reg::pmon]);
    const LaneSet latched_ends = set_of(brr::ends(voices_.latched.header)) & prepares_ahead;

    unsigned passes = most;
    for (unsigned voice = 0; voice < voice_count && passes > 0; ++voice) {
        // The voice leaves a block in the first pass that it begins this far on.
        const int groups = (brr::block_bytes - voices_.cursors.offset[voice]) / 2;
        int distance = groups * group_length - voices_.position[voice];
        const int pitch = pitches[voice];
        for (std::uint16_t block = voices_.cursors.block[voice];
             has_lane(among, voice) && distance <= static_cast<int>(passes - 1) * pitch;
             block += brr::block_bytes) {
            if (brr::ends(ram[block]) || has_lane(latched_ends, voice) || echo_writes.overlap({block})) {
                passes = distance <= 0 ? 0 : (distance + pitch - 1) / pitch;
                break;
            }
            distance += brr::block_bytes / 2 * group_length;
        }
    }
    return passes;
}

} // namespace cyclescope::sdsp
