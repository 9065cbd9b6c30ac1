#pragma once

#include "testbench/measure/subject.hpp"

namespace cyclescope::measure {

/// What the runs have done with one instruction.
namespace visit {
inline constexpr std::uint16_t fell_through = 1;
inline constexpr std::uint16_t went_elsewhere = 2;
inline constexpr std::uint16_t branch = 4; ///< it is a conditional branch whose two ways differ

/// Set for each length that it had when it ran.
constexpr std::uint16_t of_length(unsigned bytes) {
    return 4 << bytes;
}
} // namespace visit

/// An instruction, as the engine needs it.
struct Decoded {
    std::uint64_t key; ///< of the Status for which it was decoded; 0 until then
    Lanes changes;
    Lanes reads;
    Lanes writes;
    isa::Flow flow;
    std::uint8_t length;
    bool inside;   ///< the snippet's code, and not just among its bytes
    bool complete; ///< all of its bytes are known
    bool ordinary; ///< complete, and neither a call nor a return, and it leaves the stack pointer alone
    std::uint16_t traits; ///< the bits of `visit` that running it sets
    std::uint16_t visits;
    InstructionBytes bytes;
};

/// The snippet's instructions by address, each decoded when first reached.
class CodeMap {
public:
    CodeMap(const Subject& subject, const Architecture& architecture, const Platform& platform,
            Memory& memory);

    /// Null if the snippet has no byte there, under this or any other address.
    Decoded* find(Status status) {
        if (status.pc - window_.first >= window_.size && !move_window(status.pc)) {
            return nullptr;
        }
        Decoded& decoded = window_.decoded[status.pc - window_.first];
        if (decoded.key != status.key()) [[unlikely]] {
            decode_original(decoded, status);
        }
        return &decoded;
    }

    /// What the next instruction now is, if this run has written over `original`.
    std::optional<Decoded> as_patched(const Decoded& original, const Processor& processor) const;

    InstructionBytes current_bytes(std::uint32_t pc) const;
    /// The snippet's own address for `pc`, which may be in a mirror.
    std::uint32_t home_of(std::uint32_t pc) const;
    /// By the snippet's own addresses.
    std::map<std::uint32_t, std::uint16_t> visits() const;

private:
    /// One region, as seen at one address.
    struct Window {
        std::uint32_t first = 0;
        std::uint32_t size = 0;
        Decoded* decoded = nullptr;
        const Region* region = nullptr;
    };

    const Region* region_at(std::uint32_t place) const;
    bool move_window(std::uint32_t pc);
    void decode_original(Decoded& decoded, Status status);
    Decoded decode(const InstructionBytes& bytes, Status status) const;
    std::uint32_t place_of(std::uint32_t pc, unsigned offset) const;

    const Subject& subject_;
    const Architecture& architecture_;
    const Platform& platform_;
    Memory& memory_;
    std::vector<std::size_t> starts_; ///< of each region in decoded_, and then the end
    SparseArray<Decoded> decoded_;
    std::vector<std::pair<std::uint32_t, const Decoded*>> reached_;
    Window window_;
};

} // namespace cyclescope::measure
