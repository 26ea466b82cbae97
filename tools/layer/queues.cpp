#include "queues.hpp"

#include "memories.hpp"
#include "registry.hpp"

#include <cltx/validate/message.hpp>

#include <cstdio>

namespace layer {

context_state::context_state(cl_context context, notify_function notify, void* notify_data)
    : handle{context},
      only_device{
          ask<cl_device_id>(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES)},  // several do not fit
      notify_{notify},
      notify_data_{notify_data} {}

engine& context_state::engine_of(cl_device_id device) {
  const std::lock_guard lock{mutex_};
  return engines_.try_emplace(device, handle, device).first->second;
}

void context_state::report(const char* function, const cltx::violation& found) const noexcept {
  constexpr std::size_t longest_name = 80;
  char sentence[longest_name + cltx::max_message_size];
  std::snprintf(sentence, sizeof sentence, "%s: %s", function, cltx::sentence_of(found).c_str());
  if (notify_ != nullptr)
    notify_(sentence, nullptr, 0, notify_data_);
  else
    std::fprintf(stderr, "cltx: %s\n", sentence);
}

void context_state::report_once(const char* function, const cltx::violation& found) noexcept {
  bool is_new = true;
  attempt([&] {
    const std::lock_guard lock{mutex_};
    is_new = reported_.insert(found.rule).second;
  });
  if (is_new) report(function, found);
}

queue_state::queue_state(cl_command_queue handle, std::shared_ptr<context_state> owner, cl_device_id device)
    : context{std::move(owner)},
      engine{context->engine_of(device)},
      facts{engine.traits.facts},
      queue{driver, handle},
      order{driver, handle},
      may_hold{queue.in_order && engine.traits.path == fast_path::blit && context->only_device != nullptr},
      held{engine, queue} {
  const auto flags =
      ask<cl_command_queue_properties>(driver.clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
  facts.context = cltx::identity(context->handle);
  facts.on_device = (flags & CL_QUEUE_ON_DEVICE) != 0;
  queue.order = &order;
  if (engine.later != nullptr) queue.poller = &engine.later->poller;
}

cl_int queue_state::end_run() noexcept {
  const cl_int code = held.end();
  if (code != CL_SUCCESS)
    context->report("clEnqueueCopyBuffer, clEnqueueCopyBufferRect or clEnqueueFillBuffer",
                    cltx::refuse(code, "the driver refused a transfer after its call had returned"));
  return code;
}

void queue_state::publish() noexcept {
  held.submit();
  order.pass([] { return CL_SUCCESS; });
}

namespace {

auto& contexts() { return everlasting<registry<cl_context, context_state>>(); }
auto& queues() { return everlasting<registry<cl_command_queue, queue_state>>(); }

cl_context track(cl_context context, context_state::notify_function notify, void* notify_data) {
  if (context != nullptr)
    attempt([&] { contexts().add(context, std::make_shared<context_state>(context, notify, notify_data)); });
  return context;
}

// Null for an invalid handle.
std::shared_ptr<queue_state> describe_queue(cl_command_queue queue) {
  auto* const context = ask<cl_context>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  auto* const device = ask<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  if (context == nullptr || device == nullptr) return nullptr;
  std::shared_ptr<context_state> owner = contexts().find(context);
  if (!owner) owner = std::make_shared<context_state>(context, nullptr, nullptr);
  return std::make_shared<queue_state>(queue, std::move(owner), device);
}

cl_command_queue track(cl_command_queue queue) {
  if (queue == nullptr) return nullptr;
  // A default device queue is returned again by each call that asks for one.
  const auto flags =
      ask<cl_command_queue_properties>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  if ((flags & CL_QUEUE_ON_DEVICE_DEFAULT) != 0 && queues().retain(queue)) return queue;
  // A queue that was used after its last release has been adopted, and its end was not seen.
  queues().forget(queue);
  find_queue(queue);
  return queue;
}

// Kernels and the like only keep their place in the queue's order.
template <auto Slot, class... Arguments>
cl_int CL_API_CALL pass_in_order(cl_command_queue handle, Arguments... arguments) {
  const auto enqueue = [&] { return (driver.*Slot)(handle, arguments...); };
  const std::shared_ptr<queue_state> state = find_queue(handle);
  return state ? state->pass(enqueue) : enqueue();
}

template <auto... Slots>
void keep_in_order(cl_icd_dispatch& table) {
  ((table.*Slots = pass_in_order<Slots>), ...);
}

cl_int CL_API_CALL flush(cl_command_queue handle) {
  const std::shared_ptr<queue_state> state = queues().find(handle);
  const cl_int of_held = state ? state->end_run() : CL_SUCCESS;
  const cl_int code = driver.clFlush(handle);
  return of_held != CL_SUCCESS ? of_held : code;
}

cl_int CL_API_CALL finish(cl_command_queue handle) {
  const std::shared_ptr<queue_state> state = queues().find(handle);
  if (!state) return driver.clFinish(handle);
  const cl_int of_held = state->end_run();
  // Staging here spares waking a worker, and being woken by it.
  while (state->engine.later != nullptr && state->order.is_staging() && state->engine.later->help()) continue;
  const cl_int code = state->order.finish();
  return of_held != CL_SUCCESS ? of_held : code;
}

// An error would say that the queue was not released, so a failure of held work is only reported.
cl_int CL_API_CALL release_queue(cl_command_queue handle) {
  if (const auto state = queues().find(handle)) {
    static_cast<void>(state->end_run());
    state->publish();  // another thread may keep the state for longer than the driver keeps the queue
  }
  queues().release(handle);
  return driver.clReleaseCommandQueue(handle);
}

// A held run keeps no buffer alive.
cl_int CL_API_CALL release_memory(cl_mem memory) {
  const auto submit_runs = [] {
    for (const auto& state : queues().all()) state->held.submit();
  };
  if (held_run::open_runs != 0 && !attempt(submit_runs)) return CL_OUT_OF_HOST_MEMORY;
  note_release(memory);
  return driver.clReleaseMemObject(memory);
}

}  // namespace

std::shared_ptr<context_state> find_context(cl_context context) noexcept { return contexts().find(context); }

std::shared_ptr<queue_state> find_queue(cl_command_queue queue) noexcept {
  std::shared_ptr<queue_state> state = queues().find(queue);
  if (state) return state;
  attempt([&] {
    if (const auto described = describe_queue(queue)) state = queues().adopt(queue, described);
  });
  return state;
}

void publish_queues() {
  for (const auto& state : queues().all()) state->publish();
}

void install_queue_tracking(cl_icd_dispatch& table) {
  table.clCreateContext = [](auto properties, auto count, auto devices, auto notify, auto data, auto code) {
    return track(driver.clCreateContext(properties, count, devices, notify, data, code), notify, data);
  };
  table.clCreateContextFromType = [](auto properties, auto type, auto notify, auto data, auto code) {
    return track(driver.clCreateContextFromType(properties, type, notify, data, code), notify, data);
  };
  // A context that was released and fetched back is new to the layer.
  table.clRetainContext = [](cl_context context) {
    const cl_int code = driver.clRetainContext(context);
    if (code == CL_SUCCESS && !contexts().retain(context)) track(context, nullptr, nullptr);
    return code;
  };
  table.clReleaseContext = [](cl_context context) {
    contexts().release(context);
    return driver.clReleaseContext(context);
  };

  table.clCreateCommandQueue = [](auto... arguments) {
    return track(driver.clCreateCommandQueue(arguments...));
  };
  table.clCreateCommandQueueWithProperties = [](auto... arguments) {
    return track(driver.clCreateCommandQueueWithProperties(arguments...));
  };
  table.clRetainCommandQueue = [](cl_command_queue queue) {
    queues().retain(queue);
    return driver.clRetainCommandQueue(queue);
  };
  table.clReleaseCommandQueue = release_queue;
  table.clReleaseMemObject = release_memory;

  using slots = cl_icd_dispatch;
  keep_in_order<&slots::clEnqueueNDRangeKernel, &slots::clEnqueueTask, &slots::clEnqueueNativeKernel,
                &slots::clEnqueueMarker, &slots::clEnqueueMarkerWithWaitList, &slots::clEnqueueBarrier,
                &slots::clEnqueueBarrierWithWaitList, &slots::clEnqueueWaitForEvents,
                &slots::clEnqueueAcquireGLObjects, &slots::clEnqueueReleaseGLObjects,
                &slots::clEnqueueAcquireEGLObjectsKHR, &slots::clEnqueueReleaseEGLObjectsKHR>(table);
  table.clFlush = flush;
  table.clFinish = finish;
}

}  // namespace layer
