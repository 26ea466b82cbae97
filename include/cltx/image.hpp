// Image coordinates. Everything here is in the API's order, where a 1D array's second axis counts layers.
#pragma once

#include <cltx/facts.hpp>
#include <cltx/format.hpp>
#include <cltx/geometry.hpp>

#include <cstddef>
#include <limits>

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

// In bytes: what the facts say, or else what the format implies. 0 if neither tells.
CLTX_INLINE constexpr std::size_t pixel_size_of(const image_like auto& image) {
  if (image.pixel_size != 0) [[likely]]
    return detail::to_size(image.pixel_size);
  return pixel_size(image.format);
}

// Each level halves a size, down to 1. Layers are not halved.
constexpr std::size_t size_at_level(std::size_t size, std::size_t level) {
  if (level == 0 || size == 0) return size;
  if (level >= std::numeric_limits<std::size_t>::digits || size >> level == 0) return 1;
  return size >> level;
}

// Empty if the facts lack a size that the image's type has.
constexpr pixel_region extent_of(const image_like auto& image, std::size_t level = 0) {
  const auto shrunk = [level](const auto& size) { return size_at_level(detail::to_size(size), level); };
  const std::size_t layers = detail::to_size(image.layers);
  switch (detail::type_of(image.memory)) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {shrunk(image.width), layers};
    case CL_MEM_OBJECT_IMAGE2D: return {shrunk(image.width), shrunk(image.height)};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: return {shrunk(image.width), shrunk(image.height), layers};
    case CL_MEM_OBJECT_IMAGE3D: return {shrunk(image.width), shrunk(image.height), shrunk(image.depth)};
    default: return {shrunk(image.width)};
  }
}

// The steps along the second and third axes of `extent`, from a row and a slice pitch of which either may be
// 0. A 1D array's layers are one row high and step by the slice pitch.
constexpr byte_pitch axis_steps(cl_mem_object_type type, byte_pitch given, byte_region extent) {
  if (!has_slices(type)) given.slice = 0;
  if (type != CL_MEM_OBJECT_IMAGE1D_ARRAY) return given.resolved(extent);
  const std::size_t layer_step = given.resolved({extent.width}).slice;
  return byte_pitch{layer_step}.resolved(extent);
}

CLTX_END_NAMESPACE
