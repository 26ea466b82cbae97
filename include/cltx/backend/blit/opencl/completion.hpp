// The events of a transfer's first and last steps, as its completion.
#pragma once

#include <cltx/backend/blit/opencl/event_poller.hpp>
#include <cltx/backend/cpu_completion.hpp>
#include <cltx/backend/turn.hpp>

#include <atomic>
#include <memory>
#include <optional>

CLTX_BEGIN_NAMESPACE
namespace blit {

struct opencl_queue;

struct opencl_completion {
  using queue = opencl_queue;

  opencl_ref<cl_event> last = {};
  opencl_ref<cl_event> first = {};  // for its profiling times; empty if that is `last`
  // Where `finish` also leaves an error of the transfer's own, in case nobody looks at the event.
  std::shared_ptr<std::atomic<cl_int>> failure = {};
  // In place of events, for a staged transfer that the driver need not know of. Never that of a `done`.
  cpu_completion unseen = {};
  // Watches `last` in place of the driver's callback.
  event_poller* poller = nullptr;

  // Any event, as a dependency; or a user event, to be supplied.
  static opencl_completion of(cl_event event) { return of(dispatch_of(event), event); }
  static opencl_completion of(const cl_icd_dispatch& api, cl_event event) {
    return {opencl_ref<cl_event>::retain(api, event)};
  }

  // Empty if the driver refuses.
  static opencl_completion user_event(const cl_icd_dispatch& api, cl_context context) {
    return {{api, api.clCreateUserEvent(context, nullptr)}};
  }

  [[nodiscard]] bool empty() const { return !last && unseen.empty(); }

  [[nodiscard]] std::optional<cl_int> result() const {
    if (!last) return unseen.result();
    return result_of(last);
  }

  [[nodiscard]] bool wait() const {
    if (!last) return unseen.wait();
    cl_event event = last.get();
    // Some drivers report no error for an event that fails during the wait.
    return last.api().clWaitForEvents(1, &event) == CL_SUCCESS && result().value_or(CL_SUCCESS) == CL_SUCCESS;
  }

  void when_ended(job& watcher) const {
    if (!last) return unseen.when_ended(watcher);
    if (result()) return watcher.run();
    if (poller != nullptr && cltx::detail::attempt([&] { poller->watch(last, watcher); })) return;
    if (last.api().clSetEventCallback(last.get(), CL_COMPLETE, run_watcher, &watcher) != CL_SUCCESS)
      watcher.run();
  }

  void finish(cl_int code) const {
    if (failure && code != CL_SUCCESS && code != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
      *failure = code;
    if (!last) return unseen.finish(code);
    last.api().clSetUserEventStatus(last.get(), code);
  }

 private:
  static void CL_CALLBACK run_watcher(cl_event, cl_int, void* watcher) { static_cast<job*>(watcher)->run(); }
};

}  // namespace blit
CLTX_END_NAMESPACE
