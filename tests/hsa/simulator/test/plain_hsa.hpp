// Just enough plain HSA to drive the simulator without the library's backend.
#pragma once

#include "hsa/simulator/simulator.hpp"

#include <cltx/backend/blit/launch.hpp>
#include <cltx_amd_kernels.hpp>

#include <dlfcn.h>
#include <hsa/hsa_ext_amd.h>

#include <atomic>
#include <cstring>
#include <source_location>
#include <stdexcept>
#include <string>
#include <vector>

namespace plain_hsa {

inline void expect(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds) throw std::runtime_error{std::string{where.file_name()} + ':' + std::to_string(where.line())};
}

inline void expect(hsa_status_t status, std::source_location where = std::source_location::current()) {
  expect(status == HSA_STATUS_SUCCESS, where);
}

inline simulator::controls& control() {
  void* const function = dlsym(RTLD_DEFAULT, "cltx_simulator_controls");
  if (function == nullptr) throw std::runtime_error{"the simulator is not preloaded"};
  return *reinterpret_cast<decltype(&cltx_simulator_controls)>(function)();
}

template <class Handle>
hsa_status_t append(Handle found, void* list) {
  static_cast<std::vector<Handle>*>(list)->push_back(found);
  return HSA_STATUS_SUCCESS;
}

inline hsa_agent_t agent(std::size_t node) {
  std::vector<hsa_agent_t> all;
  expect(hsa_iterate_agents(append<hsa_agent_t>, &all));
  return all.at(node);
}

inline hsa_agent_t cpu() { return agent(0); }
inline hsa_agent_t gpu(std::size_t index = 0) { return agent(simulator::cpu_count + index); }

// From the agent's first pool with this flag. The memory lives as long as the process.
inline std::byte* allocate(hsa_agent_t owner, std::size_t size,
                           std::uint32_t flag = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED) {
  std::vector<hsa_amd_memory_pool_t> pools;
  expect(hsa_amd_agent_iterate_memory_pools(owner, append<hsa_amd_memory_pool_t>, &pools));
  for (const hsa_amd_memory_pool_t pool : pools) {
    std::uint32_t flags = 0;
    expect(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags));
    if ((flags & flag) == 0) continue;
    void* block = nullptr;
    expect(hsa_amd_memory_pool_allocate(pool, size, 0, &block));
    return static_cast<std::byte*>(block);
  }
  throw std::runtime_error{"no such pool"};
}

// System memory that the first GPU may reach.
inline std::byte* allocate_shared(std::size_t size,
                                  std::uint32_t flag = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED) {
  std::byte* const block = allocate(cpu(), size, flag);
  const hsa_agent_t first = gpu();
  expect(hsa_amd_agents_allow_access(1, &first, nullptr, block));
  return block;
}

inline hsa_signal_t new_signal(hsa_signal_value_t value = 1) {
  hsa_signal_t made{};
  expect(hsa_signal_create(value, 0, nullptr, &made));
  return made;
}

inline void wait(hsa_signal_t signal, hsa_signal_value_t below = 1) {
  while (hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_LT, below, UINT64_MAX,
                                   HSA_WAIT_STATE_BLOCKED) >= below)
    continue;
}

inline hsa_signal_t upload(void* to, const void* from, std::size_t size,
                           const std::vector<hsa_signal_t>& after = {}, hsa_signal_t done = new_signal()) {
  expect(hsa_amd_memory_async_copy(to, gpu(), from, cpu(), size, static_cast<std::uint32_t>(after.size()),
                                   after.empty() ? nullptr : after.data(), done));
  return done;
}

// Loads the blit kernels for the first GPU.
inline std::uint64_t load_kernel(cltx::blit::kernel which) {
  const hsa_agent_t first = gpu();
  hsa_executable_t executable{};
  expect(
      hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, "", &executable));
  for (const std::span<const std::byte> code : cltx_amd_kernels()) {
    hsa_code_object_reader_t reader{};
    expect(hsa_code_object_reader_create_from_memory(code.data(), code.size(), &reader));
    if (hsa_executable_load_agent_code_object(executable, first, reader, "", nullptr) == HSA_STATUS_SUCCESS)
      break;
  }
  expect(hsa_executable_freeze(executable, ""));
  const std::string name = std::string{cltx::blit::kernel_names.at(static_cast<std::size_t>(which))} + ".kd";
  hsa_executable_symbol_t symbol{};
  expect(hsa_executable_get_symbol_by_name(executable, name.c_str(), &first, &symbol));
  std::uint64_t object = 0;
  expect(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &object));
  return object;
}

struct copy_arguments {
  std::byte* destination;
  alignas(128) cltx::blit::geometry shape;
  std::byte* source;
};

// A right dispatch of a copy, for a test to send as it is or to spoil first.
class kernel_copy {
 public:
  kernel_copy(std::byte* to, std::byte* from, std::size_t size) {
    const cltx::blit::launch launch = cltx::blit::launch_for(cltx::copy_plan{{size}});
    arguments = new (allocate_shared(sizeof *arguments, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT))
        copy_arguments{to, launch.shape, from};
    packet.header = HSA_PACKET_TYPE_KERNEL_DISPATCH |
                    HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                    HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
    packet.setup = 3;
    packet.workgroup_size_x = cltx::blit::group_size;
    packet.workgroup_size_y = packet.workgroup_size_z = 1;
    packet.grid_size_x = static_cast<std::uint32_t>(launch.groups[0] * cltx::blit::group_size);
    packet.grid_size_y = packet.grid_size_z = 1;
    packet.kernel_object = load_kernel(launch.kernel);
    packet.kernarg_address = arguments;
    packet.completion_signal = new_signal();
  }

  // Starts it, on a queue that all dispatches share.
  hsa_signal_t send(std::uint64_t doorbell_error = 0) {
    static hsa_queue_t* const queue = [] {
      hsa_queue_t* made = nullptr;
      expect(hsa_queue_create(gpu(), 64, HSA_QUEUE_TYPE_MULTI, nullptr, nullptr, 0, 0, &made));
      return made;
    }();
    const std::uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
    auto& slot = static_cast<hsa_kernel_dispatch_packet_t*>(queue->base_address)[index % queue->size];
    hsa_kernel_dispatch_packet_t body = packet;
    body.header = HSA_PACKET_TYPE_INVALID;
    slot = body;
    std::atomic_ref{slot.header}.store(packet.header);
    hsa_signal_store_screlease(queue->doorbell_signal,
                               static_cast<hsa_signal_value_t>(index + doorbell_error));
    return packet.completion_signal;
  }

  copy_arguments* arguments;
  hsa_kernel_dispatch_packet_t packet{};
};

}  // namespace plain_hsa
