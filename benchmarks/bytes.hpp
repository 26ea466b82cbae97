// Test data, and the check that a workload's result is right before it is timed.
#pragma once

#include "workloads.hpp"

#include <cstring>
#include <span>
#include <vector>

namespace bench {

inline constexpr std::byte untouched{0xA5};

inline void scramble(std::span<std::byte> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    std::uint64_t word = (at + 1) * 0x9E3779B97F4A7C15;
    word ^= word >> 29;
    if (bytes.size() - at >= 8)
      std::memcpy(&bytes[at], &word, 8);
    else
      std::memcpy(&bytes[at], &word, bytes.size() - at);
  }
}

// The destination must have held only `untouched`. A fill's pattern is the start of `source`.
inline bool is_right(const workload& work, const std::byte* source, const std::byte* destination) {
  const cltx::layout from = work.from(), to = work.to();
  const std::size_t width = work.region.width, period = work.pattern_size != 0 ? work.pattern_size : width;
  // A range is periodic if it equals itself shifted by one period.
  const auto repeats = [](const std::byte* range, std::size_t size, const std::byte* unit,
                          std::size_t unit_size) {
    return size == 0 || (std::memcmp(range, unit, unit_size) == 0 &&
                         std::memcmp(range, range + unit_size, size - unit_size) == 0);
  };
  std::size_t checked = 0;
  for (std::size_t z = 0; z < work.region.depth; ++z) {
    for (std::size_t y = 0; y < work.region.height; ++y) {
      const std::size_t row = to.advanced({0, y, z}).offset;
      const std::byte* const expected =
          work.pattern_size != 0 ? source : source + from.advanced({0, y, z}).offset;
      if (!repeats(destination + checked, row - checked, &untouched, 1) ||
          !repeats(destination + row, width, expected, period))
        return false;
      checked = row + width;
    }
  }
  return repeats(destination + checked, work.destination_size() - checked, &untouched, 1);
}

}  // namespace bench
