// How the host backend borrows the adopter's threads. cltx starts none of its own.
#pragma once

#include <cltx/version.h>

#include <concepts>
#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace host {

// `for_each(count, task)` calls task(0) to task(count - 1), on any threads, and returns when all have
// returned. No task throws.
template <class Executor>
concept executor = requires(const Executor& threads, void (&task)(std::size_t)) {
  { threads.concurrency() } -> std::convertible_to<std::size_t>;
  threads.for_each(std::size_t{}, task);
};

struct serial_executor {
  static constexpr std::size_t concurrency() { return 1; }

  static void for_each(std::size_t count, const auto& task) {
    for (std::size_t index = 0; index < count; ++index) task(index);
  }
};

}  // namespace host
CLTX_END_NAMESPACE
