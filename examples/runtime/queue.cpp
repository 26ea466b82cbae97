#include "queue.hpp"

#include "api.hpp"
#include "job.hpp"
#include "threads.hpp"

#include <cltx/backend/command.hpp>
#include <cltx/validate/envelope.hpp>

namespace {

using icd::engine::milestone;

// Null while there is no room for a thread.
cltx::scheduler* scheduler_for(icd::runs where) {
  return where == icd::runs::among_callbacks ? icd::callback_thread() : icd::workers();
}

void give_turn(cltx::command<cltx::cpu_completion>& current, icd::ref<_cl_event> event,
               std::function<cl_int()> work) {
  auto run = [event = std::move(event), work = std::move(work)] {
    const cl_int code = event->run([&] { return icd::code_of(work); });
    return code == CL_SUCCESS ? cltx::outcome::accept() : cltx::outcome::fail(code, "the command failed");
  };
  icd::check(cltx::run_in_turn(current, cltx::cpu_work::takes_long, std::move(run)).code);
}

}  // namespace

// Whatever needs memory or a thread comes before the command joins the queue's order.
void _cl_command_queue::enqueue(const cltx::submission<>& envelope, cl_command_type type, icd::task given) {
  const milestone end{cltx::cpu_completion::open(), given.on_gpu};
  icd::ref<_cl_event> event{new _cl_event{context.get(), this, type, end}};
  const auto role = cltx::command_fence::of(flags, type, envelope.wait_list.size());
  std::vector<milestone> listed;
  listed.reserve(envelope.wait_list.size());
  for (cl_event earlier : envelope.wait_list) listed.push_back(earlier->end);

  std::unique_lock lock{mutex_};
  order_.make_room();
  // Even a command that fails ends after all of these, since later ones follow it.
  std::vector<cltx::cpu_completion> awaited;
  awaited.reserve(listed.size());
  for (const milestone& earlier : listed) awaited.push_back(earlier.done);
  for (const milestone& earlier : order_.predecessors(role)) awaited.push_back(earlier.done);
  if (end.on_gpu) awaited.push_back(end.on_gpu->ended);
  cltx::command<cltx::cpu_completion> current{
      .predecessors = awaited, .dependencies = {awaited.data(), listed.size()}, .supplied = end.done};

  const bool is_ready = current.is_ready();
  if (!envelope.blocking && !(is_ready && given.runs == icd::runs::at_once_if_ready))
    current.scheduler = scheduler_for(given.runs);
  if (current.scheduler != nullptr) {
    give_turn(current, event, std::move(given.work));
    if (end.on_gpu) icd::check(end.on_gpu->submit(order_.predecessors(role), listed));
    order_.add(end, role);
  } else {
    icd::require(envelope.blocking || is_ready, CL_OUT_OF_HOST_MEMORY);
    order_.add(end, role);
    lock.unlock();
    current.may_wait = true;
    give_turn(current, event, std::move(given.work));
  }
  if (envelope.event != nullptr) *envelope.event = event.detach();
}

void _cl_command_queue::finish() {
  std::unique_lock lock{mutex_};
  const std::vector<milestone> commands = order_.unfinished();
  lock.unlock();
  for (const milestone& command : commands) icd::help_until(command.done);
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
  context->queues.add(queue.get());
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
  const cltx::submission<> envelope = make_submission(checked(queue), count, wait_list, event);
  queue->enqueue(envelope, Type, {empty_job{}});
  return CL_SUCCESS;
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
