// The three things that one side of a transfer can be. None holds a device address.
#pragma once

#include <cltx/image.hpp>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE

// The application's memory, or SVM. A source is never written through `pointer`.
struct host_side {
  void* pointer = nullptr;
  layout at = {};
  allocation_facts allocation = {};  // for an SVM command, what find_svm answered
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
  std::size_t pixel_size = 0;
  std::size_t level = 0;
  pixel_origin origin = {};
  pixel_region region = {};
  bool whole = false;

  // Where the command's byte region lies, given the row and slice pitch of this level in linear storage.
  [[nodiscard]] constexpr layout at(byte_pitch storage) const {
    const layout first = layout{0, storage}.advanced(in_bytes(origin, pixel_size));
    return {first.offset, type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? byte_pitch{storage.slice} : storage};
  }
};

// The arguments of these three must have passed validation.

constexpr host_side make_host_side(const void* pointer, layout at = {},
                                   const allocation_facts& allocation = {}) {
  return {const_cast<void*>(pointer), at, allocation};
}

template <class Memory>
constexpr buffer_side<Memory> make_buffer_side(Memory memory, const sized auto& facts, layout at,
                                               byte_region region) {
  return {memory, at, region.volume() == facts.size};
}

template <class Memory>
constexpr image_side<Memory> make_image_side(Memory memory, const image_like auto& facts,
                                             const std::size_t* origin, const std::size_t* region) {
  const cl_mem_object_type type = facts.memory.type;
  pixel_origin start = position(type, origin);
  auto extent = pixel_region::from(region);
  const bool whole = facts.mip_levels <= 1 && extent == extent_of(facts);
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    start = {start.x, 0, start.y};
    extent = {extent.width, 1, extent.height};
  }
  return {memory, type, facts.pixel_size, mip_level(facts, origin), start, extent, whole};
}

CLTX_END_NAMESPACE
