// Bytes named by the storage that holds them, so that aliases compare: a parent and its sub-buffers, a buffer
// and the images made from it.
#pragma once

#include <cltx/image.hpp>
#include <cltx/overlap.hpp>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE

struct storage_range {
  std::uintptr_t storage = 0;
  std::size_t level = 0;
  footprint bytes = {};
};

constexpr bool overlaps(const storage_range& a, const storage_range& b) {
  return a.storage == b.storage && a.level == b.level && overlaps(a.bytes, b.bytes);
}

constexpr std::uintptr_t storage_of(const placed auto& memory) {
  return memory.root != 0 ? memory.root : memory.id;
}

constexpr storage_range buffer_range(const placed auto& buffer, layout at, byte_region region) {
  return {storage_of(buffer), 0, {{buffer.offset + at.offset, at.pitch}, region}};
}

// An image whose layout is unknown is compared only with itself, as if each level were packed.
constexpr storage_range image_range(const image_like auto& image, const std::size_t* origin,
                                    pixel_region region) {
  const cl_mem_object_type type = image.memory.type;
  const std::size_t level = mip_level(image, origin);
  const bool linear = image.mip_levels <= 1 && (image.row_pitch != 0 || type == CL_MEM_OBJECT_IMAGE1D_BUFFER);
  const byte_pitch steps =
      axis_steps(type, linear ? byte_pitch{image.row_pitch, image.slice_pitch} : byte_pitch{},
                 in_bytes(extent_of(image, level), image.pixel_size));
  const layout at = layout{0, steps}.advanced(in_bytes(position(type, origin), image.pixel_size));
  if (linear) return buffer_range(image.memory, at, in_bytes(region, image.pixel_size));
  return {image.memory.id, level, {at, in_bytes(region, image.pixel_size)}};
}

CLTX_END_NAMESPACE
