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

// 0 if the facts give neither a root nor an id.
CLTX_INLINE constexpr std::uintptr_t storage_of(const placed auto& memory) {
  const std::uintptr_t root = identity(memory.root);
  return root != 0 ? root : identity(memory.id);
}

constexpr storage_range buffer_range(const placed auto& buffer, layout at, byte_region region) {
  return {storage_of(buffer), 0, {{detail::to_size(buffer.offset) + at.offset, at.pitch}, region}};
}

// An image whose layout is unknown is compared only with itself, as if each level were packed.
constexpr storage_range image_range(const image_like auto& image, const std::size_t* origin,
                                    pixel_region region) {
  const cl_mem_object_type type = detail::type_of(image.memory);
  const std::size_t level = mip_level(image, origin);
  const pixel_block pixel = block_of(image);
  const bool linear = image.mip_levels <= 1 && (image.row_pitch != 0 || type == CL_MEM_OBJECT_IMAGE1D_BUFFER);
  byte_pitch stored = {};
  if (linear) stored = {detail::to_size(image.row_pitch), detail::to_size(image.slice_pitch)};
  const byte_pitch steps = axis_steps(type, stored, in_bytes(extent_of(image, level), pixel));
  const layout at = layout{0, steps}.advanced(in_bytes(position(type, origin), pixel));
  if (linear) return buffer_range(image.memory, at, in_bytes(region, pixel));
  return {identity(image.memory.id), level, {at, in_bytes(region, pixel)}};
}

CLTX_END_NAMESPACE
