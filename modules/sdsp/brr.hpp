#pragma once

#include "modules/sdsp/arithmetic.hpp"

/// Bit rate reduction, the format of samples: blocks of a header byte and 16 nibbles (fullsnes, "BRR
/// Samples"). Each lane is a voice.
namespace cyclescope::sdsp::brr {

inline constexpr int block_bytes = 9;
/// Samples are decoded four at a time, from two bytes.
inline constexpr unsigned group_size = 4;

using Group = std::array<Lanes, group_size>;

/// The block is a sample's last.
auto ends(auto headers) {
    return (headers & 1) == 1;
}

/// The block has the end flag without the loop flag. That silences the voice as soon as the header is read.
inline Lanes silences(Lanes headers) {
    return (headers & 3) == 1;
}

/// What a header's shift and filter make of a group's nibbles.
class Decoder {
public:
    Decoder(Lanes headers, Lanes nibbles) {
        const auto by_filter = [&](const std::array<int, 4>& values) {
            return has_bit(headers, 3) ? (has_bit(headers, 2) ? splat(values[3]) : splat(values[2]))
                                       : (has_bit(headers, 2) ? splat(values[1]) : splat(values[0]));
        };
        old_weight_ = by_filter({old_in_64ths(0), old_in_64ths(60), old_in_64ths(122), old_in_64ths(115)});
        older_weight_ = by_filter({0, 0, older_in_16ths(-15), older_in_16ths(-13)});

        // Shifts 13 to 15 keep only the nibble's sign.
        const Lanes reserved = headers > (13 << 4) - 1;
        factor_ = reserved ? splat(1 << 9) : power_of_two(headers, 4);
        nibbles_ = nibbles & ~(reserved & 0x7777);
    }

    /// Needs the last two samples of the group before.
    Group after(const Group& before) const {
        Group group;
        group[0] = sample(0, before[2], before[3]);
        group[1] = sample(1, before[3], group[0]);
        group[2] = sample(2, group[0], group[1]);
        group[3] = sample(3, group[1], group[2]);
        return group;
    }

private:
    Lanes sample(int index, Lanes older, Lanes old) const {
        const Lanes residue = (shift_up(nibbles_, 4 * index) >> 12) * factor_ >> 1;
        const Lanes sum = add_clamping(residue + multiply_high(older, older_weight_),
                                       (old >> 1) + multiply_high(old, old_weight_));
        return shift_up(sum, 1); // clamped to 16 bits, and then the sixteenth is lost
    }

    /// Less 1, so that it fits.
    static constexpr int old_in_64ths(int weight) { return (weight - 64) * 512; }
    static constexpr int older_in_16ths(int weight) { return weight * 2048; }

    Lanes old_weight_;
    Lanes older_weight_;
    Lanes factor_;
    Lanes nibbles_;
};

/// Where the voices are in their samples.
struct Cursors {
    Lanes block{};
    Lanes offset = splat(1); ///< of the next group

    Lanes group() const { return add_wrapping(block, offset); }
    Lanes at_last_group() const { return offset == block_bytes - 2; }

    void restart(Lanes mask, Lanes address) {
        block = mask ? address : block;
        offset = mask ? splat(1) : offset;
    }

    /// Moves past a group. Gives the voices whose sample that ended, which always goes on at `loop`.
    Lanes advance(Lanes mask, Lanes headers, Lanes loop) {
        const Lanes leaving = mask & at_last_group();
        offset += mask & 2;
        restart(leaving, ends(headers) ? loop : add_wrapping(block, splat(block_bytes)));
        return leaving & ends(headers);
    }
};

/// The last three groups that each voice decoded. The chip has a ring; here the oldest sample is always
/// first.
struct Windows {
    static constexpr int size = 3;

    std::array<Group, size> groups{};
    Lanes turn{}; ///< the place in the ring of the oldest group

    Lanes sample(unsigned index) const { return groups[index / group_size][index % group_size]; }

    void decode(Lanes mask, const Decoder& decoder) {
        push(mask, decoder.after(groups.back()));
        turn_on(mask);
    }

    void turn_on(Lanes mask) {
        turn -= mask;
        turn &= turn < size;
    }

    /// Key-on goes to the start of the ring, so a first block's filter takes its history from the ring's end.
    void rewind(Lanes mask) {
        for (int turns = 1; turns < size; ++turns) {
            const Lanes turning = mask & (turn > 0);
            push(turning, groups.front());
            turn_on(turning);
        }
    }

private:
    void push(Lanes mask, Group newest) {
#pragma GCC unroll 4
        for (unsigned index = 0; index < group_size; ++index) {
            groups[0][index] = mask ? groups[1][index] : groups[0][index];
            groups[1][index] = mask ? groups[2][index] : groups[1][index];
            groups[2][index] = mask ? newest[index] : groups[2][index];
        }
    }
};

} // namespace cyclescope::sdsp::brr
