// Cuts a plan into calls that hsa_amd_memory_async_copy_rect accepts. Needs no HSA header.
//
// The call wants bases and pitches that are multiples of 4, but takes any x offset and width. Every fourth
// row of any plan has such a pitch, with room for the misalignment in the x offset, so interleaving rows and
// slices covers a 2D copy in at most 4 calls and a 3D one in 16.
#pragma once

#include <cltx/plan.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

CLTX_BEGIN_NAMESPACE
namespace hsa {

// Of one packet, in elements: the largest power of two up to 16 that divides the sizes and offsets.
struct limits {
  std::uint64_t pitch, slice, tile_xy, tile_z;

  // `generation` is 9 for gfx90a, 11 for gfx1100. The values follow from the widths of the packet's fields.
  static constexpr limits of(int generation) {
    if (generation >= 12)
      return {.pitch = 1 << 16, .slice = std::uint64_t{1} << 32, .tile_xy = 1 << 16, .tile_z = 1 << 14};
    return {.pitch = 1 << 19, .slice = 1 << 28, .tile_xy = 1 << 14, .tile_z = 1 << 11};
  }
};

namespace detail {

inline constexpr std::size_t rect_alignment = 4, largest_element = 16;
// A call's packets must fit the engine's ring of 1 MiB, at 52 bytes each.
inline constexpr std::uint64_t most_packets = 16384;
// The call adds the x offset to the width in 32 bits.
inline constexpr std::size_t widest_call = INT32_MAX;

constexpr std::size_t divided_up(std::size_t a, std::uint64_t b) {
  return static_cast<std::size_t>((a - 1) / b + 1);
}

// The x offset of a call that starts here.
constexpr std::size_t skew_of(layout side) { return side.offset % rect_alignment; }

// One call takes every `rows`-th row of every `slices`-th slice.
struct interleave {
  std::size_t rows = 1, slices = 1;
};

// Whether the call accepts the pitch of rows that are so far apart.
constexpr bool rows_fit(layout side, std::size_t width, std::size_t apart) {
  const bool rows_start_alike = (side.pitch.row | side.pitch.slice) % rect_alignment == 0;
  const std::size_t largest_skew = rows_start_alike ? skew_of(side) : rect_alignment - 1;
  const std::size_t pitch = apart * side.pitch.row;
  return pitch % rect_alignment == 0 && pitch >= largest_skew + width;
}

constexpr bool slices_fit(layout side, std::size_t height, interleave apart) {
  const std::size_t pitch = apart.slices * side.pitch.slice;
  return pitch % rect_alignment == 0 &&
         pitch / (apart.rows * side.pitch.row) >= divided_up(height, apart.rows);
}

constexpr interleave least_interleave(const copy_plan& plan) {
  const auto& [region, from, to] = plan;
  interleave apart;
  while (region.height > 1 && apart.rows < rect_alignment &&
         !(rows_fit(from, region.width, apart.rows) && rows_fit(to, region.width, apart.rows)))
    apart.rows *= 2;
  while (region.depth > 1 && apart.slices < rect_alignment &&
         !(slices_fit(from, region.height, apart) && slices_fit(to, region.height, apart)))
    apart.slices *= 2;
  return apart;
}

// The call that starts at the given row and slice.
constexpr copy_plan interleaved_call(const copy_plan& plan, interleave apart, byte_origin first) {
  const byte_region region{plan.region.width, divided_up(plan.region.height - first.y, apart.rows),
                           divided_up(plan.region.depth - first.z, apart.slices)};
  const auto thinned = [&](layout side) {
    byte_pitch pitch{apart.rows * side.pitch.row, apart.slices * side.pitch.slice};
    // The call checks the pitches of unit axes too. A lone row's must hold the row and any x offset.
    if (region.depth == 1) pitch.slice = 0;
    if (region.depth == 1 && region.height == 1)
      pitch.row = divided_up(region.width + rect_alignment - 1, rect_alignment) * rect_alignment;
    return layout{side.advanced(first).offset, pitch};
  };
  return {region, thinned(plan.source), thinned(plan.destination)};
}

// No call of the plan has smaller elements.
constexpr std::size_t element_size(const copy_plan& plan) {
  const auto sizes = [](layout side) { return skew_of(side) | side.pitch.row | side.pitch.slice; };
  const std::size_t all = plan.region.width | sizes(plan.source) | sizes(plan.destination);
  return std::size_t{1} << std::countr_zero(all | largest_element);
}

enum class axis { x, y, z };

// Nothing if the interleaved calls are within the engine's limits.
constexpr std::optional<axis> axis_to_halve(const copy_plan& plan, interleave apart, const limits& engine) {
  const auto& [region, from, to] = plan;
  const std::size_t element = element_size(plan);
  const std::uint64_t row_pitch = std::uint64_t{apart.rows} * std::max(from.pitch.row, to.pitch.row);
  const std::uint64_t slice_pitch = std::uint64_t{apart.slices} * std::max(from.pitch.slice, to.pitch.slice);

  // In 2D the runtime treats rows as slices when their pitch in bytes is beyond the limit.
  const bool rows_as_slices = region.depth == 1 && row_pitch > engine.pitch;
  const std::uint64_t longest_row_pitch = rows_as_slices ? engine.slice : engine.pitch;
  if (row_pitch / element > longest_row_pitch || slice_pitch / element > engine.slice) {
    // A pitch counts until its axis is gone, and the shorter one goes in fewer calls.
    return region.depth > 1 && region.depth <= region.height ? axis::z : axis::y;
  }
  if (region.width > widest_call) return axis::x;

  const std::uint64_t tile_height = rows_as_slices ? engine.tile_z : engine.tile_xy;
  // One tile more in x, for a last few bytes that take a smaller element.
  const std::array<std::uint64_t, 3> tiles{divided_up(region.width / element, engine.tile_xy) + 1,
                                           divided_up(divided_up(region.height, apart.rows), tile_height),
                                           divided_up(divided_up(region.depth, apart.slices), engine.tile_z)};
  if (tiles[0] * tiles[1] * tiles[2] <= most_packets) return std::nullopt;
  return static_cast<axis>(std::ranges::max_element(tiles) - tiles.begin());
}

constexpr std::array<copy_plan, 2> halves(const copy_plan& plan, axis along) {
  const auto cut = static_cast<std::size_t>(along);
  std::size_t first[] = {plan.region.width, plan.region.height, plan.region.depth};
  std::size_t second[] = {plan.region.width, plan.region.height, plan.region.depth};
  std::size_t middle[3] = {};
  first[cut] /= 2;
  second[cut] -= first[cut];
  middle[cut] = first[cut];
  const byte_origin start = byte_origin::from(middle);
  return {
      plan_copy(byte_region::from(first), plan.source, plan.destination),
      plan_copy(byte_region::from(second), plan.source.advanced(start), plan.destination.advanced(start))};
}

}  // namespace detail

// Calls `submit(call)` until it returns false, and then returns false. The offsets of the plan and of each
// call are addresses; a call's base is its address rounded down to 4, and its x offset the remainder.
constexpr bool for_each_rect_call(const copy_plan& plan, const limits& engine, const auto& submit) {
  const detail::interleave apart = detail::least_interleave(plan);
  if (const auto too_long = detail::axis_to_halve(plan, apart, engine)) {
    const auto [first, second] = detail::halves(plan, *too_long);
    return for_each_rect_call(first, engine, submit) && for_each_rect_call(second, engine, submit);
  }
  for (std::size_t z = 0; z < std::min(apart.slices, plan.region.depth); ++z)
    for (std::size_t y = 0; y < std::min(apart.rows, plan.region.height); ++y)
      if (!submit(detail::interleaved_call(plan, apart, {0, y, z}))) return false;
  return true;
}

// The same with one call for each row, for an engine that has only the linear call.
constexpr bool for_each_row(const copy_plan& plan, const auto& submit) {
  for (std::size_t z = 0; z < plan.region.depth; ++z) {
    for (std::size_t y = 0; y < plan.region.height; ++y) {
      const byte_origin start{0, y, z};
      if (!submit(
              plan_copy({plan.region.width}, plan.source.advanced(start), plan.destination.advanced(start))))
        return false;
    }
  }
  return true;
}

}  // namespace hsa
CLTX_END_NAMESPACE
