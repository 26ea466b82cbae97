// For a runtime whose images have no address: it copies them with its own API, through packed staging memory.
#pragma once

#include <cltx/command/lower.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

CLTX_BEGIN_NAMESPACE

// The origin in the axes of the command's region, without the mip level.
template <class Memory>
constexpr std::array<std::size_t, 3> api_position(const image_side<Memory>& side) {
  if (side.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return {side.origin.x, side.origin.z, 0};
  return {side.origin.x, side.origin.y, side.origin.z};
}

// The origin as the application gave it: a mip level follows the last axis.
template <class Memory>
constexpr std::array<std::size_t, 4> api_origin(const image_side<Memory>& side) {
  const auto [x, y, z] = api_position(side);
  std::array<std::size_t, 4> origin{x, y, z};
  origin[axis_count(side.type)] = side.level;
  return origin;
}

// The region as the application gave it, in pixels.
template <class Memory>
constexpr std::array<std::size_t, 3> api_region(const image_side<Memory>& side) {
  if (side.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return {side.region.width, side.region.depth, 1};
  return {side.region.width, side.region.height, side.region.depth};
}

// These two give a buffer's or the host's side to a routine that takes a rect as the API does. Its pitches
// are those of the layout.

constexpr std::array<std::size_t, 3> api_position(layout at) { return {at.offset, 0, 0}; }

constexpr std::array<std::size_t, 3> api_region(byte_region region) {
  return {region.width, region.height, region.depth};
}

// The same bytes in `buffer`, from which this 1D image was made.
template <class Memory>
constexpr buffer_side<Memory> as_buffer(const image_side<Memory>& side, std::type_identity_t<Memory> buffer) {
  return {.memory = buffer,
          .at = {in_bytes(side.origin, side.block).x},
          .whole = false};  // it may be larger than the image
}

namespace detail {

// Calls visit(side), with a range of its buffer in place of a 1D image that was made from one.
template <class Side>
constexpr auto visit_storage(const Side& side, auto& buffer_of, auto visit) {
  if constexpr (side_of_image<Side>) {
    if (side.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) return visit(as_buffer(side, buffer_of(side.memory)));
  }
  return visit(side);
}

}  // namespace detail

// Returns visit(command), where each CL_MEM_OBJECT_IMAGE1D_BUFFER has become a range of buffer_of(image) and
// a colour for it a pattern. The command keeps its `type`. Other commands and sides arrive as they are.
constexpr auto visit_as_buffers(const auto& command, auto /*buffer_of*/, auto visit) {
  return visit(command);
}

template <class Source, class Destination>
constexpr auto visit_as_buffers(const copy_command<Source, Destination>& copy, auto buffer_of, auto visit) {
  return detail::visit_storage(copy.source, buffer_of, [&](const auto& source) {
    return detail::visit_storage(copy.destination, buffer_of, [&](const auto& destination) {
      const copy_command changed{copy.type, source, destination, copy.region};
      return visit(changed);
    });
  });
}

template <class Memory>
auto visit_as_buffers(const fill_command<image_side<Memory>>& fill, auto buffer_of, auto visit) {
  const image_side<Memory>& image = fill.destination;
  if (image.type != CL_MEM_OBJECT_IMAGE1D_BUFFER) return visit(fill);
  const fill_command<buffer_side<Memory>> changed{fill.type, as_buffer(image, buffer_of(image.memory)),
                                                  fill.region, pack_color(fill.value)};
  return visit(changed);
}

template <class Memory>
constexpr auto visit_as_buffers(const map_command<image_side<Memory>>& map, auto buffer_of, auto visit) {
  return detail::visit_storage(map.side, buffer_of, [&]<class Side>(const Side& side) {
    const map_command<Side> changed{map.type, side, map.region, map.flags, map.range};
    return visit(changed);
  });
}

namespace detail {
template <class Side>
constexpr layout staged_layout(const Side& side) {
  if constexpr (side_of_image<Side>)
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
fill_plan lower_staged(const fill_command<image_side<Memory>>& command) {
  return plan_fill(command.region, {}, pack_color(command.value));
}

CLTX_END_NAMESPACE
