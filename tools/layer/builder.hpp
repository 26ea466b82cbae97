// The thread that builds kernels while the driver serves the transfers. It starts with the first GPU in use.
#pragma once

#include "driver.hpp"

#include <cltx/backend/thread_scheduler.hpp>

#include <unistd.h>

#include <atomic>

namespace layer {

class builder final : public cltx::scheduler {
 public:
  // Null if there is no room for the thread.
  static builder* only() noexcept {
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): attempt catches it
    static const bool has_started = attempt([] { started_ = new builder; });  // never destroyed
    return has_started ? started_.load() : nullptr;
  }

  void post(cltx::job& work) noexcept override {
    outlast_builds();
    thread_.post(work);
  }

  // Has the calling thread wait for builds when it ends or calls exit. An exit handler would be too late: the
  // compiler makes static objects as it goes, and those are destroyed before any earlier handler runs.
  static void outlast_builds() { thread_local const waiter at_end; }

 private:
  struct waiter {
    ~waiter() {
      builder* const busy = started_;
      // A forked child has the jobs, but not the thread.
      if (busy != nullptr && busy->process_ == getpid()) busy->thread_.wait_until_idle();
    }
  };

  static inline std::atomic<builder*> started_ = nullptr;
  const pid_t process_ = getpid();
  cltx::thread_scheduler thread_{1};
};

}  // namespace layer
