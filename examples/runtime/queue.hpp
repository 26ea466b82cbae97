// A command queue. A light command with nothing to wait for runs in its enqueue call, with no allocation and
// no other thread. Any other takes its turn through cltx::run_in_turn.
#pragma once

#include "event.hpp"

#include <cltx/backend/command_order.hpp>
#include <cltx/entry/adapter.hpp>

#include <algorithm>
#include <functional>
#include <mutex>

namespace icd {

// Where a command runs, unless it blocks: a caller that waits anyway does the work itself.
enum class runs { at_once_if_ready, on_a_worker, among_callbacks };

// A command in a form that can outlive its call.
struct task {
  std::function<cl_int()> work;
  icd::runs runs = runs::at_once_if_ready;
  std::shared_ptr<engine::gpu_transfer> on_gpu = nullptr;  // submitted at once; `work` follows its end
};

}  // namespace icd

struct _cl_command_queue : icd::object<_cl_command_queue, icd::kind::queue, CL_INVALID_COMMAND_QUEUE> {
  ~_cl_command_queue() { context->queues.remove(this); }

  [[nodiscard]] bool profiles() const { return (flags & CL_QUEUE_PROFILING_ENABLE) != 0; }

  // Runs a light command and returns its code, if it has nothing to wait for. `work` runs under the queue's
  // lock, so it must not call the application.
  CLTX_INLINE std::optional<cl_int> run_if_ready(const cltx::submission<>& envelope, cl_command_type type,
                                                 const auto& work) {
    const auto is_complete = [](cl_event earlier) { return earlier->status() == CL_COMPLETE; };
    if (!std::ranges::all_of(envelope.wait_list, is_complete)) return std::nullopt;
    const std::lock_guard lock{mutex_};
    if (!order_.is_clear()) return std::nullopt;
    return envelope.event == nullptr ? work() : run_with_event(*envelope.event, type, work);
  }

  // Throws icd::error, and has then changed nothing that the application can see.
  void enqueue(const cltx::submission<>& envelope, cl_command_type type, icd::task given);
  void finish();

  cltx::queue_facts facts;
  icd::ref<_cl_context> context;
  cl_device_id device = nullptr;
  cl_command_queue_properties flags = 0;
  std::vector<cl_queue_properties> properties;

 private:
  cl_int run_with_event(cl_event& out, cl_command_type type, const auto& work) {
    icd::ref<_cl_event> event{new _cl_event{context.get(), this, type}};
    const cl_int code = event->run(work);
    if (code == CL_SUCCESS) out = event.detach();
    return code;
  }

  std::mutex mutex_;
  cltx::command_order<icd::engine::milestone> order_;
};

namespace icd {

// For the commands that are not transfers: throws unless the wait list is valid.
cltx::submission<> make_submission(_cl_command_queue& queue, cl_uint count, const cl_event* wait_list,
                                   cl_event* event);
void install_queues(cl_icd_dispatch& table);

inline cltx::event_facts facts_of(cl_event event) {
  if (!is_valid(event)) return {.invalid = true};
  return {.context = cltx::identity(event->context.get()), .failed = event->status() < CL_COMPLETE};
}

}  // namespace icd
