// The three things that one side of a transfer can be. None holds a device address.
#pragma once

#include <cltx/image.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

CLTX_BEGIN_NAMESPACE

// The application's memory, SVM or USM. A source is never written through `pointer`.
struct host_side {
  void* pointer = nullptr;
  layout at = {};
  allocation_facts allocation = {};  // what find_svm answered, if it was asked
};

template <class Memory = cl_mem>
struct buffer_side {
  Memory memory = {};
  layout at = {};      // from the start of this object, even if it is a sub-buffer
  bool whole = false;  // every byte of the object is covered
};

// Pixel coordinates with layers always on the z axis: a 1D array's (x, layer, 0) arrives as (x, 0, layer).
template <class Memory = cl_mem>
struct image_side {
  Memory memory = {};
  cl_mem_object_type type = 0;
  std::size_t pixel_size = 0;  // 0 if a pixel is no whole number of bytes
  std::size_t level = 0;
  pixel_origin origin = {};
  pixel_region region = {};
  bool whole = false;
  pixel_region extent = {};  // of the whole level
  pixel_block block = {1, pixel_size};

  // Where the command's byte region lies, given the row and slice pitch of this level in linear storage. A
  // pitch of 0 means that the level is packed.
  [[nodiscard]] constexpr layout at(byte_pitch storage) const {
    const layout first =
        layout{0, storage.resolved(in_bytes(extent, block))}.advanced(in_bytes(origin, block));
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return {first.offset, {first.pitch.slice}};
    return first;
  }
};

namespace detail {
template <class Side>
concept side_of_image = requires(Side side) { side.level; };
}  // namespace detail

// The arguments of these three must have passed validation.

constexpr host_side make_host_side(const void* pointer, layout at = {},
                                   const allocation_facts& allocation = {}) {
  return {const_cast<void*>(pointer), at, allocation};
}

template <class Memory>
constexpr buffer_side<Memory> make_buffer_side(Memory memory, const sized auto& facts, layout at,
                                               byte_region region) {
  return {memory, at, region.volume() == detail::to_size(facts.size)};
}

namespace detail {

template <class Memory>
CLTX_INLINE constexpr image_side<Memory> image_side_at(Memory memory, const image_like auto& facts,
                                                       const std::size_t* origin, const std::size_t* region,
                                                       std::size_t level, pixel_block block) {
  const cl_mem_object_type type = type_of(facts.memory);
  const pixel_region covered = pixel_region::from(region), extent = extent_of(facts, level);
  image_side<Memory> side{.memory = memory,
                          .type = type,
                          .pixel_size = block.bytes,
                          .level = level,
                          .origin = position(type, origin),
                          .region = covered,
                          .whole = facts.mip_levels <= 1 && covered == extent,
                          .extent = extent,
                          .block = block};
  if (block.pixels != 1) side.pixel_size = block.bytes % block.pixels == 0 ? block.bytes / block.pixels : 0;
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    std::swap(side.origin.y, side.origin.z);
    std::swap(side.region.height, side.region.depth);
    std::swap(side.extent.height, side.extent.depth);
  }
  return side;
}

template <class Memory>
CLTX_OUTLINE constexpr image_side<Memory> any_image_side(Memory memory, const image_like auto& facts,
                                                         const std::size_t* origin,
                                                         const std::size_t* region) {
  return image_side_at(memory, facts, origin, region, mip_level(facts, origin), block_of(facts));
}

}  // namespace detail

// Out of line, since a copy in each shim would add a kilobyte. The usual image needs no further call.
template <class Memory>
CLTX_OUTLINE constexpr image_side<Memory> make_image_side(Memory memory, const image_like auto& facts,
                                                          const std::size_t* origin,
                                                          const std::size_t* region) {
  if (facts.mip_levels > 1 || facts.pixel_size == 0 || pixels_share_bytes(facts.format)) [[unlikely]]
    return detail::any_image_side(memory, facts, origin, region);
  return detail::image_side_at(memory, facts, origin, region, 0, {1, detail::to_size(facts.pixel_size)});
}

CLTX_END_NAMESPACE
