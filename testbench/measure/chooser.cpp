#include "testbench/measure/chooser.hpp"

namespace cyclescope::measure {
namespace {

constexpr unsigned tag_shift = 40;

std::uint64_t divide_rounding_up(std::uint64_t dividend, std::uint64_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

} // namespace

void Chooser::start_walk(std::uint64_t unit, std::uint64_t units) {
    choices_.clear();
    root_ = {unit, units};
    sampler_.reset();
    sample_volume_ = 1;
    first_draw_ = 0;
    branching_step = 0;
}

void Chooser::start_sample(const Sampler& sampler) {
    start_walk(0, 1);
    sampler_ = sampler;
}

void Chooser::start_at(const Position& position, std::uint64_t samples) {
    if (position.sample) {
        start_sample(Sampler(*position.sample, samples));
        return;
    }
    start_walk(0, 1);
    for (const std::uint64_t choice : position.choices) {
        choices_.push_back({.index = choice % (std::uint64_t{1} << tag_shift),
                            .tag = static_cast<unsigned>(choice >> tag_shift)});
    }
}

Position Chooser::position() const {
    Position position;
    if (sampler_) {
        position.sample = sampler_->number();
    }
    for (const Choice& choice : choices_) {
        position.choices.push_back(std::uint64_t{choice.tag} << tag_shift | choice.index);
    }
    return position;
}

std::optional<std::uint64_t> Chooser::foresee(unsigned tag) const {
    if (sampler_) {
        return std::nullopt;
    }
    const auto found = std::ranges::find(choices_, tag, &Choice::tag);
    return found == choices_.end() ? 0 : found->index;
}

std::uint64_t Chooser::open(std::uint64_t count, Purpose purpose, isa::Lanes lanes, unsigned tag) {
    if (sampler_) {
        first_draw_ = sample_volume_ == 1 ? route.step : first_draw_;
        sample_volume_ *= static_cast<double>(count);
        return sampler_->draw(count);
    }
    const auto [unit, units] = choices_.empty() ? root_ : choices_.back().share;
    Choice choice{.end = count,
                  .step = route.step,
                  .volume = volume() * static_cast<double>(count),
                  .lanes = lanes,
                  .tag = tag,
                  .purpose = purpose};
    if (tag != 0 || units == 1) {
        // A foreseen choice has already had its effect, as 0. It cannot be shared out, so the first unit
        // takes all.
        choice.step = tag != 0 ? 0 : route.step;
        choice.share.unit = unit;
        choice.end = unit == 0 ? count : 1;
    } else if (count >= units) {
        choice.index = unit * count / units;
        choice.end = (unit + 1) * count / units;
    } else {
        choice.index = unit * count / units;
        choice.end = choice.index + 1;
        const std::uint64_t first = divide_rounding_up(choice.index * units, count);
        choice.share = {unit - first, divide_rounding_up(choice.end * units, count) - first};
    }
    choices_.push_back(choice);
    ++cursor;
    return choice.index;
}

} // namespace cyclescope::measure
