#include "modules/sdsp/dsp.hpp"

#include "modules/sdsp/batch.hpp"
#include "modules/sdsp/native.hpp"
#include "modules/sdsp/stages.hpp"

namespace cyclescope::sdsp {

Dsp::Dsp() {
    registers_.set(reg::flg, flg::soft_reset | flg::mute | flg::no_echo_writes);
}

Dsp::Dsp(const Registers& registers) : pending_kon_(registers[reg::kon]) {
    for (unsigned address = 0; address < registers.size(); ++address) {
        registers_.set(address, registers[address]);
    }
    latch_routing();
    echo_.ring.latch_page(registers_);
}

Registers Dsp::registers() const {
    Registers registers;
    for (unsigned address = 0; address < registers.size(); ++address) {
        registers[address] = registers_[address];
    }
    return registers;
}

void Dsp::write(std::uint8_t address, std::uint8_t data) {
    if (address >= 0x80) {
        return;
    }
    registers_.set(address, data);
    if (address % 0x10 == reg::envx) {
        status_.envx = splat(data);
    } else if (address % 0x10 == reg::outx) {
        status_.outx = splat(data);
    } else if (address == reg::kon) {
        pending_kon_ = data;
    } else if (address == reg::endx) {
        registers_.set(address, 0);
        ending_ = 0;
    }
}

/// Each stage in turn, for the voices that reach it within the span. That keeps every voice's own stages in
/// order, and all that passes from one voice to another.
template <class Memory>
void Dsp::run_span(Span span, Memory& ram, Sound& sound) {
    const LaneSet selecting = span.lanes(stage::select_source);

    if (span.has(step::write_left_echo)) {
        retire_keys();
        echo_.write_left(registers_, ram);
    }
    if (span.has(step::write_right_echo)) {
        poll_keys();
        count(counter_, noise_);
        echo_.write_right(ram);
    }

    assign(selecting & ~selects_ahead, voices_.latched.source, registers_.column(reg::srcn));
    prepare_voices(span, all_lanes & ~prepares_ahead, ram);
    if (const LaneSet set = span.lanes(stage::make_output); set != 0) {
        make_output(set);
    }
    if (const LaneSet set = span.lanes(stage::move_and_mix_left); set != 0) {
        move(set, span.whole(), ram);
        assign(set, mixer_.voices[left], scale(voices_.output, registers_.column(reg::voll)));
    }
    if (const LaneSet set = span.lanes(stage::mix_right); set != 0) {
        assign(set, mixer_.voices[right], scale(voices_.output, registers_.column(reg::volr)));
    }
    show_status(span);
    assign(selecting & selects_ahead, voices_.latched.source, registers_.column(reg::srcn));
    prepare_voices(span, prepares_ahead, ram);

    run_echo(span, ram);
    if (span.has(step::finish_frame)) {
        const Stereo frame = finish_frame();
        sound.push_back(frame[left]);
        sound.push_back(frame[right]);
    }
    if (span.has(step::latch_routing)) {
        latch_routing();
    }
    done_ = span.to % steps_per_frame;
}

void Dsp::step(RamBus& ram, Sound& sound) {
    run_portably([&] { run_span({done_, done_ + 1}, ram, sound); });
}

void Dsp::run(std::uint64_t steps, Ram bytes, Sound& sound, Fades fades) {
    const PlainRam ram{bytes};
    unsigned unbatched = 0; // passes to go before a batch is worth another try
    for (fades.apply(registers_, steps); steps > 0; fades.apply(registers_, steps)) {
        if (done_ != 0 || steps < steps_per_frame) {
            const unsigned part = std::min<std::uint64_t>(steps, steps_per_frame - done_);
            run_natively([this, part, ram, &sound] { run_span({done_, done_ + part}, ram, sound); });
            steps -= part;
            continue;
        }
        // Here every set of voices is a constant.
        run_natively([this, ram, &sound] { run_span(Span{}, ram, sound); });
        steps -= steps_per_frame;

        const unsigned frames = std::min<std::uint64_t>(steps / steps_per_frame, Batch::most_frames);
        if (unbatched > 0) {
            --unbatched;
        } else if (frames >= Batch::fewest_frames && Batch::may_follow(*this)) {
            if (Batch batch(*this, ram, frames); batch.prepare()) {
                batch.commit(sound, fades, steps);
                steps -= frames * steps_per_frame;
            } else {
                unbatched = frames / 2;
            }
        }
    }
}

} // namespace cyclescope::sdsp
