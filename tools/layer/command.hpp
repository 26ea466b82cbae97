// One transfer on its way through the layer's backends.
#pragma once

#include "driver.hpp"

#include <cltx/backend/blit/opencl_launcher.hpp>

#include <atomic>
#include <chrono>
#include <mutex>
#include <shared_mutex>

namespace layer {

// An in-order queue must not run another thread's command between the pieces of a staged transfer. Every
// enqueue call passes this gate, and staging closes it, but only on an idle queue, where nothing can hold the
// pieces up.
class queue_gate {
 public:
  auto pass(const auto& enqueue) {
    // A driver could need this very thread, in a callback, to finish the pieces; so the wait has an end.
    std::shared_lock lock{mutex_, std::try_to_lock};
    if (!lock) static_cast<void>(lock.try_lock_for(std::chrono::seconds{5}));
    const auto result = enqueue();
    ++passed_;
    return result;
  }

  [[nodiscard]] unsigned ticket() const { return passed_; }

  // Owns nothing if any call has passed since `before`, or is passing now.
  std::unique_lock<std::shared_timed_mutex> try_close(unsigned before) {
    std::unique_lock lock{mutex_, std::try_to_lock};
    return lock && passed_ == before ? std::move(lock) : std::unique_lock<std::shared_timed_mutex>{};
  }

 private:
  std::shared_timed_mutex mutex_;
  std::atomic<unsigned> passed_ = 0;
};

struct command : cltx::blit::opencl_command {
  command(const opencl_command& basics, queue_gate& entrance, cl_uint native_buffers)
      : opencl_command{basics}, gate{entrance}, native_buffer_limit{native_buffers} {}
  command(const command&) = delete;
  ~command() {
    for (cl_event event : {first, last})
      if (event != nullptr) driver.clReleaseEvent(event);
  }

  cl_int enqueue(auto call) {
    return gate.pass([&] { return step(driver, call); });
  }

  queue_gate& gate;
  cl_uint native_buffer_limit;
  std::unique_lock<std::mutex> slots;
  std::unique_lock<std::shared_timed_mutex> closed_gate;
};

using operand = cltx::blit::memory<cl_mem>;

}  // namespace layer
