#pragma once

#include "modules/sdsp/stages.hpp"

namespace cyclescope::sdsp {

/// Makes many frames at once, in which nothing is written and no voice starts or is cut off. Private to the
/// DSP.
///
/// Then the latches never change, and each voice moves at a steady pace. So all the samples can be decoded
/// first, then the voices played, and then the echo run, each in a short loop over what the stages use.
class Batch {
public:
    static constexpr unsigned fewest_frames = 3;
    static constexpr unsigned most_frames = 64;

    /// To be asked just after a whole pass, which has loaded every latch.
    static bool may_follow(const Dsp& dsp) {
        const RegisterFile& registers = dsp.registers_;
        const Envelopes& envelopes = dsp.voices_.envelopes;
        const LaneSet heard = ~set_of(envelopes.ended());
        const LaneSet starting = dsp.pending_kon_ | set_of(dsp.voices_.starting > 0);
        const LaneSet stopping = (registers[reg::koff] & ~set_of(envelopes.released())) |
                                 ((registers[reg::flg] & flg::soft_reset) != 0 ? heard : 0);
        const LaneSet modulated = dsp.latched_.pmon & heard << 1;
        return (starting | stopping | modulated) == 0;
    }

    Batch(Dsp& dsp, PlainRam ram, unsigned frames)
        : dsp_(dsp), ram_(ram), frames_(frames), voices_(dsp.voices_) {
        voices_.latched.pitch = dsp.registers_.pitches();
        if (dsp.echo_.ring.will_write(dsp.registers_)) {
            dsp.echo_.ring.add_extents(dsp.registers_, frames, echo_writes_);
        }
    }

    /// Returns false, having changed nothing, if a voice meets the end of its sound or reads what the echo
    /// writes.
    bool run(Sound& sound) {
        if (!decode()) {
            return false;
        }
        play();
        run_echo(sound);

        // KON is polled in every other frame, and it is 0.
        for (unsigned frame = 0; frame < 2 + frames_ % 2; ++frame) {
            dsp_.retire_keys();
            dsp_.poll_keys();
        }
        dsp_.voices_ = voices_;
        dsp_.looped_ = looped_;
        dsp_.show_status(Span{});
        dsp_.prepare_voices(Span{}, prepares_ahead, ram_);
        return true;
    }

private:
    static constexpr int row_size = brr::Windows::size + most_frames * brr::group_size;

    /// A mask of the lanes in which the echo writes to any of the `size` bytes from `first`.
    Lanes meets_echo(Lanes first, int size) const {
        Lanes meets{};
        for (const Extent extent : echo_writes_) {
            const UnsignedLanes past_start =
                without_sign(first) - without_sign(splat(extent.first - size + 1));
            meets |= past_start < without_sign(splat(static_cast<int>(extent.size) + size - 1));
        }
        return meets;
    }

    bool decode() {
        Lanes groups{};
        for (unsigned voice = 0; voice < voice_count; ++voice) {
            groups[voice] =
                (voices_.position[voice] + (frames_ - 1) * voices_.latched.pitch[voice]) / group_length;
        }
        const Lanes heard = ~voices_.envelopes.ended();
        const Lanes reading = heard | (groups > 0);

        // The first voice has read the directory already, and DIR may have changed since.
        const Lanes entries = directory_entries(dsp_.latched_.dir, voices_.latched.source) | 2;
        Lanes loops{};
        read_words(all_lanes, loops, entries, ram_, Use::directory);
        if (set_of(reading & meets_echo(entries, 2)) != 0 || loops[0] != voices_.latched.next_block[0]) {
            return false;
        }

        for (unsigned group = 0; group < brr::Windows::groups; ++group) {
            keep(group, group);
        }
        for (unsigned group = brr::Windows::groups;; ++group, groups -= 1) {
            brr::Cursors& cursors = voices_.cursors;
            Lanes headers{};
            read_bytes(all_lanes, headers, cursors.block, ram_, Use::brr_header);
            if (set_of((heard & brr::silences(headers)) |
                       (reading & meets_echo(cursors.block, brr::block_bytes))) != 0) {
                return false;
            }
            const Lanes decoding = groups > 0;
            if (set_of(decoding) == 0) {
                return true;
            }
            Lanes first_bytes{};
            Lanes second_bytes{};
            read_bytes(all_lanes, first_bytes, cursors.group(), ram_, Use::brr_data);
            read_bytes(all_lanes, second_bytes, add_wrapping(cursors.group(), splat(1)), ram_, Use::brr_data);
            voices_.windows.decode(decoding, headers, shift_up(first_bytes, 8) | second_bytes);
            looped_ |= set_of(cursors.advance(decoding, headers, loops));
            keep(brr::Windows::groups - 1, group);
        }
    }

    /// Copies a group of each voice's window to its row.
    void keep(unsigned group_in_window, unsigned group_in_row) {
        const Lanes* const samples = &voices_.windows.samples[group_in_window * brr::group_size];
        const auto early = interleave<1>(samples[0], samples[1]);
        const auto late = interleave<1>(samples[2], samples[3]);
        const auto by_voice = std::bit_cast<std::array<std::uint64_t, voice_count>>(
            std::array{interleave<2>(early[0], late[0]), interleave<2>(early[1], late[1])});
#pragma GCC unroll 8
        for (unsigned voice = 0; voice < voice_count; ++voice) {
            std::memcpy(&rows_[voice * row_size + group_in_row * brr::group_size], &by_voice[voice],
                        sizeof by_voice[0]);
        }
    }

    void play() {
        const Envelopes::Settings settings = dsp_.envelope_settings();
        const bool silent = set_of(voices_.envelopes.ended()) == all_lanes;
        Counter counter = dsp_.counter_;
        Noise noise = dsp_.noise_;
        Lanes windows = Lanes{0, 1, 2, 3, 4, 5, 6, 7} * splat(row_size); // where they begin in the rows
        voices_.output = voices_.envx = Lanes{};
        for (unsigned frame = 0; frame < frames_; ++frame) {
            dsp_.count(counter, noise);
            sums_[frame] = Lanes{};
            if (!silent) {
                const Taps taps = taps_at(rows_.data(), windows + (voices_.position >> 12));
                voices_.output = voices_.next_output(taps, dsp_.latched_.non, noise);
                voices_.envx = voices_.next_envx();
                voices_.envelopes.update(splat(-1), settings, counter.due());
                const Mixer mixer{{scale(voices_.output, dsp_.registers_.column(reg::voll)),
                                   scale(voices_.output, dsp_.registers_.column(reg::volr))}};
                sums_[frame] = mixer.add_voices(dsp_.latched_.eon);
            }
            windows += voices_.decoding() & splat(brr::group_size);
            voices_.position = voices_.next_position();
        }
        dsp_.counter_ = counter;
        dsp_.noise_ = noise;
    }

    void run_echo(Sound& sound) {
        // Copies, which the compiler can tell that no write to RAM changes.
        const RegisterFile registers = dsp_.registers_;
        const Mixer mixer = dsp_.mixer_;
        const PlainRam ram = ram_;
        Echo echo = dsp_.echo_;

        sound.resize(sound.size() + 2 * frames_);
        Sample* out = &sound[sound.size() - 2 * frames_];
        for (const Lanes voices : std::span(sums_).first(frames_)) {
            echo.write_left(registers, ram);
            echo.write_right(ram);
            echo.read_left(ram);
            echo.read_right(ram);
            const Mixer::Sums sums = mixer.add_echo(voices, echo.filter.output());
            echo.input = sums.to_echo;
            if ((registers[reg::flg] & flg::mute) == 0) {
                std::memcpy(out, &sums.output, sizeof sums.output);
            }
            out += 2;
        }
        dsp_.echo_ = echo;
    }

    Dsp& dsp_;
    PlainRam ram_;
    unsigned frames_;
    Voices voices_;
    LaneSet looped_ = 0;
    Extents<EchoRing::most_extents> echo_writes_;
    std::array<Sample, voice_count * row_size> rows_; ///< for each voice, its window and all that it decodes
    std::array<Lanes, most_frames> sums_;             ///< of the voices
};

} // namespace cyclescope::sdsp
