// The sides of a command, as the layer sorts them and as the driver takes them.
#pragma once

#include <cltx/command/commands.hpp>

#include <array>
#include <concepts>
#include <utility>

namespace layer {

using buffer_side = cltx::buffer_side<>;
using image_side = cltx::image_side<>;

template <class Side>
concept is_host = std::same_as<Side, cltx::host_side>;
template <class Side>
concept is_image = std::same_as<Side, image_side>;
template <class Source, class Destination>
concept buffer_copy =
    !is_image<Source> && !is_image<Destination> && !(is_host<Source> && is_host<Destination>);

// The origin and the region as the API takes them.
struct api_box {
  explicit api_box(const image_side& side)
      : origin{side.origin.x, side.origin.y, side.origin.z},
        region{side.region.width, side.region.height, side.region.depth} {
    if (side.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
      std::swap(origin[1], origin[2]);
      std::swap(region[1], region[2]);
    }
    origin[cltx::axis_count(side.type)] = side.level;
  }

  std::array<std::size_t, 4> origin;
  std::array<std::size_t, 3> region;
};

}  // namespace layer
