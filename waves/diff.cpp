#include "waves/diff.hpp"

#include "waves/align.hpp"
#include "waves/history.hpp"
#include "waves/pattern.hpp"
#include "waves/signal_map.hpp"
#include "waves/time_text.hpp"

#include <fmt/core.h>

#include <limits>

namespace cyclescope::waves {
namespace {

constexpr Position past_the_end = std::numeric_limits<Position>::max();

/// One trace during a comparison.
struct Follower {
    Follower(VcdReader& reader, const Sampling& read, Position shift)
        : sampling(read), sampler(reader, read), values(sampler.values()), history(read), offset(shift) {
        look_ahead();
    }

    Follower(const Follower&) = delete;
    Follower& operator=(const Follower&) = delete;

    void look_ahead() {
        const std::optional<Position> ahead = sampler.look_ahead();
        next = ahead ? *ahead + offset : past_the_end;
    }

    /// Gives the taps that changed, if it has a step at `place`.
    std::span<const std::uint32_t> step_to(Position place) {
        if (next != place) {
            return {};
        }
        sampler.step();
        position = next;
        for (const std::uint32_t tap : sampler.changed()) {
            history.add(sampler.time(), tap, values[tap]);
        }
        look_ahead();
        return sampler.changed();
    }

    /// The trace's own time at a position that has just been reached.
    Time time_at(Position place) const {
        return sampling.clock ? sampler.time() : static_cast<Time>(place - offset);
    }

    /// Whether a signal changes after `place`.
    bool moves_after(Position place) {
        while (next != past_the_end) {
            if (!step_to(next).empty() && position > place) {
                return true;
            }
        }
        return false;
    }

    const Sampling& sampling;
    Sampler sampler;
    const std::vector<Value>& values;
    History history;
    Position offset;
    Position position = 0;
    Position next = 0;
};

/// Walks two traces side by side.
class Comparison {
public:
    Comparison(std::array<Follower, 2>& sides, const DiffOptions& options, DiffResult& result)
        : sides_(sides), options_(options), result_(result),
          tolerance_(static_cast<Position>(result.tolerance)) {}

    void run() {
        auto& [a, b] = sides_;
        const std::array starts{a.next, b.next};
        Position now = 0;
        while (!has_ended(a) && !has_ended(b)) {
            now = std::min(a.next, b.next);
            if (now == past_the_end || (!faults_.empty() && now - faults_[0].since > tolerance_)) {
                break;
            }
            const std::array changed{a.step_to(now), b.step_to(now)};
            if (now >= starts[0] && now >= starts[1] && a.time_at(now) >= options_.from) {
                compare(now, changed);
            }
        }
        const std::optional<std::size_t> cut_off = side_cut_off(now);
        if (!cut_off && !faults_.empty() && (tolerance_ == 0 || lasts_too_long())) {
            report();
        } else if (!options_.overlap && !options_.align && options_.offset == 0) {
            result_.ends_early = cut_off;
            check_extents(starts, now);
        }
    }

private:
    /// A pair of signals that differ now, and how they first did.
    struct Fault {
        std::uint32_t tap;
        Position since;
        std::array<Time, 2> times;
        std::array<Value, 2> values;
    };

    static bool has_ended(const Follower& side) { return side.next == past_the_end; }

    /// A trace may stop partway through an instant: after one instruction's last edge, and before the next
    /// one's first. Gives the side that did, if only that instant differs and the other side goes on.
    std::optional<std::size_t> side_cut_off(Position now) {
        if (faults_.empty() || faults_[0].since != now || result_.sampled || result_.steps == 1) {
            return std::nullopt;
        }
        for (const std::size_t side : {0, 1}) {
            if (has_ended(sides_[side]) && sides_[1 - side].moves_after(now)) {
                return side;
            }
        }
        return std::nullopt;
    }

    bool lasts_too_long() const {
        const Position known = has_ended(sides_[0])   ? sides_[0].position
                               : has_ended(sides_[1]) ? sides_[1].position
                                                      : past_the_end;
        return known - faults_[0].since >= tolerance_;
    }

    static bool differs_where_driven(const Value& a, const Value& b) {
        return ((a.ones ^ b.ones) & ~(a.undriven | b.undriven)) != 0;
    }

    bool differs(const Value& a, const Value& b) const {
        const bool in_bits = options_.ignore_undriven ? differs_where_driven(a, b)
                                                      : a.ones != b.ones || a.undriven != b.undriven;
        return in_bits || a.text != b.text;
    }

    void compare(Position now, const std::array<std::span<const std::uint32_t>, 2>& changed) {
        result_.to = sides_[0].time_at(now);
        if (result_.steps++ == 0) {
            result_.from = result_.to;
            for (std::uint32_t tap = 0; tap < faulty_.size(); ++tap) {
                compare_tap(now, tap);
            }
        }
        for (const std::span<const std::uint32_t> taps : changed) {
            for (const std::uint32_t tap : taps) {
                compare_tap(now, tap);
            }
        }
    }

    [[gnu::always_inline]] void compare_tap(Position now, std::uint32_t tap) {
        if (differs(sides_[0].values[tap], sides_[1].values[tap]) != (faulty_[tap] != 0)) [[unlikely]] {
            toggle_fault(now, tap);
        }
    }

    void toggle_fault(Position now, std::uint32_t tap) {
        const auto& [a, b] = sides_;
        faulty_[tap] ^= 1;
        if (faulty_[tap] != 0) {
            faults_.push_back({tap, now, {a.time_at(now), b.time_at(now)}, {a.values[tap], b.values[tap]}});
        } else {
            faults_.erase(std::ranges::find(faults_, tap, &Fault::tap));
        }
    }

    void report() {
        const Position since = faults_[0].since;
        std::erase_if(faults_, [&](const Fault& fault) { return fault.since != since; });
        std::ranges::sort(faults_, {}, &Fault::tap);
        Divergence divergence{faults_[0].times};
        if (result_.sampled) {
            divergence.edge = since;
        }
        for (const Fault& fault : faults_) {
            const Tap& a = sides_[0].sampling.taps[fault.tap];
            const Tap& b = sides_[1].sampling.taps[fault.tap];
            divergence.differences.push_back(
                {{a.name, b.name},
                 {format_value(fault.values[0], a.type), format_value(fault.values[1], b.type)},
                 a.type.is_word() && !differs_where_driven(fault.values[0], fault.values[1])});
        }
        divergence.side = sides_[0].sampler.cpus().empty() && !sides_[1].sampler.cpus().empty() ? 1 : 0;
        const Follower& side = sides_[divergence.side];
        side.history.explain(divergence, divergence.times[divergence.side], faults_[0].tap, side.sampler);
        result_.to = divergence.times[0];
        result_.divergence = std::move(divergence);
    }

    void check_extents(const std::array<Position, 2>& starts, Position end) {
        for (const std::size_t side : {0, 1}) {
            if (starts[side] - starts[1 - side] > tolerance_ &&
                starts[side] > static_cast<Position>(options_.from)) {
                result_.starts_late = side;
            }
            if (sides_[1 - side].moves_after(end + tolerance_)) {
                result_.ends_early = side;
            }
        }
    }

    std::array<Follower, 2>& sides_;
    const DiffOptions& options_;
    DiffResult& result_;
    Position tolerance_;
    std::vector<Fault> faults_; ///< the oldest first
    std::vector<std::uint8_t> faulty_ = std::vector<std::uint8_t>(sides_[0].values.size());
};

std::string some_names(const std::vector<Variable>& variables) {
    constexpr std::size_t shown = 8;
    std::string text = variables.empty() ? "none" : "";
    for (std::size_t index = 0; index < variables.size() && index <= shown; ++index) {
        text += (index == 0 ? "" : ", ") + (index == shown ? "..." : variables[index].path);
    }
    return text;
}

/// A slice answers to the name of its bus too.
bool is_named(const std::string& name, const std::string& other_name, std::span<const std::string> patterns) {
    return matches_any(patterns, name) || matches_any(patterns, other_name) ||
           matches_any(patterns, name.substr(0, name.find('[')));
}

/// Decides which signals are compared, and notes them in `result`.
std::array<Sampling, 2> plan_comparison(const std::array<VcdReader, 2>& readers, const DiffOptions& options,
                                        DiffResult& result) {
    SignalMap map(readers[0].variables(), readers[1].variables());
    map.add_lines(options.map, options.map_name);
    map.add_namesakes();
    if (map.pairs().empty()) {
        throw InputError(
            fmt::format("no signals match, so give a --map. The first trace has {}. The second has {}",
                        some_names(readers[0].variables()), some_names(readers[1].variables())));
    }
    std::optional<TapPair> clock;
    if (!options.clock.empty()) {
        clock = map.find_pair(options.clock, {"--clock"});
        if (!(*clock)[0].type.is_word() || (*clock)[0].type.width != 1) {
            throw InputError({"--clock"}, (*clock)[0].name + " is not a single wire");
        }
    }
    const auto chosen = [&](const std::string& name, const std::string& other_name) {
        return (options.signals.empty() || is_named(name, other_name, options.signals)) &&
               !is_named(name, other_name, options.ignore);
    };
    std::array<Sampling, 2> samplings;
    for (const TapPair& pair : map.pairs()) {
        if (chosen(pair[0].name, pair[1].name) && !(clock && (*clock)[0].name == pair[0].name)) {
            result.compared.push_back({pair[0].name, pair[1].name});
            samplings[0].taps.push_back(pair[0]);
            samplings[1].taps.push_back(pair[1]);
        }
    }
    for (const std::string& pattern : options.signals) {
        const auto matched = [&](const TapPair& pair) {
            return is_named(pair[0].name, pair[1].name, {&pattern, 1});
        };
        if (std::ranges::none_of(map.pairs(), matched)) {
            throw InputError("--signals: no signal that both traces have matches '" + pattern + "'");
        }
    }
    if (result.compared.empty()) {
        throw InputError("of the signals that match, the options leave none to compare");
    }
    for (const std::size_t side : {0, 1}) {
        samplings[side].clock = clock ? std::optional((*clock)[side]) : std::nullopt;
        samplings[side].edge = options.edge;
        result.unmatched[side] = map.unmatched(side);
        std::erase_if(result.unmatched[side], [&](const std::string& name) { return !chosen(name, name); });
    }
    return samplings;
}

} // namespace

DiffResult diff(const VcdSource& a, const VcdSource& b, const DiffOptions& options) {
    std::array readers{VcdReader(a), VcdReader(b)};
    DiffResult result{.sampled = !options.clock.empty(), .offset = options.offset};
    const std::array<Sampling, 2> samplings = plan_comparison(readers, options, result);
    if (!result.sampled) {
        const auto [fine, coarse] = std::minmax({readers[0].unit(), readers[1].unit()});
        result.tolerance = std::min(options.tolerance.value_or(coarse - fine), forever / 8);
    }
    if (options.align) {
        for (const VcdSource& source : {a, b}) {
            if (std::error_code ignored; is_other(source.path, ignored)) {
                throw InputError({source.name()}, "is a pipe, and to align a trace we must read it twice");
            }
        }
        const auto offset = find_offset({a, b}, samplings, static_cast<Position>(result.tolerance));
        if (!offset) {
            throw InputError(
                "the traces cannot be aligned: neither holds the start of the other. Check the map "
                "and the clock, align on fewer --signals, or give an --offset");
        }
        result.offset = *offset;
    }
    std::array sides{Follower(readers[0], samplings[0], 0),
                     Follower(readers[1], samplings[1], result.offset)};
    for (const std::size_t side : {0, 1}) {
        if (sides[side].next == past_the_end) {
            throw InputError({(side == 0 ? a : b).name()},
                             result.sampled ? "the clock has no such edge" : "has no values");
        }
    }
    Comparison(sides, options, result).run();
    if (result.steps == 0) {
        throw InputError("the traces have no time in common" + (options.from != 0
                                                                    ? " after " + format_time(options.from)
                                                                    : std::string(": try --align")));
    }
    return result;
}

} // namespace cyclescope::waves
