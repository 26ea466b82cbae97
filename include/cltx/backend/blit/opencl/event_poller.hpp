// A thread that watches events by asking for their status. NVIDIA's driver calls back for work on the GPU
// only every 20 ms, and a transfer that waits for a kernel would lose that time.
#pragma once

#include <cltx/backend/blit/opencl/ref.hpp>
#include <cltx/backend/scheduler.hpp>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

CLTX_BEGIN_NAMESPACE
namespace blit {

// CL_SUCCESS or the error, and nothing while the event is pending.
inline std::optional<cl_int> result_of(const opencl_ref<cl_event>& event) {
  cl_int status = CL_INVALID_EVENT;
  event.api().clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  if (status > CL_COMPLETE) return std::nullopt;
  return status;
}

// Thread-safe. It sleeps while it has nothing to watch, and its constructor throws as std::thread does.
class event_poller {
 public:
  event_poller() = default;
  event_poller(const event_poller&) = delete;
  ~event_poller() { stop(); }

  // Runs `watcher` once the event has ended; it must not wait.
  void watch(opencl_ref<cl_event> event, job& watcher) {
    const std::lock_guard lock{mutex_};
    arrivals_.push_back({std::move(event), &watcher});
    arrived_.notify_one();
  }

  // Watchers that have not run by now never will.
  void stop() {
    {
      const std::lock_guard lock{mutex_};
      stopping_ = true;
    }
    arrived_.notify_one();
    if (thread_.joinable()) thread_.join();
  }

 private:
  using clock = std::chrono::steady_clock;

  struct watched {
    opencl_ref<cl_event> event;
    job* watcher;
  };

  // A pause is a small share of the time since anything happened, so it delays little and costs little.
  static constexpr int pauses_in_a_lull = 16;
  static constexpr std::chrono::microseconds shortest_sleep{10}, longest_sleep{1000};

  void poll() {
    std::list<watched> pending;
    clock::time_point last_change;
    const auto has_news = [this] { return stopping_ || !arrivals_.empty(); };
    std::unique_lock lock{mutex_};
    while (!stopping_) {
      if (!arrivals_.empty()) last_change = clock::now();
      pending.splice(pending.end(), arrivals_);
      lock.unlock();
      if (pending.remove_if(run_if_ended) != 0) last_change = clock::now();
      std::this_thread::yield();
      const auto pause =
          std::min<clock::duration>((clock::now() - last_change) / pauses_in_a_lull, longest_sleep);
      lock.lock();
      if (pending.empty())
        arrived_.wait(lock, has_news);
      else if (pause >= shortest_sleep)
        arrived_.wait_for(lock, pause, has_news);
    }
  }

  static bool run_if_ended(const watched& each) {
    if (!result_of(each.event)) return false;
    each.watcher->run();
    return true;
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::list<watched> arrivals_;
  bool stopping_ = false;
  std::thread thread_{[this] { poll(); }};
};

}  // namespace blit
CLTX_END_NAMESPACE
