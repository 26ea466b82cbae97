#include "command_buffer.hpp"

#include "api.hpp"
#include "job.hpp"

#include <cltx/validate/envelope.hpp>

cltx::command_buffer_facts _cl_command_buffer_khr::facts() {
  const std::lock_guard lock{mutex};
  return {.finalized = prepared.has_value(), .sync_points = commands, .queue = queue->facts};
}

namespace icd {

namespace {

using command_buffer = _cl_command_buffer_khr;

// The values of version 0.9.8, whichever headers are in use.
enum : cl_uint {
  property_flags = 0x1293,
  info_queues,
  info_queue_count,
  info_reference_count,
  info_state,
  info_properties,
  info_context,
  command_buffer_command = 0x12A8,
};

ref<command_buffer> create_command_buffer(cl_uint queue_count, const cl_command_queue* queues,
                                          const cl_ulong* properties) {
  require(queue_count == 1 && queues != nullptr, CL_INVALID_VALUE);
  ref<command_buffer> created{new command_buffer};
  created->queue = &checked(queues[0]);
  created->properties = read_properties(properties, CL_INVALID_VALUE, [](auto name, auto value) {
    require(name == property_flags && value == 0, CL_INVALID_VALUE);
  });
  return created;
}

cl_int finalize(command_buffer* handle) {
  const std::lock_guard lock{checked(handle).mutex};
  if (handle->prepared) return CL_INVALID_OPERATION;
  handle->prepared = engine::prepare(handle->plans);
  handle->plans = {};  // gives its working memory back
  return CL_SUCCESS;
}

cl_int record_barrier(command_buffer* handle, cl_command_queue queue, const cl_ulong* properties,
                      cl_uint count, const cl_uint* wait_list, cl_uint* sync_point, void** mutable_handle) {
  const cltx::command_buffer_facts facts = checked(handle).facts();
  if (const auto found = cltx::validate_recording(facts, queue != nullptr, properties, mutable_handle))
    return found.code;
  if (const auto found = cltx::validate_sync_points(facts, count, wait_list)) return found.code;
  return handle->record(empty_job{}, {}, sync_point);
}

cl_int record_kernel(command_buffer* handle, cl_command_queue, const cl_ulong*, cl_kernel, cl_uint,
                     const std::size_t*, const std::size_t*, const std::size_t*, cl_uint, const cl_uint*,
                     cl_uint*, void**) {
  checked(handle);
  return CL_INVALID_KERNEL;  // none can exist
}

cl_int enqueue_command_buffer(cl_uint queue_count, cl_command_queue* queues, command_buffer* handle,
                              cl_uint count, const cl_event* wait_list, cl_event* event) {
  require(checked(handle).facts().finalized, CL_INVALID_OPERATION);
  require(queue_count == (queues != nullptr ? 1 : 0), CL_INVALID_VALUE);
  _cl_command_queue& queue = queues != nullptr ? checked(queues[0]) : *handle->queue;
  require(queue.context == handle->queue->context, CL_INVALID_CONTEXT);
  require(queue.device == handle->queue->device, CL_INVALID_DEVICE);
  const cltx::submission<> envelope = make_submission(queue, count, wait_list, event);
  auto replay = [recorded = ref<command_buffer>{handle}] { return engine::run(*recorded->prepared); };
  return enqueue_in_turn(envelope, command_buffer_command, handle->weight, replay, [&] { return replay; });
}

cl_int command_buffer_info(command_buffer* handle, cl_uint name, cltx::info_query query) {
  command_buffer& recorded = checked(handle);
  switch (name) {
    case info_queues: return query.value<cl_command_queue>(recorded.queue.get());
    case info_queue_count: return query.value<cl_uint>(1);
    case info_reference_count: return query.value<cl_uint>(recorded.references);
    case info_state: return query.value<cl_uint>(recorded.facts().finalized ? 1 : 0);
    case info_properties: return query.array(recorded.properties);
    case info_context: return query.value<cl_context>(recorded.queue->context.get());
    default: return CL_INVALID_VALUE;
  }
}

}  // namespace

void* find_command_buffer_function(std::string_view name) {
  if (name == "clCreateCommandBufferKHR") return reinterpret_cast<void*>(api<create_command_buffer>);
  if (name == "clRetainCommandBufferKHR") return reinterpret_cast<void*>(api<retain<command_buffer>>);
  if (name == "clReleaseCommandBufferKHR") return reinterpret_cast<void*>(api<release<command_buffer>>);
  if (name == "clFinalizeCommandBufferKHR") return reinterpret_cast<void*>(api<finalize>);
  if (name == "clEnqueueCommandBufferKHR") return reinterpret_cast<void*>(api<enqueue_command_buffer>);
  if (name == "clGetCommandBufferInfoKHR")
    return reinterpret_cast<void*>(&query_api<command_buffer_info, command_buffer>);
  if (name == "clCommandBarrierWithWaitListKHR") return reinterpret_cast<void*>(api<record_barrier>);
  if (name == "clCommandNDRangeKernelKHR") return reinterpret_cast<void*>(api<record_kernel>);
  return nullptr;
}

}  // namespace icd
