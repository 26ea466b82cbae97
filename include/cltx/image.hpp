// Image coordinates. Everything here is in the API's order, where a 1D array's second axis counts layers.
#pragma once

#include <cltx/facts.hpp>
#include <cltx/format.hpp>
#include <cltx/geometry.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE

// How many elements of an origin or region the type uses; 0 if it is not an image type.
constexpr std::size_t axis_count(cl_mem_object_type type) {
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: return 1;
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
    case CL_MEM_OBJECT_IMAGE2D: return 2;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
    case CL_MEM_OBJECT_IMAGE3D: return 3;
    default: return 0;
  }
}

constexpr bool has_slices(cl_mem_object_type type) {
  return axis_count(type) == 3 || type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

// The level follows the last axis, so it may be origin[3], which only callers with a mipmapped image provide.
constexpr std::size_t mip_level(const image_like auto& image, const std::size_t* origin) {
  return image.mip_levels > 1 ? origin[axis_count(detail::type_of(image.memory))] : 0;
}

// The origin without its mip level.
constexpr pixel_origin position(cl_mem_object_type type, const std::size_t* origin) {
  pixel_origin at{origin[0]};
  if (axis_count(type) > 1) at.y = origin[1];
  if (axis_count(type) > 2) at.z = origin[2];
  return at;
}

// From the format, or else one pixel of the size that the facts give. It has 0 bytes if neither tells.
CLTX_INLINE constexpr pixel_block block_of(const image_like auto& image) {
  if (image.pixel_size != 0 && !pixels_share_bytes(image.format)) [[likely]]
    return {1, detail::to_size(image.pixel_size)};
  return block_of_format(image.format);
}

// Where a runtime waives image.partial_block, an origin rounds down and a width up, which stays within the
// row.
CLTX_INLINE constexpr byte_origin in_bytes(pixel_origin at, pixel_block block) {
  if (block.pixels == 1) [[likely]]
    return in_bytes(at, block.bytes);
  return {at.x * block.bytes / block.pixels, at.y, at.z};
}

CLTX_INLINE constexpr byte_region in_bytes(pixel_region extent, pixel_block block) {
  if (block.pixels == 1) [[likely]]
    return in_bytes(extent, block.bytes);
  return {(extent.width * block.bytes + block.pixels - 1) / block.pixels, extent.height, extent.depth};
}

// The bytes of an image command's region.
CLTX_INLINE constexpr byte_region bytes_of(const image_like auto& image, const std::size_t* region) {
  return in_bytes(pixel_region::from(region), block_of(image));
}

// The size of mip level 0. Empty if the facts lack a size that the image's type has.
CLTX_INLINE constexpr pixel_region extent_of(const image_like auto& image) {
  using detail::to_size;
  const cl_mem_object_type type = detail::type_of(image.memory);
  const std::size_t width = to_size(image.width);
  if (type == CL_MEM_OBJECT_IMAGE2D) return {width, to_size(image.height)};
  if (type == CL_MEM_OBJECT_IMAGE3D) return {width, to_size(image.height), to_size(image.depth)};
  if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) return {width, to_size(image.height), to_size(image.layers)};
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return {width, to_size(image.layers)};
  return {width};
}

namespace detail {

// Each level halves a size, down to 1. Layers are not halved.
CLTX_OUTLINE constexpr pixel_region shrunk(cl_mem_object_type type, pixel_region extent, std::size_t level) {
  const auto halve = [level](std::size_t& size) {
    for (std::size_t done = 0; done < level && size > 1; ++done) size /= 2;
  };
  halve(extent.width);
  if (type != CL_MEM_OBJECT_IMAGE1D_ARRAY) halve(extent.height);
  if (type != CL_MEM_OBJECT_IMAGE2D_ARRAY) halve(extent.depth);
  return extent;
}

}  // namespace detail

CLTX_INLINE constexpr pixel_region extent_of(const image_like auto& image, std::size_t level) {
  if (level == 0) [[likely]]
    return extent_of(image);
  return detail::shrunk(detail::type_of(image.memory), extent_of(image), level);
}

// The steps along the second and third axes of `extent`, from a row and a slice pitch of which either may be
// 0. A 1D array's layers are one row high and step by the slice pitch.
CLTX_INLINE constexpr byte_pitch axis_steps(cl_mem_object_type type, byte_pitch given, byte_region extent) {
  if (!has_slices(type)) given.slice = 0;
  if (type != CL_MEM_OBJECT_IMAGE1D_ARRAY) return given.resolved(extent);
  const std::size_t layer_step = given.resolved({extent.width}).slice;
  return byte_pitch{layer_step}.resolved(extent);
}

CLTX_END_NAMESPACE
