#pragma once

#include "modules/sdsp/stages.hpp"

namespace cyclescope::sdsp {

/// Makes many frames at once, in which nothing is written and no voice starts or is cut off. Private to the
/// DSP.
///
/// Then the latches never change, and the envelopes, the voices, the mixer and the echo can each do all the
/// frames in turn, in short loops over what the stages use.
class Batch {
public:
    static constexpr unsigned fewest_frames = 3;
    static constexpr unsigned most_frames = 64;

    /// To be asked just after a whole pass, which has loaded every latch.
    static bool may_follow(const Dsp& dsp) {
        const RegisterFile& registers = dsp.registers_;
        const Envelopes& envelopes = dsp.voices_.envelopes;
        const bool reset = (registers[reg::flg] & flg::soft_reset) != 0;
        const LaneSet starting = dsp.pending_kon_ | set_of(dsp.voices_.starting > 0);
        const LaneSet stopping =
            (registers[reg::koff] & set_of(~envelopes.released())) | (reset ? set_of(~envelopes.ended()) : 0);
        return (starting | stopping) == 0;
    }

    Batch(Dsp& dsp, PlainRam ram, unsigned frames)
        : dsp_(dsp), ram_(ram), frames_(room_.data(), frames), voices_(dsp.voices_), counter_(dsp.counter_),
          noise_(dsp.noise_), heard_(~voices_.envelopes.ended()) {
        voices_.latched.pitch = dsp.registers_.pitches();
        reading_ = heard_ | voices_.decoding() | (voices_.latched.pitch > 0);
        if (dsp.echo_.ring.will_write(dsp.registers_)) {
            dsp.echo_.ring.add_extents(dsp.registers_, frames, echo_writes_);
        }
    }

    /// Returns false, having changed nothing, if a voice meets the end of its sound or reads what the echo
    /// writes.
    bool run(Sound& sound) {
        if (!read_directory() || !read_headers()) {
            return false;
        }
        shape();
        const LaneSet modulated = dsp_.latched_.pmon & set_of(heard_) << 1;
        if (!(modulated != 0 ? play_modulated(modulated) : play())) {
            return false;
        }
        voices_.output = frames_.back().sound;
        voices_.envx = envx_of(frames_.back().levels);
        mix();
        run_echo(sound);
        finish();
        return true;
    }

private:
    static constexpr int row_size = (brr::Windows::size + most_frames) * brr::group_size;

    static constexpr Lanes row_starts = Lanes{0, 1, 2, 3, 4, 5, 6, 7} * std::int16_t{row_size};

    struct Frame {
        UnsignedLanes samples; ///< their indices in the rows
        UnsignedLanes weights;
        Lanes levels;
        Lanes sound; ///< the voices' outputs, and then their sums
        Sample noise;
    };

    // ---- RAM. False means that the batch cannot go on.

    /// A mask of the voices that read any of the `size` bytes from `first`, while the echo writes them.
    Lanes meeting_echo(Lanes first, int size) const {
        Lanes meeting{};
        for (const Extent extent : echo_writes_) {
            const UnsignedLanes past_start =
                without_sign(first) - without_sign(splat(extent.first - size + 1));
            meeting |= past_start < without_sign(splat(static_cast<int>(extent.size) + size - 1));
        }
        return meeting & reading_;
    }

    bool read_directory() {
        const Lanes entries = directory_entries(dsp_.latched_.dir, voices_.latched.source) | 2;
        Lanes& loops = voices_.latched.next_block;
        // The first voice has read its entry already, and DIR may have changed since.
        const Sample first_loop = loops[0];
        read_words(all_lanes, loops, entries, ram_, Use::directory);
        return set_of(meeting_echo(entries, 2)) == 0 && loops[0] == first_loop;
    }

    /// Words are quicker to gather than bytes, as long as no block reaches past the top of the RAM.
    bool read_headers() {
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

    brr::Decoder read_group() const {
        Lanes words{};
        read_words(all_lanes, words, voices_.cursors.group(), ram_, Use::brr_data);
        return {voices_.latched.header, shift_up(words, 8) | with_sign(without_sign(words) >> 8)};
    }

    bool advance(Lanes mask) {
        looped_ |= voices_.advance_cursors(mask);
        return read_headers();
    }

    // ---- The voices

    void shape() {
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
    bool play() {
        Lanes groups{};
        for (Frame& frame : frames_) {
            frame.samples =
                without_sign(row_starts + groups * splat(brr::group_size) + (voices_.position >> 12));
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
    bool decode(Lanes groups) {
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

    void put_in_rows(const brr::Group& samples, std::size_t place) {
        const auto early = interleave<1>(samples[0], samples[1]);
        const auto late = interleave<1>(samples[2], samples[3]);
        const std::array by_voice{interleave<2>(early[0], late[0]), interleave<2>(early[1], late[1])};
#pragma GCC unroll 8
        for (std::size_t voice = 0; voice < voice_count; ++voice) {
            const std::int64_t group =
                reinterpret_cast<Halves>(by_voice[voice / 4][voice / 2 % 2])[voice % 2];
            std::memcpy(&rows_[voice * row_size + place * brr::group_size], &group, sizeof group);
        }
    }

    /// A frame's outputs say how far the voices move.
    bool play_modulated(LaneSet modulated) {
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

    std::span<Frame> heard_frames() const { return frames_.first(set_of(heard_) != 0 ? frames_.size() : 0); }

    void mix() {
        const std::array volumes{dsp_.registers_.column(reg::voll), dsp_.registers_.column(reg::volr)};
        const LaneSet eon = dsp_.latched_.eon;
        for (Frame& frame : heard_frames()) {
            frame.sound =
                Mixer{{scale(frame.sound, volumes[left]), scale(frame.sound, volumes[right])}}.add_voices(
                    eon);
        }
    }

    void run_echo(Sound& sound) {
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

    void finish() {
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

    Dsp& dsp_;
    PlainRam ram_;
    std::array<Frame, most_frames> room_;
    std::span<Frame> frames_;
    std::array<Sample, voice_count * row_size> rows_; ///< for each voice, its window and all that it decodes
    Extents<EchoRing::most_extents> echo_writes_;

    // Copies, until it is sure to succeed.
    Voices voices_;
    Counter counter_;
    Noise noise_;
    LaneSet looped_ = 0;

    Lanes heard_;
    Lanes reading_; ///< the voices for which the RAM matters
};

} // namespace cyclescope::sdsp
