#include "modules/sdsp/follower.hpp"

namespace cyclescope::sdsp {
namespace {

constexpr Places at(unsigned step) {
    return Places{1} << place_of(step);
}

/// The steps that read or change a register, or what a write to it changes.
constexpr Places places_using(std::uint8_t address) {
    if (reg::is_status(address) || address == reg::flg) {
        return Span{}.places();
    }
    const unsigned row = reg::row_of(address);
    switch (address) {
    case reg::efb: return stage::take_volume.place(lane_count - 1);
    case reg::pmon: return at(step::finish_frame);
    case reg::non:
    case reg::eon:
    case reg::dir: return at(step::latch_routing);
    case reg::esa:
    case reg::edl: return at(step::write_left_echo);
    case reg::kon: return at(step::write_left_echo) | at(step::write_right_echo);
    case reg::koff: return at(step::write_right_echo);
    default: break;
    }
    switch (address % 0x10) {
    case reg::voll: return stage::move_and_mix_left.place(row);
    case reg::volr: return stage::mix_right.place(row);
    case reg::pitchl:
    case reg::adsr1: return stage::read_directory.place(row);
    case reg::pitchh: return stage::complete_pitch.place(row);
    case reg::srcn: return stage::select_source.place(row);
    case reg::adsr2:
    case reg::gain: return stage::make_output.place(row);
    case reg::mvol: return stage::take_volume.place(row); // and EVOL
    case reg::fir: return stage::take_coefficient.place(row);
    default: return 0;
    }
}

constexpr auto register_uses = [] {
    std::array<Places, std::tuple_size_v<Registers>> uses{};
    for (unsigned address = 0; address < uses.size(); ++address) {
        uses[address] = places_using(address);
    }
    return uses;
}();

} // namespace

void Follower::load(const Registers& registers) {
    dsp_ = Dsp(registers);
    written_ = registers;
}

void Follower::run_to(Tick tick) {
    catch_up(std::max({tick, last_change_, now_}));
    for (const Fades::Write& write : fades_) {
        dsp_.write(write.address, write.data);
    }
    fades_.clear();
    // The RAM may be written next.
    last_change_ = now_;
    endx_holds_until_ = 0;
}

[[gnu::noinline]] void Follower::catch_up(Tick tick) {
    if (preview_) {
        if (tick >= now_ + preview_->steps()) {
            Fades none;
            preview_->commit(sound, none, preview_->steps());
            now_ += preview_->steps();
        } else {
            watched_passes_ = (tick - now_) / steps_per_frame;
        }
        preview_.reset();
    }
    if (!late_.empty()) {
        run_dsp(std::min(tick, now_ + steps_per_frame - dsp_.steps_done()));
        for (const Write write : late_) {
            dsp_.write(write.address, write.data);
        }
        late_.clear();
    }
    if (tick > now_) {
        run_dsp(tick);
    }
}

void Follower::run_dsp(Tick end) {
    dsp_.run(end - now_, ram_, sound, {fades_, end});
    now_ = end;
    if (!fades_.empty()) {
        fades_.erase(fades_.begin(), std::ranges::upper_bound(fades_, end, {}, &Fades::Write::tick));
    }
}

Span Follower::approach(Tick tick) {
    const Tick place = tick - now_ + dsp_.steps_done();
    if (place >= steps_per_frame) {
        catch_up(tick - place % steps_per_frame);
    }
    return {dsp_.steps_done(), static_cast<unsigned>(place % steps_per_frame)};
}

[[gnu::noinline]] bool Follower::endx_holds_at(Tick tick) {
    if (tick > endx_holds_until_) {
        approach(tick);
        const unsigned passes = dsp_.passes_with_no_end(~dsp_.read(reg::endx), late_.empty() ? 64 : 1, ram_);
        endx_holds_until_ = passes == 0 ? 0 : now_ + passes * steps_per_frame;
    }
    return tick <= endx_holds_until_;
}

Tick Follower::read_repeats_until(std::uint8_t address, Tick tick) {
    if (!reg::is_status(address)) {
        return never;
    }
    return address % 0x80 == reg::endx && endx_holds_at(tick) ? endx_holds_until_ : 0;
}

Tick Follower::write_repeats_until(std::uint8_t address, std::uint8_t data, Tick tick) {
    if (address == reg::endx) {
        return endx_holds_at(tick) && dsp_.read(reg::endx) == 0 ? endx_holds_until_ : 0;
    }
    const bool acts = reg::is_status(address) || (address == reg::kon && data != 0);
    return address >= written_.size() || (written_[address] == data && !acts) ? never : 0;
}

/// Once a program has watched the voices for a while and written nothing, it is likely to go on so.
void Follower::consider_preview() {
    constexpr unsigned patience = 24;
    const bool settled = now_ >= last_change_ + 2 * steps_per_frame;
    const Tick room = (std::max(expected_, now_) - now_) / steps_per_frame;
    const unsigned frames = std::min<Tick>({++watched_passes_, Batch::most_frames, room});
    if (watched_passes_ < patience || frames < Batch::fewest_frames || !settled || !Batch::may_follow(dsp_)) {
        return;
    }
    preview_ = std::make_unique<Batch>(dsp_, PlainRam{ram_}, frames);
    watched_passes_ = std::min(watched_passes_ + frames, Batch::most_frames);
    if (!preview_->prepare()) {
        preview_.reset();
        watched_passes_ = 0;
    }
}

std::uint8_t Follower::read_status(std::uint8_t address, Tick tick) {
    const bool endx = address % 0x80 == reg::endx;
    if (endx && endx_holds_at(tick)) {
        return dsp_.read(address);
    }
    if (!endx && (!preview_ || tick >= now_ + preview_->steps())) {
        const Tick before = now_;
        approach(tick);
        if (now_ != before) {
            consider_preview();
        }
    }
    if (!endx && preview_) {
        return preview_->read(address, tick - now_);
    }
    if (const auto data = dsp_.foresee(address, tick - now_)) {
        return *data;
    }
    catch_up(tick);
    return dsp_.read(address);
}

bool Follower::write(std::uint8_t address, std::uint8_t data, Tick tick) {
    if (write_repeats_until(address, data, tick) != 0) {
        return false;
    }
    if (address % 0x10 <= reg::volr && (tick > now_ || !fades_.empty())) {
        fade(address, data, tick);
    } else {
        write_in_pass(address, data, tick);
    }
    preview_.reset();
    watched_passes_ = 0;
    written_[address] = data;
    last_change_ = tick;
    endx_holds_until_ = 0;
    return true;
}

void Follower::fade(std::uint8_t address, std::uint8_t data, Tick tick) {
    const unsigned place = (tick - now_ + dsp_.steps_done()) % steps_per_frame;
    const bool read_already = register_uses[address] >> place == 0;
    // The first pass of all began before tick 0.
    const Tick due = std::max<Tick>(tick + (read_already ? steps_per_frame : 0), place) - place;
    fades_.insert(std::ranges::upper_bound(fades_, due, {}, &Fades::Write::tick), {due, address, data});
}

void Follower::write_in_pass(std::uint8_t address, std::uint8_t data, Tick tick) {
    const Span behind = approach(tick);
    const bool clears_early = address == reg::endx && dsp_.passes_with_no_end(all_lanes, 1, ram_) != 0;
    const Places uses = clears_early ? 0 : register_uses[address];
    if ((uses & behind.places()) == 0) {
        dsp_.write(address, data);
    } else if (uses >> behind.to == 0) {
        late_.push_back({address, data});
    } else {
        catch_up(tick);
        dsp_.write(address, data);
    }
}

void Follower::allow_ram_writes(bool allowed, Tick tick) {
    run_to(tick);
    dsp_.allow_ram_writes(allowed);
}

} // namespace cyclescope::sdsp
