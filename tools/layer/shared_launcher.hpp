// The OpenCL launcher, made safe for the application's threads.
#pragma once

#include "command.hpp"

namespace layer {

class shared_launcher : public cltx::blit::opencl_launcher {
 public:
  using command = layer::command;
  using opencl_launcher::opencl_launcher;

  cltx::outcome prepare() {
    const std::lock_guard lock{kernels_};
    return opencl_launcher::prepare();
  }

  cltx::outcome launch(command& current, const cltx::blit::launch& what, cl_mem from, cl_mem to) {
    const auto enqueue = [&] {
      const std::lock_guard lock{kernels_};
      return opencl_launcher::launch(current, what, from, to);
    };
    return current.closed_gate ? enqueue() : current.gate.pass(enqueue);
  }

  // Never waits for a lock: its holder may be waiting for an event that only this thread will set.
  cltx::outcome begin_staging(command& current) {
    std::unique_lock slots{slots_, std::try_to_lock};
    if (!slots) return cltx::outcome::decline("another thread is staging");
    const unsigned ticket = current.gate.ticket();
    if (const cltx::outcome begun = opencl_launcher::begin_staging(current); !begun.accepted()) return begun;
    current.closed_gate = current.gate.try_close(ticket);
    if (!current.closed_gate) return cltx::outcome::decline("another thread is using the queue");
    current.slots = std::move(slots);
    return cltx::outcome::accept();
  }

 private:
  std::mutex kernels_, slots_;
};

}  // namespace layer
