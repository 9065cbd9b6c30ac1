#include "testbench/profile/profiler.hpp"

#include "support/error.hpp"
#include "testbench/profile/beam_map.hpp"
#include "testbench/profile/call_stack.hpp"
#include "testbench/profile/idle_finder.hpp"
#include "testbench/profile/instruction_log.hpp"
#include "testbench/profile/stopwatch.hpp"

namespace cyclescope::profile {

/// Cuts the run into steps, and hands each to the parts that keep an account.
class Profiler::Watcher final : public bus::Probe {
public:
    Watcher(platforms::System& system, Request request)
        : request_(std::move(request)), cpu_(system), reader_(cpu_), idle_finder_(cpu_),
          has_frames_(system.abilities().frames), counting_(!request_.start) {
        if (!request_.picture.empty()) {
            map_ = std::make_unique<BeamMap>(system);
            picture_ = std::make_unique<OutputFile>(request_.picture);
        }
        if (!request_.log.empty()) {
            log_ = std::make_unique<InstructionLog>(request_.log, cpu_);
        }
        system.on_frame.emplace_back([this](Tick tick) { frames_.end_frame(tick); });
        cpu_.port.attach(*this);
    }

    ~Watcher() override { cpu_.port.detach(*this); }

    void on_instruction(Tick /*now*/) override {
        const Step step = reader_.next();
        if (!places_) [[unlikely]] {
            read_places();
        } else {
            account_for(step);
        }
        if (!counting_ && calls_ && request_.start()) [[unlikely]] {
            start_counting();
        }
        if (log_ && counting_) {
            log_->begin_step(*places_);
        }
    }

    void on_cycle(const bus::BusCycle& cycle, bus::Response /*response*/, Tick start, Tick end) override {
        reader_.see(cycle);
        if (map_ && cycle.kind == bus::Access::write && places_->is_register(cycle.address)) {
            map_->add_event({Kind::write, cycle.address, {start, end}});
        }
    }

    void on_stall(bus::Stall cause, Tick start, Tick length) override {
        if (has_frames_ && cause != bus::Stall::slow_region) {
            frames_.add_lost(cause, {start, start + length});
            if (map_) {
                map_->add_event({Kind::stall, static_cast<std::uint32_t>(cause), {start, start + length}});
            }
        }
    }

    Result finish();

private:
    using Kind = BeamMap::Item::Kind;

    /// Homes from `first` to `last`.
    struct Range {
        std::uint32_t first = 1;
        std::uint32_t last = 0;

        bool holds(std::uint32_t home) const { return home >= first && home <= last; }
    };

    void read_places();
    void start_counting();
    void account_for(const Step& step);
    void count(const Step& step, std::uint32_t home, const Spent& end);
    void find_stretch(std::uint32_t home);

    Request request_;
    MainCpu cpu_;
    StepReader reader_;
    IdleFinder idle_finder_;
    FrameLoad frames_;
    std::unique_ptr<BeamMap> map_;
    std::unique_ptr<OutputFile> picture_;
    std::unique_ptr<InstructionLog> log_;
    const bool has_frames_;
    bool counting_;

    // These need a simulation that has started.
    std::unique_ptr<Places> places_;
    std::unique_ptr<CallStack> calls_;
    std::vector<Stopwatch> stopwatches_;
    std::vector<Range> idle_code_;

    Result result_;
    Spent counted_from_;
    Spent step_start_;
    Range under_label_;
    std::size_t label_ = 0;
};

void Profiler::Watcher::read_places() {
    places_ = std::make_unique<Places>(cpu_, request_.symbols);
    Places& places = *places_;
    for (const auto& [from, to] : request_.intervals) {
        stopwatches_.emplace_back(Interval{from.name, to.name}, places.home_of(from.address),
                                  places.home_of(to.address));
    }
    for (const IdleCode& code : request_.idle) {
        const std::uint32_t first = places.home_of(code.first.address);
        const std::size_t label = places.label_above(first);
        if (!code.last && label == places.labels().size()) {
            throw InputError("--idle " + code.first.name +
                             ": no label tells where this ends; give FIRST..LAST");
        }
        idle_code_.push_back(
            {first, code.last ? first + (*code.last - code.first.address) : places.end_of(label)});
    }
    for (const Places::Label& label : places.labels()) {
        result_.stretches.push_back(
            {label.symbol->name, static_cast<std::uint32_t>(label.symbol->value) & cpu_.address_mask});
    }
    if (!result_.stretches.empty()) {
        result_.stretches.push_back({"(no label)"});
    }
}

void Profiler::Watcher::start_counting() {
    counting_ = true;
    counted_from_ = step_start_;
    calls_->restart(step_start_);
}

void Profiler::Watcher::account_for(const Step& step) {
    // A reset belongs to the code that it leads to.
    const std::uint32_t pc = step.is_instruction() || step.kind == Step::Kind::wait ? step.pc : step.next;
    if (!calls_) [[unlikely]] {
        calls_ = std::make_unique<CallStack>(cpu_, *places_, pc);
    }
    const Spent end = cpu_.now();
    const Span span{step_start_.ticks, end.ticks};
    const std::uint32_t home = places_->home_of(pc);
    const bool told_idle = step.kind != Step::Kind::interrupt &&
                           (calls_->idle() || std::ranges::any_of(idle_code_, [home](Range range) {
                                return range.holds(home);
                            }));
    const bool idle = idle_finder_.follow(step) || told_idle;
    if (counting_) {
        count(step, home, end);
        result_.idle += idle ? span.end - span.start : 0;
    }
    if (idle && has_frames_) {
        frames_.add_idle(span);
    }
    std::uint32_t routine = calls_->routine();
    if (step.kind > Step::Kind::jump && step.kind != Step::Kind::wait) {
        calls_->follow(step, step_start_, end, told_idle);
    }
    if (map_) {
        if (step.kind == Step::Kind::interrupt) {
            routine = calls_->routine();
            map_->add_event({Kind::interrupt, routine, {span.start, span.start + 1}});
        }
        map_->add_running({idle ? Kind::idle : Kind::routine, idle ? 0 : routine, span});
    }
    step_start_ = end;
}

void Profiler::Watcher::count(const Step& step, std::uint32_t home, const Spent& end) {
    const bool ran = step.is_instruction();
    result_.instructions += ran ? 1 : 0;
    for (Stopwatch& stopwatch : stopwatches_) {
        if (ran && stopwatch.watches(home) && stopwatch.pass(home, step_start_, calls_->interrupted()) &&
            map_) {
            map_->add_event({Kind::point, step.pc, {step_start_.ticks, step_start_.ticks + 1}});
        }
    }
    if (!result_.stretches.empty()) {
        if (!under_label_.holds(home)) {
            find_stretch(home);
        }
        Stretch& stretch = result_.stretches[label_];
        stretch.passes += ran && home == under_label_.first && label_ < places_->labels().size() ? 1 : 0;
        stretch.cycles += end.cycles - step_start_.cycles;
        stretch.ticks += end.ticks - step_start_.ticks;
    }
    if (log_) {
        log_->end_step(step, step_start_, end);
    }
}

void Profiler::Watcher::find_stretch(std::uint32_t home) {
    label_ = places_->label_above(home);
    const std::vector<Places::Label>& labels = places_->labels();
    under_label_ =
        label_ < labels.size() ? Range{labels[label_].home, places_->end_of(label_)} : Range{home, home};
}

Result Profiler::Watcher::finish() {
    on_instruction(cpu_.port.now());
    if (!calls_) {
        calls_ = std::make_unique<CallStack>(cpu_, *places_, cpu_.pc());
        step_start_ = cpu_.now();
    }
    if (!counting_) {
        start_counting();
        result_.started = false;
    }
    result_.system = cpu_.system.name();
    if (const std::optional<platforms::Region> region = cpu_.system.region()) {
        result_.region = name_of(*region);
    }
    result_.cpu = cpu_.system.cpu();
    result_.clock = cpu_.system.master().clock().frequency();
    result_.start = counted_from_.ticks;
    result_.elapsed = step_start_ - counted_from_;
    result_.frames = frames_.finish(counted_from_.ticks);
    for (Stopwatch& stopwatch : stopwatches_) {
        result_.intervals.push_back(
            stopwatch.finish(places_->home_of(cpu_.pc()), step_start_, calls_->interrupted()));
    }
    calls_->finish(step_start_, result_);
    std::erase_if(result_.stretches, [](const Stretch& stretch) { return stretch.ticks == 0; });
    std::ranges::stable_sort(result_.stretches, std::greater(), &Stretch::ticks);
    if (map_) {
        picture_->write(draw(*map_, result_));
        picture_->commit();
    }
    if (log_) {
        log_->commit(step_start_);
    }
    return std::move(result_);
}

Profiler::Profiler(platforms::System& system, Request request)
    : watcher_(std::make_unique<Watcher>(system, std::move(request))) {}

Profiler::~Profiler() = default;

Result Profiler::finish() {
    return watcher_->finish();
}

} // namespace cyclescope::profile
