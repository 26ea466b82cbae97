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

namespace cltx::inline v1::detail {

template <class Adapter, class Envelope>
struct call {
  Adapter& adapter;
  Envelope envelope;
  queue_facts queue = {};

  // An invalid handle gives facts of type 0, which every validator refuses.
  [[nodiscard]] memory_facts memory(memory_handle<Adapter> handle) const {
    CLTX_NEEDS("std::optional<cltx::memory_facts> describe_memory(cl_mem)", describes_memory<Adapter>) {
      if (const auto facts = adapter.describe_memory(handle)) return *facts;
    }
    return {};
  }

  [[nodiscard]] image_facts image(memory_handle<Adapter> handle) const {
    const memory_facts common = memory(handle);
    image_facts facts;
    CLTX_NEEDS("cltx::image_facts describe_image(const cltx::queue_facts&, cl_mem)",
               describes_images<Adapter>) {
      if (axis_count(common.type) != 0) facts = adapter.describe_image(queue, handle);
    }
    facts.memory = common;
    return facts;
  }

  [[nodiscard]] svm_argument svm(const void* pointer) const {
    if constexpr (finds_svm<Adapter>)
      if (pointer != nullptr && queue.svm) return {pointer, adapter.find_svm(queue, pointer)};
    return {pointer};
  }

  // The code for the application. Only a violation is the application's fault, so only that is reported.
  [[nodiscard]] cl_int conclude(const violation& found) const {
    CLTX_NEEDS("void refused(const Envelope&, const cltx::violation&)", hears_refusals<Adapter, Envelope>) {
      if (found.rule != rule::none) adapter.refused(envelope, found);
    }
    return found.code;
  }

 protected:
  template <class Command>
  violation extra_check(const Command& command) const {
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

  violation open() {
    CLTX_NEEDS("std::optional<cltx::queue_facts> describe_queue(cl_command_queue)",
               describes_queues<Adapter>) {
      queue = adapter.describe_queue(envelope.queue).value_or(queue_facts{.invalid = true});
    }
    return validate_queue(queue);
  }

  template <class Command>
  violation submit(const Command& command, cl_bool blocking = CL_FALSE) {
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

  mapping mapped = {};

 private:
  violation close(const auto& command, cl_bool blocking) {
    envelope.blocking = blocking != CL_FALSE;
    if (event_count != 0 || events != nullptr) CLTX_CHECK(take_wait_list());
    return base::extra_check(command);
  }

  violation take_wait_list() {
    CLTX_NEEDS("cltx::event_facts describe_event(cl_event)", describes_events<Adapter>) {
      CLTX_CHECK(
          validate_wait_list(queue, event_count, events, envelope.blocking,
                             [this](event_handle<Adapter> event) { return adapter.describe_event(event); }));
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

  cl_uint sync_point_count;
  const cl_uint* sync_points;
  command_buffer_facts target = {};

  violation open(const cl_ulong* properties, const void* mutable_handle) {
    CLTX_NEEDS(
        "std::optional<cltx::command_buffer_facts> describe_command_buffer(cl_command_buffer_khr, "
        "cl_command_queue)",
        describes_command_buffers<Adapter>) {
      const auto facts = adapter.describe_command_buffer(envelope.command_buffer, envelope.queue);
      if (!facts) return require<rule::record_invalid_command_buffer>(false, "command_buffer");
      target = *facts;
      queue = facts->queue;
    }
    return validate_recording(target, envelope.queue != queue_handle<Adapter>{}, properties, mutable_handle);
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

}  // namespace cltx::inline v1::detail

#undef CLTX_NEEDS
