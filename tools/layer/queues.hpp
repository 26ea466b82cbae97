// The application's contexts and queues.
#pragma once

#include "held_run.hpp"

#include <cltx/validate/violation.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <set>

namespace layer {

// Lives while the application holds the context or one of its queues, and with it go the kernels and buffers
// that the layer made there.
class context_state {
 public:
  using notify_function = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);

  context_state(cl_context context, notify_function notify, void* notify_data);

  engine& engine_of(cl_device_id device);

  void report(const char* function, const cltx::violation& found) const noexcept;
  // The same the first time that a rule is broken in this context.
  void report_once(const char* function, const cltx::violation& found) noexcept;

  cl_context handle;
  // Null if there are several. The driver may then plan to move an object when a command is enqueued, and
  // would not expect a staged transfer's pieces to come later.
  cl_device_id only_device;

 private:
  notify_function notify_;
  void* notify_data_;
  std::mutex mutex_;
  std::map<cl_device_id, engine> engines_;
  std::set<cltx::rule> reported_;
};

struct queue_state {
  queue_state(cl_command_queue handle, std::shared_ptr<context_state> owner, cl_device_id device);

  // Ends the held run, for a call that could observe the queue. If held work has failed, that call must
  // return the error and do nothing else.
  [[nodiscard]] cl_int end_run() noexcept;

  // Every call that the driver gets on this queue is made inside this, or as a step of a command.
  cl_int pass(const auto& call) {
    const cl_int code = end_run();
    return code != CL_SUCCESS ? code : order.pass(call);
  }

  // Hands the held run and the reserved place to the driver.
  void publish() noexcept;

  std::shared_ptr<context_state> context;
  layer::engine& engine;
  cltx::queue_facts facts;
  cltx::blit::opencl_queue queue;
  cltx::blit::queue_order order;
  const bool may_hold;
  held_run held;
};

// Null for a context that the application has not been seen to hold.
std::shared_ptr<context_state> find_context(cl_context context) noexcept;

// A queue that was made out of the layer's sight is adopted. Null for an invalid handle, or without memory.
std::shared_ptr<queue_state> find_queue(cl_command_queue queue) noexcept;

// Publishes every queue, for calls that will not pass the layer.
void publish_queues();

void install_queue_tracking(cl_icd_dispatch& table);

}  // namespace layer
