// The runtime under the layer.
#pragma once

#include <cltx/backend/blit/opencl/command.hpp>

#include <CL/cl_icd.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

namespace layer {

inline cl_icd_dispatch driver;

using command = cltx::blit::opencl_command;
using operand = cltx::operand<cl_mem>;
template <class Handle>
using ref = cltx::blit::opencl_ref<Handle>;

// Zero if the driver refuses the query, as it does for an invalid handle or a name that it does not know.
template <class T>
T ask(auto* query, auto handle, cl_uint name) {
  T value{};
  return handle != nullptr && query(handle, name, sizeof value, &value, nullptr) == CL_SUCCESS ? value : T{};
}

// For bookkeeping that the layer can do without: false if there was no memory or no thread for it.
bool attempt(const auto& action) noexcept {
  try {
    action();
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

// For a lock that every transfer takes, and that is seldom wanted by two threads. It needs one atomic
// operation, where a std::mutex needs two.
class brief_mutex {
 public:
  void lock() {
    while (is_held_.test_and_set(std::memory_order_acquire)) wait_until_free();
  }
  void unlock() { is_held_.clear(std::memory_order_release); }

 private:
  // In the end it sleeps, since the holder may need this core.
  void wait_until_free() const {
    constexpr int looks_before_sleeping = 1000;
    for (int look = 0; look < looks_before_sleeping; ++look)
      if (!is_held_.test(std::memory_order_relaxed)) return;
    std::this_thread::sleep_for(std::chrono::microseconds{1});
  }

  std::atomic_flag is_held_;
};

// Never destroyed, since the driver may call back while the process exits.
template <class T>
T& everlasting() noexcept {
  union holder {
    holder() : value{} {}
    ~holder() {}
    T value;
  };
  static holder only;
  return only.value;
}

}  // namespace layer
