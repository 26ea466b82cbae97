// An executor on oneTBB (CMake target cltx::tbb). The caller works too and never waits for a thread that has
// not started, so a transfer keeps its pace when other programs occupy the cores.
#pragma once

#include <cltx/backend/host/thread_room.hpp>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <optional>
#include <thread>
#include <utility>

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

// oneTBB gives each calling thread an arena of its own, and its workers take as long to move between arenas
// as to copy megabytes. So callers that take turns, as a runtime's threads do, use the same one.
class common_arena {
 public:
  // `use` runs in its caller's own arena while another has this one, or until there has been another.
  void lend(const auto& use) {
    if (is_lent_.exchange(true, std::memory_order_acquire)) return use();
    const std::thread::id caller = std::this_thread::get_id();
    if (!first_caller_) first_caller_ = caller;
    if (arena_ == nullptr && caller != *first_caller_) arena_ = new tbb::task_arena;
    if (arena_ != nullptr)
      arena_->execute(use);
    else
      use();
    is_lent_.store(false, std::memory_order_release);  // after an exception the gate is closed
  }

  void release() {
    if (is_lent_.exchange(true, std::memory_order_acquire)) return;
    delete std::exchange(arena_, nullptr);
    first_caller_.reset();
    is_lent_.store(false, std::memory_order_release);
  }

 private:
  std::atomic<bool> is_lent_{false};
  std::optional<std::thread::id> first_caller_;
  tbb::task_arena* arena_ = nullptr;
};

// None has a destructor, so all outlast exit.
inline constinit common_arena arena_of_transfers;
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
    std::array<bool, most_lanes> begun;
    std::fill_n(begun.begin(), lanes, false);
    const auto run_lane = [&begun, &task, count, lanes](std::size_t lane) {
      begun[lane] = true;
      for (std::size_t index = lane; index < count; index += lanes) task(index);
    };
    bool is_done = false;
    detail::gate_to_tbb.pass([&] {
      const std::size_t threads = arena_size();
      if (!detail::room_for_tbb.holds(threads)) return;
      const auto share = [&] { share_out(lanes, threads, run_lane); };
      // A caller in a smaller arena has asked for fewer threads.
      if (threads == static_cast<std::size_t>(tbb::info::default_concurrency()))
        detail::arena_of_transfers.lend(share);
      else
        share();
      is_done = true;
    });
    // Other cores have written the record, so reading it would slow a short transfer down.
    if (is_done) return;
    for (std::size_t lane = 0; lane < lanes; ++lane)
      if (!begun[lane]) run_lane(lane);
  }

  // Before tbb::finalize, if transfers have come from several threads and none is running.
  static void release_arena() noexcept {
    detail::gate_to_tbb.pass([] { detail::arena_of_transfers.release(); });
  }

 private:
  // Tasks are dealt into lanes, so that the record of what has begun needs no heap.
  static constexpr std::size_t most_lanes = 512;

  static std::size_t arena_size() {
    return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  }

  static void share_out(std::size_t count, std::size_t threads, const auto& task) {
    // Isolated, or a caller that uses oneTBB itself could pick up its own tasks while it holds a runtime's
    // lock.
    tbb::this_task_arena::isolate([&] {
      // In the caller's group, the tasks would be skipped if that were cancelled.
      tbb::task_group_context group{tbb::task_group_context::isolated};
      const auto run_range = [task](const tbb::blocked_range<std::size_t>& range) {
        for (std::size_t index = range.begin(); index < range.end(); ++index) task(index);
      };
      const tbb::blocked_range<std::size_t> all{0, count};
      // Offering each part to the thread that had it last time keeps its bytes in that core's cache.
      if (count <= threads)
        tbb::parallel_for(all, run_range, tbb::static_partitioner{}, group);
      else
        tbb::parallel_for(all, run_range, group);
    });
  }
};

}  // namespace host
CLTX_END_NAMESPACE
