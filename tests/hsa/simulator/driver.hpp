// What all parts of the simulated driver share. Its state is never destroyed, since the runtime still calls
// the driver from its own static destructors.
#pragma once

#include "simulator.hpp"

#include <linux/kfd_ioctl.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>

namespace simulator {

// Held during every ioctl, and while an engine works. It guards everything but the controls.
inline std::mutex driver_mutex;

controls& control();

inline constexpr std::uint64_t page_size = 4096;

using error = int;  // what an ioctl gives: success, or a value for errno
inline constexpr error success = 0;

// The number by which the driver's interface names a GPU.
enum class gpu_id : std::uint32_t {};
inline constexpr std::uint32_t first_gpu_id = 1001;
constexpr std::size_t index_of(gpu_id gpu) { return static_cast<std::uint32_t>(gpu) - first_gpu_id; }

[[noreturn]] inline void fault(const std::string& what, std::uint64_t value) {
  std::fprintf(stderr, "simulated GPU fault: %s (%#llx)\n", what.c_str(),
               static_cast<unsigned long long>(value));
  std::abort();
}

constexpr std::uint32_t bits(std::uint32_t word, unsigned shift, unsigned count) {
  return static_cast<std::uint32_t>(word >> shift & ((std::uint64_t{1} << count) - 1));
}

inline void raise_to(counter& maximum, std::size_t value) {
  if (value > maximum) maximum = value;
}

// Answers one request to /dev/kfd.
error serve(unsigned long request, void* arguments);

}  // namespace simulator
