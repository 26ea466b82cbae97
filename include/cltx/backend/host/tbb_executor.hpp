// An executor on oneTBB (CMake target cltx::tbb). The caller works too and never waits for a thread that has
// not started, so a transfer keeps its pace when other programs occupy the cores.
#pragma once

#include <cltx/backend/host/thread_room.hpp>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <thread>

CLTX_BEGIN_NAMESPACE
namespace host {
namespace detail {

// Keeps transfers out of oneTBB once that is unsafe: after it has thrown, which can leave its arena stuck,
// and when the process exits, because a thread that enters it after its static objects are gone aborts.
class tbb_gate {
 public:
  // Calls `use`, unless the gate is closed.
  void pass(const auto& use) noexcept {
    ++inside_;
    if (!closed_) attempt(use);
    --inside_;
  }

  // The wait has an end, because exit may come from a signal handler, or after a fork, in mid-transfer.
  void close_and_wait() {
    using namespace std::chrono_literals;
    closed_ = true;
    for (auto waited = 0ms; inside_ != 0 && waited < 1s; waited += 1ms) std::this_thread::sleep_for(1ms);
  }

 private:
  void attempt(const auto& use) {
#if defined(__cpp_exceptions)
    try {
      use();
    } catch (...) {
      closed_ = true;
    }
#else
    use();
#endif
  }

  std::atomic<std::size_t> inside_{0};
  std::atomic<bool> closed_{false};
};

// Neither has a destructor, so both outlast exit.
inline constinit tbb_gate gate_to_tbb;
inline constinit thread_room room_for_tbb;

// Made when the program or library is loaded, which is after oneTBB, and so destroyed before oneTBB's
// objects. A local static would come too late for a first transfer that races with exit.
inline const struct tbb_gate_closer {
  ~tbb_gate_closer() { gate_to_tbb.close_and_wait(); }
} closes_tbb_gate_at_exit{};

}  // namespace detail

struct tbb_executor {
  static std::size_t concurrency() noexcept {
    std::size_t threads = 1;
    detail::gate_to_tbb.pass([&] { threads = arena_size(); });
    return threads;
  }

  // What oneTBB cannot do, for lack of threads or memory or because the process is exiting, the caller does.
  static void for_each(std::size_t count, const auto& task) noexcept {
    const std::size_t lanes = std::min(count, most_lanes);
    std::array<bool, most_lanes> done{};
    const auto run_lane = [&](std::size_t lane) {
      for (std::size_t index = lane; index < count; index += lanes) task(index);
      done[lane] = true;
    };
    detail::gate_to_tbb.pass([&] {
      if (detail::room_for_tbb.holds(arena_size())) share_out(lanes, run_lane);
    });
    // oneTBB also skips tasks, silently, if the caller is in a task group that has been cancelled.
    for (std::size_t lane = 0; lane < lanes; ++lane)
      if (!done[lane]) run_lane(lane);
  }

 private:
  // Tasks are dealt into lanes, so that the record of what is done needs no heap.
  static constexpr std::size_t most_lanes = 512;

  static std::size_t arena_size() {
    return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  }

  static void share_out(std::size_t count, const auto& task) {
    // Isolated, or a caller that uses oneTBB itself could pick up its own tasks while it holds a runtime's
    // lock.
    tbb::this_task_arena::isolate([&] {
      // Offering each part to the thread that had it last time keeps its bytes in that core's cache.
      if (count <= arena_size())
        tbb::parallel_for(std::size_t{0}, count, task, tbb::static_partitioner{});
      else
        tbb::parallel_for(std::size_t{0}, count, task);
    });
  }
};

}  // namespace host
CLTX_END_NAMESPACE
