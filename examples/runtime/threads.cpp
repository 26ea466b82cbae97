#include "threads.hpp"

#include "platform.hpp"

#include <algorithm>
#include <exception>

namespace icd {

namespace {

// One is enough for the CPU, since a large transfer spreads over the cores by itself. The others are for
// profiled and recorded commands, which wait for their GPU.
std::size_t count_workers() {
  const auto is_gpu = [](cl_device_id device) { return device->description.type == CL_DEVICE_TYPE_GPU; };
  return 1 + static_cast<std::size_t>(std::ranges::count_if(the_platform()->devices, is_gpu));
}

}  // namespace

// Neither is ever destroyed, so the process may end with work in flight. A start that throws is tried again.

cltx::thread_scheduler* workers() try {
  static auto* const started = new cltx::thread_scheduler{count_workers()};
  return started;
} catch (const std::exception&) {
  return nullptr;
}

cltx::thread_scheduler* callback_thread() try {
  static auto* const started = new cltx::thread_scheduler{1};
  return started;
} catch (const std::exception&) {
  return nullptr;
}

void help_until(const cltx::cpu_completion& done) {
  while (!done.result()) {
    cltx::thread_scheduler* const busy = workers();
    if (busy == nullptr || !busy->run_one()) static_cast<void>(done.wait());
  }
}

}  // namespace icd
