// The GPUs' address space. Video memory and the aliases of pinned memory get addresses that crash the CPU.
#include "state.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <vector>

using namespace simulator;

namespace {

constexpr std::size_t page = 4096;

struct range {
  std::byte* bytes;
  std::size_t size;
  std::uint32_t owner;
  bool pinned = false;
  std::vector<HSAuint32> mapped_for = {};
};

// Never destroyed: the runtime frees memory from its own static destructors.
auto& ranges = *new std::map<std::uintptr_t, range>;

std::byte* reserve(std::size_t size, int access) {
  return static_cast<std::byte*>(
      mmap(nullptr, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

std::uintptr_t number(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

bool is_injected(std::atomic<int>& left) {
  if (left <= 0) return left == 0;
  --left;
  return false;
}

auto around(std::uintptr_t address) {
  const auto next = ranges.upper_bound(address);
  if (next == ranges.begin()) return ranges.end();
  const auto found = std::prev(next);
  return address - found->first < found->second.size ? found : ranges.end();
}

// The runtime names pinned memory by its host address.
auto named_by(const void* address) {
  const auto pin = std::ranges::find_if(
      ranges, [&](const auto& each) { return each.second.pinned && each.second.bytes == address; });
  return pin != ranges.end() ? pin : around(number(address));
}

}  // namespace

reached simulator::reach(std::uint32_t node, std::uint64_t address, std::uint64_t size) {
  if (address == number(&mailbox)) return {reinterpret_cast<std::byte*>(&mailbox), cpu_node};
  const auto found = around(address);
  if (found == ranges.end() || address - found->first + size > found->second.size)
    fault("outside any allocation or pin", address);
  if (std::ranges::count(found->second.mapped_for, node) == 0) fault("not mapped for this GPU", address);
  return {found->second.bytes + (address - found->first), found->second.owner};
}

HSAKMT_STATUS hsaKmtAllocMemory(HSAuint32 node, HSAuint64 size, HsaMemFlags flags, void** address) {
  if (is_injected(control.allocations_left)) return HSAKMT_STATUS_NO_MEMORY;
  const bool video = node != cpu_node && flags.ui32.HostAccess == 0;
  std::byte* const bytes = reserve(size, flags.ui32.Scratch != 0 ? PROT_NONE : PROT_READ | PROT_WRITE);
  *address = video ? reserve(size, PROT_NONE) : bytes;
  const std::lock_guard lock{state_mutex};
  ranges[number(*address)] = {bytes, size, node};
  ++control.allocations;
  return ok;
}

HSAKMT_STATUS hsaKmtFreeMemory(void* address, HSAuint64 /*size*/) {
  const std::lock_guard lock{state_mutex};
  const auto freed = ranges.extract(number(address));
  if (freed.empty()) fault("freeing what was not allocated", number(address));
  munmap(address, freed.mapped().size);
  if (freed.mapped().bytes != address) munmap(freed.mapped().bytes, freed.mapped().size);
  --control.allocations;
  return ok;
}

HSAKMT_STATUS hsaKmtRegisterMemoryWithFlags(void* address, HSAuint64 size, HsaMemFlags /*flags*/) {
  if (is_injected(control.pins_left)) return HSAKMT_STATUS_ERROR;
  const std::lock_guard lock{state_mutex};
  for (const auto& [alias, other] : ranges)
    if (other.pinned && number(other.bytes) < number(address) + size &&
        number(address) < number(other.bytes) + other.size)
      fault("two pins of the same bytes", number(address));
  ranges[number(reserve(size + page, PROT_NONE)) + number(address) % page] = {
      static_cast<std::byte*>(address), size, cpu_node, true};
  ++control.pins;
  control.most_pinned_bytes = std::max<std::size_t>(control.most_pinned_bytes, control.pinned_bytes += size);
  return ok;
}

HSAKMT_STATUS hsaKmtDeregisterMemory(void* address) {
  const std::lock_guard lock{state_mutex};
  const auto pin = named_by(address);
  if (pin == ranges.end() || !pin->second.pinned) fault("unpinning what was not pinned", number(address));
  munmap(reinterpret_cast<void*>(pin->first / page * page), pin->second.size + page);
  --control.pins;
  control.pinned_bytes -= pin->second.size;
  ranges.erase(pin);
  return ok;
}

// The new list replaces the old.
HSAKMT_STATUS hsaKmtMapMemoryToGPUNodes(void* address, HSAuint64 /*size*/, HSAuint64* alias,
                                        HsaMemMapFlags /*flags*/, HSAuint64 count, HSAuint32* nodes) {
  if (is_injected(control.mappings_left)) return HSAKMT_STATUS_NO_MEMORY;
  const std::lock_guard lock{state_mutex};
  const auto found = named_by(address);
  if (found == ranges.end()) return HSAKMT_STATUS_INVALID_PARAMETER;
  const std::uint32_t owner = found->second.owner;
  if (owner != cpu_node && !peers_are_linked() &&
      std::any_of(nodes, nodes + count, [=](HSAuint32 node) { return node != owner; }))
    return HSAKMT_STATUS_INVALID_NODE_UNIT;
  found->second.mapped_for.assign(nodes, nodes + count);
  if (alias != nullptr) *alias = found->first;
  return ok;
}

HSAKMT_STATUS hsaKmtUnmapMemoryToGPU(void* address) {
  const std::lock_guard lock{state_mutex};
  if (const auto found = named_by(address); found != ranges.end()) found->second.mapped_for.clear();
  return ok;
}

HSAKMT_STATUS hsaKmtQueryPointerInfo(const void* address, HsaPointerInfo* info) {
  const std::lock_guard lock{state_mutex};
  *info = {};
  const auto found = around(number(address));
  if (found == ranges.end()) return HSAKMT_STATUS_ERROR;
  const range& known = found->second;
  info->Type = known.pinned ? HSA_POINTER_REGISTERED_USER : HSA_POINTER_ALLOCATED;
  info->Node = known.owner;
  info->CPUAddress = known.pinned ? known.bytes : reinterpret_cast<void*>(found->first);
  info->GPUAddress = found->first;
  info->SizeInBytes = known.size;
  info->NMappedNodes = static_cast<HSAuint32>(known.mapped_for.size());
  info->MappedNodes = known.mapped_for.data();
  return ok;
}
