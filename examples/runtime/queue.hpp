// A command queue. A light command with nothing to wait for runs in its enqueue call, with no allocation and
// no other thread. Any other becomes an event that runs when its last dependency ends.
#pragma once

#include "event.hpp"

#include <cltx/entry/adapter.hpp>

#include <algorithm>

struct _cl_command_queue : icd::object<_cl_command_queue, icd::kind::queue, CL_INVALID_COMMAND_QUEUE> {
  [[nodiscard]] bool profiles() const { return (flags & CL_QUEUE_PROFILING_ENABLE) != 0; }

  // `work` may run under the queue's lock, so it must not call the application. `stored()` returns it in a
  // form that can outlive the call.
  cl_int enqueue(const cltx::submission<>& envelope, cl_command_type type, bool heavy, const auto& work,
                 const auto& stored) {
    const auto is_complete = [](cl_event earlier) { return earlier->status == CL_COMPLETE; };
    if (!heavy && std::ranges::all_of(envelope.wait_list, is_complete)) {
      const std::lock_guard lock{mutex_};
      if (predecessor() == nullptr)
        return envelope.event == nullptr ? work() : run_with_event(*envelope.event, type, work);
    }
    return defer(envelope, type, stored(), heavy);
  }

  cl_int defer(const cltx::submission<>& envelope, cl_command_type type, std::function<cl_int()> work,
               bool heavy = false);
  void retire(_cl_event& command);
  void finish();

  cltx::queue_facts facts;
  icd::ref<_cl_context> context;
  cl_device_id device = nullptr;
  cl_command_queue_properties flags = 0;
  std::vector<cl_queue_properties> properties;

 private:
  cl_int run_with_event(cl_event& out, cl_command_type type, const auto& work) {
    icd::ref<_cl_event> event{new _cl_event{context.get(), this, type}};
    const cl_int code = event->run_unshared(work);
    if (code == CL_SUCCESS) out = event.detach();
    return code;
  }

  // The unfinished command that a new one must follow.
  [[nodiscard]] cl_event predecessor() const {
    if ((flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) return barrier_;
    return unfinished_.empty() ? nullptr : unfinished_.back().get();
  }

  std::mutex mutex_;
  _cl_event::event_list unfinished_;
  cl_event barrier_ = nullptr;
};

namespace icd {

// For the commands that are not transfers: throws unless the wait list is valid.
cltx::submission<> make_submission(_cl_command_queue& queue, cl_uint count, const cl_event* wait_list,
                                   cl_event* event);
void install_queues(cl_icd_dispatch& table);

inline cltx::event_facts facts_of(cl_event event) {
  if (!is_valid(event)) return {.invalid = true};
  return {.context = cltx::identity(event->context.get()), .failed = event->status < CL_COMPLETE};
}

}  // namespace icd
