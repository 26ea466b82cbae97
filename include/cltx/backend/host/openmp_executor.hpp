// An executor on OpenMP (CMake target cltx::openmp), for hosts without oneTBB. Every transfer ends in a
// barrier of the whole team, which stalls when other programs occupy the cores.
#pragma once

#include <cltx/version.h>

#include <omp.h>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace host {

struct openmp_executor {
  static std::size_t concurrency() { return static_cast<std::size_t>(omp_get_max_threads()); }

  static void for_each(std::size_t count, const auto& task) {
#pragma omp parallel for schedule(static)
    for (std::size_t index = 0; index < count; ++index) task(index);
  }
};

}  // namespace host
CLTX_END_NAMESPACE
