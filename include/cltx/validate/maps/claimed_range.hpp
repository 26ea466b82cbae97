// A range that is mapped for writing, as an item of a summary_tree. Its summary is a box around it, and its
// key puts ranges with like boxes together. The columns of an image all have nearly the same first and last
// byte, so the box also says where in a row, and where in a slice, the bytes lie.
#pragma once

#include <cltx/storage.hpp>

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE
namespace detail {

// From `first` to `last`, both included.
template <class T>
struct interval {
  T first = 0, last = 0;

  [[nodiscard]] constexpr bool meets(interval other) const {
    return first <= other.last && other.first <= last;
  }
  friend constexpr interval operator+(interval a, interval b) {
    return {a.first < b.first ? a.first : b.first, a.last > b.last ? a.last : b.last};
  }
};

// The offsets of some bytes, modulo `period`. The interval starts below the period, and wraps if it ends
// above.
struct window {
  std::size_t period = 0;  // 0 if nothing is known
  interval<std::size_t> offsets = {};

  static constexpr window of(const footprint& bytes, std::size_t period) {
    if (period == 0) return {};
    const byte_pitch pitch = bytes.at.pitch.resolved(bytes.region);
    const byte_origin last_byte{bytes.region.width - 1, bytes.region.height - 1, bytes.region.depth - 1};
    const std::size_t first = bytes.at.offset % period;
    const byte_pitch drift{pitch.row % period, pitch.slice % period};
    const std::size_t reach =
        last_byte.x + last_byte.y * drift.row + last_byte.z * drift.slice;  // no more than the bytes' span
    return {period, {first, first + reach}};
  }

  [[nodiscard]] constexpr bool may_hold_some_of(const footprint& bytes) const {
    if (period == 0) return true;
    const interval<std::size_t> other = of(bytes, period).offsets;
    return offsets.meets(other) || wraps_onto(offsets, other) || wraps_onto(other, offsets);
  }

  friend constexpr window operator+(const window& a, const window& b) {
    if (a.period != b.period) return {};
    return {a.period, a.offsets + b.offsets};
  }

 private:
  [[nodiscard]] constexpr bool wraps_onto(interval<std::size_t> wrapping, interval<std::size_t> other) const {
    return wrapping.last >= period && wrapping.last - period >= other.first;
  }
};

// Windows of about one width that start within that width of each other. They all meet, so disjoint ranges of
// one lane must lie apart along another axis, where sorting separates them.
struct lane {
  std::size_t period = 0, width = 0, index = 0;

  static constexpr lane of(const window& held) {
    const std::size_t width = std::bit_floor(held.offsets.last - held.offsets.first + 1);
    return {held.period, width, held.offsets.first / width};
  }
  friend constexpr auto operator<=>(const lane&, const lane&) = default;
};

struct range_box {
  interval<std::uintptr_t> storages;
  interval<std::size_t> levels, offsets;
  window in_row, in_slice;

  static constexpr range_box of(const storage_range& range) {
    const footprint& bytes = range.bytes;
    const byte_pitch pitch = bytes.at.pitch.resolved(bytes.region);
    return {{range.storage, range.storage},
            {range.level, range.level},
            {bytes.at.offset, bytes.end() - 1},
            window::of(bytes, bytes.region.height > 1 ? pitch.row : 0),
            window::of(bytes, bytes.region.depth > 1 ? pitch.slice : 0)};
  }

  [[nodiscard]] constexpr bool may_hold_some_of(const storage_range& range) const {
    return storages.meets({range.storage, range.storage}) && levels.meets({range.level, range.level}) &&
           offsets.meets({range.bytes.at.offset, range.bytes.end() - 1}) &&
           in_row.may_hold_some_of(range.bytes) && in_slice.may_hold_some_of(range.bytes);
  }

  friend constexpr range_box operator+(const range_box& a, const range_box& b) {
    return {a.storages + b.storages, a.levels + b.levels, a.offsets + b.offsets, a.in_row + b.in_row,
            a.in_slice + b.in_slice};
  }
};

// The range must not be empty. Claimed ranges are disjoint, so their first bytes make the keys unique.
struct claimed_range {
  struct key_type {
    std::uintptr_t storage = 0;
    std::size_t level = 0;
    lane in_row = {}, in_slice = {};
    std::size_t offset = 0;

    friend constexpr auto operator<=>(const key_type&, const key_type&) = default;
  };

  constexpr explicit claimed_range(const storage_range& claimed)
      : range{claimed},
        box{range_box::of(claimed)},
        key{range.storage, range.level, lane::of(box.in_row), lane::of(box.in_slice), range.bytes.at.offset} {
  }

  [[nodiscard]] constexpr range_box summary() const { return box; }

  storage_range range;
  range_box box;
  key_type key;
};

}  // namespace detail
CLTX_END_NAMESPACE
