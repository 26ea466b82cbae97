// Whether two strided regions of one allocation share a byte: exact for any pitches, and without visiting
// rows.
#pragma once

#include <cltx/geometry.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE

// The bytes that a region touches. Its rows and slices must ascend without meeting, and its end must not
// overflow; validated arguments guarantee both. A pitch of 0 means packed.
struct footprint {
  layout at = {};
  byte_region region = {};

  [[nodiscard]] constexpr footprint resolved() const { return {at.resolved(region), region}; }

  // Just past the last byte.
  [[nodiscard]] constexpr std::size_t end() const {
    if (region.empty()) return at.offset;
    return at.offset + offset_of<std::size_t>(end_of(region), at.pitch.resolved(region));
  }
};

namespace detail {

// Evenly spaced intervals: the rows of one slice, or one row of every slice.
struct comb {
  std::size_t start, width, count, step;

  [[nodiscard]] constexpr std::size_t end() const { return start + (count - 1) * step + width; }
};

// Whether (first + i * step) % modulus < limit for some i < count. Only the values just after a wrap can be
// new minima, and read backwards they form such a sequence modulo `step`: Euclid's algorithm.
constexpr bool some_residue_below(std::size_t first, std::size_t step, std::size_t count, std::size_t modulus,
                                  std::size_t limit) {
  for (first %= modulus; first >= limit;) {
    step %= modulus;
    const std::size_t last = first + (count - 1) * step;
    count = last / modulus;
    if (count == 0) return false;
    first = last % modulus % step;
    const std::size_t next_step = modulus;
    modulus = step;
    step = next_step;
  }
  return true;
}

constexpr bool meet(comb a, comb b) {
  if (a.end() <= b.start || b.end() <= a.start) return false;
  // Keep the teeth of `a` that reach into the span of `b`.
  const std::size_t last_byte = a.start + a.width - 1;
  std::size_t first = 0, last = a.count - 1;
  if (last_byte < b.start) first = (b.start - last_byte - 1) / a.step + 1;
  if (a.end() - a.width >= b.end()) last = (b.end() - 1 - a.start) / a.step;
  if (first > last) return false;
  if (b.count == 1 || a.width > b.step - b.width) return true;  // no gap of `b` could hold a tooth
  // A tooth lies in a gap when its last byte is far enough past the start of a tooth of `b`.
  return some_residue_below(last_byte + first * a.step - b.start, a.step, last - first + 1, b.step,
                            a.width + b.width - 1);
}

constexpr comb slice_of(const footprint& f, std::size_t z) {
  return {f.at.offset + z * f.at.pitch.slice, f.region.width, f.region.height, f.at.pitch.row};
}

// A footprint is its slices, or equally its rows taken through all slices: these pick the shorter list.
constexpr std::size_t comb_count(const footprint& f) {
  return f.region.depth <= f.region.height ? f.region.depth : f.region.height;
}

constexpr comb comb_of(const footprint& f, std::size_t index) {
  if (f.region.depth <= f.region.height) return slice_of(f, index);
  return {f.at.offset + index * f.at.pitch.row, f.region.width, f.region.depth, f.at.pitch.slice};
}

constexpr bool meet_pair_by_pair(const footprint& a, const footprint& b) {
  for (std::size_t i = 0; i < comb_count(a); ++i)
    for (std::size_t j = 0; j < comb_count(b); ++j)
      if (meet(comb_of(a, i), comb_of(b, j))) return true;
  return false;
}

// Merges the two ascending lists of slices. `a` must not start after `b`.
constexpr bool meet_slice_by_slice(const footprint& a, const footprint& b) {
  std::size_t za = a.region.depth == 1 ? 0 : (b.at.offset - a.at.offset) / a.at.pitch.slice;
  // With one slice pitch, every slice of `b` has the same neighbours as its first, or fewer.
  const bool first_decides = a.at.pitch.slice == b.at.pitch.slice && a.region.depth > 1;
  const std::size_t b_depth = first_decides ? 1 : b.region.depth;
  for (std::size_t zb = 0; za < a.region.depth && zb < b_depth;) {
    const comb slice_a = slice_of(a, za), slice_b = slice_of(b, zb);
    if (meet(slice_a, slice_b)) return true;
    if (slice_a.end() < slice_b.end())
      ++za;
    else
      ++zb;
  }
  return false;
}

}  // namespace detail

// Logarithmic for 2D regions and for equal slice pitches; otherwise at most rows^(3/4) logarithmic steps.
constexpr bool overlaps(const footprint& first, const footprint& second) {
  if (first.region.empty() || second.region.empty()) return false;
  const bool in_order = first.at.offset <= second.at.offset;
  const footprint a = (in_order ? first : second).resolved();
  const footprint b = (in_order ? second : first).resolved();
  if (a.at.offset + offset_of<std::size_t>(end_of(a.region), a.at.pitch) <= b.at.offset) return false;
  if (a.at.pitch.slice != b.at.pitch.slice) {
    const checked_size pairs = checked_size{detail::comb_count(a)} * detail::comb_count(b);
    if (pairs.at_most(a.region.depth + b.region.depth)) return detail::meet_pair_by_pair(a, b);
  }
  return detail::meet_slice_by_slice(a, b);
}

CLTX_END_NAMESPACE
