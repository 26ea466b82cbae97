// The agents and pools that the backend borrows, and where an operand lives.
#pragma once

#include <cltx/version.h>

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <cstdint>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa {

struct device {
  hsa_agent_t agent = {};
  hsa_amd_memory_pool_t pool = {};  // where its operands are allocated; for the CPU, where staging memory is
};

struct devices {
  device cpu = {};
  std::vector<device> gpus = {};

  // The first CPU and every GPU, each with its first global pool of the usual grain. Empty without hsa_init.
  static devices discover() {
    devices found;
    hsa_iterate_agents([](hsa_agent_t agent,
                          void* self) { return static_cast<devices*>(self)->add(agent), HSA_STATUS_SUCCESS; },
                       &found);
    return found;
  }

 private:
  void add(hsa_agent_t agent) {
    hsa_device_type_t type{};
    hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type);
    struct search {
      std::uint32_t grain;
      hsa_amd_memory_pool_t pool = {};
    } wanted{type == HSA_DEVICE_TYPE_CPU ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED
                                         : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED};
    const auto consider = [](hsa_amd_memory_pool_t pool, void* state) {
      hsa_amd_segment_t segment{};
      std::uint32_t flags = 0;
      hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment);
      hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
      if (segment != HSA_AMD_SEGMENT_GLOBAL || (flags & static_cast<search*>(state)->grain) == 0)
        return HSA_STATUS_SUCCESS;
      static_cast<search*>(state)->pool = pool;
      return HSA_STATUS_INFO_BREAK;
    };
    if (hsa_amd_agent_iterate_memory_pools(agent, consider, &wanted) != HSA_STATUS_INFO_BREAK) return;
    if (type == HSA_DEVICE_TYPE_GPU) gpus.push_back({agent, wanted.pool});
    if (type == HSA_DEVICE_TYPE_CPU && cpu.agent.handle == 0) cpu = {agent, wanted.pool};
  }
};

struct memory {
  static constexpr int pageable = -1;  // any host memory
  static constexpr int pinned = -2;    // host memory that every GPU can already reach at this address

  void* address = nullptr;
  int place = pageable;  // or an index into devices::gpus

  [[nodiscard]] bool on_gpu() const { return place >= 0; }
  // For the host backend, next in a policy.
  operator void*() const { return on_gpu() ? nullptr : address; }
};

}  // namespace hsa
CLTX_END_NAMESPACE
