#include "event.hpp"

#include "api.hpp"
#include "queue.hpp"
#include "threads.hpp"

#include <cltx/backend/command.hpp>

#include <chrono>

_cl_event::_cl_event(cl_context owner, cl_command_queue source, cl_command_type command,
                     icd::engine::milestone ending)
    : context{owner}, queue{source}, type{command}, end{std::move(ending)} {
  reach(queue ? CL_QUEUED : CL_SUBMITTED);
}

_cl_event::~_cl_event() = default;

void _cl_event::reach(cl_int next) {
  stamp(next);
  progress_.store(next, std::memory_order_relaxed);
}

// Also stamps any status that was skipped on the way.
void _cl_event::stamp(cl_int reached) {
  if (!queue || !queue->profiles()) return;
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  for (auto step = static_cast<std::size_t>(reached); step < times.size() && times[step] == 0; ++step)
    times[step] = static_cast<cl_ulong>(now.count());
}

namespace icd {

namespace {

ref<_cl_event> create_user_event(cl_context context) {
  return new _cl_event{&checked(context), nullptr, CL_COMMAND_USER, {cltx::cpu_completion::open()}};
}

// The commands that wait for it only go to the workers, so this is quick and cannot fail half-way.
cl_int set_user_event_status(cl_event event, cl_int status) {
  require(checked(event).type == CL_COMMAND_USER, CL_INVALID_EVENT);
  require(status <= CL_COMPLETE, CL_INVALID_VALUE);
  require(!event->was_set.exchange(true), CL_INVALID_OPERATION);
  event->end.done.finish(status);
  return CL_SUCCESS;
}

cl_int wait_for_events(cl_uint count, const cl_event* list) {
  require(count > 0 && list != nullptr, CL_INVALID_VALUE);
  const std::span events{list, count};
  for (cl_event event : events) require(checked(event).context == list[0]->context, CL_INVALID_CONTEXT);
  cl_int code = CL_SUCCESS;
  for (cl_event event : events) {
    if (event->queue) help_until(event->end.done);
    if (!event->end.done.wait()) code = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  }
  return code;
}

using event_callback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

// A callback for a status that the event has yet to reach runs when the command ends.
cl_int set_event_callback(cl_event handle, cl_int trigger, event_callback function, void* user_data) {
  const ref<_cl_event> event{&checked(handle)};
  require(function != nullptr && trigger >= CL_COMPLETE && trigger <= CL_SUBMITTED, CL_INVALID_VALUE);
  cltx::command<cltx::cpu_completion> call{.scheduler = callback_thread()};
  require(call.scheduler != nullptr, CL_OUT_OF_HOST_MEMORY);
  if (event->status() > trigger) call.predecessors = {&event->end.done, 1};
  const auto notify = [=] {
    const cl_int status = event->status();
    function(event.get(), status < CL_COMPLETE ? status : trigger, user_data);
    return cltx::outcome::accept();
  };
  return cltx::run_in_turn(call, cltx::cpu_work::takes_long, notify).code;
}

cl_int event_info(cl_event handle, cl_event_info name, cltx::info_query query) {
  const _cl_event& event = checked(handle);
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE: return query.value<cl_command_queue>(event.queue.get());
    case CL_EVENT_CONTEXT: return query.value<cl_context>(event.context.get());
    case CL_EVENT_COMMAND_TYPE: return query.value<cl_command_type>(event.type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return query.value<cl_int>(event.status());
    case CL_EVENT_REFERENCE_COUNT: return query.value<cl_uint>(event.references);
    default: return CL_INVALID_VALUE;
  }
}

cl_int profiling_info(cl_event handle, cl_profiling_info name, cltx::info_query query) {
  const _cl_event& event = checked(handle);
  require(event.queue && event.queue->profiles() && event.status() == CL_COMPLETE,
          CL_PROFILING_INFO_NOT_AVAILABLE);
  switch (name) {
    case CL_PROFILING_COMMAND_QUEUED: return query.value<cl_ulong>(event.times[CL_QUEUED]);
    case CL_PROFILING_COMMAND_SUBMIT: return query.value<cl_ulong>(event.times[CL_SUBMITTED]);
    case CL_PROFILING_COMMAND_START: return query.value<cl_ulong>(event.times[CL_RUNNING]);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE: return query.value<cl_ulong>(event.times[CL_COMPLETE]);
    default: return CL_INVALID_VALUE;
  }
}

}  // namespace

void install_events(cl_icd_dispatch& table) {
  table.clCreateUserEvent = api<create_user_event>;
  table.clSetUserEventStatus = api<set_user_event_status>;
  table.clRetainEvent = api<retain<_cl_event>>;
  table.clReleaseEvent = api<release<_cl_event>>;
  table.clWaitForEvents = api<wait_for_events>;
  table.clSetEventCallback = api<set_event_callback>;
  table.clGetEventInfo = query_api<event_info>;
  table.clGetEventProfilingInfo = query_api<profiling_info>;
}

}  // namespace icd
