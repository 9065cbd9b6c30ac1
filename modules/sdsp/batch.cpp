#include "modules/sdsp/batch.hpp"

#include "modules/sdsp/native.hpp"
#include "modules/sdsp/stages.hpp"

namespace cyclescope::sdsp {

bool Batch::may_follow(const Dsp& dsp) {
    const RegisterFile& registers = dsp.registers_;
    const Envelopes& envelopes = dsp.voices_.envelopes;
    const bool reset = (registers[reg::flg] & flg::soft_reset) != 0;
    const LaneSet starting = dsp.pending_kon_ | set_of(dsp.voices_.starting > 0);
    const LaneSet stopping =
        (registers[reg::koff] & set_of(~envelopes.released())) | (reset ? set_of(~envelopes.ended()) : 0);
    return (starting | stopping) == 0;
}

Batch::Batch(Dsp& dsp, PlainRam ram, unsigned frames)
    : dsp_(dsp), ram_(ram), frames_(room_.data(), frames), voices_(dsp.voices_), counter_(dsp.counter_),
      noise_(dsp.noise_), heard_(~voices_.envelopes.ended()) {
    voices_.latched.pitch = dsp.registers_.pitches();
    reading_ = heard_ | voices_.decoding() | (voices_.latched.pitch > 0);
    if (dsp.echo_.ring.will_write(dsp.registers_)) {
        dsp.echo_.ring.add_extents(dsp.registers_, frames, echo_writes_);
    }
}

bool Batch::prepare() {
    return run_natively([this] {
        if (!read_directory() || !read_headers()) {
            return false;
        }
        shape();
        const LaneSet modulated = dsp_.latched_.pmon & set_of(heard_) << 1;
        return modulated != 0 ? play_modulated(modulated) : play();
    });
}

std::uint8_t Batch::read(std::uint8_t address, unsigned steps) const {
    const unsigned voice = reg::row_of(address);
    const bool envx = address % 0x10 == reg::envx;
    const Span last{0, steps % steps_per_frame};
    const unsigned shown =
        steps / steps_per_frame + has_lane(last.lanes(envx ? stage::show_envx : stage::show_outx), voice);
    if (shown == 0) {
        return dsp_.read(address);
    }
    const Frame& frame = frames_[shown - 1];
    return (envx ? envx_of(frame.levels) : outx_of(frame.sound))[voice];
}

void Batch::commit(Sound& sound, Fades& fades, std::uint64_t steps_left) {
    run_natively([this, &sound, &fades, steps_left] {
        voices_.output = frames_.back().sound;
        voices_.envx = envx_of(frames_.back().levels);
        mix(fades, steps_left);
        run_echo(sound);
        finish();
    });
}

// ---- RAM. False means that the batch cannot go on.

/// A mask of the voices that read any of the `size` bytes from `first`, while the echo writes them.
Lanes Batch::meeting_echo(Lanes first, int size) const {
    Lanes meeting{};
    for (const Extent extent : echo_writes_) {
        const UnsignedLanes past_start = without_sign(first) - without_sign(splat(extent.first - size + 1));
        meeting |= past_start < without_sign(splat(static_cast<int>(extent.size) + size - 1));
    }
    return meeting & reading_;
}

bool Batch::read_directory() {
    const Lanes entries = directory_entries(dsp_.latched_.dir, voices_.latched.source) | 2;
    Lanes& loops = voices_.latched.next_block;
    // The first voice has read its entry already, and DIR may have changed since.
    const Sample first_loop = loops[0];
    read_words(all_lanes, loops, entries, ram_, Use::directory);
    return set_of(meeting_echo(entries, 2)) == 0 && loops[0] == first_loop;
}

/// Words are quicker to gather than bytes, as long as no block reaches past the top of the RAM.
bool Batch::read_headers() {
    const Lanes blocks = voices_.cursors.block;
    if (set_of((without_sign(blocks) > std::uint16_t{ram_size - brr::block_bytes}) |
               meeting_echo(blocks, brr::block_bytes)) != 0) {
        return false;
    }
    Lanes& headers = voices_.latched.header;
    read_words(all_lanes, headers, blocks, ram_, Use::brr_header);
    headers &= 0xFF;
    return set_of(heard_ & brr::silences(headers)) == 0;
}

brr::Decoder Batch::read_group() const {
    Lanes words{};
    read_words(all_lanes, words, voices_.cursors.group(), ram_, Use::brr_data);
    return {voices_.latched.header, shift_up(words, 8) | with_sign(without_sign(words) >> 8)};
}

bool Batch::advance(Lanes mask) {
    looped_ |= voices_.advance_cursors(mask);
    return read_headers();
}

// ---- The voices

void Batch::shape() {
    const Envelopes::Settings settings = dsp_.envelope_settings();
    Rates awaited = set_of(heard_) != 0 ? all_rates : 0;
    for (Frame& frame : frames_) {
        dsp_.count(counter_, noise_);
        frame.noise = noise_.sample();
        frame.levels = voices_.envelopes.levels();
        frame.sound = Lanes{};
        if ((counter_.due() & awaited) != 0) {
            awaited = voices_.envelopes.update_all(settings, counter_.due());
        }
    }
}

/// Each voice moves at a steady pace, so all that it needs can be decoded first.
bool Batch::play() {
    Lanes groups{};
    for (Frame& frame : frames_) {
        frame.samples = without_sign(row_starts + groups * splat(brr::group_size) + (voices_.position >> 12));
        frame.weights = without_sign(weight_indices(voices_.position));
        groups -= voices_.decoding();
        voices_.position = voices_.next_position();
    }

    if (!decode(groups)) {
        return false;
    }
    const LaneSet noisy = dsp_.latched_.non;
    for (Frame& frame : heard_frames()) {
        const PairedTaps weights = taps_at(gauss_weights.data(), frame.weights);
        const Lanes samples = gauss_sum(unpair(weigh(taps_at(rows_.data(), frame.samples), weights)));
        frame.sound = Voices::output_of(samples, noisy, frame.noise, frame.levels);
    }
    return true;
}

/// Fills the rows with the windows and so many more groups, and moves the windows on to their ends.
bool Batch::decode(Lanes groups) {
    brr::Windows& windows = voices_.windows;
    std::size_t place = 0;
    for (const brr::Group& group : windows.groups) {
        put_in_rows(group, place++);
    }
    // A voice that needs fewer groups than another gets nonsense after its last.
    brr::Group group = windows.groups.back();
    for (Lanes to_go = groups; set_of(to_go > 0) != 0; to_go -= 1) {
        group = read_group().after(group);
        put_in_rows(group, place++);
        windows.turn_on(to_go > 0);
        if (!advance(to_go > 0)) {
            return false;
        }
    }
    for (brr::Group& last : windows.groups) {
        last = unpair(taps_at(rows_.data(), Indices(row_starts + groups * splat(brr::group_size))));
        groups += 1;
    }
    return true;
}

void Batch::put_in_rows(const brr::Group& samples, std::size_t place) {
    const auto early = interleave<1>(samples[0], samples[1]);
    const auto late = interleave<1>(samples[2], samples[3]);
    const std::array by_voice{interleave<2>(early[0], late[0]), interleave<2>(early[1], late[1])};
#pragma GCC unroll 8
    for (std::size_t voice = 0; voice < voice_count; ++voice) {
        const std::int64_t group = reinterpret_cast<Halves>(by_voice[voice / 4][voice / 2 % 2])[voice % 2];
        std::memcpy(&rows_[voice * row_size + place * brr::group_size], &group, sizeof group);
    }
}

/// A frame's outputs say how far the voices move.
bool Batch::play_modulated(LaneSet modulated) {
    const Lanes pitches = voices_.latched.pitch;
    const LaneSet noisy = dsp_.latched_.non;
    for (Frame& frame : frames_) {
        const Lanes samples = interpolate(voices_.windows, voices_.position);
        voices_.output = frame.sound = Voices::output_of(samples, noisy, frame.noise, frame.levels);
        voices_.latched.pitch = pitches;
        voices_.modulate_pitches(modulated);
        if (const Lanes decoding = voices_.decoding(); set_of(decoding) != 0) {
            voices_.windows.decode(decoding, read_group());
            if (!advance(decoding)) {
                return false;
            }
        }
        voices_.position = voices_.next_position();
    }
    return true;
}

// ---- The rest

std::span<Batch::Frame> Batch::heard_frames() const {
    return frames_.first(set_of(heard_) != 0 ? frames_.size() : 0);
}

void Batch::mix(Fades& fades, std::uint64_t steps_left) {
    RegisterFile& registers = dsp_.registers_;
    const LaneSet eon = dsp_.latched_.eon;
    for (Frame& frame : heard_frames()) {
        fades.apply(registers, std::exchange(steps_left, steps_left - steps_per_frame));
        const Mixer mixer{{scale(frame.sound, registers.column(reg::voll)),
                           scale(frame.sound, registers.column(reg::volr))}};
        frame.sound = mixer.add_voices(eon);
    }
}

void Batch::run_echo(Sound& sound) {
    // Copies, which the compiler can tell that no write to RAM changes.
    const RegisterFile registers = dsp_.registers_;
    const Mixer mixer = dsp_.mixer_;
    const PlainRam ram = ram_;
    Echo echo = dsp_.echo_;

    sound.resize(sound.size() + 2 * frames_.size());
    Sample* out = &sound[sound.size() - 2 * frames_.size()];
    for (const Frame& frame : frames_) {
        echo.write_left(registers, ram);
        echo.write_right(ram);
        echo.read_left(ram);
        echo.read_right(ram);
        const Lanes mixed = mixer.add_echo(frame.sound, echo.filter.output());
        echo.input = {mixed[2], mixed[3]};
        if ((registers[reg::flg] & flg::mute) == 0) {
            std::memcpy(out, &mixed, sizeof(Stereo));
        }
        out += 2;
    }
    dsp_.echo_ = echo;
}

void Batch::finish() {
    // No key is pending, so all that counts is whether the frames are odd or even.
    for (unsigned frame = 0; frame < 2 + frames_.size() % 2; ++frame) {
        dsp_.retire_keys();
        dsp_.poll_keys();
    }
    dsp_.voices_ = voices_;
    dsp_.counter_ = counter_;
    dsp_.noise_ = noise_;
    dsp_.looped_ = looped_;
    dsp_.show_status(Span{});
    dsp_.prepare_voices(Span{}, prepares_ahead, ram_);
}

} // namespace cyclescope::sdsp
