// The sides of a command, as the layer sorts them.
#pragma once

#include <cltx/command/opaque.hpp>

#include <concepts>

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

}  // namespace layer
