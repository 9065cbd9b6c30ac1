#include "testbench/measure/code_map.hpp"

namespace cyclescope::measure {
namespace {

std::vector<std::size_t> starts_of(const std::vector<Region>& regions) {
    std::vector<std::size_t> starts{0};
    for (const Region& region : regions) {
        starts.push_back(starts.back() + region.bytes.size());
    }
    return starts;
}

} // namespace

CodeMap::CodeMap(const Subject& subject, const Architecture& architecture, const Platform& platform,
                 Memory& memory)
    : subject_(subject), architecture_(architecture), platform_(platform), memory_(memory),
      starts_(starts_of(subject.regions)), decoded_(starts_.back()) {}

/// Where two overlap, the last one loaded.
const Region* CodeMap::region_at(std::uint32_t place) const {
    const auto found =
        std::find_if(subject_.regions.rbegin(), subject_.regions.rend(),
                     [place](const Region& region) { return place - region.place < region.bytes.size(); });
    return found == subject_.regions.rend() ? nullptr : &*found;
}

bool CodeMap::move_window(std::uint32_t pc) {
    const Place place = platform_.locate(pc);
    const Region* region = place.kind == Place::Kind::io ? nullptr : region_at(place.address);
    if (region == nullptr) {
        return false;
    }
    const std::uint32_t offset = place.address - region->place;
    window_ = {pc - offset, static_cast<std::uint32_t>(region->bytes.size()),
               &decoded_[starts_[region - subject_.regions.data()]], region};
    if (window_.first != region->address) {
        // A mirror may show only a part of the region.
        window_ = {pc, 1, window_.decoded + offset, region};
    }
    return true;
}

std::uint32_t CodeMap::home_of(std::uint32_t pc) const {
    const Place place = platform_.locate(pc);
    const Region* region = place.kind == Place::Kind::io ? nullptr : region_at(place.address);
    return region == nullptr ? pc : region->address + (place.address - region->place);
}

/// The 65816's program counter wraps within its bank.
std::uint32_t CodeMap::place_of(std::uint32_t pc, unsigned offset) const {
    const std::uint32_t counting = architecture_.instructions.cpu == isa::Cpu::m68000 ? 0xFF'FFFF : 0xFFFF;
    const Place place = platform_.locate((pc & ~counting) | ((pc + offset) & counting));
    return place.address & architecture_.address_mask;
}

InstructionBytes CodeMap::current_bytes(std::uint32_t pc) const {
    InstructionBytes bytes{};
    for (unsigned offset = 0; offset < architecture_.instructions.longest; ++offset) {
        bytes[offset] = memory_.peek(place_of(pc, offset));
    }
    return bytes;
}

Decoded CodeMap::decode(const InstructionBytes& bytes, Status status) const {
    const isa::Facts facts = architecture_.instructions.facts(bytes, status.pc, mode_of(status.mode));
    Decoded decoded{.key = status.key(),
                    .changes = facts.changes,
                    .reads = facts.reads,
                    .writes = facts.writes,
                    .flow = facts.flow,
                    .length = static_cast<std::uint8_t>(facts.length),
                    .complete = true,
                    .traits = visit::of_length(facts.length),
                    .bytes = bytes};
    const std::uint32_t home = home_of(status.pc);
    decoded.inside = std::ranges::any_of(subject_.code, [home](Span span) { return span.contains(home); });
    for (unsigned offset = 0; offset < facts.length && facts.flow != isa::Flow::trap; ++offset) {
        decoded.complete = decoded.complete && memory_.loaded(place_of(status.pc, offset));
    }
    decoded.ordinary = decoded.complete && facts.flow != isa::Flow::call &&
                       facts.flow != isa::Flow::returns &&
                       (facts.changes & architecture_.stack_pointer.shapes[0].lanes) == 0;
    if (facts.flow == isa::Flow::branch && facts.target != status.pc + facts.length) {
        decoded.traits |= visit::branch;
    }
    return decoded;
}

void CodeMap::decode_original(Decoded& decoded, Status status) {
    InstructionBytes bytes{};
    for (unsigned offset = 0; offset < architecture_.instructions.longest; ++offset) {
        const std::uint32_t place = place_of(status.pc, offset);
        const Region* region = region_at(place);
        bytes[offset] = region == nullptr ? 0 : region->bytes[place - region->place];
    }
    if (decoded.key == 0) {
        reached_.emplace_back(home_of(status.pc), &decoded);
    }
    const std::uint16_t visits = decoded.visits;
    decoded = decode(bytes, status);
    decoded.visits = visits;
    for (unsigned offset = 0; offset < decoded.length; ++offset) {
        memory_.note_code(place_of(status.pc, offset));
    }
}

std::optional<Decoded> CodeMap::as_patched(const Decoded& original, const Processor& processor) const {
    const Status status = processor.status();
    for (unsigned offset = 0; offset < original.length; ++offset) {
        if (memory_.written(place_of(status.pc, offset))) {
            InstructionBytes bytes = current_bytes(status.pc);
            processor.recall_prefetch(bytes);
            return decode(bytes, status);
        }
    }
    return std::nullopt;
}

std::map<std::uint32_t, std::uint16_t> CodeMap::visits() const {
    std::map<std::uint32_t, std::uint16_t> visits;
    for (const auto& [address, decoded] : reached_) {
        if (decoded->visits != 0) {
            visits[address] = decoded->visits;
        }
    }
    return visits;
}

} // namespace cyclescope::measure
