// Kernels. No machine code runs here: a kernel is recognised, and its effect is worked out on the CPU.
#pragma once

#include "driver.hpp"

#include <hsa/hsa.h>

#include <string_view>

namespace simulator {

// The start of the 64 bytes that a packet's kernel_object points to.
struct kernel_descriptor {
  std::uint32_t group_segment_size, private_segment_size, kernarg_size;
};

// The name of the symbol at a kernel object in a loaded code object, without its ".kd".
std::string_view kernel_name(gpu_id gpu, std::uint64_t kernel_object);

void run_blit_kernel(gpu_id gpu, const hsa_kernel_dispatch_packet_t& packet);
void run_runtime_shader(gpu_id gpu, const hsa_kernel_dispatch_packet_t& packet);

}  // namespace simulator
