// One API call in progress: the only code that speaks to the adapter. A command kind sees the same interface
// whether its command is being enqueued or recorded.
#pragma once

#include <cltx/entry/adapter.hpp>
#include <cltx/validate/envelope.hpp>
#include <cltx/validate/svm.hpp>

// Keeps the compile error for a missing member to one line: the code that would call it is discarded.
#define CLTX_NEEDS(member, ...)                                  \
  static_assert(__VA_ARGS__, "cltx: the adapter needs " member); \
  if constexpr (__VA_ARGS__)

CLTX_BEGIN_NAMESPACE
namespace detail {

template <class Adapter, class Envelope>
struct call {
  Adapter& adapter;
  const queue_facts& queue;
  Envelope envelope;

  [[nodiscard]] decltype(auto) memory(memory_handle<Adapter> handle) const {
    CLTX_NEEDS("cltx::memory_facts describe_memory(cl_mem)", describes_memory<Adapter>) {
      return adapter.describe_memory(handle);
    }
    else {
      return memory_facts{};
    }
  }

  [[nodiscard]] image_facts image(memory_handle<Adapter> handle) const {
    const memory_facts& common = memory(handle);
    CLTX_NEEDS("cltx::image_facts describe_image(const cltx::queue_facts&, cl_mem)",
               describes_images<Adapter>) {
      if (axis_count(common.type) != 0) return adapter.describe_image(queue, handle);
    }
    return {.memory = common};
  }

  [[nodiscard]] svm_argument svm(const void* pointer) const {
    if constexpr (finds_svm<Adapter>)
      if (pointer != nullptr && queue.svm) return {pointer, adapter.find_svm(queue, pointer)};
    return {pointer};
  }

  // The code for the application. Only a broken rule is the application's fault, so only that is reported.
  [[nodiscard]] cl_int conclude(const violation& found) const {
    CLTX_NEEDS("void refused(const Envelope&, const cltx::violation&)", hears_refusals<Adapter, Envelope>) {
      if (found.rule != rule::none) [[unlikely]]
        adapter.refused(envelope, found);
    }
    return found.code;
  }

 protected:
  template <class Command>
  [[nodiscard]] violation extra_check(const Command& command) const {
    if constexpr (checks<Adapter, Command>) return adapter.check(queue, command);
    return {};
  }

  static violation as_violation(cl_int code) { return {.code = code}; }
  static violation as_violation(const violation& found) { return found; }
};

template <class Adapter>
struct enqueue_call : call<Adapter, submission<handles_of<Adapter>>> {
  using base = call<Adapter, submission<handles_of<Adapter>>>;
  using base::adapter, base::envelope, base::queue;
  static constexpr bool recorded = false;

  cl_uint event_count;
  const event_handle<Adapter>* events;
  bool events_from_any_context = false;
  mapping mapped = {};

  static decltype(auto) describe(Adapter& runtime, queue_handle<Adapter> handle) {
    CLTX_NEEDS("cltx::queue_facts describe_queue(cl_command_queue)", describes_queues<Adapter>) {
      return runtime.describe_queue(handle);
    }
    else {
      return queue_facts{};
    }
  }

  template <class Command>
  CLTX_INLINE violation submit(const Command& command, cl_bool blocking = CL_FALSE) {
    CLTX_CHECK(close(command, blocking));
    CLTX_NEEDS("cl_int submit(const cltx::submission<>&, const Command&) for this command",
               submits<Adapter, Command>) {
      return base::as_violation(adapter.submit(envelope, command));
    }
    return {};
  }

  template <class Command>
  violation map(const Command& command, cl_bool blocking) {
    CLTX_CHECK(close(command, blocking));
    CLTX_NEEDS("cl_int map(const cltx::submission<>&, const Command&, cltx::mapping&)",
               maps<Adapter, Command>) {
      return base::as_violation(adapter.map(envelope, command, mapped));
    }
    return {};
  }

 private:
  CLTX_INLINE violation close(const auto& command, cl_bool blocking) {
    envelope.blocking = blocking != CL_FALSE;
    if (event_count != 0 || events != nullptr) CLTX_CHECK(take_wait_list());
    return base::extra_check(command);
  }

  CLTX_OUTLINE violation take_wait_list() {
    queue_facts waiting = queue;
    if (events_from_any_context) waiting.waived |= waive("wait_list.foreign_event");
    CLTX_NEEDS("cltx::event_facts describe_event(cl_event)", describes_events<Adapter>) {
      const auto describe_event = [this](event_handle<Adapter> event) {
        return adapter.describe_event(event);
      };
      CLTX_CHECK(validate_wait_list(waiting, event_count, events, envelope.blocking, describe_event));
    }
    envelope.wait_list = {events, event_count};
    return {};
  }
};

template <class Adapter>
struct record_call : call<Adapter, recording<handles_of<Adapter>>> {
  using base = call<Adapter, recording<handles_of<Adapter>>>;
  using base::adapter, base::envelope, base::queue;
  static constexpr bool recorded = true;

  const command_buffer_facts& target;
  cl_uint sync_point_count;
  const cl_uint* sync_points;

  static command_buffer_facts describe(Adapter& runtime, command_buffer_handle<Adapter> handle,
                                       queue_handle<Adapter> on) {
    CLTX_NEEDS("cltx::command_buffer_facts describe_command_buffer(cl_command_buffer_khr, cl_command_queue)",
               describes_command_buffers<Adapter>) {
      return runtime.describe_command_buffer(handle, on);
    }
    return {};
  }

  template <class Command>
  violation submit(const Command& command, cl_bool /*blocking*/ = CL_FALSE) {
    CLTX_CHECK(validate_sync_points(target, sync_point_count, sync_points));
    envelope.wait_list = {sync_points, sync_point_count};
    CLTX_CHECK(base::extra_check(command));
    CLTX_NEEDS("cl_int record(const cltx::recording<>&, const Command&) for this command",
               records<Adapter, Command>) {
      return base::as_violation(adapter.record(envelope, command));
    }
    return {};
  }
};

}  // namespace detail
CLTX_END_NAMESPACE

#undef CLTX_NEEDS
