// Runs of rules that several commands apply in the same order. Each honours the queue's waivers.
#pragma once

#include <cltx/access.hpp>
#include <cltx/compiler.hpp>
#include <cltx/validate/checks.hpp>

#include <cstddef>

#include <cltx/validate/check_begin.hpp>

CLTX_BEGIN_NAMESPACE
namespace check {

// For an object that is known to be valid.
CLTX_INLINE constexpr violation reachable(const queue_like auto& queue, const memory_like auto& memory,
                                          const char* name) {
  CLTX_CHECK(same_context(queue, memory, name));
  CLTX_CHECK(fits_device(memory, static_cast<std::uint64_t>(queue.max_allocation), name));
  return {};
}

CLTX_INLINE constexpr bool is_plainly_reachable(const queue_like auto& queue,
                                                const memory_like auto& memory) {
  return !same_context(queue, memory, "") &&
         !fits_device(memory, static_cast<std::uint64_t>(queue.max_allocation), "");
}

CLTX_OUTLINE constexpr violation buffer_rule_by_rule(const queue_like auto& queue,
                                                     const memory_like auto& buffer, const char* name) {
  CLTX_CHECK(is_valid(buffer, name));
  CLTX_CHECK(is_buffer(buffer, name));
  CLTX_CHECK_GROUP(reachable(queue, buffer, name));
  CLTX_CHECK(aligned(buffer, detail::to_size(queue.base_alignment_bytes), name));
  return {};
}

// The usual valid buffer is decided at once, so that no shim holds a copy of every refusal.
CLTX_INLINE constexpr bool is_plain_buffer(const queue_like auto& queue, const memory_like auto& buffer) {
  return detail::type_of(buffer) == CL_MEM_OBJECT_BUFFER && buffer.offset == 0 &&
         is_plainly_reachable(queue, buffer);
}

CLTX_INLINE constexpr violation usable_buffer(const queue_like auto& queue, const memory_like auto& buffer,
                                              const char* name) {
  if (is_plain_buffer(queue, buffer)) [[likely]]
    return {};
  return buffer_rule_by_rule(queue, buffer, name);
}

// Without ids, only one variable given twice is known to be one object.
constexpr bool same_object(const placed auto& a, const placed auto& b) {
  if (identity(a.id) != 0) return identity(a.id) == identity(b.id);
  return static_cast<const void*>(&a) == static_cast<const void*>(&b);
}

// Whether the bytes of a copy between two objects are apart. Objects without ids all seem to share one
// storage, so an overlap between them says only that the fact is needed.
// Out of line: it is large, and needed only within one allocation.
CLTX_OUTLINE constexpr violation apart(const queue_like auto& queue, const placed auto& source,
                                       const storage_range& from, const placed auto& destination,
                                       const storage_range& to, const char* name) {
  const violation found = disjoint(from, to, name);
  if (!found || waives(queue, rule::copy_overlap)) return {};
  if (from.storage == 0 && !same_object(source, destination))
    return broken<rule::facts_missing>("memory_facts::id");
  return found;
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
  CLTX_CHECK_GROUP(map_flags(queue, flags));
  if (map_reads(flags)) CLTX_CHECK_GROUP(host_access(queue, memory, direction::read, name));
  if (map_writes(flags)) CLTX_CHECK_GROUP(host_access(queue, memory, direction::write, name));
  return {};
}

// The pattern of a fill, and that `size` bytes hold a whole number of it.
CLTX_INLINE constexpr violation fill_arguments(const queue_like auto& queue, const void* pattern,
                                               std::size_t period, std::size_t size) {
  CLTX_CHECK(not_null(pattern, "pattern"));
  CLTX_CHECK(pattern_size(period));
  return require<rule::fill_partial_pattern>(starts_pattern(size, period), "size", size, period);
}

}  // namespace check
CLTX_END_NAMESPACE

#include <cltx/validate/check_end.hpp>
