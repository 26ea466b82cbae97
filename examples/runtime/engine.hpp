// Where memory lives and what moves it. host_engine.cpp and hsa_engine.cpp each define this with a policy of
// their own; the rest of the runtime is the same for both.
#pragma once

#include <cltx/opencl.h>
#include <cltx/plan.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace icd::engine {

inline constexpr int host = -1;  // in place of a device's index
inline constexpr std::size_t alignment = 128;

struct device {
  std::string name;
  cl_device_type type;  // the CPU can address the memory of a CL_DEVICE_TYPE_CPU device, and of no other
};

struct location {
  std::byte* address = nullptr;
  int device = host;

  friend location operator+(location at, std::size_t offset) { return {at.address + offset, at.device}; }
};

std::vector<device> devices();
// Whether a copy between the two needs no staging.
bool are_peers(int a, int b);
// Null if there is no memory.
std::shared_ptr<std::byte> allocate(int device, std::size_t size);

// Both return when the bytes have arrived.
cl_int copy(const cltx::copy_plan& plan, location source, location destination);
cl_int fill(const cltx::fill_plan& plan, location destination);

}  // namespace icd::engine
