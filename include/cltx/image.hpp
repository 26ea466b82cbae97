// Image coordinates. Everything here is in the API's order, where a 1D array's second axis counts layers.
#pragma once

#include <cltx/facts.hpp>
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
  return image.mip_levels > 1 ? origin[axis_count(image.memory.type)] : 0;
}

// The origin without its mip level.
constexpr pixel_origin position(cl_mem_object_type type, const std::size_t* origin) {
  return {origin[0], axis_count(type) > 1 ? origin[1] : 0, axis_count(type) > 2 ? origin[2] : 0};
}

constexpr pixel_region extent_of(const image_like auto& image, std::size_t level = 0) {
  const auto shrunk = [level](std::size_t size) {
    return level < 8 * sizeof size && size >> level > 0 ? size >> level : 1;
  };
  switch (image.memory.type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {shrunk(image.width), image.layers};
    case CL_MEM_OBJECT_IMAGE2D: return {shrunk(image.width), shrunk(image.height)};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: return {shrunk(image.width), shrunk(image.height), image.layers};
    case CL_MEM_OBJECT_IMAGE3D: return {shrunk(image.width), shrunk(image.height), shrunk(image.depth)};
    default: return {shrunk(image.width)};
  }
}

// The steps along the second and third axes of `extent`, from a row and a slice pitch of which either may be
// 0. A 1D array's layers are one row high and step by the slice pitch.
constexpr byte_pitch axis_steps(cl_mem_object_type type, byte_pitch given, byte_region extent) {
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    return byte_pitch{given.resolved({extent.width}).slice}.resolved(extent);
  return byte_pitch{given.row, has_slices(type) ? given.slice : 0}.resolved(extent);
}

CLTX_END_NAMESPACE
