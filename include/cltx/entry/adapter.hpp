// The seam with a runtime: what an adapter provides, and what it is handed. docs/adopting.md walks through
// it.
#pragma once

#include <cltx/facts.hpp>
#include <cltx/geometry.hpp>
#include <cltx/validate/violation.hpp>

#include <boost/mp11/utility.hpp>

#include <concepts>
#include <span>
#include <type_traits>

// Current headers declare these only for beta extensions.
struct _cl_command_buffer_khr;
struct _cl_mutable_command_khr;

CLTX_BEGIN_NAMESPACE

// An adapter with other handle types, such as a test's integers, names a struct like this one `handles`.
struct opencl_handles {
  using queue = cl_command_queue;
  using memory = cl_mem;
  using event = cl_event;
  using command_buffer = _cl_command_buffer_khr*;
};

// What surrounds an enqueued command. The spans are the application's, and last only for the call.
template <class Handles = opencl_handles>
struct submission {
  const char* function;
  typename Handles::queue queue;
  std::span<const typename Handles::event> wait_list = {};
  typename Handles::event* event = nullptr;  // null if the application wants none
  bool blocking = false;
};

// What surrounds a recorded command.
template <class Handles = opencl_handles>
struct recording {
  const char* function;
  typename Handles::command_buffer command_buffer;
  typename Handles::queue queue;  // null means the command-buffer's own
  std::span<const cl_uint> wait_list = {};
  cl_uint* sync_point = nullptr;
};

struct mapping {
  void* pointer = nullptr;
  byte_pitch pitch = {};  // of an image; 0 means that the mapped region is packed
};

// What submit, map and record return: a code, which passes through, or a violation, which is also reported.
template <class T>
concept verdict =
    std::same_as<std::remove_cvref_t<T>, cl_int> || std::same_as<std::remove_cvref_t<T>, violation>;

namespace detail {
template <class Adapter>
using declared_handles = typename Adapter::handles;
}

template <class Adapter>
using handles_of = boost::mp11::mp_eval_or<opencl_handles, detail::declared_handles, Adapter>;
template <class Adapter>
using queue_handle = typename handles_of<Adapter>::queue;
template <class Adapter>
using memory_handle = typename handles_of<Adapter>::memory;
template <class Adapter>
using event_handle = typename handles_of<Adapter>::event;
template <class Adapter>
using command_buffer_handle = typename handles_of<Adapter>::command_buffer;

// One concept for each member; hooks.hpp has the optional ones. Only those that the adopted shims use are
// required. Facts are returned by value or by reference; for a bad handle they say `invalid`, or have type 0.

template <class A>
concept describes_queues = requires(A& adapter, queue_handle<A> queue) {
  { adapter.describe_queue(queue) } -> std::convertible_to<queue_facts>;
};

template <class A>
concept describes_memory = requires(A& adapter, memory_handle<A> memory) {
  { adapter.describe_memory(memory) } -> std::convertible_to<memory_facts>;
};

// Asked only of a handle that describe_memory called an image.
template <class A>
concept describes_images = requires(A& adapter, const queue_facts& queue, memory_handle<A> image) {
  { adapter.describe_image(queue, image) } -> std::convertible_to<image_facts>;
};

template <class A>
concept describes_events = requires(A& adapter, event_handle<A> event) {
  { adapter.describe_event(event) } -> std::convertible_to<event_facts>;
};

template <class A>
concept describes_command_buffers =
    requires(A& adapter, command_buffer_handle<A> target, queue_handle<A> queue) {
      { adapter.describe_command_buffer(target, queue) } -> std::convertible_to<command_buffer_facts>;
    };

template <class A, class Command>
concept submits = requires(A& adapter, const submission<handles_of<A>>& envelope, const Command& command) {
  { adapter.submit(envelope, command) } -> verdict;
};

template <class A, class Command>
concept maps =
    requires(A& adapter, const submission<handles_of<A>>& envelope, const Command& command, mapping& out) {
      { adapter.map(envelope, command, out) } -> verdict;
    };

template <class A, class Command>
concept records = requires(A& adapter, const recording<handles_of<A>>& envelope, const Command& command) {
  { adapter.record(envelope, command) } -> verdict;
};

template <class A, class Envelope>
concept hears_refusals = requires(A& adapter, const Envelope& envelope, const violation& found) {
  adapter.refused(envelope, found);
};

CLTX_END_NAMESPACE
