#pragma once

#include "modules/sdsp/dsp.hpp"

/// The work of a pass, of which schedule.hpp has the chart. A stage is done for a set of voices: one in a
/// single step, and all in a whole pass. Private to the DSP.
///
/// A whole pass leaves out the reads of RAM that no voice will use: nobody is watching it, and the next pass
/// loads those latches afresh.
namespace cyclescope::sdsp {

/// Calls `read` with the address in each lane of `set`, and puts what it gives in that lane of `target`.
template <class Read>
void gather(LaneSet set, Lanes& target, Lanes addresses, Read read) {
    const Indices each(addresses);
    Lanes values = target;
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < lane_count; ++lane) {
        if (has_lane(set, lane)) {
            values[lane] = read(each[lane]);
        }
    }
    target = values;
}

template <class Memory>
void read_bytes(LaneSet set, Lanes& target, Lanes addresses, Memory& ram, Use use) {
    gather(set, target, addresses, [&](std::uint16_t address) { return ram.read(address, use); });
}

template <class Memory>
void read_words(LaneSet set, Lanes& target, Lanes addresses, Memory& ram, Use use) {
    gather(set, target, addresses, [&](std::uint16_t address) { return read_word(ram, address, use); });
}

/// S2 to S3b, which only fill latches
template <class Memory>
void Dsp::prepare_voices(Span span, LaneSet among, Memory& ram) {
    Voices::Latches& latched = voices_.latched;
    const auto needed = [&](LaneSet set, Lanes users) {
        return !span.whole() || std::has_single_bit(set) ||
               (set_of(users | (voices_.starting > 0)) & set) != 0;
    };
    const LaneSet reading = span.lanes(stage::read_block) & among;
    if (reading != 0) {
        read_bytes(reading, latched.header, voices_.cursors.block, ram, Use::brr_header);
        if (needed(reading, voices_.decoding())) {
            read_bytes(reading, latched.first_byte, voices_.cursors.group(), ram, Use::brr_data);
        }
    }
    if (const LaneSet set = span.lanes(stage::read_directory) & among; set != 0) {
        if (needed(set, brr::ends(latched.header))) {
            read_directory(set, ram);
        }
        assign(set, latched.pitch, registers_.column(reg::pitchl));
        assign(set, latched.adsr1, registers_.column(reg::adsr1));
    }
    if (const LaneSet set = span.lanes(stage::complete_pitch) & among; set != 0) {
        assign(set, latched.pitch, latched.pitch | (registers_.pitches() & 0x3F00));
    }
}

/// S2
template <class Memory>
void Dsp::read_directory(LaneSet set, Memory& ram) {
    const Lanes entries =
        directory_entries(latched_.dir, voices_.latched.source) | ((voices_.starting == 0) & 2);
    read_words(set, voices_.latched.next_block, entries, ram, Use::directory);
}

/// S3c
inline void Dsp::make_output(LaneSet set) {
    if (const Lanes starting = mask_of(set) & (voices_.starting > 0); set_of(starting) != 0) [[unlikely]] {
        voices_.continue_start(starting);
    }
    assign(set, voices_.output, voices_.next_output(latched_.non, noise_));
    assign(set, voices_.envx, envx_of(voices_.envelopes.levels()));
    if (const LaneSet modulated = set & latched_.pmon; modulated != 0) {
        voices_.modulate_pitches(modulated);
    }

    follow_keys(set);
    voices_.envelopes.update(mask_of(set) & (voices_.starting == 0), envelope_settings(), counter_.due());
}

inline Envelopes::Settings Dsp::envelope_settings() const {
    return {voices_.latched.adsr1, registers_.column(reg::adsr2), registers_.column(reg::gain)};
}

inline void Dsp::follow_keys(LaneSet set) {
    const bool reset = (registers_[reg::flg] & flg::soft_reset) != 0;
    voices_.envelopes.cut(mask_of(set) & (reset ? splat(-1) : brr::silences(voices_.latched.header)));
    if (((latched_.koff | latched_.kon) & set) != 0 && polling_) {
        voices_.envelopes.key_off(mask_of(latched_.koff & set));
        voices_.envelopes.key_on(mask_of(latched_.kon & set));
        assign(latched_.kon & set, voices_.starting, splat(Voices::start_frames));
    }
}

/// S4
template <class Memory>
void Dsp::move(LaneSet set, bool whole_pass, Memory& ram) {
    looped_ &= ~set;
    if (const Lanes decoding = mask_of(set) & voices_.decoding(); set_of(decoding) != 0) {
        // To read for every voice is quicker than to ask which need it.
        Lanes second_byte{};
        read_bytes(whole_pass ? all_lanes : set_of(decoding), second_byte,
                   add_wrapping(voices_.cursors.group(), splat(1)), ram, Use::brr_data);
        voices_.windows.decode(
            decoding, {voices_.latched.header, shift_up(voices_.latched.first_byte, 8) | second_byte});
        looped_ |= voices_.advance_cursors(decoding);
    }
    assign(set, voices_.position, voices_.next_position());
}

/// The rest of S5, and S6 to S9
inline void Dsp::show_status(Span span) {
    const LaneSet mixed = span.lanes(stage::mix_right);
    ending_ = (ending_ & ~mixed) | (looped_ & mixed);
    assign(span.lanes(stage::prepare_outx), status_.outx, outx_of(voices_.output));

    const LaneSet shown = span.lanes(stage::show_endx);
    const LaneSet keyed_on = set_of(voices_.starting == Voices::start_frames);
    const std::uint8_t endx = (registers_[reg::endx] | (ending_ & shown)) & ~(keyed_on & shown);
    if (endx != registers_[reg::endx]) {
        registers_.set(reg::endx, endx); // a store to one lane would hold up the next load of its column
    }
    assign(shown, status_.envx, voices_.envx);

    assign(span.lanes(stage::show_outx), registers_.column(reg::outx), status_.outx);
    assign(span.lanes(stage::show_envx), registers_.column(reg::envx), status_.envx);
}

/// Steps 22 to 27, which gather what finish_frame() needs
template <class Memory>
void Dsp::run_echo(Span span, Memory& ram) {
    if (span.has(step::read_left_echo)) {
        echo_.read_left(ram);
    }
    if (span.has(step::read_right_echo)) {
        echo_.read_right(ram);
    }
    assign(span.lanes(stage::take_coefficient), echo_.filter.coefficients, registers_.column(reg::fir));
    assign(span.lanes(stage::take_volume), mixer_.volumes, Mixer::volumes_in(registers_));
}

/// Step 27
inline Stereo Dsp::finish_frame() {
    const Lanes mixed = mixer_.add_echo(mixer_.add_voices(latched_.eon), echo_.filter.output());
    echo_.input = {mixed[2], mixed[3]};
    latched_.pmon = registers_[reg::pmon];
    return (registers_[reg::flg] & flg::mute) != 0 ? Stereo{} : Stereo{mixed[left], mixed[right]};
}

/// Step 28
inline void Dsp::latch_routing() {
    latched_.non = registers_[reg::non];
    latched_.eon = registers_[reg::eon];
    latched_.dir = registers_[reg::dir];
    echo_.ring.latch_flags(registers_);
}

/// Step 29. A KON bit is only dropped 63 steps after it was read, even if it was written again meanwhile.
inline void Dsp::retire_keys() {
    polling_ = !polling_;
    if (polling_) {
        pending_kon_ &= ~latched_.kon;
    }
}

/// Step 30
inline void Dsp::poll_keys() {
    if (polling_) {
        latched_.kon = pending_kon_;
        latched_.koff = registers_[reg::koff];
    }
}

/// Step 30. A caller may count with copies.
inline void Dsp::count(Counter& counter, Noise& noise) const {
    counter.advance();
    noise.update(registers_[reg::flg] & flg::noise_rate, counter);
}

} // namespace cyclescope::sdsp
