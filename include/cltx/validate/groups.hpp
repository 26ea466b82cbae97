// Runs of rules that several commands apply in the same order. Each honours the queue's waivers.
#pragma once

#include <cltx/access.hpp>
#include <cltx/compiler.hpp>
#include <cltx/validate/checks.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace check {

CLTX_INLINE constexpr violation usable_memory(const queue_like auto& queue, const memory_like auto& memory,
                                              bool right_type, const char* name) {
  CLTX_CHECK(has_type(memory, right_type, name));
  CLTX_CHECK(same_context(queue, memory, name));
  CLTX_CHECK(fits_device(memory, queue.max_allocation, name));
  return {};
}

CLTX_INLINE constexpr violation usable_buffer(const queue_like auto& queue, const memory_like auto& buffer,
                                              const char* name) {
  CLTX_CHECK(usable_memory(queue, buffer, buffer.type == CL_MEM_OBJECT_BUFFER, name));
  CLTX_CHECK(aligned(buffer, queue.base_alignment_bytes, name));
  return {};
}

CLTX_INLINE constexpr violation host_access(const queue_like auto& queue, const flagged auto& memory,
                                            direction way, const char* name) {
  if (way == direction::read) {
    CLTX_CHECK(host_can_read(memory, name));
  } else {
    CLTX_CHECK(host_can_write(memory, name));
    CLTX_CHECK(is_mutable(memory, name));
  }
  return {};
}

constexpr violation map_flags(const queue_like auto& queue, cl_map_flags flags) {
  CLTX_CHECK(known_map_flags(flags));
  CLTX_CHECK(compatible_map_flags(flags));
  return {};
}

constexpr violation map_access(const queue_like auto& queue, const flagged auto& memory, cl_map_flags flags,
                               const char* name) {
  CLTX_CHECK(map_flags(queue, flags));
  if (map_reads(flags)) CLTX_CHECK(host_access(queue, memory, direction::read, name));
  if (map_writes(flags)) CLTX_CHECK(host_access(queue, memory, direction::write, name));
  return {};
}

// `start` is a buffer's offset or an SVM address.
constexpr violation fill_arguments(const queue_like auto& queue, const void* pattern, std::size_t period,
                                   std::uintptr_t start, const char* start_name, std::size_t size) {
  CLTX_CHECK(not_null(pattern, "pattern"));
  CLTX_CHECK(pattern_size(period));
  CLTX_CHECK(require<rule::fill_misaligned>((start & (period - 1)) == 0, start_name, start, period));
  return require<rule::fill_partial_pattern>((size & (period - 1)) == 0, "size", size, period);
}

}  // namespace check
CLTX_END_NAMESPACE
