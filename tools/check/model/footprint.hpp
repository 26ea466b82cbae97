// The bytes that one side of a command names.
#pragma once

#include "program.hpp"

#include <cstdint>

namespace checker {

// These stop at SIZE_MAX, which is out of bounds of anything.
inline std::size_t plus(std::size_t a, std::size_t b) { return b > SIZE_MAX - a ? SIZE_MAX : a + b; }
inline std::size_t times(std::size_t a, std::size_t b) {
  return a != 0 && b > SIZE_MAX / a ? SIZE_MAX : a * b;
}

// Rows in rising order, which do not overlap each other.
struct footprint {
  object_id root = 0;
  std::size_t start = 0;
  triple shape = {};  // bytes, rows, slices
  std::size_t row_pitch = 0, slice_pitch = 0;

  [[nodiscard]] std::size_t rows() const { return shape[1] * shape[2]; }
  [[nodiscard]] std::size_t row(std::size_t index) const {
    return start + index % shape[1] * row_pitch + index / shape[1] * slice_pitch;
  }
  [[nodiscard]] std::size_t end() const {
    return plus(plus(start, shape[0]),
                plus(times(shape[1] - 1, row_pitch), times(shape[2] - 1, slice_pitch)));
  }
};

inline bool share_a_byte(const footprint& a, const footprint& b) {
  if (a.root != b.root || a.shape[0] == 0 || b.shape[0] == 0) return false;
  std::size_t in_a = 0, in_b = 0;
  while (in_a < a.rows() && in_b < b.rows()) {
    if (a.row(in_a) + a.shape[0] <= b.row(in_b))
      ++in_a;
    else if (b.row(in_b) + b.shape[0] <= a.row(in_a))
      ++in_b;
    else
      return true;
  }
  return false;
}

}  // namespace checker
