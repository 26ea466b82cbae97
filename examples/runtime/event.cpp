#include "event.hpp"

#include "api.hpp"
#include "background.hpp"
#include "queue.hpp"

#include <chrono>

_cl_event::_cl_event(cl_context owner, cl_command_queue source, cl_command_type command)
    : context{owner}, queue{source}, type{command} {
  advance(queue ? CL_QUEUED : CL_SUBMITTED);
}

_cl_event::~_cl_event() = default;

// Stamps `next` and any status that is skipped on the way to it.
void _cl_event::advance(cl_int next) {
  if (queue && queue->profiles() && next >= CL_COMPLETE) {
    const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
    for (auto step = static_cast<std::size_t>(next); step < times.size() && times[step] == 0; ++step)
      times[step] = static_cast<cl_ulong>(now.count());
  }
  status.store(next, std::memory_order_release);
}

void _cl_event::wait_for(_cl_event& earlier, bool inherit_failure) {
  const std::lock_guard lock{earlier.mutex_};
  if (earlier.status > CL_COMPLETE) {
    earlier.dependents_.push_back({this, inherit_failure});
    ++blockers_;
  } else if (inherit_failure && earlier.status < CL_COMPLETE) {
    dependency_failed_ = true;
  }
}

void _cl_event::start() {
  event_list ready;
  unblock(ready);
  run_all(ready);
}

void _cl_event::unblock(event_list& ready) {
  if (--blockers_ != 0) return;
  if (heavy)
    background::post([self = icd::ref<_cl_event>{this}] { self->run_if_unclaimed(); });
  else
    ready.emplace_back(this);
}

void _cl_event::run_if_unclaimed() {
  event_list ready{this};
  run_all(ready);
}

// A loop, not recursion: a user event may release a very long chain.
void _cl_event::run_all(event_list& ready) {
  for (; !ready.empty(); ready.pop_front()) {
    _cl_event& command = *ready.front();
    if (command.claimed_.exchange(true)) continue;
    cl_int code = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (!command.dependency_failed_) {
      command.publish(CL_RUNNING, ready);
      code = icd::code_of(command.work);
    }
    command.work = nullptr;  // releases the operands before anyone sees the command end
    command.publish(code, ready);
    command.queue->retire(command);
  }
}

void _cl_event::publish(cl_int next, event_list& ready) {
  std::vector<callback> due;
  std::vector<dependent> released;
  {
    const std::lock_guard lock{mutex_};
    advance(next);
    const auto is_due = [next](const callback& waiting) { return waiting.trigger >= next; };
    std::ranges::copy_if(callbacks_, std::back_inserter(due), is_due);
    std::erase_if(callbacks_, is_due);
    if (next <= CL_COMPLETE) released.swap(dependents_);
  }
  if (next <= CL_COMPLETE) ended_.notify_all();
  for (const callback& call : due)
    call.function(this, next < CL_COMPLETE ? next : call.trigger, call.user_data);
  for (const dependent& later : released) {
    if (later.inherits_failure && next < CL_COMPLETE) later.event->dependency_failed_ = true;
    later.event->unblock(ready);
  }
}

bool _cl_event::set_status(cl_int final_status) {
  if (claimed_.exchange(true)) return false;
  const icd::ref<_cl_event> alive{this};  // a callback or a woken thread may release it
  event_list ready;
  publish(final_status, ready);
  run_all(ready);
  return true;
}

cl_int _cl_event::wait() {
  if (const cl_int seen = status; seen <= CL_COMPLETE) return seen;
  if (blockers_ == 0) run_if_unclaimed();
  std::unique_lock lock{mutex_};
  ended_.wait(lock, [this] { return status <= CL_COMPLETE; });
  return status;
}

void _cl_event::add_callback(cl_int trigger, callback_function function, void* user_data) {
  std::unique_lock lock{mutex_};
  const cl_int seen = status;
  if (seen > trigger) return callbacks_.push_back({trigger, function, user_data});
  lock.unlock();
  function(this, seen < CL_COMPLETE ? seen : trigger, user_data);
}

namespace icd {

namespace {

ref<_cl_event> create_user_event(cl_context context) {
  return new _cl_event{&checked(context), nullptr, CL_COMMAND_USER};
}

cl_int set_user_event_status(cl_event event, cl_int status) {
  require(checked(event).type == CL_COMMAND_USER, CL_INVALID_EVENT);
  require(status <= CL_COMPLETE, CL_INVALID_VALUE);
  return event->set_status(status) ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int wait_for_events(cl_uint count, const cl_event* list) {
  require(count > 0 && list != nullptr, CL_INVALID_VALUE);
  const std::span events{list, count};
  for (cl_event event : events) require(checked(event).context == list[0]->context, CL_INVALID_CONTEXT);
  cl_int code = CL_SUCCESS;
  for (cl_event event : events)
    if (event->wait() < CL_COMPLETE) code = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  return code;
}

cl_int set_event_callback(cl_event event, cl_int trigger, _cl_event::callback_function function,
                          void* user_data) {
  checked(event);
  require(function != nullptr && trigger >= CL_COMPLETE && trigger <= CL_SUBMITTED, CL_INVALID_VALUE);
  event->add_callback(trigger, function, user_data);
  return CL_SUCCESS;
}

cl_int event_info(cl_event handle, cl_event_info name, cltx::info_query query) {
  const _cl_event& event = checked(handle);
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE: return query.value<cl_command_queue>(event.queue.get());
    case CL_EVENT_CONTEXT: return query.value<cl_context>(event.context.get());
    case CL_EVENT_COMMAND_TYPE: return query.value<cl_command_type>(event.type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return query.value<cl_int>(event.status);
    case CL_EVENT_REFERENCE_COUNT: return query.value<cl_uint>(event.references);
    default: return CL_INVALID_VALUE;
  }
}

cl_int profiling_info(cl_event handle, cl_profiling_info name, cltx::info_query query) {
  const _cl_event& event = checked(handle);
  require(event.queue && event.queue->profiles() && event.status == CL_COMPLETE,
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
