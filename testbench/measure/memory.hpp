#pragma once

#include "modules/bus/bus_cycle.hpp"
#include "modules/bus/route.hpp"
#include "testbench/measure/initial_memory.hpp"

#include <array>
#include <span>

namespace cyclescope::measure {

/// A board's RAM and ROM during a run. It holds the snippet, finds inputs, and can undo writes.
/// Addresses are those of Place, with mirrors folded; the board drops writes to ROM itself.
class Memory {
public:
    /// A page of the Port that holds some of the snippet.
    struct CodePage {
        std::uint32_t address; ///< as the CPU sees it
        std::span<std::uint8_t> bytes;
    };

    /// What the return that ends a run finds on the stack.
    struct ReturnFrame {
        std::uint32_t top;
        unsigned status_bytes; ///< come first, and are read like any others
        std::array<std::uint8_t, 4> address;
    };

    /// What a write replaced.
    struct Undo {
        std::uint32_t address;
        std::uint8_t value;
        std::uint8_t marks;
    };

    /// `route` is cut short by a write to the code.
    Memory(InitialMemory& initial, bus::Route& route, unsigned address_bits)
        : initial_(initial), route_(route), bytes_(std::size_t{1} << address_bits),
          marks_(std::size_t{1} << address_bits) {}

    // ---- For the board

    /// Reads or writes as the cycle's kind says. It takes no time.
    [[gnu::always_inline]] void serve(bus::BusCycle& cycle, std::uint32_t address) {
        if (bus::is_write(cycle.kind)) {
            serve_write(address, cycle.bytes, cycle.kind, cycle.data);
        } else {
            cycle.data = serve_read(address, cycle.bytes, cycle.kind);
        }
    }

    [[gnu::always_inline]] int serve_read(std::uint32_t address, unsigned bytes, bus::Access kind) {
        if (kind != bus::Access::read) {
            return bytes == 2 ? peek(address) << 8 | peek(address ^ 1) : peek(address);
        }
        const std::uint8_t first = read(address);
        return bytes == 2 ? first << 8 | read(address ^ 1) : first;
    }

    [[gnu::always_inline]] void serve_write(std::uint32_t address, unsigned bytes, bus::Access kind,
                                            std::uint16_t data) {
        if (kind == bus::Access::write) {
            if (bytes == 2) {
                write(address, data >> 8);
            }
            write(address ^ (bytes - 1), data);
        }
    }

    /// A read whose value may matter, by the CPU or by DMA. It makes an unknown byte an input.
    [[gnu::always_inline]] std::uint8_t read(std::uint32_t address) {
        if (frame_ != nullptr) [[unlikely]] {
            // Counting modulo 256 allows for a stack that wraps in its page.
            const std::uint8_t offset = address - frame_->top;
            if (offset >= frame_->status_bytes) {
                return frame_->address[(offset - frame_->status_bytes) % frame_->address.size()];
            }
        }
        return marks_[address] != 0 ? bytes_[address] : initial_.need(address);
    }

    /// A read whose value cannot matter. An unknown byte gives 0.
    std::uint8_t peek(std::uint32_t address) const {
        return marks_[address] != 0 ? bytes_[address] : initial_.peek(address);
    }

    [[gnu::always_inline]] void write(std::uint32_t address, std::uint8_t value) {
        const std::uint8_t marks = marks_[address];
        if ((marks & written_mark) == 0 || bytes_[address] != value) {
            record(address, value, marks);
        }
    }

    const std::vector<CodePage>& code_pages() const { return code_pages_; }

    // ---- For the engine

    /// Puts a byte of the snippet at `place`, which the CPU sees at `address`.
    void load(std::uint32_t address, std::uint32_t place, std::uint8_t value, std::uint32_t page_size) {
        bytes_[place] = value;
        marks_[place] = loaded_mark;
        const std::uint32_t offset = address % page_size;
        if (code_pages_.empty() || code_pages_.back().address != address - offset) {
            code_pages_.push_back({address - offset, {&bytes_[place - offset], page_size}});
        }
    }
    bool loaded(std::uint32_t address) const { return (marks_[address] & loaded_mark) != 0; }
    bool written(std::uint32_t address) const { return (marks_[address] & written_mark) != 0; }
    /// Says that a run has come to an instruction of which this byte is a part.
    void note_code(std::uint32_t address) {
        if (loaded(address)) {
            marks_[address] |= code_mark;
            ever_patched_ = ever_patched_ || written(address);
        }
    }
    /// Whether any run so far has written over such a byte.
    bool ever_patched() const { return ever_patched_; }

    /// Until it is called with null, reads take the frame's return address and not what memory holds.
    void supply(const ReturnFrame* frame) { frame_ = frame; }

    /// Every change of this run, oldest first.
    const std::vector<Undo>& journal() const { return journal_; }
    /// Whether the changes after the first `count` have come to nothing.
    bool same_as_after(std::size_t count) const;
    /// Undoes all but the first `count` changes.
    void rewind(std::size_t count) {
        const auto kept = journal_.begin() + count;
        for (auto next = journal_.end(); next != kept;) {
            const Undo last = *--next;
            bytes_[last.address] = last.value;
            marks_[last.address] = last.marks;
        }
        journal_.erase(kept, journal_.end());
    }

private:
    static constexpr std::uint8_t loaded_mark = 1;
    static constexpr std::uint8_t written_mark = 2;
    static constexpr std::uint8_t code_mark = 4;

    [[gnu::always_inline]] void record(std::uint32_t address, std::uint8_t value, std::uint8_t marks) {
        journal_.push_back({address, bytes_[address], marks});
        bytes_[address] = value;
        marks_[address] = marks | written_mark;
        if ((marks & code_mark) != 0) [[unlikely]] {
            ever_patched_ = true;
            route_.last = 0;
        }
    }

    InitialMemory& initial_;
    bus::Route& route_;
    SparseArray<std::uint8_t> bytes_;
    SparseArray<std::uint8_t> marks_;
    std::vector<Undo> journal_;
    std::vector<CodePage> code_pages_;
    const ReturnFrame* frame_ = nullptr;
    bool ever_patched_ = false;
};

} // namespace cyclescope::measure
