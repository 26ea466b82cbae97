// The facts under their C++ names, and the concepts that let a rule take any struct with the members it
// reads.
#pragma once

#include <cltx/facts.h>

#include <concepts>
#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE

using queue_facts = cltx_queue_facts;
using memory_facts = cltx_memory_facts;
using image_facts = cltx_image_facts;
using event_facts = cltx_event_facts;
using allocation_facts = cltx_allocation_facts;
using command_buffer_facts = cltx_command_buffer_facts;

template <class T>
concept in_context = requires(const T& object) {
  { object.context } -> std::equality_comparable;
};

template <class T>
concept sized = requires(const T& memory) {
  { memory.size } -> std::convertible_to<std::size_t>;
};

template <class T>
concept typed = requires(const T& memory) {
  { memory.type } -> std::convertible_to<cl_mem_object_type>;
};

template <class T>
concept flagged = requires(const T& memory) {
  { memory.flags } -> std::convertible_to<cl_mem_flags>;
};

template <class T>
concept placed = requires(const T& memory) {
  { memory.id } -> std::convertible_to<std::uintptr_t>;
  { memory.root } -> std::convertible_to<std::uintptr_t>;
  { memory.offset } -> std::convertible_to<std::size_t>;
};

template <class T>
concept memory_like = in_context<T> && sized<T> && typed<T> && flagged<T> && placed<T>;

template <class T>
concept queue_like = in_context<T> && requires(const T& q) {
  queue_facts{0,
              0,
              q.base_alignment_bytes,
              q.max_allocation,
              q.api_version,
              q.images,
              q.svm,
              q.system_svm,
              q.invalid,
              q.on_device,
              q.device_unavailable,
              q.waived};
};

template <class T>
concept image_like = memory_like<decltype(T::memory)> && requires(const T& i) {
  image_facts{{},
              i.format,
              i.pixel_size,
              i.width,
              i.height,
              i.depth,
              i.layers,
              i.mip_levels,
              i.samples,
              i.buffer,
              i.row_pitch,
              i.slice_pitch,
              i.size_unsupported,
              i.format_unsupported};
};

inline std::uintptr_t identity(const void* object) { return reinterpret_cast<std::uintptr_t>(object); }

CLTX_END_NAMESPACE
