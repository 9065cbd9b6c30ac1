#pragma once

#include "modules/sdsp/counter.hpp"

namespace cyclescope::sdsp {

enum class Phase : std::uint8_t { release, attack, decay, sustain };

inline Lanes envx_of(Lanes levels) {
    return levels >> 4;
}

/// The voices' ADSR and GAIN units (anomie's S-DSP document, at VxGAIN). A mask says which of them act.
class Envelopes {
public:
    struct Settings {
        Lanes adsr1;
        Lanes adsr2;
        Lanes gain;
    };

    /// 11 bits.
    Lanes levels() const { return level_; }
    Phase phase(unsigned voice) const { return static_cast<Phase>(phase_[voice]); }
    Lanes released() const { return in(Phase::release); }
    /// Only a key-on can make these heard again.
    Lanes ended() const { return released() & (level_ == 0); }

    void key_on(Lanes mask) { enter(mask, Phase::attack); }
    void key_off(Lanes mask) { enter(mask, Phase::release); }
    void hold_at_zero(Lanes mask) {
        level_ &= ~mask;
        proposal_ &= ~mask;
    }
    void cut(Lanes mask) {
        key_off(mask);
        level_ &= ~mask;
    }

    /// One frame. A new level is worked out every time, and can change the phase, but it is only taken when
    /// its rate is due.
    void update(Lanes mask, const Settings& settings, Rates due) {
        if (!course_.serves(settings, phase_)) [[unlikely]] {
            course_ = plan(settings);
        }
        const Lanes past_bend = (proposal_ > 0x5FF) | (proposal_ < 0);
        const Lanes proposal = (level_ & ~course_.direct) + course_.step -
                               ((level_ - 1) >> 8 & course_.exponential) - (past_bend & course_.bend);
        const Lanes level = clamp(proposal);
        const Lanes phase_is_over =
            (proposal >> 8 == course_.sustain_level) | (in(Phase::attack) & (level != proposal));
        phase_ -= mask & phase_is_over;
        proposal_ = mask ? proposal : proposal_;
        level_ = (mask & course_.rates.among(due)) ? level : level_;
    }

    /// Updates them all, and gives the rates to wait for: with the same settings, no update changes anything
    /// before one of those is due.
    Rates update_all(const Settings& settings, Rates due) {
        const std::array before{level_, proposal_, phase_};
        update(splat(-1), settings, due);
        const Lanes same = (level_ == before[0]) & (proposal_ == before[1]) & (phase_ == before[2]);
        return set_of(same) == all_lanes ? course_.rates.of(clamp(proposal_) != level_) : all_rates;
    }

private:
    static constexpr int top = 0x7FF;
    static constexpr int every_frame = 31;

    /// How the levels move, for as long as the settings and the phases stay as they are.
    struct Course {
        Settings settings{};
        Lanes phase = splat(-1);

        Lanes step{};
        Lanes direct{};        ///< a mask: the step is the new level
        Lanes exponential{};   ///< a mask: a 256th of the level comes off too
        Lanes bend{};          ///< this comes off the step from $600 up
        Lanes sustain_level{}; ///< the top three bits at which a decay ends
        LaneRates rates;

        bool serves(const Settings& now, Lanes phase_now) const {
            return set_of((now.adsr1 == settings.adsr1) & (now.adsr2 == settings.adsr2) &
                          (now.gain == settings.gain) & (phase_now == phase)) == all_lanes;
        }
    };

    Course plan(const Settings& settings) const {
        const auto [adsr1, adsr2, gain] = settings;
        const Lanes adsr = ~released() & has_bit(adsr1, 7);
        const Lanes by_gain = ~released() & ~adsr;
        const auto gain_mode = [&](int mode) { return by_gain & (gain >> 5 == splat(mode)); };
        const Lanes attack = adsr & in(Phase::attack);

        Course course{.settings = settings,
                      .phase = phase_,
                      .direct = by_gain & ~has_bit(gain, 7),
                      .exponential = (adsr & ~attack) | gain_mode(5),
                      .bend = gain_mode(7) & 24};
        const Lanes attack_rate = (adsr1 & 0x0F) * 2 + 1;
        const Lanes adsr_rate =
            attack ? attack_rate : (in(Phase::decay) ? (adsr1 >> 4 & 7) * 2 + 16 : adsr2 & 0x1F);
        course.rates =
            LaneRates(adsr ? adsr_rate : ((by_gain & ~course.direct) ? gain & 0x1F : splat(every_frame)));
        course.step = (released() & -8) | (course.direct & gain * 16) | (course.exponential & -1) |
                      (attack & (attack_rate == every_frame ? splat(1024) : splat(32))) |
                      (gain_mode(4) & -32) | ((gain_mode(6) | gain_mode(7)) & 32);
        // Under GAIN the comparator is still wired up, to the same bits of the other register.
        course.sustain_level = in(Phase::decay) ? (adsr ? adsr2 : gain) >> 5 : splat(top);
        return course;
    }

    static Lanes clamp(Lanes levels) { return lower_of(higher_of(levels, splat(0)), splat(top)); }
    Lanes in(Phase phase) const { return phase_ == splat(static_cast<int>(phase)); }
    void enter(Lanes mask, Phase phase) { phase_ = mask ? splat(static_cast<int>(phase)) : phase_; }

    Lanes level_{};
    Lanes proposal_{}; ///< the last level worked out, before clamping; the bent line goes by it
    Lanes phase_{};
    Course course_;
};

} // namespace cyclescope::sdsp
