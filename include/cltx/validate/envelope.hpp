// What surrounds a command's own arguments: the queue and the wait list, or the command-buffer and sync
// points.
#pragma once

#include <cltx/validate/checks.hpp>

#include <concepts>

#include <cltx/validate/check_begin.hpp>

CLTX_BEGIN_NAMESPACE

namespace check {

// If so, validate_queue has nothing to find.
CLTX_INLINE constexpr bool is_plainly_usable(const queue_like auto& queue) {
  return !queue.invalid && !queue.on_device && !queue.device_unavailable;
}

// The same for validate_recording: the usual call, on a command-buffer of one queue.
CLTX_INLINE constexpr bool is_plain_recording(const command_buffer_facts& target, bool queue_given,
                                              const cl_ulong* properties, const void* mutable_handle) {
  const bool plain_arguments = !queue_given && properties == nullptr && mutable_handle == nullptr;
  return plain_arguments && !target.invalid && !target.finalized && !target.multi_device &&
         is_plainly_usable(target.queue);
}

}  // namespace check

CLTX_INLINE constexpr violation validate_queue(const queue_like auto& queue) {
  CLTX_CHECK(require<rule::queue_invalid>(!queue.invalid, "command_queue"));
  CLTX_CHECK(require<rule::queue_on_device>(!queue.on_device, "command_queue"));
  CLTX_CHECK(require<rule::queue_device_unavailable>(!queue.device_unavailable, "command_queue"));
  return {};
}

// `describe` turns one element of the list into event_facts.
template <class Event, std::invocable<const Event&> Describe>
constexpr violation validate_wait_list(const queue_like auto& queue, cl_uint count, const Event* events,
                                       bool blocking, Describe describe) {
  constexpr const char* name = "event_wait_list";
  CLTX_CHECK(require<rule::wait_list_count_mismatch>((count == 0) == (events == nullptr), name, count));
  for (cl_uint i = 0; i < count; ++i) {
    const auto& event = describe(events[i]);
    CLTX_CHECK(require<rule::wait_list_invalid_event>(!event.invalid, name, i));
    CLTX_CHECK(require<rule::wait_list_foreign_event>(detail::share_context(queue, event), name, i));
    CLTX_CHECK(require<rule::wait_list_failed_event>(!blocking || !event.failed, name, i));
  }
  return {};
}

constexpr violation validate_recording(const command_buffer_facts& target, bool queue_given,
                                       const cl_ulong* properties, const void* mutable_handle) {
  const queue_facts& queue = target.queue;
  CLTX_CHECK(require<rule::record_invalid_command_buffer>(!target.invalid, "command_buffer"));
  const bool right_queue = target.multi_device ? target.accepts_queue : !queue_given;
  CLTX_CHECK(require<rule::record_wrong_queue>(right_queue, "command_queue"));
  CLTX_CHECK(require<rule::record_finalized>(!target.finalized, "command_buffer"));
  if (properties != nullptr)
    CLTX_CHECK(require<rule::record_unknown_property>(properties[0] == 0, "properties", properties[0]));
  CLTX_CHECK(require<rule::record_mutable_handle>(mutable_handle == nullptr, "mutable_handle"));
  return validate_queue(queue);
}

constexpr violation validate_sync_points(const command_buffer_facts& target, cl_uint count,
                                         const cl_uint* points) {
  constexpr const char* name = "sync_point_wait_list";
  const queue_facts& queue = target.queue;
  CLTX_CHECK(require<rule::sync_point_count_mismatch>((count == 0) == (points == nullptr), name, count));
  for (cl_uint i = 0; i < count; ++i)
    CLTX_CHECK(require<rule::sync_point_invalid>(points[i] >= 1 && points[i] <= target.sync_points, name, i,
                                                 points[i]));
  return {};
}

CLTX_END_NAMESPACE

#include <cltx/validate/check_end.hpp>
