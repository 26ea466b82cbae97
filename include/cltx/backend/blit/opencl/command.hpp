// A command on an OpenCL queue: its steps on the device, or its turn for work of the CPU's.
#pragma once

#include <cltx/backend/blit/opencl/queue_order.hpp>
#include <cltx/backend/command.hpp>

#include <optional>
#include <span>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace blit {

using opencl_command = command<opencl_completion>;

// It does not keep the queue alive.
struct opencl_queue {
  opencl_queue() = default;
  opencl_queue(cl_command_queue queue) : opencl_queue{dispatch_of(queue), queue} {}

  // Asks the driver about the queue, so keep the result.
  opencl_queue(const cl_icd_dispatch& table, cl_command_queue queue) : api{&table}, handle{queue} {
    cl_command_queue_properties flags = 0;
    api->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, nullptr);
    api->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr);
    in_order = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    profiles = (flags & CL_QUEUE_PROFILING_ENABLE) != 0;
  }

  const cl_icd_dispatch* api = nullptr;
  cl_command_queue handle = nullptr;
  cl_context context = nullptr;
  bool in_order = true;
  bool profiles = false;

  // Clear this if only the queue's order, or a caller that may wait, is to follow the command. That saves
  // events, and `done` may then be empty before the command has ended.
  bool needs_done = true;
  // Set this if other threads may enqueue during a call.
  queue_order* order = nullptr;
  // Set this on NVIDIA's driver if the command may not wait.
  event_poller* poller = nullptr;

  [[nodiscard]] bool is_timed() const { return profiles && needs_done; }

  // The same completion, which the poller watches if there is one.
  [[nodiscard]] opencl_completion watched(opencl_completion awaited) const {
    if (poller != nullptr) awaited.poller = poller;
    return awaited;
  }

  [[nodiscard]] opencl_completion user_event() const { return opencl_completion::user_event(*api, context); }

  cl_int pass(const auto& enqueue) const { return order != nullptr ? order->pass(enqueue) : enqueue(); }

  std::optional<turn<opencl_completion>> take_turn(opencl_command& current) const;
};

namespace detail {

struct wait_list {
  std::vector<cl_event> events;
  std::vector<opencl_completion> stand_ins;  // keeps those of the events that were made for it
};

// OpenCL passes a failure on, so a predecessor is awaited through a user event that succeeds either way.
inline wait_list wait_list_of(const opencl_command& current) {
  const opencl_queue& queue = current.queue;
  wait_list awaited;
  for (const opencl_completion& earlier : current.predecessors) {
    if (earlier.result()) continue;
    const opencl_completion& stand_in = awaited.stand_ins.emplace_back(queue.user_event());
    if (!stand_in.empty())
      queue.watched(earlier).when_ended(make_job([stand_in] { stand_in.finish(CL_SUCCESS); }));
    awaited.events.push_back((stand_in.empty() ? earlier : stand_in).last.get());
  }
  for (const opencl_completion& earlier : current.dependencies)
    if (!earlier.empty()) awaited.events.push_back(earlier.last.get());
  return awaited;
}

// `call(count, wait_list, event)` is the end of a clEnqueue call.
cl_int call_after(std::span<const cl_event> events, cl_event* made, const auto& call) {
  return call(static_cast<cl_uint>(events.size()), events.empty() ? nullptr : events.data(), made);
}

// A command that moves nothing, and waits as a transfer would. Empty if the driver refuses.
//
// A marker will not always do: NVIDIA's have no profiling times, and on an out-of-order queue PoCL's
// wait for every earlier command. Then it is a fill of `stamp`, which is made if it is empty.
inline opencl_ref<cl_event> enqueue_placeholder(const opencl_queue& queue, opencl_ref<cl_mem>& stamp,
                                                std::span<const cl_event> events) {
  const cl_icd_dispatch& api = *queue.api;
  const bool marker_will_do = queue.in_order && !queue.is_timed();
  const cl_uint zero = 0;
  if (!marker_will_do && !stamp)
    stamp = {api, api.clCreateBuffer(queue.context, 0, sizeof zero, nullptr, nullptr)};
  cl_event made = nullptr;
  call_after(events, &made, [&](auto... tail) {
    if (marker_will_do) return api.clEnqueueMarkerWithWaitList(queue.handle, tail...);
    return api.clEnqueueFillBuffer(queue.handle, stamp.get(), &zero, sizeof zero, 0, sizeof zero, tail...);
  });
  return {api, made};
}

// What the CPU finishes to end the command. Empty if the driver refuses.
inline opencl_completion new_hold(const opencl_queue& queue, const opencl_command& current) {
  opencl_completion held = current.supplied;
  if (held.empty() && queue.order != nullptr && !queue.needs_done) held.unseen = cpu_completion::open();
  if (held.empty()) held = queue.user_event();
  if (queue.order != nullptr && !current.may_wait) held.failure = queue.order->failure();
  return held;
}

}  // namespace detail

// One command in the queue tells when the turn has come, and a second holds the queue until a user event
// ends. A queue_order can often spare both.
inline std::optional<turn<opencl_completion>> opencl_queue::take_turn(opencl_command& current) const {
  current.done = {};
  turn<opencl_completion> own{{}, detail::new_hold(*this, current)};
  if (own.held.empty()) return std::nullopt;
  // A failed dependency ends a transfer before its turn.
  const bool ends_last = in_order && !needs_done && current.dependencies.empty();
  if (order != nullptr && ends_last)
    if (auto ahead = order->follow(own.held)) return turn{*std::move(ahead), std::move(own.held)};

  // Whoever does the work watches the dependencies; only the time of the start needs them here.
  const detail::wait_list awaited =
      is_timed() && !current.is_doomed() ? detail::wait_list_of(current) : detail::wait_list{};
  opencl_ref<cl_mem> own_stamp;
  const auto mark = [&](std::span<const cl_event> events) {
    // A driver may order the commands that share a buffer.
    return detail::enqueue_placeholder(*this, order != nullptr && in_order ? order->stamp() : own_stamp,
                                       events);
  };
  const auto take_place = [&] {
    own.reached = {mark(awaited.events)};
    if (own.reached.empty()) return false;
    if (order != nullptr && !needs_done) return true;
    cl_event held = own.held.last.get();
    current.done = {mark({&held, 1}), own.reached.last};
    return !current.done.empty();
  };
  const auto when = ends_last ? queue_order::ends::last : queue_order::ends::at_any_time;
  const bool taken = order != nullptr ? order->reserve(own.held, when, take_place) : take_place();
  if (!taken) return std::nullopt;
  api->clFlush(handle);
  return own;
}

// Enqueues one step of a command, after its earlier steps. `call(count, wait_list, event)` is the end of a
// clEnqueue call. `done` must be empty before the first step.
cl_int enqueue_step(opencl_command& current, const auto& call) {
  const opencl_queue& queue = current.queue;
  opencl_completion& done = current.done;
  const detail::wait_list dependencies = done.empty() ? detail::wait_list_of(current) : detail::wait_list{};
  cl_event previous = done.last.get(), made = nullptr;
  std::span<const cl_event> awaited = dependencies.events;
  // An in-order queue may go on after a failure, so only an event takes a dependency's to the later steps.
  if (previous != nullptr && (!queue.in_order || !current.dependencies.empty())) awaited = {&previous, 1};
  const bool needs_event =
      queue.needs_done || current.may_wait || !queue.in_order || !current.supplied.empty();
  const cl_int code =
      queue.pass([&] { return detail::call_after(awaited, needs_event ? &made : nullptr, call); });
  if (made == nullptr) return code;
  if (!done.first) done.first = std::move(done.last);
  done.last = {*queue.api, made};
  return code;
}

// A command that only takes its place in the queue.
inline cl_int enqueue_nothing(opencl_command& current) {
  const opencl_queue& queue = current.queue;
  const detail::wait_list awaited = detail::wait_list_of(current);
  return queue.pass([&] {
    opencl_ref<cl_mem> stamp;
    current.done = {detail::enqueue_placeholder(queue, stamp, awaited.events)};
    return current.done.empty() ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
  });
}

// Does a whole command on the device. `steps()` enqueues it and returns the code; only its last step may
// touch the destination, so that a refusal can be a decline.
outcome run_steps(opencl_command& current, const char* reason, const auto& steps) {
  current.done = {};
  if (steps() != CL_SUCCESS) return outcome::decline("the driver refused a step");
  if (!current.supplied.empty()) {
    relay(current.queue.watched(current.done), current.supplied);
    current.queue.api->clFlush(current.queue.handle);
  }
  return outcome::accept(reason);
}

}  // namespace blit
CLTX_END_NAMESPACE
