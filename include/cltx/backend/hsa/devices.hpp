// The agents and pools that the backends borrow, and the links between them.
#pragma once

#include <cltx/backend/operand.hpp>

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa {

// A device's index is one into devices::gpus. Every GPU must be able to reach pinned memory at its handle.
using operand = cltx::operand<void*>;

struct device {
  hsa_agent_t agent = {};
  hsa_amd_memory_pool_t pool = {};     // where its operands are allocated
  hsa_amd_memory_pool_t staging = {};  // the host's pool that is nearest to a GPU; by default the CPU's
};

// Whether `visitor` can be given access to `owner`'s memory.
inline bool can_access(const device& visitor, const device& owner) {
  auto access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  hsa_amd_agent_memory_pool_get_info(visitor.agent, owner.pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS,
                                     &access);
  return access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
}

namespace detail {

// The agent's first global pool with the flag.
inline std::optional<hsa_amd_memory_pool_t> find_pool(hsa_agent_t agent, std::uint32_t flag) {
  struct search {
    std::uint32_t flag;
    std::optional<hsa_amd_memory_pool_t> found = {};
  } state{flag};
  const auto consider = [](hsa_amd_memory_pool_t pool, void* given) {
    search& wanted = *static_cast<search*>(given);
    hsa_amd_segment_t segment{};
    std::uint32_t flags = 0;
    hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment);
    hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
    if (segment != HSA_AMD_SEGMENT_GLOBAL || (flags & wanted.flag) == 0) return HSA_STATUS_SUCCESS;
    wanted.found = pool;
    return HSA_STATUS_INFO_BREAK;
  };
  hsa_amd_agent_iterate_memory_pools(agent, consider, &state);
  return state.found;
}

// The agents of one type that have a pool with the flag.
inline std::vector<device> find_devices(hsa_device_type_t type, std::uint32_t flag) {
  std::vector<hsa_agent_t> agents;
  const auto collect = [](hsa_agent_t agent, void* all) {
    static_cast<std::vector<hsa_agent_t>*>(all)->push_back(agent);
    return HSA_STATUS_SUCCESS;
  };
  hsa_iterate_agents(collect, &agents);
  std::vector<device> found;
  for (const hsa_agent_t agent : agents) {
    hsa_device_type_t its_type{};
    hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &its_type);
    if (its_type != type) continue;
    if (const auto pool = find_pool(agent, flag)) found.push_back({agent, *pool});
  }
  return found;
}

// The way from `visitor` to `owner`'s memory; nothing if there is none.
inline std::optional<hsa_amd_memory_pool_link_info_t> link_between(const device& visitor,
                                                                   const device& owner) {
  std::uint32_t hops = 0;
  hsa_amd_agent_memory_pool_get_info(visitor.agent, owner.pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS,
                                     &hops);
  if (hops == 0) return std::nullopt;
  // There is room for a record for each hop, but the runtime describes the whole way in the first.
  std::vector<hsa_amd_memory_pool_link_info_t> records(hops);
  hsa_amd_agent_memory_pool_get_info(visitor.agent, owner.pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO,
                                     records.data());
  return records.front();
}

}  // namespace detail

struct devices {
  device cpu = {};
  std::vector<device> gpus = {};

  // The first CPU and every GPU, each with its first global pool of the usual grain. Empty without hsa_init.
  static devices discover() {
    const auto cpus = detail::find_devices(HSA_DEVICE_TYPE_CPU, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED);
    if (cpus.empty()) return {};
    devices found{cpus.front(),
                  detail::find_devices(HSA_DEVICE_TYPE_GPU, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)};
    for (device& gpu : found.gpus) {
      const auto distance = [&](const device& socket) {
        const auto link = detail::link_between(gpu, socket);
        return link ? link->numa_distance : UINT32_MAX;
      };
      gpu.staging = std::ranges::min(cpus, {}, distance).pool;
    }
    return found;
  }

  // Whether the operand has an address, and is on one of these GPUs if it is on any.
  [[nodiscard]] bool knows(const operand& memory) const {
    if (!memory.where.is_device()) return memory.has_handle() || memory.host != nullptr;
    return memory.has_handle() && memory.where.device_index() < gpus.size();
  }

  [[nodiscard]] const device& owner_of(const operand& memory) const {
    return memory.where.is_device() ? gpus[memory.where.device_index()] : cpu;
  }
};

namespace detail {

// The GPU that does a transfer. As in the runtime it is the source's if there is a choice, since writing
// across a link needs no round trip.
inline std::size_t worker_of(const operand& source, const operand& destination) {
  return (source.where.is_device() ? source : destination).where.device_index();
}

inline bool are_on_two_gpus(const operand& source, const operand& destination) {
  return source.where.is_device() && destination.where.is_device() && source.where != destination.where;
}

}  // namespace detail

}  // namespace hsa
CLTX_END_NAMESPACE
