// The two primitives that every transfer lowers to: a strided copy and a strided fill. Plans hold no
// addresses.
#pragma once

#include <cltx/compiler.hpp>
#include <cltx/geometry.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>

CLTX_BEGIN_NAMESPACE

inline constexpr std::size_t cache_line = 64;

// A fill's pattern, held inline because the caller may free its own as soon as the call returns.
class fill_pattern {
 public:
  static constexpr std::size_t max_size = 128;

  constexpr fill_pattern() : bytes_{}, size_{1} {}
  // `size` is from 1 to max_size. It need not be a power of two: an sRGB pixel has three bytes.
  CLTX_OUTLINE fill_pattern(const void* data, std::size_t size) : size_{size} {
    repeat<max_size>(static_cast<const std::byte*>(data));
  }

  // The pattern, repeated to max_size bytes.
  [[nodiscard]] constexpr const std::byte* data() const { return bytes_.data(); }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }

 private:
  // Tries each power of two from `Size` down: a size known at compile time becomes a broadcast and a few
  // stores.
  template <std::size_t Size>
  void repeat(const std::byte* data) {
    if constexpr (Size == 0) {
      for (std::size_t at = 0; at < max_size; ++at) bytes_[at] = at < size_ ? data[at] : bytes_[at - size_];
    } else if (size_ == Size) {
      std::byte unit[Size];
      std::memcpy(unit, data, Size);
      for (std::size_t at = 0; at < max_size; at += Size) std::memcpy(&bytes_[at], unit, Size);
    } else {
      repeat<Size / 2>(data);
    }
  }

  std::array<std::byte, max_size> bytes_;
  std::size_t size_;
};

// Make plans with plan_copy and plan_fill. Then no two axes could be merged, depth > 1 implies height > 1,
// and an axis has pitch 0 exactly if its length is 1. The region may be empty.
struct copy_plan {
  byte_region region = {};
  layout source = {};
  layout destination = {};
};

// Every row starts with the pattern's first byte, and the width is a multiple of its size.
struct fill_plan {
  byte_region region = {};
  layout destination = {};
  fill_pattern pattern = {};
};

namespace detail {

// <algorithm> would take longer to compile than all of this header.
constexpr std::size_t smaller(std::size_t a, std::size_t b) { return a < b ? a : b; }
constexpr std::size_t larger(std::size_t a, std::size_t b) { return a > b ? a : b; }

// Joins the axes that follow on from each other on every side.
template <std::same_as<byte_pitch>... Pitch>
CLTX_INLINE constexpr void merge_axes(byte_region& region, Pitch&... pitch) {
  const auto rows_touch = [&](byte_pitch step) { return step.row == region.width; };
  const auto slices_touch = [&](byte_pitch step) { return step.slice == step.row * region.height; };
  if (region.empty()) region = {0, 1, 1};
  if (region.height == 1 && region.depth == 1) {
    ((pitch = {}), ...);
    return;
  }
  if (((pitch.row == 0 || pitch.slice == 0) || ...)) [[unlikely]]  // validation has resolved them already
    ((pitch = pitch.resolved(region)), ...);
  if (region.height == 1 || (rows_touch(pitch) && ...)) {
    // Each slice becomes a row.
    region = {region.width * region.height, region.depth, 1};
    ((pitch.row = pitch.slice), ...);
  } else if ((slices_touch(pitch) && ...)) {
    region = {region.width, region.height * region.depth, 1};
  }
  if (region.depth == 1 && (rows_touch(pitch) && ...)) region = {region.width * region.height, 1, 1};
  if (region.height == 1) ((pitch.row = 0), ...);
  if (region.depth == 1) ((pitch.slice = 0), ...);
}

// Narrows `extent` to the index-th of `count` nearly equal runs of whole granules, and returns where it
// starts. The last run also takes what is left of a granule.
constexpr std::size_t take_share(std::size_t& extent, std::size_t index, std::size_t count,
                                 std::size_t granule) {
  const std::size_t granules = extent / granule;
  const std::size_t each = granules / count;
  const std::size_t longer_runs = granules % count;  // these come first
  const std::size_t start = (index * each + smaller(index, longer_runs)) * granule;
  const std::size_t own = index < longer_runs ? each + 1 : each;
  extent = index + 1 == count ? extent - start : own * granule;
  return start;
}

// With this many rows or slices in each part, one more in some of them hardly matters.
inline constexpr std::size_t nearly_even_share = 8;

// Cuts the outermost axis that shares out evenly, or else the longest.
constexpr byte_origin take_part(byte_region& region, std::size_t index, std::size_t count,
                                std::size_t granule) {
  const std::size_t columns = region.width / granule;
  const auto suits = [&](std::size_t extent, std::size_t longest_inner) {
    return extent % count == 0 || extent / count >= nearly_even_share || extent >= longest_inner;
  };
  if (suits(region.depth, larger(region.height, columns)))
    return {0, 0, take_share(region.depth, index, count, 1)};
  if (suits(region.height, columns)) return {0, take_share(region.height, index, count, 1), 0};
  return {take_share(region.width, index, count, granule), 0, 0};
}

// The same rows of `whole`, from `start` on.
constexpr layout from_origin(layout side, byte_region whole, byte_origin start) {
  return layout{side.offset, side.pitch.resolved(whole)}.advanced(start);
}

}  // namespace detail

// Here and below, a pitch of 0 means packed, as in OpenCL. Only the pitches of axes longer than 1 are used.
CLTX_INLINE constexpr copy_plan plan_copy(byte_region region, layout source, layout destination) {
  detail::merge_axes(region, source.pitch, destination.pitch);
  return {region, source, destination};
}

CLTX_INLINE inline fill_plan plan_fill(byte_region region, layout destination, const fill_pattern& pattern) {
  detail::merge_axes(region, destination.pitch);
  // Repeating the pattern again is quicker than the string instruction with which GCC may copy it.
  return {region, destination, {pattern.data(), pattern.size()}};
}

// About how many bytes of cache lines a transfer touches: a better measure of its cost than its volume.
constexpr std::size_t touched_bytes(byte_region region, byte_pitch pitch) {
  if (region.height == 1 || pitch.row == 0) return region.volume();
  const std::size_t per_row = detail::smaller(pitch.row, region.width + cache_line - 1);
  return per_row * region.height * region.depth;
}

constexpr std::size_t touched_bytes(const copy_plan& plan) {
  return touched_bytes(plan.region, plan.source.pitch) + touched_bytes(plan.region, plan.destination.pitch);
}

constexpr std::size_t touched_bytes(const fill_plan& plan) {
  return touched_bytes(plan.region, plan.destination.pitch);
}

// The index-th of `count` disjoint plans that together do the work of `whole`. Some may be empty. A row is
// cut only at whole cache lines from its start, so the parts keep its alignment.
constexpr copy_plan part(const copy_plan& whole, std::size_t index, std::size_t count) {
  byte_region region = whole.region;
  const byte_origin start = detail::take_part(region, index, count, cache_line);
  return plan_copy(region, detail::from_origin(whole.source, whole.region, start),
                   detail::from_origin(whole.destination, whole.region, start));
}

inline fill_plan part(const fill_plan& whole, std::size_t index, std::size_t count) {
  byte_region region = whole.region;
  const byte_origin start = detail::take_part(region, index, count, cache_line * whole.pattern.size());
  return plan_fill(region, detail::from_origin(whole.destination, whole.region, start), whole.pattern);
}

CLTX_END_NAMESPACE
