#include "testbench/profile/result.hpp"

#include <fmt/format.h>

#include <span>

namespace cyclescope::profile {
namespace {

using Row = std::vector<std::string>;

/// The first column is set to the left, and the others to the right.
std::string table_of(const std::vector<Row>& rows) {
    std::vector<std::size_t> widths;
    for (const Row& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    std::string text;
    for (const Row& row : rows) {
        text += row[0] + std::string(widths[0] - row[0].size(), ' ');
        for (std::size_t column = 1; column < row.size(); ++column) {
            text += fmt::format("  {:>{}}", row[column], widths[column]);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string range_of(const Spread& spread, Spread::Bounds Spread::* unit) {
    const Spread::Bounds bounds = spread.*unit;
    return spread.count == 0             ? "-"
           : bounds.best == bounds.worst ? std::to_string(bounds.best)
                                         : fmt::format("{}..{}", bounds.best, bounds.worst);
}

class TextReport {
public:
    TextReport(const Result& result, std::size_t top)
        : result_(result), top_(top), has_clocks_(result.elapsed.ticks != result.elapsed.cycles) {
        const std::vector<const Routine*> order = ranked(result);
        Routine others{fmt::format("({} others)", order.size() - std::min(top, order.size()))};
        for (const Routine* routine : order) {
            if (shown_.size() < top) {
                shown_.push_back(*routine);
            } else {
                others.calls += routine->calls;
                others.exclusive += routine->exclusive;
            }
        }
        if (order.size() > top) {
            shown_.push_back(others);
        }
    }

    std::string text() const { return head() + routines() + stalls() + labels() + intervals() + frames(); }

private:
    std::string share(Tick ticks) const {
        const Tick whole = std::max<Tick>(result_.elapsed.ticks, 1);
        return fmt::format("{:.1f}%", 100 * static_cast<double>(ticks) / static_cast<double>(whole));
    }

    /// Master clocks get a column only where they are not the same as cycles.
    void add_both(Row& row, std::string cycles, std::string ticks) const {
        row.push_back(std::move(cycles));
        if (has_clocks_) {
            row.push_back(std::move(ticks));
        }
    }

    void add_time(Row& row, std::uint64_t cycles, Tick ticks) const {
        row.push_back(share(ticks));
        add_both(row, std::to_string(cycles), std::to_string(ticks));
    }

    void add_spread(Row& row, const Spread& spread) const {
        add_both(row, range_of(spread, &Spread::cycles), range_of(spread, &Spread::ticks));
    }

    std::string head() const {
        std::string text =
            fmt::format("{}{}, {}: {:.6f} s, {} instructions, {} cycles", result_.system,
                        result_.region.empty() ? "" : " (" + result_.region + ")", isa::name_of(result_.cpu),
                        result_.seconds(), result_.instructions, result_.elapsed.cycles);
        text += has_clocks_ ? fmt::format(", {} master clocks", result_.elapsed.ticks) : "";
        text += result_.start > 0 ? fmt::format(" from {} on", result_.start) : "";
        text += fmt::format("; {} idle\n", share(result_.idle));
        text += result_.until_met == false ? "--until was NOT met\n" : "";
        return text + (result_.fault ? "fault: " + *result_.fault + "\n" : "");
    }

    std::string routines() const {
        std::vector<Row> rows{{"routine", "calls", "exclusive"}};
        add_both(rows[0], "cycles", "clocks");
        rows[0].emplace_back("inclusive");
        add_both(rows[0], "cycles", "clocks");
        add_both(rows[0], "cycles a call", "clocks a call");
        for (const Routine& routine : shown_) {
            const bool plain = routine.kind == "call" || routine.kind.empty();
            Row& row = rows.emplace_back(
                Row{routine.name + (plain ? "" : " (" + routine.kind + ")"), std::to_string(routine.calls)});
            add_time(row, routine.exclusive.cycles, routine.exclusive.ticks);
            if (!routine.kind.empty()) {
                add_time(row, routine.inclusive.cycles, routine.inclusive.ticks);
                add_spread(row, routine.each);
            }
        }
        return "\n" + table_of(rows);
    }

    std::string stalls() const {
        std::vector<Row> rows{{"clocks lost, exclusive"}};
        for (const Routine& routine : shown_) {
            rows.push_back({routine.name});
        }
        rows.push_back({"all"});
        for (std::size_t cause = 0; cause < bus::all_stalls.size(); ++cause) {
            if (result_.elapsed.lost[cause] > 0) {
                rows.front().emplace_back(name(bus::all_stalls[cause]));
                for (std::size_t index = 0; index < shown_.size(); ++index) {
                    rows[index + 1].push_back(std::to_string(shown_[index].exclusive.lost[cause]));
                }
                rows.back().push_back(std::to_string(result_.elapsed.lost[cause]));
            }
        }
        return rows[0].size() > 1 ? "\n" + table_of(rows) : "";
    }

    std::string labels() const {
        std::vector<Row> rows{{"from label to label", "passes", "time"}};
        add_both(rows[0], "cycles", "clocks");
        for (const Stretch& stretch :
             std::span(result_.stretches).first(std::min(top_, result_.stretches.size()))) {
            add_time(rows.emplace_back(Row{stretch.name, std::to_string(stretch.passes)}), stretch.cycles,
                     stretch.ticks);
        }
        return rows.size() > 1 ? "\n" + table_of(rows) : "";
    }

    std::string intervals() const {
        std::vector<Row> rows{{"between", "count", "time"}};
        add_both(rows[0], "cycles", "clocks");
        add_both(rows[0], "cycles each", "clocks each");
        rows[0].emplace_back("worst at cycle");
        for (const Interval& interval : result_.intervals) {
            const Spread& each = interval.each;
            Row& row =
                rows.emplace_back(Row{interval.from + " and " + interval.to, std::to_string(each.count)});
            add_time(row, interval.total.cycles, interval.total.ticks);
            add_spread(row, each);
            row.push_back(each.count > 0 ? std::to_string(each.worst_at) : "-");
            const Spread& alone = interval.uninterrupted;
            if (alone.ticks.worst != each.ticks.worst || alone.ticks.best != each.ticks.best) {
                Row& second = rows.emplace_back(Row{"  without interrupts", "", ""});
                add_both(second, "", "");
                add_spread(second, alone);
            }
            if (interval.repeats > 0) {
                rows.push_back({"  start passed again", std::to_string(interval.repeats)});
            }
        }
        return rows.size() > 1 ? "\n" + table_of(rows) : "";
    }

    std::string frames() const {
        constexpr std::size_t in_a_row = 20;
        constexpr std::size_t most_rows = 15;
        const std::deque<Frame>& frames = result_.frames;
        if (frames.empty()) {
            return "";
        }
        const auto [least, most] = std::ranges::minmax(frames, {}, &Frame::load);
        const LoadGroups groups = group_loads(frames, in_a_row * most_rows);
        std::string text = fmt::format(
            "\nload of {} frames: {:.1f}%..{:.1f}%, {} with no idle time\n{:>7}  {}", frames.size(),
            100 * least.load(), 100 * most.load(), std::ranges::count(frames, Tick{0}, &Frame::idle), "frame",
            groups.size == 1 ? "% of each" : fmt::format("the highest % in each {}", groups.size));
        for (std::size_t index = 0; index < groups.loads.size(); ++index) {
            text += index % in_a_row == 0 ? fmt::format("\n{:7} ", frames[index * groups.size].number) : "";
            text += fmt::format("{:4.0f}", 100 * groups.loads[index]);
        }
        return text + "\n";
    }

    const Result& result_;
    std::size_t top_;
    bool has_clocks_;
    std::vector<Routine> shown_; ///< and last the sum of the others, which has no kind
};

} // namespace

void write_text(const Result& result, std::size_t top, const Writer& write) {
    write(TextReport(result, top).text());
}

} // namespace cyclescope::profile
