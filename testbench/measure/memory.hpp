#pragma once

#include "modules/bus/bus_cycle.hpp"
#include "modules/bus/route.hpp"
#include "testbench/measure/initial_memory.hpp"
#include "testbench/measure/journal.hpp"

#include <array>
#include <span>
#include <utility>

namespace cyclescope::measure {

/// What the return that ends a run finds on the stack.
struct ReturnFrame {
    std::uint32_t top = 0;
    unsigned status_bytes = 0; ///< come first, and are read like any others
    std::array<std::uint8_t, 4> address{};
};

/// What Memory must know of the instruction that is running. Every Waypoint of its Route is one.
struct Leg : bus::Waypoint {
    const ReturnFrame* frame = nullptr; ///< if set, reads take its return address and not what memory holds
};

/// A board's RAM and ROM during a run. It holds the snippet, finds inputs, and can undo writes.
/// Addresses are those of Place, with mirrors folded; the board drops writes to ROM itself.
class Memory {
public:
    /// A page of the Port that holds some of the snippet.
    struct CodePage {
        std::uint32_t address; ///< as the CPU sees it
        std::span<std::uint8_t> bytes;
    };

    /// `route` is cut short by a write to the code.
    Memory(InitialMemory& initial, bus::Route& route, unsigned address_bits)
        : initial_(initial), route_(route), bytes_(std::size_t{1} << address_bits),
          marks_(std::size_t{1} << address_bits) {
        leave_route();
    }

    // ---- For the board

    /// Reads or writes as the cycle's kind says. It takes no time.
    [[gnu::always_inline]] void serve(bus::BusCycle& cycle, std::uint32_t address) {
        if (bus::is_write(cycle.kind)) {
            journal_.make_room(cycle.bytes);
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

    /// The same with no call, if no new input and no frame is involved. Otherwise negative.
    [[gnu::always_inline]] int known_data(std::uint32_t address, unsigned bytes) const {
        if (frame() != nullptr) {
            return -1;
        }
        return bytes == 2 ? known_byte(address) * 256 | known_byte(address ^ 1) : known_byte(address);
    }

    /// The journal must have room.
    [[gnu::always_inline]] void serve_write(std::uint32_t address, unsigned bytes, bus::Access kind,
                                            std::uint16_t data) {
        if (kind == bus::Access::write) {
            if (bytes == 2) {
                change(address, data >> 8);
            }
            change(address ^ (bytes - 1), data);
        }
    }

    /// A read whose value may matter, by the CPU or by DMA. It makes an unknown byte an input.
    [[gnu::always_inline]] std::uint8_t read(std::uint32_t address) {
        if (const ReturnFrame* supplied = frame(); supplied != nullptr) [[unlikely]] {
            // Counting modulo 256 allows for a stack that wraps in its page.
            const std::uint8_t offset = address - supplied->top;
            if (offset >= supplied->status_bytes) {
                return supplied->address[(offset - supplied->status_bytes) % supplied->address.size()];
            }
        }
        return marks_[address] != 0 ? bytes_[address] : initial_.need(address);
    }

    /// A read whose value cannot matter. An unknown byte gives 0.
    std::uint8_t peek(std::uint32_t address) const {
        return marks_[address] != 0 ? bytes_[address] : initial_.peek(address);
    }

    void write(std::uint32_t address, std::uint8_t value) {
        journal_.make_room(1);
        change(address, value);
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

    /// To be called after a step.
    void leave_route() { route_.at = &between_steps_; }

    /// What each change of this run replaced, oldest first.
    const Journal& journal() const { return journal_; }
    /// Whether the changes after the first `count` have come to nothing.
    bool same_as_after(std::size_t count) const;
    /// Undoes all but the first `count` changes.
    [[gnu::always_inline]] void rewind(std::size_t count) {
        rewind(count, [](std::uint32_t, std::uint8_t) {});
    }
    /// The same, telling `undone` each address and the value that it loses, newest first.
    template <class Listener>
    [[gnu::always_inline]] void rewind(std::size_t count, Listener undone) {
        for (std::size_t left = journal_.size() - count; left > 0; --left) {
            const Change last = journal_.take_last();
            undone(last.address, std::exchange(bytes_[last.address], last.value));
            marks_[last.address] = last.marks;
        }
    }

private:
    static constexpr std::uint8_t loaded_mark = 1;
    static constexpr std::uint8_t written_mark = 2;
    static constexpr std::uint8_t code_mark = 4;

    const ReturnFrame* frame() const { return static_cast<const Leg*>(route_.at)->frame; }

    [[gnu::always_inline]] int known_byte(std::uint32_t address) const {
        return marks_[address] != 0 ? bytes_[address] : initial_.knows(address) ? initial_.peek(address) : -1;
    }

    [[gnu::always_inline]] void change(std::uint32_t address, std::uint8_t value) {
        const std::uint8_t marks = marks_[address];
        if ((marks & written_mark) != 0 && bytes_[address] == value) {
            return;
        }
        journal_.add({address, bytes_[address], marks});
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
    Journal journal_;
    std::vector<CodePage> code_pages_;
    Leg between_steps_;
    bool ever_patched_ = false;
};

} // namespace cyclescope::measure
