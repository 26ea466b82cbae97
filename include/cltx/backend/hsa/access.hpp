// Bringing memory within a GPU's reach: pins for pageable memory, a staging ring, and grants between peers.
#pragma once

#include <cltx/backend/hsa/engines.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa {

// System memory that every GPU can reach; null if there is none.
inline std::shared_ptr<std::byte> allocate_pinned(const engines& sdma, std::size_t size) {
  void* block = nullptr;
  if (hsa_amd_memory_pool_allocate(sdma.devices.cpu.pool, size, 0, &block) != HSA_STATUS_SUCCESS)
    return nullptr;
  const std::shared_ptr<std::byte> owned{static_cast<std::byte*>(block), hsa_amd_memory_pool_free};
  const auto& gpus = sdma.gpu_agents();
  return hsa_amd_agents_allow_access(static_cast<std::uint32_t>(gpus.size()), gpus.data(), nullptr, block) ==
                 HSA_STATUS_SUCCESS
             ? owned
             : nullptr;
}

inline bool can_access(const device& visitor, const device& owner) {
  auto access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  hsa_amd_agent_memory_pool_get_info(visitor.agent, owner.pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS,
                                     &access);
  return access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
}

// Lets `visitor` reach the allocation around `address`, which is in `owner`'s pool.
inline bool grant_access(const device& visitor, const device& owner, void* address) {
  if (!can_access(visitor, owner)) return false;
  hsa_amd_pointer_info_t info{};
  info.size = sizeof info;
  std::uint32_t count = 0;
  hsa_agent_t* listed = nullptr;
  if (hsa_amd_pointer_info(address, &info, std::malloc, &count, &listed) != HSA_STATUS_SUCCESS) return false;
  const std::unique_ptr<hsa_agent_t, void (*)(void*)> owned{listed, std::free};
  if (info.type != HSA_EXT_POINTER_TYPE_HSA) return false;
  // A grant replaces the list, so it must repeat those who have access now.
  std::vector<hsa_agent_t> agents(listed, listed + count);
  if (std::ranges::find(agents, visitor.agent.handle, &hsa_agent_t::handle) != agents.end()) return true;
  agents.push_back(visitor.agent);
  return hsa_amd_agents_allow_access(count + 1, agents.data(), nullptr, info.agentBaseAddress) ==
         HSA_STATUS_SUCCESS;
}

// A pin lasts while a running call holds it.
class pins {
 public:
  struct pin {
    std::uintptr_t start, end;
    std::uintptr_t alias;  // `start` as the GPUs address it
  };

  // Null if the range cannot be pinned. Waits for earlier calls to stay within `budget` bytes.
  std::shared_ptr<const pin> take(engines& sdma, std::uintptr_t start, std::size_t size, std::size_t budget) {
    for (;;) {
      std::erase_if(live_, [](const auto& each) { return each.expired(); });
      std::size_t total = size;
      bool conflicts = false;
      for (const auto& each : live_) {
        const std::shared_ptr<const pin> other = each.lock();
        if (other->start <= start && start + size <= other->end) return other;
        // Two aliases of the same bytes need not be coherent, and an unlock names a pin by its start alone.
        conflicts = conflicts || (other->start < start + size && start < other->end);
        total += other->end - other->start;
      }
      if (!conflicts && total <= budget) return lock(start, size, sdma.gpu_agents());
      if (!sdma.retire_oldest()) return nullptr;
    }
  }

 private:
  std::shared_ptr<const pin> lock(std::uintptr_t start, std::size_t size, std::vector<hsa_agent_t> gpus) {
    const std::shared_ptr<pin> made{new pin{start, start + size, 0}, [](const pin* old) {
                                      if (old->alias != 0)
                                        hsa_amd_memory_unlock(reinterpret_cast<void*>(old->start));
                                      delete old;
                                    }};
    void* alias = nullptr;
    if (hsa_amd_memory_lock(reinterpret_cast<void*>(start), size, gpus.data(), static_cast<int>(gpus.size()),
                            &alias) != HSA_STATUS_SUCCESS)
      return nullptr;
    made->alias = reinterpret_cast<std::uintptr_t>(alias);
    live_.emplace_back(made);
    return made;
  }

  std::vector<std::weak_ptr<const pin>> live_;
};

// Slots of pinned memory. Each remembers its last call, so one transfer can follow another without waiting.
struct staging_ring {
  static constexpr std::size_t slots = 4;

  std::size_t slot_size;
  std::shared_ptr<std::byte> storage = {};
  std::array<completion, slots> last_use = {};

  [[nodiscard]] memory slot(std::size_t index) const {
    return {storage.get() + index * slot_size, memory::pinned};
  }

  outcome submit(engines& sdma, std::size_t index, const copy_plan& plan, const memory& source,
                 const memory& destination, chain& order) {
    order.after.push_back(last_use[index]);
    const completion before = order.last;
    const outcome result = sdma.submit(plan, source, destination, order, storage);
    if (order.last.signal().handle != before.signal().handle) last_use[index] = order.last;
    return result;
  }
};

}  // namespace hsa
CLTX_END_NAMESPACE
