#pragma once

#include "modules/sdsp/arithmetic.hpp"
#include "modules/sdsp/ram.hpp"
#include "modules/sdsp/registers.hpp"

namespace cyclescope::sdsp {

enum Side : std::uint8_t { left, right };
using Stereo = std::array<Sample, 2>;

/// The echo's ring buffer in RAM. The functions come in the order of a frame's steps.
class EchoRing {
public:
    /// False while the S-SMP's TEST register protects the RAM.
    bool may_write = true;

    void begin_frame() { address_ = page_ * 0x100 + offset_; }
    /// This frame's left and right words.
    Extent entry() const { return {address_, entry_bytes}; }

    template <class Memory>
    Sample read(Memory& ram, Side side) const {
        return static_cast<Sample>(read_word(ram, address_ + 2 * side, Use::echo_read) & ~1);
    }

    void latch_flags(const RegisterFile& registers) { writing_ = enabled(registers); }
    void latch_page(const RegisterFile& registers) { page_ = registers[reg::esa]; }

    /// A new EDL only counts when the buffer starts over.
    void advance(const RegisterFile& registers) {
        length_ = current_length(registers);
        offset_ = offset_ + entry_bytes < length_ ? offset_ + entry_bytes : 0;
    }

    template <class Memory>
    void write(Memory& ram, Side side, Sample sample) const {
        if (writing_ && may_write) {
            write_word(ram, address_ + 2 * side, sample & ~1);
        }
    }

    // ---- Looking ahead, for as long as the registers stay as they are

    bool will_write(const RegisterFile& registers) const {
        return may_write && (writing_ || enabled(registers));
    }

    /// Adds all that this frame and the next `frames` can touch.
    template <class Extents>
    void add_extents(const RegisterFile& registers, unsigned frames, Extents& extents) const {
        const unsigned bytes = (frames + 1) * entry_bytes;
        const unsigned before_wrap = current_length(registers) - offset_;
        const auto add = [&](unsigned page) {
            extents.add({static_cast<std::uint16_t>(page * 0x100 + offset_), std::min(bytes, before_wrap)});
            if (bytes >= before_wrap) {
                extents.add({static_cast<std::uint16_t>(page * 0x100), std::min(bytes, length(registers))});
            }
        };
        extents.add(entry());
        add(page_);
        if (registers[reg::esa] != page_) {
            add(registers[reg::esa]);
        }
    }
    static constexpr std::size_t most_extents = 5;

    bool operator==(const EchoRing&) const = default;

private:
    static constexpr unsigned entry_bytes = 4;

    static bool enabled(const RegisterFile& registers) {
        return (registers[reg::flg] & flg::no_echo_writes) == 0;
    }
    static unsigned length(const RegisterFile& registers) {
        return std::max((registers[reg::edl] & 0x0FU) * 2048, entry_bytes);
    }
    unsigned current_length(const RegisterFile& registers) const {
        return offset_ == 0 ? length(registers) : length_;
    }

    std::uint16_t address_ = 0;
    std::uint16_t offset_ = 0;
    std::uint16_t length_ = 0;
    std::uint8_t page_ = 0;
    bool writing_ = false;
};

/// The echo's FIR filter (fullsnes, "Echo Registers"). Each lane is a tap, and the oldest sample is first.
struct EchoFilter {
    std::array<Lanes, 2> history{};
    Lanes coefficients{};

    void push(Side side, Sample sample) {
        history[side] = pick<1, 2, 3, 4, 5, 6, 7, 8>(history[side], Lanes{sample});
    }

    /// Left and right, in the first two lanes. Only the last addition clamps.
    Lanes output() const {
        const auto [early, late] =
            interleave<1>(scale(history[left], coefficients), scale(history[right], coefficients));
        Lanes sum = add_wrapping(early, late & Lanes{-1, -1, -1, -1, -1, -1, 0, 0});
        sum = add_wrapping(sum, pick<4, 5, 6, 7, 0, 1, 2, 3>(sum));
        sum = add_wrapping(sum, pick<2, 3, 0, 1, 6, 7, 4, 5>(sum));
        return add_clamping(sum, pick<6, 7, 6, 7, 6, 7, 6, 7>(late)) & ~1;
    }

    bool operator==(const EchoFilter& other) const { return same_lanes(*this, other); }
};

/// The echo unit, with a function for each of its steps.
struct Echo {
    EchoRing ring;
    EchoFilter filter;
    Stereo input{}; ///< on its way into the buffer

    template <class Memory>
    void read_left(Memory& ram) {
        ring.begin_frame();
        filter.push(left, ring.read(ram, left));
    }

    template <class Memory>
    void read_right(Memory& ram) {
        filter.push(right, ring.read(ram, right));
    }

    template <class Memory>
    void write_left(const RegisterFile& registers, Memory& ram) {
        ring.latch_page(registers);
        ring.advance(registers);
        ring.write(ram, left, input[left]);
        ring.latch_flags(registers);
    }

    template <class Memory>
    void write_right(Memory& ram) const {
        ring.write(ram, right, input[right]);
    }

    bool operator==(const Echo&) const = default;
};

} // namespace cyclescope::sdsp
