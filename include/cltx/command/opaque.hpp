// For a runtime whose images have no address: it copies them with its own API, through packed staging memory.
#pragma once

#include <cltx/command/lower.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

CLTX_BEGIN_NAMESPACE

// The origin as the application gave it, in the axes of the command's region. A mip level follows the last
// axis.
template <class Memory>
constexpr std::array<std::size_t, 4> api_origin(const image_side<Memory>& side) {
  std::array<std::size_t, 4> origin{side.origin.x, side.origin.y, side.origin.z};
  if (side.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) origin = {side.origin.x, side.origin.z};
  origin[axis_count(side.type)] = side.level;
  return origin;
}

// The region as the application gave it, in pixels.
template <class Memory>
constexpr std::array<std::size_t, 3> api_region(const image_side<Memory>& side) {
  if (side.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return {side.region.width, side.region.depth, 1};
  return {side.region.width, side.region.height, side.region.depth};
}

// The same bytes in `buffer`, from which this 1D image was made.
template <class Memory>
constexpr buffer_side<Memory> as_buffer(const image_side<Memory>& side, std::type_identity_t<Memory> buffer) {
  return {.memory = buffer,
          .at = {in_bytes(side.origin, side.block).x},
          .whole = false};  // it may be larger than the image
}

namespace detail {
constexpr layout staged_layout(const auto& side) {
  if constexpr (requires { side.level; })
    return {};
  else
    return side.at;
}
}  // namespace detail

// As `lower`, but an image's side is staging memory that holds just the region, packed: region.volume()
// bytes.
template <class Source, class Destination>
constexpr copy_plan lower_staged(const copy_command<Source, Destination>& command) {
  return plan_copy(command.region, detail::staged_layout(command.source),
                   detail::staged_layout(command.destination));
}

template <class Memory>
fill_plan lower_staged(const fill_command<image_side<Memory>, fill_color>& command) {
  return plan_fill(command.region, {}, pack_color(command.value));
}

CLTX_END_NAMESPACE
