#include "queue.hpp"

#include "api.hpp"

#include <cltx/validate/envelope.hpp>

cl_int _cl_command_queue::defer(const cltx::submission<>& envelope, cl_command_type type,
                                std::function<cl_int()> work, bool heavy) {
  icd::ref<_cl_event> command{new _cl_event{context.get(), this, type}};
  command->work = std::move(work);
  command->heavy = heavy && !envelope.blocking;  // a caller that waits anyway may as well do the work
  for (cl_event earlier : envelope.wait_list) command->wait_for(*earlier, true);
  {
    const std::lock_guard lock{mutex_};
    if (cl_event earlier = predecessor()) command->wait_for(*earlier, false);
    const bool out_of_order = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    if (out_of_order && (type == CL_COMMAND_MARKER || type == CL_COMMAND_BARRIER) &&
        envelope.wait_list.empty())
      for (const auto& earlier : unfinished_) command->wait_for(*earlier, false);
    command->place_in_queue = unfinished_.insert(unfinished_.end(), command);
    if (type == CL_COMMAND_BARRIER) barrier_ = command.get();
  }
  command->start();
  if (envelope.blocking)
    if (const cl_int status = command->wait(); status < CL_COMPLETE) return status;
  if (envelope.event != nullptr) *envelope.event = command.detach();
  return CL_SUCCESS;
}

void _cl_command_queue::retire(_cl_event& command) {
  const std::lock_guard lock{mutex_};
  if (barrier_ == &command) barrier_ = nullptr;
  unfinished_.erase(command.place_in_queue);
}

void _cl_command_queue::finish() {
  std::unique_lock lock{mutex_};
  const _cl_event::event_list commands = unfinished_;
  lock.unlock();
  for (const auto& command : commands) command->wait();
}

namespace icd {

namespace {

ref<_cl_command_queue> create_queue(cl_context context, cl_device_id device,
                                    cl_command_queue_properties flags) {
  require(checked(context).has(device), CL_INVALID_DEVICE);
  require((flags & ~(limits::queue_properties | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)) == 0,
          CL_INVALID_VALUE);
  require((flags & ~limits::queue_properties) == 0, CL_INVALID_QUEUE_PROPERTIES);
  ref<_cl_command_queue> queue{new _cl_command_queue};
  queue->facts = {.context = cltx::identity(context),
                  .device = cltx::identity(device),
                  .base_alignment_bytes = engine::alignment,
                  .api_version = 300,
                  .images = true,
                  .svm = true};
  queue->context = context;
  queue->device = device;
  queue->flags = flags;
  return queue;
}

ref<_cl_command_queue> create_queue_with_properties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* list) {
  cl_command_queue_properties flags = 0;
  auto properties = read_properties(list, CL_INVALID_VALUE, [&](auto name, auto value) {
    require(name == CL_QUEUE_PROPERTIES,
            name == CL_QUEUE_SIZE ? CL_INVALID_QUEUE_PROPERTIES : CL_INVALID_VALUE);
    flags = value;
  });
  ref<_cl_command_queue> queue = create_queue(context, device, flags);
  queue->properties = std::move(properties);
  return queue;
}

cl_int queue_info(cl_command_queue handle, cl_command_queue_info name, cltx::info_query query) {
  const _cl_command_queue& queue = checked(handle);
  switch (name) {
    case CL_QUEUE_CONTEXT: return query.value<cl_context>(queue.context.get());
    case CL_QUEUE_DEVICE: return query.value<cl_device_id>(queue.device);
    case CL_QUEUE_REFERENCE_COUNT: return query.value<cl_uint>(queue.references);
    case CL_QUEUE_PROPERTIES: return query.value<cl_command_queue_properties>(queue.flags);
    case CL_QUEUE_PROPERTIES_ARRAY: return query.array(queue.properties);
    case CL_QUEUE_DEVICE_DEFAULT: return query.value<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE: return CL_INVALID_COMMAND_QUEUE;
    default: return CL_INVALID_VALUE;
  }
}

// Every command is submitted when it is enqueued.
cl_int flush(cl_command_queue queue) { return is_valid(queue) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE; }

cl_int finish(cl_command_queue queue) {
  checked(queue).finish();
  return CL_SUCCESS;
}

template <cl_command_type Type>
cl_int enqueue_sync(cl_command_queue queue, cl_uint count, const cl_event* wait_list, cl_event* event) {
  return checked(queue).defer(make_submission(*queue, count, wait_list, event), Type,
                              [] { return CL_SUCCESS; });
}

cl_int enqueue_marker(cl_command_queue queue, cl_event* event) {
  require(event != nullptr, CL_INVALID_VALUE);
  return enqueue_sync<CL_COMMAND_MARKER>(queue, 0, nullptr, event);
}

cl_int enqueue_barrier(cl_command_queue queue) {
  return enqueue_sync<CL_COMMAND_BARRIER>(queue, 0, nullptr, nullptr);
}

cl_int enqueue_wait_for_events(cl_command_queue queue, cl_uint count, const cl_event* events) {
  require(count > 0 && events != nullptr, CL_INVALID_VALUE);
  return enqueue_sync<CL_COMMAND_BARRIER>(queue, count, events, nullptr);
}

}  // namespace

cltx::submission<> make_submission(_cl_command_queue& queue, cl_uint count, const cl_event* wait_list,
                                   cl_event* event) {
  const cltx::violation found = cltx::validate_wait_list(queue.facts, count, wait_list, false, facts_of);
  require(!found, found.code);
  return {"", &queue, {wait_list, count}, event};
}

void install_queues(cl_icd_dispatch& table) {
  table.clCreateCommandQueue = api<create_queue>;
  table.clCreateCommandQueueWithProperties = api<create_queue_with_properties>;
  table.clRetainCommandQueue = api<retain<_cl_command_queue>>;
  table.clReleaseCommandQueue = api<release<_cl_command_queue>>;
  table.clGetCommandQueueInfo = query_api<queue_info>;
  table.clFlush = flush;
  table.clFinish = api<finish>;
  table.clEnqueueMarkerWithWaitList = api<enqueue_sync<CL_COMMAND_MARKER>>;
  table.clEnqueueBarrierWithWaitList = api<enqueue_sync<CL_COMMAND_BARRIER>>;
  table.clEnqueueMarker = api<enqueue_marker>;
  table.clEnqueueBarrier = api<enqueue_barrier>;
  table.clEnqueueWaitForEvents = api<enqueue_wait_for_events>;
}

}  // namespace icd
