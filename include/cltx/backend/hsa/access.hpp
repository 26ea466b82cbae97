// Bringing the runtime's allocations within a GPU's reach.
#pragma once

#include <cltx/backend/hsa/devices.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa {

namespace detail {

inline bool allow_only(std::span<const hsa_agent_t> agents, const void* allocation) {
  const auto count = static_cast<std::uint32_t>(agents.size());
  return hsa_amd_agents_allow_access(count, agents.data(), nullptr, allocation) == HSA_STATUS_SUCCESS;
}

// Host memory that the GPUs can reach; null if there is none.
inline std::shared_ptr<std::byte> allocate_pinned(hsa_amd_memory_pool_t pool, std::size_t size,
                                                  std::span<const device> gpus) {
  void* block = nullptr;
  if (hsa_amd_memory_pool_allocate(pool, size, 0, &block) != HSA_STATUS_SUCCESS) return nullptr;
  std::shared_ptr<std::byte> owned{static_cast<std::byte*>(block), hsa_amd_memory_pool_free};
  std::vector<hsa_agent_t> agents;
  for (const device& gpu : gpus) agents.push_back(gpu.agent);
  return allow_only(agents, block) ? owned : nullptr;
}

// What the runtime knows of the allocation or pin around an address.
struct known_memory {
  explicit known_memory(void* address) {
    info.size = sizeof info;
    std::uint32_t count = 0;
    hsa_agent_t* listed = nullptr;
    if (hsa_amd_pointer_info(address, &info, std::malloc, &count, &listed) != HSA_STATUS_SUCCESS) {
      info.type = HSA_EXT_POINTER_TYPE_UNKNOWN;
      return;
    }
    const std::unique_ptr<hsa_agent_t, void (*)(void*)> owned{listed, std::free};
    agents.assign(listed, listed + count);
  }

  [[nodiscard]] bool is_open_to(const device& gpu) const {
    return std::ranges::find(agents, gpu.agent.handle, &hsa_agent_t::handle) != agents.end();
  }

  hsa_amd_pointer_info_t info = {};
  std::vector<hsa_agent_t> agents;
};

}  // namespace detail

// Lets `visitor` reach the allocation around `address`, which is in `owner`'s pool, and keeps everyone else's
// access. Thread-safe.
inline bool grant_access(const device& visitor, const device& owner, void* address) {
  if (!can_access(visitor, owner)) return false;
  // The runtime can only replace the list, so nobody may come between reading and writing it.
  static std::mutex granting;
  const std::lock_guard lock{granting};
  detail::known_memory allocation{address};
  if (allocation.info.type != HSA_EXT_POINTER_TYPE_HSA) return false;
  if (allocation.is_open_to(visitor)) return true;
  allocation.agents.push_back(visitor.agent);
  return detail::allow_only(allocation.agents, allocation.info.agentBaseAddress);
}

}  // namespace hsa
CLTX_END_NAMESPACE
