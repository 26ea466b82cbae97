// An executor on OpenMP (CMake target cltx::openmp), for hosts without oneTBB. Every transfer ends in a
// barrier of the whole team, which stalls when other programs occupy the cores.
#pragma once

#include <cltx/backend/host/executor.hpp>
#include <cltx/backend/host/thread_room.hpp>

#include <omp.h>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace host {

struct openmp_executor {
  static std::size_t concurrency() noexcept { return static_cast<std::size_t>(omp_get_max_threads()); }

  // If the process has no room for a team, the caller does all the work.
  static void for_each(std::size_t count, const auto& task) noexcept {
    if (!has_room()) return serial_executor::for_each(count, task);
#pragma omp parallel for schedule(static)
    for (std::size_t index = 0; index < count; ++index) task(index);
  }

 private:
  static bool has_room() {
    static constinit thread_local detail::thread_room room;  // each calling thread gets a team of its own
    return room.holds(concurrency());
  }
};

}  // namespace host
CLTX_END_NAMESPACE
