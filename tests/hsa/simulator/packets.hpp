// Executes one SDMA packet, in the formats of gfx9 and gfx10.
#pragma once

#include "state.hpp"

#include <atomic>
#include <cstring>

namespace simulator {

class packet {
 public:
  packet(std::uint32_t node, const std::uint32_t* words) : node_{node}, words_{words} {}

  // The words consumed; 0 while a poll is not satisfied, which holds up the whole ring.
  [[nodiscard]] std::size_t execute() const {
    enum : std::uint32_t {
      nop = 0,
      linear = 1,
      rect = 0x401,
      fence = 5,
      trap = 6,
      poll = 8,
      atomic = 10,
      cache_control = 0x111
    };
    switch (words_[0] & 0xFFFF) {
      case nop: return 1;
      case cache_control: return 5;
      case linear: return copy(address(3), address(5), field(1, 0, 22) + 1), 7;
      case rect: return copy_rect(), 13;
      case trap: return raise_event(words_[1]), 2;
      // A poll of a register is the flush of the host data path.
      case poll:
        return field(0, 31, 1) == 0 || (word<std::uint32_t>(1).load() & words_[4]) == words_[3] ? 6 : 0;
      case fence:
        if (address(1) != reinterpret_cast<std::uintptr_t>(&mailbox)) ++control.submissions;
        return word<std::uint32_t>(1).store(words_[3]), 4;
      case atomic:
        ++control.submissions;
        if (word<std::uint64_t>(1).fetch_add(address(3)) != 1)
          fault("a completion signal was shared or reused", address(1));
        return 8;
      default: fault("unknown packet", words_[0]);
    }
  }

 private:
  [[nodiscard]] std::uint64_t field(std::size_t index, unsigned shift, unsigned bits) const {
    return words_[index] >> shift & ((1U << bits) - 1);
  }
  [[nodiscard]] std::uint64_t address(std::size_t index) const {
    return words_[index] | std::uint64_t{words_[index + 1]} << 32;
  }

  template <class T>
  [[nodiscard]] std::atomic_ref<T> word(std::size_t index) const {
    return std::atomic_ref<T>{*reinterpret_cast<T*>(reach(node_, address(index), sizeof(T)).bytes)};
  }

  void copy(std::uint64_t from, std::uint64_t to, std::uint64_t size) const {
    const reached source = reach(node_, from, size), destination = reach(node_, to, size);
    if (from < to + size && to < from + size) fault("overlapping copy", to);
    if (source.owner != destination.owner && source.owner != cpu_node && destination.owner != cpu_node)
      ++control.peer_copies;
    std::memcpy(destination.bytes, source.bytes, size);
  }

  void copy_rect() const {
    const std::uint64_t element = std::uint64_t{1} << field(0, 29, 3);
    // Each side is five words: the address, the x and y offsets, the z offset and pitch, and the slice pitch.
    const auto row = [&](std::size_t side, std::uint64_t y, std::uint64_t z) {
      if (address(side) % 4 != 0) fault("misaligned rect", address(side));
      return address(side) + element * (field(side + 2, 0, 14) +
                                        (field(side + 2, 16, 14) + y) * (field(side + 3, 13, 19) + 1) +
                                        (field(side + 3, 0, 11) + z) * (field(side + 4, 0, 28) + 1));
    };
    for (std::uint64_t z = 0; z <= field(12, 0, 11); ++z)
      for (std::uint64_t y = 0; y <= field(11, 16, 14); ++y)
        copy(row(1, y, z), row(6, y, z), element * (field(11, 0, 14) + 1));
  }

  std::uint32_t node_;
  const std::uint32_t* words_;
};

}  // namespace simulator
