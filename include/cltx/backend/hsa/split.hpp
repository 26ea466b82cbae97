// Cuts a plan into calls that hsa_amd_memory_async_copy_rect accepts. Needs no HSA header.
//
// The call wants bases and pitches that are multiples of 4, but takes any x offset and width. Every fourth
// row of any plan has such a pitch, with room for the misalignment in the x offset, so interleaving rows and
// slices covers a 2D copy in at most 4 calls and a 3D one in 16.
#pragma once

#include <cltx/plan.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE
namespace hsa {

// Of one packet, in elements: the largest power of two up to 16 that divides the sizes and offsets.
struct limits {
  std::uint64_t pitch, slice, tile_xy, tile_z;

  // `generation` is 9 for gfx90a, 11 for gfx1100.
  static constexpr limits of(int generation) {
    if (generation >= 12) return {1 << 16, std::uint64_t{1} << 32, 1 << 16, 1 << 14};
    return {1 << 19, 1 << 28, 1 << 14, 1 << 11};
  }
};

// A call's packets must fit the engine's ring of 1 MiB, at 52 bytes each.
inline constexpr std::uint64_t most_packets = 16384;

namespace detail {

constexpr std::uint64_t divided_up(std::uint64_t a, std::uint64_t b) { return (a - 1) / b + 1; }

// How many rows (or slices) apart the rows (or slices) of one call are.
constexpr std::size_t least_interleave(auto suffices) {
  std::size_t factor = 1;
  while (factor < 4 && !(suffices(factor, &copy_plan::source) && suffices(factor, &copy_plan::destination)))
    factor *= 2;
  return factor;
}

// The plan, with pitches that no longer count on the unit axes made valid for the call.
constexpr copy_plan with_unit_pitches(copy_plan plan) {
  for (layout* side : {&plan.source, &plan.destination}) {
    if (plan.region.height == 1 && plan.region.depth == 1) side->pitch.row = (plan.region.width + 6) / 4 * 4;
    if (plan.region.depth == 1) side->pitch.slice = 0;
  }
  return plan;
}

}  // namespace detail

// Calls `submit(call)` until it returns false, and then returns false. The offsets of the plan and of each
// call are addresses; a call's base is its address rounded down to 4, and its x offset the remainder.
constexpr bool for_each_rect_call(const copy_plan& plan, const limits& engine, auto& submit) {
  const std::size_t width = plan.region.width, height = plan.region.height, depth = plan.region.depth;
  const auto of_both = [&](auto value) {
    return std::max<std::uint64_t>(value(plan.source), value(plan.destination));
  };
  const auto sizes = [](const layout& side) { return side.offset % 4 | side.pitch.row | side.pitch.slice; };

  const std::size_t rows_apart =
      height == 1 ? 1 : detail::least_interleave([&](std::size_t factor, auto side) {
        const auto [start, pitch] = plan.*side;
        const std::size_t skew = (pitch.row | pitch.slice) % 4 == 0 ? start % 4 : 3;
        return factor * pitch.row % 4 == 0 && factor * pitch.row >= skew + width;
      });
  const std::uint64_t rows = detail::divided_up(height, rows_apart);
  const std::size_t slices_apart =
      depth == 1 ? 1 : detail::least_interleave([&](std::size_t factor, auto side) {
        const byte_pitch pitch = (plan.*side).pitch;
        return factor * pitch.slice % 4 == 0 && factor * pitch.slice / (rows_apart * pitch.row) >= rows;
      });

  const std::uint64_t element =
      std::uint64_t{1} << std::countr_zero(width | sizes(plan.source) | sizes(plan.destination) | 16);
  const std::uint64_t row_pitch = rows_apart * of_both([](const layout& side) { return side.pitch.row; });
  const std::uint64_t slice_pitch =
      slices_apart * of_both([](const layout& side) { return side.pitch.slice; });
  // In 2D the runtime treats rows as slices when their pitch in bytes is beyond the limit.
  const bool rows_as_slices = depth == 1 && row_pitch > engine.pitch;
  const bool in_reach = rows_as_slices
                            ? row_pitch / element <= engine.slice
                            : row_pitch / element <= engine.pitch && slice_pitch / element <= engine.slice;
  // One tile more in x, for a last few bytes that take a smaller element.
  const std::uint64_t tiles[] = {detail::divided_up(width / element, engine.tile_xy) + 1,
                                 detail::divided_up(rows, rows_as_slices ? engine.tile_z : engine.tile_xy),
                                 detail::divided_up(detail::divided_up(depth, slices_apart), engine.tile_z)};

  if (in_reach && tiles[0] * tiles[1] * tiles[2] <= most_packets && width <= INT32_MAX) {
    for (std::size_t z = 0; z < std::min(slices_apart, depth); ++z) {
      for (std::size_t y = 0; y < std::min(rows_apart, height); ++y) {
        const auto thinned = [&](const layout& side) {
          return layout{side.advanced({0, y, z}).offset,
                        {rows_apart * side.pitch.row, slices_apart * side.pitch.slice}};
        };
        const byte_region region{width, (height - y - 1) / rows_apart + 1,
                                 (depth - z - 1) / slices_apart + 1};
        if (!submit(detail::with_unit_pitches({region, thinned(plan.source), thinned(plan.destination)})))
          return false;
      }
    }
    return true;
  }

  // Halve an axis. Out of reach, that is the shorter of the two outer ones, until it is gone.
  std::size_t extent[] = {width, height, depth}, start[3] = {};
  const std::size_t fullest =
      width > INT32_MAX ? 0 : static_cast<std::size_t>(std::ranges::max_element(tiles) - tiles);
  const std::size_t axis = in_reach ? fullest : depth > 1 && depth <= height ? 2 : 1;
  const std::size_t length = extent[axis], half = length / 2;
  const auto split = [&](std::size_t first, std::size_t count) {
    start[axis] = first, extent[axis] = count;
    return for_each_rect_call(
        plan_copy(byte_region::from(extent), plan.source.advanced(byte_origin::from(start)),
                  plan.destination.advanced(byte_origin::from(start))),
        engine, submit);
  };
  return split(0, half) && split(half, length - half);
}

}  // namespace hsa
CLTX_END_NAMESPACE
