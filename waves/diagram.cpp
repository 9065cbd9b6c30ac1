#include "waves/diagram.hpp"

#include "support/error.hpp"
#include "support/number.hpp"
#include "waves/cpu_signals.hpp"
#include "waves/pattern.hpp"
#include "waves/time_text.hpp"
#include "waves/vcd_reader.hpp"

#include <fmt/core.h>

#include <array>

namespace cyclescope::waves {
namespace {

using LaneKind = Diagram::Lane::Kind;
using BoundKind = DiagramOptions::Bound::Kind;
using SegmentLevel = Diagram::Segment::Level;

std::vector<const Variable*> choose_variables(const std::vector<Variable>& all,
                                              const DiagramOptions& options) {
    const auto cpu = std::ranges::find_if(all, is_instruction_lane);
    std::vector<const Variable*> chosen;
    for (const Variable& variable : all) {
        const bool usual = cpu == all.end() || (variable.scope() == cpu->scope() && !variable.is_register);
        if (options.signals.empty() ? usual : matches_any(options.signals, variable.path)) {
            chosen.push_back(&variable);
        }
    }
    for (const std::string& pattern : options.signals) {
        if (std::ranges::none_of(chosen, [&](const Variable* one) { return matches(pattern, one->path); })) {
            throw InputError("no signal of the trace matches '" + pattern + "'");
        }
    }
    return chosen;
}

LaneKind lane_kind(const Variable& variable) {
    if (is_instruction_lane(variable)) {
        return LaneKind::instruction;
    }
    if (is_stall_lane(variable)) {
        return LaneKind::stall;
    }
    return variable.type.is_word() && variable.type.width == 1 ? LaneKind::wire : LaneKind::bus;
}

Diagram::Segment segment_of(Time start, const Value& value, ValueType type) {
    constexpr std::size_t longest_text = 200;
    const std::string text = printable(format_value(value, type).substr(0, longest_text));
    const auto all = [&](char digit) { return text.find_first_not_of(digit) == std::string::npos; };
    if (type.kind != ValueType::Kind::bits) {
        return {start, text.empty() ? SegmentLevel::blank : SegmentLevel::value, text};
    }
    if (all('z') || all('x')) {
        return {start, all('z') ? SegmentLevel::high_impedance : SegmentLevel::unknown};
    }
    if (type.width == 1) {
        return {start, all('1') ? SegmentLevel::high : SegmentLevel::low};
    }
    return {start, SegmentLevel::value, text};
}

/// Gathers the segments of a window as a reader passes through it.
class WindowReader {
public:
    WindowReader(const VcdSource& source, const DiagramOptions& options)
        : options_(options), name_(source.name()), reader_(source),
          chosen_(choose_variables(reader_.variables(), options)), lanes_of_code_(reader_.codes()) {
        if (chosen_.empty()) {
            throw InputError({name_}, "has no signals");
        }
        for (const Variable* variable : chosen_) {
            lanes_of_code_[variable->code].push_back(diagram_.lanes.size());
            diagram_.lanes.push_back({variable->path, lane_kind(*variable)});
        }
        find_cpu();
    }

    Diagram read() {
        read_to_start();
        read_window();
        count_cycles();
        arrange_lanes();
        return std::move(diagram_);
    }

private:
    /// Cycles are those of the first CPU that is shown, else of the first clock, else of the first signal's
    /// chip.
    void find_cpu() {
        const auto first_shown = [&](bool (*test)(const Variable&), const Variable* otherwise) {
            const auto found = std::ranges::find_if(chosen_, [&](const Variable* one) { return test(*one); });
            return found == chosen_.end() ? otherwise : *found;
        };
        const std::string_view scope =
            first_shown(is_instruction_lane, first_shown(is_clock, chosen_[0]))->scope();
        clock_ = find_in_scope(reader_.variables(), scope, is_clock);
        instruction_ = find_in_scope(reader_.variables(), scope, is_instruction_lane);
        pc_ = find_in_scope(reader_.variables(), scope, is_program_counter);
    }

    bool is_at(const DiagramOptions::Bound& bound) const {
        return bound.kind == BoundKind::address && reader_.value(pc_->code).ones == bound.value &&
               reader_.value(pc_->code).undriven == 0 &&
               std::ranges::count(reader_.changed(), instruction_->code) != 0;
    }

    static Time time_of(const DiagramOptions::Bound& bound, Time base, Time otherwise) {
        return bound.kind == BoundKind::time    ? bound.value
               : bound.kind == BoundKind::delay ? base + bound.value
                                                : otherwise;
    }

    void read_to_start() {
        const bool by_address = options_.from.kind == BoundKind::address;
        if ((by_address || options_.to.kind == BoundKind::address) &&
            (pc_ == nullptr || instruction_ == nullptr)) {
            throw InputError({name_}, "has no `pc` and `insn` lanes to find an address in");
        }
        for (bool first = true; (first || reader_.next_time() <= diagram_.from) && reader_.next();
             first = false) {
            if (first) {
                diagram_.from = std::max(reader_.time(),
                                         time_of(options_.from, reader_.time(), by_address ? forever : 0));
            }
            diagram_.from = is_at(options_.from) ? reader_.time() : diagram_.from;
            note_marks(!first || options_.whole_instructions);
        }
        if (diagram_.from == forever) {
            throw InputError({name_}, fmt::format("no instruction starts at ${:X}", options_.from.value));
        }
        diagram_.to = time_of(options_.to, diagram_.from, forever);
        if (reader_.next_time() == forever) {
            throw InputError({name_}, fmt::format("ends at {}, so there is nothing to draw from {}",
                                                  format_time(reader_.time()), format_time(diagram_.from)));
        }
        if (diagram_.to <= diagram_.from) {
            throw InputError({name_}, fmt::format("the window would start at {} and end at {}",
                                                  format_time(diagram_.from), format_time(diagram_.to)));
        }
        for (std::size_t lane = 0; lane < chosen_.size(); ++lane) {
            add_segment(lane, diagram_.from);
        }
    }

    void read_window() {
        std::size_t times = 0;
        std::size_t segments = 0;
        while (reader_.next_time() <= diagram_.to && reader_.next()) {
            note_marks(true);
            // With no clock, two times of change stand for a cycle.
            const std::size_t cycles =
                clock_ != nullptr ? std::max(edges_[0].size(), edges_[1].size()) : times / 2;
            diagram_.to = is_at(options_.to) ? reader_.time() : diagram_.to;
            if (reader_.time() == diagram_.to || reader_.next_time() == forever) {
                break;
            }
            const bool full =
                times == Diagram::max_times || segments > Diagram::max_times * Diagram::max_lanes;
            if (options_.to.kind == BoundKind::none && (full || has_enough(cycles))) {
                diagram_.continues = true;
                diagram_.to = reader_.time();
                break;
            }
            if (full) {
                throw InputError({name_}, fmt::format("the window is too long to draw: end it by {}",
                                                      format_time(reader_.time())));
            }
            const std::size_t before = segments;
            for (const std::uint32_t code : reader_.changed()) {
                for (const std::size_t lane : lanes_of_code_[code]) {
                    segments += add_segment(lane, reader_.time()) ? 1 : 0;
                }
            }
            times += segments != before || cycles > times ? 1 : 0;
        }
        if (reader_.next_time() == forever) {
            diagram_.to = reader_.time();
            if (options_.whole_instructions) {
                instruction_starts_.push_back(diagram_.to);
            }
        }
    }

    bool add_segment(std::size_t index, Time time) {
        Diagram::Lane& lane = diagram_.lanes[index];
        Diagram::Segment segment =
            segment_of(time, reader_.value(chosen_[index]->code), chosen_[index]->type);
        const bool is_new = lane.segments.empty() || lane.kind == LaneKind::instruction ||
                            segment.level != lane.segments.back().level ||
                            segment.text != lane.segments.back().text;
        if (is_new) {
            lane.segments.push_back(std::move(segment));
        }
        return is_new;
    }

    /// Notes the clock's edges and the starts of instructions. A trace's first values are neither, for all we
    /// know.
    void note_marks(bool certain) {
        const bool counts = certain && reader_.time() >= diagram_.from;
        if (clock_ != nullptr && reader_.value(clock_->code) != clock_value_) {
            clock_value_ = reader_.value(clock_->code);
            if ((counts || reader_.time() == diagram_.from) && clock_value_.undriven == 0) {
                edges_[clock_value_.ones].push_back(reader_.time());
            }
        }
        if (counts && instruction_ != nullptr &&
            std::ranges::count(reader_.changed(), instruction_->code) != 0) {
            instruction_starts_.push_back(reader_.time());
        }
    }

    /// A cycle starts at the edge where instructions do: the 68000's rises, the 65c816's falls.
    const std::vector<Time>& cycle_starts() const {
        const auto starts_on = [&](const std::vector<Time>& edges) {
            return std::ranges::count_if(instruction_starts_,
                                         [&](Time time) { return std::ranges::binary_search(edges, time); });
        };
        const auto lead = starts_on(edges_[0]) - starts_on(edges_[1]);
        const bool falls = lead > 0 || (lead == 0 && clock_ != nullptr && clock_->name() == "phi2");
        return edges_[falls ? 0 : 1];
    }

    /// Whether the reader has passed the end of the last cycle to draw, given about how many have begun.
    bool has_enough(std::size_t cycles) const {
        const auto most = static_cast<std::size_t>(options_.max_cycles);
        return cycles > most && (clock_ == nullptr || cycles > most + 1 || cycle_starts().size() > most);
    }

    void count_cycles() {
        diagram_.cycles = cycle_starts();
        std::erase(diagram_.cycles, diagram_.to);

        const auto shown = std::ranges::find(chosen_, instruction_);
        if (shown == chosen_.end()) {
            return;
        }
        Diagram::Lane& lane = diagram_.lanes[shown - chosen_.begin()];
        for (std::size_t index = 0; index < lane.segments.size(); ++index) {
            const Time start = lane.segments[index].start;
            const Time end = diagram_.end_of(lane, index);
            if (std::ranges::binary_search(instruction_starts_, start) &&
                std::ranges::binary_search(instruction_starts_, end)) {
                lane.segments[index].cycles =
                    static_cast<int>(std::ranges::lower_bound(diagram_.cycles, end) -
                                     std::ranges::lower_bound(diagram_.cycles, start));
            }
        }
    }

    /// Puts instructions first and stalls last, drops idle lanes that nobody asked for, and shortens the
    /// names.
    void arrange_lanes() {
        std::vector<Diagram::Lane>& lanes = diagram_.lanes;
        const auto idle = [](const Diagram::Lane& lane) {
            return lane.segments.size() == 1 &&
                   (lane.kind == LaneKind::bus || lane.segments[0].level != SegmentLevel::value);
        };
        if (options_.signals.empty() && !std::ranges::all_of(lanes, idle)) {
            std::erase_if(lanes, idle);
        }
        if (lanes.size() > Diagram::max_lanes) {
            throw InputError({name_},
                             fmt::format("{} signals are too many to draw: choose up to {} with --signals",
                                         lanes.size(), Diagram::max_lanes));
        }
        std::ranges::stable_partition(lanes,
                                      [](const auto& lane) { return lane.kind == LaneKind::instruction; });
        std::ranges::stable_partition(lanes, [](const auto& lane) { return lane.kind != LaneKind::stall; });

        std::string shared = lanes[0].name;
        do {
            shared.resize(shared.size() < 2 ? 0 : shared.rfind('.', shared.size() - 2) + 1);
        } while (
            !std::ranges::all_of(lanes, [&](const auto& lane) { return lane.name.starts_with(shared); }));
        for (Diagram::Lane& lane : lanes) {
            lane.name.erase(0, shared.size());
        }
    }

    const DiagramOptions& options_;
    std::string name_;
    VcdReader reader_;
    std::vector<const Variable*> chosen_; ///< for each lane
    std::vector<std::vector<std::size_t>> lanes_of_code_;
    Diagram diagram_;

    const Variable* clock_ = nullptr;
    const Variable* instruction_ = nullptr;
    const Variable* pc_ = nullptr;
    Value clock_value_{.undriven = 1};
    std::array<std::vector<Time>, 2> edges_; ///< falling, rising
    std::vector<Time> instruction_starts_;
};

} // namespace

DiagramOptions::Bound parse_bound(std::string_view text, std::string_view what) {
    if (text.starts_with("pc:") || text.starts_with('$') || text.starts_with("0x")) {
        const std::int64_t address =
            require_number(text.substr(text.starts_with("pc:") ? 3 : 0), what, 0, 0xFFFF'FFFF);
        return {BoundKind::address, static_cast<std::uint64_t>(address)};
    }
    if (text.find(':') != text.npos) {
        throw InputError(std::string(what) + " takes a time or pc:ADDRESS here; for '" + std::string(text) +
                         "', give it to the run that makes the trace");
    }
    const bool relative = text.starts_with('+');
    const Time time = require_time(text.substr(relative ? 1 : 0), what);
    return {relative ? BoundKind::delay : BoundKind::time, std::min(time, forever / 4)};
}

Diagram read_diagram(const VcdSource& source, const DiagramOptions& options) {
    return WindowReader(source, options).read();
}

} // namespace cyclescope::waves
