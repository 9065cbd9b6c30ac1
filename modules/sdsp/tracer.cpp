#include "modules/sdsp/tracer.hpp"

namespace cyclescope::sdsp {
namespace {

/// The RAM has three slots in a step: two for the DSP, then one for the S-SMP (fullsnes, "Low Level
/// Timings").
constexpr Tick slots_per_step = 3;

} // namespace

Tracer::Tracer(waves::Trace& trace, std::string_view scope, Frequency step_rate, const Dsp& dsp, Tick now)
    : channel_(trace.channel(step_rate.times(slots_per_step))),
      step_(channel_.vector(scope, "step", 5, {waves::Radix::decimal})),
      address_(channel_.vector(scope, "ram_addr", 16)), data_(channel_.vector(scope, "ram_data", 8)),
      use_(channel_.enumerated(scope, "ram_use",
                               {"", "directory", "brr_header", "brr_data", "echo_read", "echo_write"})),
      oe_n_(channel_.wire(scope, "oe_n")), we_n_(channel_.wire(scope, "we_n")),
      endx_(channel_.vector(scope, "endx", 8, {waves::Radix::binary})),
      output_{channel_.analogue(scope, "left", 16, {waves::Radix::signed_decimal}),
              channel_.analogue(scope, "right", 16, {waves::Radix::signed_decimal})} {
    for (unsigned index = 0; index < voice_count; ++index) {
        const std::string voice = std::string(scope) + ".voice" + std::to_string(index);
        voices_[index] = {channel_.analogue(voice, "envelope", 11, {waves::Radix::decimal}),
                          channel_.analogue(voice, "output", 16, {waves::Radix::signed_decimal}),
                          channel_.enumerated(voice, "phase", {"release", "attack", "decay", "sustain"}),
                          channel_.vector(voice, "block", 16)};
    }
    show_voices(dsp, now * slots_per_step);
}

void Tracer::step(Dsp& dsp, Tick tick, RamBus& ram, Sound& sound) {
    const Tick start = tick * slots_per_step;
    const unsigned step = dsp.next_step();
    ram_ = &ram;
    slot_ = start;
    step_.set(start, step);
    dsp.step(*this, sound);

    show_voices(dsp, start);
    if (step == step::finish_frame) {
        output_[left].set(start, sound[sound.size() - 2]);
        output_[right].set(start, sound.back());
    }
    use_.set(slot_, 0);
    oe_n_.set(slot_, 1);
    we_n_.set(slot_, 1);
    channel_.advance(start + slots_per_step);
}

std::uint8_t Tracer::read(std::uint16_t address, Use use) {
    const std::uint8_t data = ram_->read(address, use);
    show_access(address, data, use);
    return data;
}

void Tracer::write(std::uint16_t address, std::uint8_t data) {
    ram_->write(address, data);
    show_access(address, data, Use::echo_write);
}

void Tracer::show_access(std::uint16_t address, std::uint8_t data, Use use) {
    address_.set(slot_, address);
    data_.set(slot_, data);
    use_.set(slot_, 1 + static_cast<unsigned>(use));
    (use == Use::echo_write ? we_n_ : oe_n_).set(slot_, 0);
    (use == Use::echo_write ? oe_n_ : we_n_).set(slot_, 1);
    ++slot_;
}

void Tracer::show_voices(const Dsp& dsp, Tick slot) {
    endx_.set(slot, dsp.read(reg::endx));
    const Voices& voices = dsp.voices();
    for (unsigned index = 0; index < voice_count; ++index) {
        VoiceLanes& lanes = voices_[index];
        lanes.envelope.set(slot, voices.envelopes.levels()[index]);
        lanes.output.set(slot, voices.output[index]);
        lanes.phase.set(slot, static_cast<unsigned>(voices.envelopes.phase(index)));
        lanes.block.set(slot, without_sign(voices.cursors.block)[index]);
    }
}

} // namespace cyclescope::sdsp
