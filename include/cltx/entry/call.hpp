// One API call in progress: the only code that speaks to the adapter. A command kind sees the same interface
// whether its command is being enqueued or recorded.
#pragma once

#include <cltx/entry/adapter.hpp>
#include <cltx/entry/guarded_maps.hpp>
#include <cltx/entry/hooks.hpp>
#include <cltx/validate/envelope.hpp>
#include <cltx/validate/svm.hpp>

#include <utility>

#include <cltx/validate/check_begin.hpp>

// Keeps the compile error for a missing member to one line: the code that would call it is discarded.
#define CLTX_NEEDS(member, ...)                                  \
  static_assert(__VA_ARGS__, "cltx: the adapter needs " member); \
  if constexpr (__VA_ARGS__)

CLTX_BEGIN_NAMESPACE

// Never defined. A static_assert could not name the command, but the error for using one of these does.
template <class Command>
struct the_adapter_needs_a_submit_that_returns_cl_int_for;
template <class Command>
struct the_adapter_needs_a_map_that_returns_cl_int_for;
template <class Command>
struct the_adapter_needs_a_record_that_returns_cl_int_for;

namespace detail {

CLTX_INLINE constexpr violation as_violation(cl_int code) { return {.code = code}; }
CLTX_INLINE constexpr violation as_violation(const violation& found) { return found; }

// The code for the application. Only a broken rule is the application's fault, so only that is reported.
template <class Adapter, class Envelope>
CLTX_INLINE inline cl_int conclude(Adapter& adapter, const Envelope& envelope, const violation& found) {
  CLTX_NEEDS("void refused(const Envelope&, const cltx::violation&)", hears_refusals<Adapter, Envelope>) {
    if (found.rule != rule::none) [[unlikely]]
      adapter.refused(envelope, found);
  }
  return found.code;
}

template <class Adapter, class Envelope>
CLTX_INLINE inline cl_int announce(Adapter& adapter, const Envelope& envelope) {
  if constexpr (!hears_entries<Adapter, Envelope>) {
    static_assert(
        !has_on_entry<Adapter>(),
        "cltx: on_entry must be public, take (const Envelope&) for every envelope in use, and return "
        "void, cl_int or cltx::violation");
  } else if constexpr (std::is_void_v<decltype(adapter.on_entry(envelope))>) {
    adapter.on_entry(envelope);
  } else {
    return conclude(adapter, envelope, as_violation(adapter.on_entry(envelope)));
  }
  return CL_SUCCESS;
}

// The next four are compiled once for all of an adapter's shims. Each reports its own refusal, which spares
// every shim the copying of a violation.

template <class Adapter, class Envelope>
CLTX_OUTLINE cl_int admit_queue(Adapter& adapter, const Envelope& envelope, const queue_facts& queue) {
  return conclude(adapter, envelope, validate_queue(queue));
}

template <class Adapter, class Envelope>
CLTX_OUTLINE cl_int admit_recording(Adapter& adapter, const Envelope& envelope,
                                    const command_buffer_facts& target, bool queue_given,
                                    const cl_ulong* properties, const void* mutable_handle) {
  return conclude(adapter, envelope, validate_recording(target, queue_given, properties, mutable_handle));
}

template <class Adapter>
CLTX_OUTLINE cl_int take_wait_list(Adapter& adapter, const queue_facts& queue,
                                   submission<handles_of<Adapter>>& envelope, cl_uint count,
                                   const event_handle<Adapter>* events, bool from_any_context) {
  queue_facts waiting = queue;
  if (from_any_context) waiting.waived |= waive("wait_list.foreign_event");
  CLTX_NEEDS("cltx::event_facts describe_event(cl_event)", describes_events<Adapter>) {
    const auto describe_event = [&](event_handle<Adapter> event) -> event_facts {
      return adapter.describe_event(event);
    };
    if (violation found = validate_wait_list(waiting, count, events, envelope.blocking, describe_event))
      return conclude(adapter, envelope, found);
  }
  envelope.wait_list = {events, count};
  return CL_SUCCESS;
}

template <class Adapter>
CLTX_OUTLINE cl_int take_sync_points(Adapter& adapter, const command_buffer_facts& target,
                                     recording<handles_of<Adapter>>& envelope, cl_uint count,
                                     const cl_uint* points) {
  if (violation found = validate_sync_points(target, count, points))
    return conclude(adapter, envelope, found);
  envelope.wait_list = {points, count};
  return CL_SUCCESS;
}

template <class A>
concept lends_image_facts = requires(A& adapter, const queue_facts& queue, memory_handle<A> image) {
  { adapter.describe_image(queue, image) } -> std::same_as<const image_facts&>;
};

// Room for facts, which costs nothing until it is used.
union spare_facts {
  image_facts facts;

  spare_facts() {}  // NOLINT(modernize-use-equals-default): that would be deleted
};

template <class Adapter, class Envelope>
struct call {
  Adapter& adapter;
  const queue_facts& queue;
  Envelope& envelope;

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

  // The same, without a copy if the adapter returns a reference.
  [[nodiscard]] CLTX_INLINE decltype(auto) image(memory_handle<Adapter> handle, spare_facts& spare) const {
    if constexpr (lends_image_facts<Adapter>) {
      const memory_facts& common = memory(handle);
      if (axis_count(common.type) != 0) [[likely]]
        return adapter.describe_image(queue, handle);
      spare.facts = {.memory = common};
      return std::as_const(spare.facts);
    } else {
      return image(handle);
    }
  }

  [[nodiscard]] svm_argument usm(const void* pointer) const {
    if constexpr (finds_svm<Adapter>) {
      if (pointer != nullptr) return {pointer, adapter.find_svm(queue, pointer)};
    } else {
      static_assert(!has_find_svm<Adapter>(),
                    "cltx: find_svm must be public, take (const cltx::queue_facts&, const void*) and return "
                    "cltx::allocation_facts");
    }
    return {pointer};
  }

  [[nodiscard]] svm_argument svm(const void* pointer) const {
    return queue.svm ? usm(pointer) : svm_argument{pointer};
  }

  // The `ptr` of a read or a write. With USM it may be device memory, which the CPU cannot address.
  [[nodiscard]] CLTX_INLINE host_side host(const void* pointer, layout at = {}) const {
    if (queue.usm) return make_host_side(pointer, at, usm(pointer).allocation);
    return make_host_side(pointer, at);
  }

 protected:
  template <class Command>
  [[nodiscard]] CLTX_INLINE violation extra_check(const Command& command) const {
    if constexpr (checks<Adapter, Command>) {
      CLTX_CHECK(as_violation(adapter.check(queue, command)));
    } else if constexpr (has_check<Adapter>()) {
      static_assert(checks_only_others<Adapter, Command>(),
                    "cltx: check must be public, take (const cltx::queue_facts&, const Command&) and return "
                    "cl_int or cltx::violation");
    }
    return {};
  }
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
    CLTX_CHECK_GROUP(close(command, blocking));
    return hand_over(command);
  }

  // `id` is the memory object's.
  template <class Command>
  violation map(const Command& command, std::uintptr_t id, cl_bool blocking) {
    CLTX_CHECK_GROUP(close(command, blocking));
    if constexpr (uses_map_table()) {
      return map_in_table(adapter.map_table_of(command.side.memory), queue, id, command, mapped.pointer,
                          [&] { return hand_over_map(command); });
    } else {
      return hand_over_map(command);
    }
  }

  template <class Command>
  violation unmap(const Command& command, std::uintptr_t id) {
    CLTX_CHECK_GROUP(close(command, CL_FALSE));
    if constexpr (uses_map_table())
      return unmap_in_table(adapter.map_table_of(command.memory), id, command.pointer,
                            [&] { return hand_over(command); });
    else
      return hand_over(command);
  }

 private:
  static constexpr bool uses_map_table() {
    static_assert(
        keeps_maps<Adapter> || !has_map_table_of<Adapter>(),
        "cltx: map_table_of must be public, take (cl_mem) and return a cltx::guarded_map_table by reference");
    return keeps_maps<Adapter>;
  }

  template <class Command>
  CLTX_INLINE violation hand_over(const Command& command) {
    if constexpr (submits<Adapter, Command>)
      return as_violation(adapter.submit(std::as_const(envelope), command));
    else
      return the_adapter_needs_a_submit_that_returns_cl_int_for<Command>{};
  }

  template <class Command>
  violation hand_over_map(const Command& command) {
    if constexpr (maps<Adapter, Command>)
      return as_violation(adapter.map(std::as_const(envelope), command, mapped));
    else
      return the_adapter_needs_a_map_that_returns_cl_int_for<Command>{};
  }

  // The last checks of every command.
  CLTX_INLINE violation close(const auto& command, cl_bool blocking) {
    envelope.blocking = blocking != CL_FALSE;
    if (event_count != 0 || events != nullptr) {
      const cl_int code =
          take_wait_list(adapter, queue, envelope, event_count, events, events_from_any_context);
      if (code != CL_SUCCESS) return as_violation(code);
    }
    return base::extra_check(command);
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
    if (sync_point_count != 0 || sync_points != nullptr) {
      const cl_int code = take_sync_points(adapter, target, envelope, sync_point_count, sync_points);
      if (code != CL_SUCCESS) return as_violation(code);
    }
    CLTX_CHECK_GROUP(base::extra_check(command));
    if constexpr (records<Adapter, Command>)
      return as_violation(adapter.record(std::as_const(envelope), command));
    else
      return the_adapter_needs_a_record_that_returns_cl_int_for<Command>{};
  }
};

}  // namespace detail
CLTX_END_NAMESPACE

#undef CLTX_NEEDS
#include <cltx/validate/check_end.hpp>
