// The validators that take origins, regions and pitches, in a form that takes them as typed values. Swapping
// two, or passing pixels for bytes, does not compile.
#pragma once

#include <cltx/validate/buffer.hpp>
#include <cltx/validate/image.hpp>

#include <cstddef>

#include <cltx/validate/check_begin.hpp>

CLTX_BEGIN_NAMESPACE

// One side of a rect command. Either pitch may be 0.
struct rect_place {
  byte_origin origin = {};
  byte_pitch pitch = {};

  // The arguments must be valid for `extent`.
  [[nodiscard]] constexpr layout resolved(byte_region extent) const {
    return layout{0, pitch.resolved(extent)}.advanced(origin);
  }
};

// An origin in an image, with its axes in the API's order and its mip level apart from them.
struct image_place {
  constexpr image_place(pixel_origin at, std::size_t mip_level = 0) : origin{at}, level{mip_level} {}

  pixel_origin origin;
  std::size_t level;
};

namespace detail {

// An origin or a region as the API takes it.
struct api_array {
  std::size_t values[4];

  template <unit Unit>
  constexpr explicit api_array(origin<Unit> at) : values{at.x, at.y, at.z} {}
  template <unit Unit>
  constexpr explicit api_array(region<Unit> extent) : values{extent.width, extent.height, extent.depth} {}
  constexpr api_array(const image_like auto& image, image_place at) : api_array{at.origin} {
    if (image.mip_levels > 1) values[axis_count(type_of(image.memory))] = at.level;
  }
};

// What an api_array loses: the level of an image that has only one, and the element that a level replaces.
constexpr violation check_place(const queue_like auto& queue, const image_like auto& image, image_place at,
                                const char* name) {
  const std::size_t unused_axis = axis_count(type_of(image.memory));
  const std::size_t replaced = api_array{at.origin}.values[unused_axis];
  CLTX_CHECK(require<rule::image_unused_origin>(replaced == 0, name, unused_axis, replaced));
  return check::has_level(image, at.level, name);
}

}  // namespace detail

constexpr violation validate_read_write_buffer_rect(const queue_like auto& queue, direction way,
                                                    const memory_like auto& buffer, rect_place in_buffer,
                                                    rect_place in_host, byte_region region, const void* ptr) {
  const detail::api_array buffer_origin{in_buffer.origin}, host_origin{in_host.origin}, extent{region};
  return validate_read_write_buffer_rect(
      queue, way, buffer, rect_arguments{buffer_origin.values, in_buffer.pitch.row, in_buffer.pitch.slice},
      rect_arguments{host_origin.values, in_host.pitch.row, in_host.pitch.slice}, extent.values, ptr);
}

constexpr violation validate_copy_buffer_rect(const queue_like auto& queue, const memory_like auto& source,
                                              const memory_like auto& destination, rect_place from,
                                              rect_place to, byte_region region) {
  const detail::api_array src_origin{from.origin}, dst_origin{to.origin}, extent{region};
  return validate_copy_buffer_rect(
      queue, source, destination, rect_arguments{src_origin.values, from.pitch.row, from.pitch.slice},
      rect_arguments{dst_origin.values, to.pitch.row, to.pitch.slice}, extent.values);
}

CLTX_INLINE constexpr violation validate_read_write_image(const queue_like auto& queue, direction way,
                                                          const image_like auto& image, image_place at,
                                                          pixel_region region, byte_pitch host_pitch,
                                                          const void* ptr) {
  const detail::api_array origin{image, at}, extent{region};
  CLTX_CHECK(validate_read_write_image(queue, way, image, origin.values, extent.values, host_pitch, ptr));
  return detail::check_place(queue, image, at, "origin");
}

CLTX_INLINE constexpr violation validate_copy_image(const queue_like auto& queue,
                                                    const image_like auto& source,
                                                    const image_like auto& destination, image_place from,
                                                    image_place to, pixel_region region) {
  const detail::api_array src_origin{source, from}, dst_origin{destination, to}, extent{region};
  CLTX_CHECK(
      validate_copy_image(queue, source, destination, src_origin.values, dst_origin.values, extent.values));
  CLTX_CHECK(detail::check_place(queue, source, from, "src_origin"));
  return detail::check_place(queue, destination, to, "dst_origin");
}

constexpr violation validate_copy_image_buffer(const queue_like auto& queue, direction way,
                                               const image_like auto& image, const memory_like auto& buffer,
                                               image_place at, pixel_region region, std::size_t offset) {
  const detail::api_array origin{image, at}, extent{region};
  CLTX_CHECK(validate_copy_image_buffer(queue, way, image, buffer, origin.values, extent.values, offset));
  return detail::check_place(queue, image, at, way == direction::read ? "src_origin" : "dst_origin");
}

CLTX_INLINE constexpr violation validate_fill_image(const queue_like auto& queue,
                                                    const image_like auto& image, const void* fill_color,
                                                    image_place at, pixel_region region) {
  const detail::api_array origin{image, at}, extent{region};
  CLTX_CHECK(validate_fill_image(queue, image, fill_color, origin.values, extent.values));
  return detail::check_place(queue, image, at, "origin");
}

constexpr violation validate_map_image(const queue_like auto& queue, const image_like auto& image,
                                       cl_map_flags flags, image_place at, pixel_region region,
                                       const std::size_t* row_pitch, const std::size_t* slice_pitch) {
  const detail::api_array origin{image, at}, extent{region};
  CLTX_CHECK(validate_map_image(queue, image, flags, origin.values, extent.values, row_pitch, slice_pitch));
  return detail::check_place(queue, image, at, "origin");
}

CLTX_END_NAMESPACE

#include <cltx/validate/check_end.hpp>
