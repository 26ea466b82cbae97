// The threads that stage non-blocking transfers. They start with the first GPU in use.
#pragma once

#include "driver.hpp"

#include <cltx/backend/blit/opencl/event_poller.hpp>
#include <cltx/backend/thread_scheduler.hpp>

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <thread>

namespace layer {

class workers final : public cltx::scheduler {
 public:
  // No transfer may then be left to them, or a thread that kept enqueueing would hold the exit up for ever.
  static inline std::atomic<bool> process_is_exiting = false;

  // Null if there is no room for the threads.
  static workers* only() noexcept {
    static workers* const started = start();
    return started;
  }

  void post(cltx::job& work) noexcept override {
    ++posts_;
    threads_.post(work);
  }

  cltx::blit::event_poller poller;

  // Does a transfer that no worker has taken yet; false if there is none.
  bool help() { return threads_.run_one(); }

 private:
  static constexpr std::size_t thread_count = 2;  // for an upload and a download

  static workers* start() noexcept {
    workers* made = nullptr;  // never destroyed: the driver may post while the process exits
    if (attempt([&] { made = std::make_unique<workers>().release(); })) std::atexit([] { only()->settle(); });
    return made;
  }

  // A job must not be inside the driver while that shuts down. One transfer's end releases the next by way of
  // the driver, so only a pause shows that no more will come.
  void settle() {
    constexpr std::chrono::milliseconds pause{2};
    process_is_exiting = true;
    if (getpid() != process_) return;  // a forked child has the jobs, but not the threads
    for (std::size_t seen = 0; seen != posts_;) {
      seen = posts_;
      threads_.wait_until_idle();
      std::this_thread::sleep_for(pause);
    }
    poller.stop();
    threads_.wait_until_idle();
  }

  const pid_t process_ = getpid();
  cltx::thread_scheduler threads_{thread_count};
  std::atomic<std::size_t> posts_ = 0;
};

}  // namespace layer
