// Whether the process can start a pool's threads. Neither oneTBB nor OpenMP survives finding out that it
// cannot: they abort, exit or hang.
#pragma once

#include <cltx/version.h>

#include <atomic>
#include <chrono>
#include <cstddef>

#if __has_include(<sys/mman.h>)
#include <pthread.h>
#include <sys/mman.h>
#endif

CLTX_BEGIN_NAMESPACE
namespace host::detail {

#if __has_include(<sys/mman.h>)

// Each thread starts the next and waits for it, so all exist at once. They use no heap, which would cost each
// an arena of its own.
inline void* start_chain(void* still_wanted) {
  std::size_t& count = *static_cast<std::size_t*>(still_wanted);
  if (--count == 0) return nullptr;
  pthread_t next{};
  if (pthread_create(&next, nullptr, start_chain, &count) == 0) pthread_join(next, nullptr);
  return nullptr;
}

// `count` includes the caller, and is at least 1.
inline bool can_run_threads(std::size_t count) {
  // A thread may get a stack that an earlier one has left, and still find no room for its heap.
  constexpr std::size_t heap_of_a_thread = std::size_t{8} << 20;
  const std::size_t size = count * heap_of_a_thread;
  void* const heaps = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (heaps == MAP_FAILED) return false;
  start_chain(&count);
  munmap(heaps, size);
  return count == 0;
}

#else

inline bool can_run_threads(std::size_t) { return true; }

#endif

// Remembers a yes. After a no it asks again, but rarely enough not to slow the transfers down.
class thread_room {
 public:
  bool holds(std::size_t threads) {
    if (threads <= known_.load(std::memory_order_relaxed)) return true;
    const clock::time_point now = clock::now();
    if (now < next_try_.load()) return false;
    if (can_run_threads(threads)) {
      known_ = threads;
      return true;
    }
    next_try_ = now + pause;
    return false;
  }

 private:
  using clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds pause{1};

  std::atomic<std::size_t> known_{1};
  std::atomic<clock::time_point> next_try_{};
};

}  // namespace host::detail
CLTX_END_NAMESPACE
