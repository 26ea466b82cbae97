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

// The widest load or store, in bytes.
inline constexpr std::size_t unit_size = 16;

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

using grid = std::array<std::size_t, 3>;  // along the units of a row, the rows and the slices

constexpr std::size_t divided_up(std::size_t total, std::size_t each) { return (total - 1) / each + 1; }

// How many rows one lane gains from taking.
constexpr std::size_t most_rows_per_lane(kernel which, std::size_t units_in_row) {
  constexpr std::size_t short_row_units = 64;  // a lane's share of such a row is too little to start it for
  constexpr std::size_t short_rows_per_lane = 16;
  constexpr std::size_t rows_in_flight = 4;  // of the aligned kernels
  if (units_in_row < short_row_units) return short_rows_per_lane;
  if (which == kernel::copy_shifted || which == kernel::fill) return 1;
  return rows_in_flight;
}

// Once there are lanes enough to fill a large GPU, each takes several rows, or else several units of one row,
// which spreads the cost of starting it.
constexpr grid lanes_wanted(kernel which, byte_region region, std::size_t units_in_row) {
  constexpr std::size_t lanes_of_a_large_gpu = std::size_t{1} << 17;
  constexpr std::size_t enough_for_a_lane = 4;
  const std::size_t units = units_in_row * region.height * region.depth;
  const std::size_t share = std::bit_floor(units / lanes_of_a_large_gpu + 1);
  const std::size_t rows_per_lane =
      std::min({share, most_rows_per_lane(which, units_in_row), std::bit_floor(region.height)});
  const std::size_t units_per_lane =
      rows_per_lane >= enough_for_a_lane ? 1 : std::min(share, enough_for_a_lane);
  grid wanted{divided_up(units_in_row, units_per_lane), divided_up(region.height, rows_per_lane),
              region.depth};
  // A lane of the fill kernel keeps one unit of the tile, so its steps must be whole tiles.
  if (which == kernel::fill) wanted[0] = std::max(wanted[0], fill_pattern::max_size / unit_size);
  return wanted;
}

// A group's lanes as a box whose sides are powers of two, as wide as it can be.
constexpr grid box_of_group(grid wanted) {
  const std::size_t across = std::bit_ceil(std::min(wanted[0], group_size));
  const std::size_t down = std::bit_ceil(std::min(wanted[1], group_size / across));
  return {across, down, group_size / across / down};
}

constexpr launch make_launch(kernel which, const copy_plan& plan, std::size_t units_in_row) {
  constexpr std::size_t most_groups = 65535;  // along one axis, on NVIDIA's GPUs; the kernels loop beyond it
  const auto& [region, from, to] = plan;
  const grid wanted = lanes_wanted(which, region, units_in_row);
  const grid box = box_of_group(wanted);
  launch made{which,
              {.width = region.width,
               .height = region.height,
               .depth = region.depth,
               .from_offset = from.offset,
               .from_row = from.pitch.row,
               .from_slice = from.pitch.slice,
               .to_offset = to.offset,
               .to_row = to.pitch.row,
               .to_slice = to.pitch.slice,
               .x_bits = static_cast<std::uint64_t>(std::countr_zero(box[0])),
               .y_bits = static_cast<std::uint64_t>(std::countr_zero(box[1]))}};
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    made.groups[axis] = std::min(divided_up(wanted[axis], box[axis]), most_groups);
    made.shape.steps[axis] = made.groups[axis] * box[axis];
  }
  return made;
}

// The aligned units that a row of the destination can reach into.
constexpr std::size_t units_reached(std::size_t width, layout to) {
  const bool rows_start_alike = (to.pitch.row | to.pitch.slice) % unit_size == 0;
  const std::size_t lead = rows_start_alike ? to.offset % unit_size : unit_size - 1;
  return divided_up(lead + width, unit_size);
}

// The largest power of two, up to a unit, that divides every offset and size.
constexpr std::size_t element_size(const copy_plan& plan) {
  std::size_t all = plan.region.width | unit_size;
  for (const layout& side : {plan.source, plan.destination})
    all |= side.offset | side.pitch.row | side.pitch.slice;
  return std::size_t{1} << std::countr_zero(all);
}

// The shifting kernel moves the ends of a row byte by byte, so the row must be mostly middle.
constexpr bool gains_from_shifting(byte_region region, std::size_t element) {
  constexpr std::size_t word_size = 4;
  constexpr std::size_t least_width_against_bytes = 256;
  constexpr std::size_t least_width_against_words = 4096;
  if (element < word_size) return region.width >= least_width_against_bytes;
  return element < unit_size && region.height == 1 && region.width >= least_width_against_words;
}

}  // namespace detail

// The start that the kernels need for memory at any address. The bytes in between are added to the offset.
inline void* aligned_start(const void* memory, layout& at) {
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  const std::size_t excess = address % unit_size;
  at.offset += excess;
  return reinterpret_cast<void*>(address - excess);
}

// The plan must not be empty.
constexpr launch launch_for(const copy_plan& plan) {
  const std::size_t element = detail::element_size(plan), width = plan.region.width;
  if (detail::gains_from_shifting(plan.region, element))
    return detail::make_launch(kernel::copy_shifted, plan, detail::units_reached(width, plan.destination));
  const auto aligned_copy = static_cast<kernel>(std::countr_zero(element));  // they are listed by size
  return detail::make_launch(aligned_copy, plan, width / element);
}

// Whether each byte's value follows from its offset alone, as the fill kernel needs.
constexpr bool can_fill(const fill_plan& plan) {
  const std::size_t period = plan.pattern.size();
  return std::has_single_bit(period) &&
         (plan.destination.pitch.row | plan.destination.pitch.slice) % period == 0;
}

constexpr launch launch_for(const fill_plan& plan) {
  launch made = detail::make_launch(kernel::fill, {plan.region, {}, plan.destination},
                                    detail::units_reached(plan.region.width, plan.destination));
  for (std::size_t i = 0; i < made.tile.size(); ++i)
    made.tile[(plan.destination.offset + i) % made.tile.size()] = plan.pattern.data()[i];
  return made;
}

}  // namespace blit
CLTX_END_NAMESPACE
