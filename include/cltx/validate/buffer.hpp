// One validator for each buffer command. Each returns the first broken rule that the queue does not waive.
#pragma once

#include <cltx/validate/groups.hpp>
#include <cltx/validate/rect.hpp>

#include <cstddef>

#include <cltx/validate/check_begin.hpp>

CLTX_BEGIN_NAMESPACE

namespace check {

inline constexpr rect_names buffer_rect{"buffer", "buffer_origin", "buffer_row_pitch", "buffer_slice_pitch"};
inline constexpr rect_names host_rect{"ptr", "host_origin", "host_row_pitch", "host_slice_pitch"};
inline constexpr rect_names source_rect{"src_buffer", "src_origin", "src_row_pitch", "src_slice_pitch"};
inline constexpr rect_names destination_rect{"dst_buffer", "dst_origin", "dst_row_pitch", "dst_slice_pitch"};

CLTX_OUTLINE constexpr violation operands_rule_by_rule(const queue_like auto& queue,
                                                       const memory_like auto& source,
                                                       const memory_like auto& destination) {
  // Both handles first: an invalid one has no context to compare.
  CLTX_CHECK(is_valid(source, "src_buffer"));
  CLTX_CHECK(is_valid(destination, "dst_buffer"));
  CLTX_CHECK_GROUP(buffer_rule_by_rule(queue, source, "src_buffer"));
  return buffer_rule_by_rule(queue, destination, "dst_buffer");
}

CLTX_INLINE constexpr violation copy_operands(const queue_like auto& queue, const memory_like auto& source,
                                              const memory_like auto& destination) {
  if (!is_plain_buffer(queue, source) || !is_plain_buffer(queue, destination)) [[unlikely]]
    CLTX_CHECK_GROUP(operands_rule_by_rule(queue, source, destination));
  CLTX_CHECK(is_mutable(destination, "dst_buffer"));
  return {};
}

CLTX_INLINE constexpr violation copy_ranges(const queue_like auto& queue, const memory_like auto& source,
                                            const memory_like auto& destination, std::size_t src_offset,
                                            std::size_t dst_offset, std::size_t size) {
  CLTX_CHECK(empty_allowed(size, detail::to_size(queue.api_version)));
  CLTX_CHECK(in_bounds(source, src_offset, size, "src_buffer"));
  CLTX_CHECK(in_bounds(destination, dst_offset, size, "dst_buffer"));
  if (storage_of(source) != storage_of(destination)) return {};
  return apart(queue, source, buffer_range(source, {src_offset}, {size}), destination,
               buffer_range(destination, {dst_offset}, {size}), "dst_buffer");
}

// A buffer of a peer-to-peer copy, whose context is judged together with the other's.
constexpr violation usable_peer(const queue_like auto& queue, const memory_like auto& buffer,
                                const char* name) {
  CLTX_CHECK(is_buffer(buffer, name));
  CLTX_CHECK(fits_device(buffer, static_cast<std::uint64_t>(queue.max_allocation), name));
  CLTX_CHECK(aligned(buffer, detail::to_size(queue.base_alignment_bytes), name));
  return {};
}

}  // namespace check

// clEnqueueReadBuffer and clEnqueueWriteBuffer.
CLTX_INLINE constexpr violation validate_read_write_buffer(const queue_like auto& queue, direction way,
                                                           const memory_like auto& buffer, std::size_t offset,
                                                           std::size_t size, const void* ptr) {
  CLTX_CHECK_GROUP(check::usable_buffer(queue, buffer, "buffer"));
  CLTX_CHECK_GROUP(check::host_access(queue, buffer, way, "buffer"));
  CLTX_CHECK(check::not_null(ptr, "ptr"));
  CLTX_CHECK(check::empty_allowed(size, detail::to_size(queue.api_version)));
  return check::in_bounds(buffer, offset, size, "buffer");
}

// clEnqueueReadBufferRect and clEnqueueWriteBufferRect.
CLTX_INLINE constexpr violation validate_read_write_buffer_rect(const queue_like auto& queue, direction way,
                                                                const memory_like auto& buffer,
                                                                const rect_arguments& in_buffer,
                                                                const rect_arguments& in_host,
                                                                const std::size_t* region, const void* ptr) {
  CLTX_CHECK_GROUP(check::usable_buffer(queue, buffer, "buffer"));
  CLTX_CHECK_GROUP(check::host_access(queue, buffer, way, "buffer"));
  CLTX_CHECK(check::not_null(ptr, "ptr"));
  CLTX_CHECK(check::region_not_empty(region));
  const auto extent = byte_region::from(region);
  CLTX_CHECK_GROUP(check::rect_in_buffer(queue, buffer, in_buffer, extent, check::buffer_rect));
  return check::rect_in_host(queue, ptr, in_host, extent, check::host_rect);
}

CLTX_INLINE constexpr violation validate_copy_buffer(const queue_like auto& queue,
                                                     const memory_like auto& source,
                                                     const memory_like auto& destination,
                                                     std::size_t src_offset, std::size_t dst_offset,
                                                     std::size_t size) {
  CLTX_CHECK_GROUP(check::copy_operands(queue, source, destination));
  return check::copy_ranges(queue, source, destination, src_offset, dst_offset, size);
}

// clEnqueueCopyBufferP2PAMD: a copy in which one of the buffers may belong to another context.
constexpr violation validate_copy_buffer_p2p(const queue_like auto& queue, const memory_like auto& source,
                                             const memory_like auto& destination, std::size_t src_offset,
                                             std::size_t dst_offset, std::size_t size) {
  CLTX_CHECK(check::is_valid(source, "src_buffer"));
  CLTX_CHECK(check::is_valid(destination, "dst_buffer"));
  if (!detail::share_context(queue, destination))
    CLTX_CHECK(check::same_context(queue, source, "src_buffer"));
  CLTX_CHECK_GROUP(check::usable_peer(queue, source, "src_buffer"));
  CLTX_CHECK_GROUP(check::usable_peer(queue, destination, "dst_buffer"));
  CLTX_CHECK(check::is_mutable(destination, "dst_buffer"));
  return check::copy_ranges(queue, source, destination, src_offset, dst_offset, size);
}

CLTX_INLINE constexpr violation validate_copy_buffer_rect(
    const queue_like auto& queue, const memory_like auto& source, const memory_like auto& destination,
    const rect_arguments& in_source, const rect_arguments& in_destination, const std::size_t* region) {
  CLTX_CHECK_GROUP(check::copy_operands(queue, source, destination));
  CLTX_CHECK(check::region_not_empty(region));
  const auto extent = byte_region::from(region);
  CLTX_CHECK_GROUP(check::rect_in_buffer(queue, source, in_source, extent, check::source_rect));
  CLTX_CHECK_GROUP(
      check::rect_in_buffer(queue, destination, in_destination, extent, check::destination_rect));
  if (storage_of(source) != storage_of(destination)) return {};
  const layout from = in_source.resolved(extent), to = in_destination.resolved(extent);
  if (check::same_object(source, destination)) CLTX_CHECK(check::same_pitches(from.pitch, to.pitch));
  return check::apart(queue, source, buffer_range(source, from, extent), destination,
                      buffer_range(destination, to, extent), "dst_buffer");
}

CLTX_INLINE constexpr violation validate_fill_buffer(const queue_like auto& queue,
                                                     const memory_like auto& buffer, const void* pattern,
                                                     std::size_t pattern_size, std::size_t offset,
                                                     std::size_t size) {
  CLTX_CHECK_GROUP(check::usable_buffer(queue, buffer, "buffer"));
  CLTX_CHECK(check::is_mutable(buffer, "buffer"));
  CLTX_CHECK_GROUP(check::fill_arguments(queue, pattern, pattern_size, size));
  CLTX_CHECK(require<rule::fill_misaligned>(check::starts_pattern(offset, pattern_size), "offset", offset,
                                            pattern_size));
  return check::in_bounds(buffer, offset, size, "buffer");
}

// Overlapping write maps are the map table's to catch.
constexpr violation validate_map_buffer(const queue_like auto& queue, const memory_like auto& buffer,
                                        cl_map_flags flags, std::size_t offset, std::size_t size) {
  CLTX_CHECK_GROUP(check::usable_buffer(queue, buffer, "buffer"));
  CLTX_CHECK_GROUP(check::map_access(queue, buffer, flags, "buffer"));
  CLTX_CHECK(require<rule::map_empty>(size != 0, "size"));
  return check::in_bounds(buffer, offset, size, "buffer");
}

CLTX_END_NAMESPACE

#include <cltx/validate/check_end.hpp>
