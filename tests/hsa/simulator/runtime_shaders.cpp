// The runtime's own shaders: two copies and a fill. They upload code, and stand in where SDMA is not used.
#include "dispatch.hpp"
#include "memory.hpp"

#include <hsa/amd_hsa_kernel_code.h>

#include <algorithm>

namespace simulator {
namespace {

// A copy goes in phases that follow on from each other, so the first start and the end say it all.
template <std::size_t Phases>
struct shader_copy_arguments {
  struct {
    std::uint64_t from, to;
  } starts[Phases], end;
};

struct shader_fill_arguments {
  std::uint64_t starts[2], end;
  std::uint32_t value;
};

template <std::size_t Phases>
std::uint64_t run_copy_shader(gpu_id gpu, std::uint64_t address) {
  const auto& arguments = object_at<shader_copy_arguments<Phases>>(gpu, address);
  const auto [from, to] = arguments.starts[0];
  const std::uint64_t size = arguments.end.from - from;
  if (arguments.end.to - to != size) fault("a copy shader's arguments disagree", address);
  move_bytes(gpu, from, to, size);
  return size;
}

std::uint64_t run_fill_shader(gpu_id gpu, std::uint64_t address) {
  const auto& arguments = object_at<shader_fill_arguments>(gpu, address);
  const std::uint64_t size = arguments.end - arguments.starts[0];
  auto* const words = reinterpret_cast<std::uint32_t*>(reach(gpu, arguments.starts[0], size).bytes);
  std::fill_n(words, size / sizeof *words, arguments.value);
  return size;
}

// The shaders have no names, but the registers that they ask for tell them apart on every GPU.
std::uint64_t run_shader(gpu_id gpu, const amd_kernel_code_t& code, std::uint64_t arguments) {
  constexpr std::uint32_t aligned_copy = 3 << 6 | 2, misaligned_copy = 2 << 6 | 2, fill = 2 << 6 | 1;
  const std::uint32_t registers = bits(code.compute_pgm_rsrc1, 0, 10);  // blocks of scalar and of vector ones
  switch (registers) {
    case aligned_copy: return run_copy_shader<4>(gpu, arguments);
    case misaligned_copy: return run_copy_shader<2>(gpu, arguments);
    case fill: return run_fill_shader(gpu, arguments);
    default: fault("a kernel object is neither in video memory nor a shader of the runtime", registers);
  }
}

}  // namespace

void run_runtime_shader(gpu_id gpu, const hsa_kernel_dispatch_packet_t& packet) {
  const auto& code = object_at<amd_kernel_code_t>(gpu, packet.kernel_object);
  control().runtime_shader_bytes +=
      run_shader(gpu, code, reinterpret_cast<std::uintptr_t>(packet.kernarg_address));
  ++control().runtime_dispatches;
}

}  // namespace simulator
