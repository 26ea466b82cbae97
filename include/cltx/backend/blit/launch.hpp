// From a plan to one kernel launch. Buffers must start at a multiple of 16 bytes, on a little-endian device.
#pragma once

#include <cltx/plan.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE
namespace blit {

enum class kernel { copy_1, copy_2, copy_4, copy_8, copy_16, copy_shifted, fill };

inline constexpr std::array kernel_names{"copy_1",  "copy_2",       "copy_4", "copy_8",
                                         "copy_16", "copy_shifted", "fill"};
inline constexpr std::size_t group_size = 256;

// A kernel's second argument, a ulong16.
struct geometry {
  std::uint64_t width, height, depth;
  std::uint64_t from_offset, from_row, from_slice;
  std::uint64_t to_offset, to_row, to_slice;
  std::uint64_t x_bits = 0, y_bits = 0;
  std::uint64_t steps[3] = {};  // how far the whole grid reaches along each axis
  std::uint64_t unused[2] = {};
};

// The arguments are the destination, `shape`, and then the source of a copy or the `tile` of a fill.
struct launch {
  blit::kernel kernel;
  geometry shape;
  std::array<std::size_t, 3> groups = {};  // each of group_size x 1 x 1 work-items
  std::array<std::byte, fill_pattern::max_size> tile = {};
};

namespace detail {

// Once there are lanes enough to fill a large GPU, each takes several rows, or else several units of one row,
// which spreads the cost of starting it.
constexpr launch spread(kernel which, byte_region region, layout from, layout to, std::size_t units,
                        std::size_t least_lanes = 1) {
  constexpr std::size_t most_groups = 65535, enough_lanes = std::size_t{1} << 17;
  const std::size_t share = std::bit_floor(units * region.height * region.depth / enough_lanes + 1);
  const std::size_t most_rows = units < 64 ? 16 : which < kernel::copy_shifted ? 4 : 1;
  const std::size_t rows_per_lane = std::min({share, most_rows, std::bit_floor(region.height)});
  const std::size_t units_per_lane = rows_per_lane >= 4 ? 1 : std::min<std::size_t>(share, 4);
  const std::size_t wanted[] = {std::max(least_lanes, (units - 1) / units_per_lane + 1),
                                (region.height - 1) / rows_per_lane + 1, region.depth};
  launch made{which,
              {region.width, region.height, region.depth, from.offset, from.pitch.row, from.pitch.slice,
               to.offset, to.pitch.row, to.pitch.slice}};
  std::size_t lanes[3] = {};
  for (std::size_t axis = 0, left = group_size; axis < 3; left /= lanes[axis++]) {
    lanes[axis] = axis == 2 ? left : std::bit_ceil(std::min(wanted[axis], left));
    made.groups[axis] = std::min((wanted[axis] - 1) / lanes[axis] + 1, most_groups);
    made.shape.steps[axis] = made.groups[axis] * lanes[axis];
  }
  made.shape.x_bits = static_cast<std::uint64_t>(std::countr_zero(lanes[0]));
  made.shape.y_bits = static_cast<std::uint64_t>(std::countr_zero(lanes[1]));
  return made;
}

// The 16-byte units that a row can reach into.
constexpr std::size_t units_of(std::size_t width, layout to) {
  const std::size_t lead = (to.pitch.row | to.pitch.slice) % 16 == 0 ? to.offset % 16 : 15;
  return (lead + width + 15) / 16;
}

}  // namespace detail

// The plan must not be empty.
constexpr launch launch_for(const copy_plan& plan) {
  const auto& [region, from, to] = plan;
  const std::size_t sizes = region.width | from.offset | from.pitch.row | from.pitch.slice | to.offset |
                            to.pitch.row | to.pitch.slice;
  const int log_alignment = std::countr_zero(sizes | 16);
  // The shifting kernel moves the ends of a row byte by byte, so the row must be mostly middle.
  if ((log_alignment < 2 && region.width >= 256) ||
      (log_alignment < 4 && region.height == 1 && region.width >= 4096))
    return detail::spread(kernel::copy_shifted, region, from, to, detail::units_of(region.width, to));
  return detail::spread(static_cast<kernel>(log_alignment), region, from, to, region.width >> log_alignment);
}

// Whether each byte's value follows from its offset alone, as the fill kernel needs.
constexpr bool can_fill(const fill_plan& plan) {
  const std::size_t period = plan.pattern.size();
  return std::has_single_bit(period) &&
         (plan.destination.pitch.row | plan.destination.pitch.slice) % period == 0;
}

constexpr launch launch_for(const fill_plan& plan) {
  launch made = detail::spread(kernel::fill, plan.region, {}, plan.destination,
                               detail::units_of(plan.region.width, plan.destination), 8);
  for (std::size_t i = 0; i < made.tile.size(); ++i)
    made.tile[(plan.destination.offset + i) % made.tile.size()] = plan.pattern.data()[i];
  return made;
}

}  // namespace blit
CLTX_END_NAMESPACE
