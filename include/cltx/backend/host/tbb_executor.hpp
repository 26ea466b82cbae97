// An executor on oneTBB (CMake target cltx::tbb). The caller works too and never waits for a thread that has
// not started, so a transfer keeps its pace when other programs occupy the cores.
#pragma once

#include <cltx/version.h>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace host {

struct tbb_executor {
  static std::size_t concurrency() {
    return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  }

  static void for_each(std::size_t count, const auto& task) {
    // Isolated, or a caller that uses oneTBB itself could pick up its own tasks while it holds a runtime's
    // lock.
    tbb::this_task_arena::isolate([&] {
      // Offering each part to the thread that had it last time keeps its bytes in that core's cache.
      if (count <= concurrency())
        tbb::parallel_for(std::size_t{0}, count, task, tbb::static_partitioner{});
      else
        tbb::parallel_for(std::size_t{0}, count, task);
    });
  }
};

}  // namespace host
CLTX_END_NAMESPACE
