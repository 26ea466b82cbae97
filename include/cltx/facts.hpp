// The facts under their C++ names, and the concepts that let a rule take any struct with the members it
// reads.
#pragma once

#include <cltx/facts.h>
#include <cltx/compiler.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

CLTX_BEGIN_NAMESPACE

using queue_facts = cltx_queue_facts;
using memory_facts = cltx_memory_facts;
using image_facts = cltx_image_facts;
using event_facts = cltx_event_facts;
using allocation_facts = cltx_allocation_facts;
using command_buffer_facts = cltx_command_buffer_facts;

// A member may be of any type that can say what cltx needs: cl_bool for a flag, any integer for a number, and
// an integer or a pointer for an identity.

template <class T>
concept flag_member = std::convertible_to<T, bool>;

template <class T>
concept number_member = std::convertible_to<T, std::size_t>;

template <class T>
concept identity_member = std::convertible_to<T, std::uintptr_t> || std::convertible_to<T, const void*>;

// One requirement to a line, so that the compiler's error names the member.

template <class T>
concept in_context = requires(const T& object) {
  { object.context } -> std::equality_comparable;
};

template <class T>
concept sized = requires(const T& memory) {
  { memory.size } -> number_member;
};

template <class T>
concept typed = requires(const T& memory) {
  { memory.type } -> number_member;
};

template <class T>
concept flagged = requires(const T& memory) {
  { memory.flags } -> number_member;
};

template <class T>
concept placed = requires(const T& memory) {
  { memory.id } -> identity_member;
  { memory.root } -> identity_member;
  { memory.offset } -> number_member;
};

template <class T>
concept memory_like = in_context<T> && sized<T> && typed<T> && flagged<T> && placed<T>;

// `waived_ids` is optional.
template <class T>
concept queue_like = in_context<T> && requires(const T& queue) {
  { queue.base_alignment_bytes } -> number_member;
  { queue.max_allocation } -> number_member;
  { queue.api_version } -> number_member;
  { queue.images } -> flag_member;
  { queue.svm } -> flag_member;
  { queue.system_svm } -> flag_member;
  { queue.invalid } -> flag_member;
  { queue.on_device } -> flag_member;
  { queue.device_unavailable } -> flag_member;
  { queue.waived } -> number_member;
};

template <class T>
concept image_like = requires(const T& image) {
  { image.memory };
  { image.format } -> std::convertible_to<cl_image_format>;
  { image.pixel_size } -> number_member;
  { image.width } -> number_member;
  { image.height } -> number_member;
  { image.depth } -> number_member;
  { image.layers } -> number_member;
  { image.mip_levels } -> number_member;
  { image.samples } -> number_member;
  { image.buffer } -> identity_member;
  { image.row_pitch } -> number_member;
  { image.slice_pitch } -> number_member;
  { image.size_unsupported } -> flag_member;
  { image.format_unsupported } -> flag_member;
} && memory_like<decltype(T::memory)>;

// A pointer's identity is its address, which a constant expression knows only if it is null.
constexpr std::uintptr_t identity(const void* object) {
  if (std::is_constant_evaluated() && object == nullptr) return 0;
  return reinterpret_cast<std::uintptr_t>(object);
}

constexpr std::uintptr_t identity(const std::convertible_to<std::uintptr_t> auto& number) {
  return static_cast<std::uintptr_t>(number);
}

namespace detail {

CLTX_INLINE constexpr std::size_t to_size(const number_member auto& number) {
  return static_cast<std::size_t>(number);
}

CLTX_INLINE constexpr cl_mem_object_type type_of(const typed auto& memory) {
  return static_cast<cl_mem_object_type>(memory.type);
}

CLTX_INLINE constexpr cl_mem_flags flags_of(const flagged auto& memory) {
  return static_cast<cl_mem_flags>(memory.flags);
}

CLTX_INLINE constexpr bool share_context(const in_context auto& a, const in_context auto& b) {
  if constexpr (std::integral<decltype(a.context)> || std::integral<decltype(b.context)>)
    return identity(a.context) == identity(b.context);
  else
    return a.context == b.context;
}

}  // namespace detail

CLTX_END_NAMESPACE
