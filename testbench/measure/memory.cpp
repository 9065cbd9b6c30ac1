#include "testbench/measure/memory.hpp"

#include <unordered_set>

namespace cyclescope::measure {

/// The first change of each byte tells what it held.
bool Memory::same_as_after(std::size_t count) const {
    std::unordered_set<std::uint32_t> seen;
    for (const Change& undo : journal_.entries().subspan(count)) {
        if (bytes_[undo.address] == undo.value && (undo.marks & written_mark) != 0) {
            seen.insert(undo.address);
        } else if (!seen.contains(undo.address)) {
            return false;
        }
    }
    return true;
}

} // namespace cyclescope::measure
