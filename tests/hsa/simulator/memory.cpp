#include "memory.hpp"

#include "device_file.hpp"
#include "svm.hpp"

#include <sys/mman.h>

#include <bitset>
#include <cstring>
#include <map>
#include <memory>

namespace simulator {
namespace {

struct allocation {
  std::uint64_t size;
  std::uint32_t flags;
  std::optional<gpu_id> owner{};
  bool is_pin = false;
  std::byte* bytes = nullptr;
  std::unique_ptr<file_extent> storage{};  // unless the pages are the process's own
  std::bitset<gpu_count> mapped_for{};
};

// By GPU address, which also serves as the handle.
auto& allocations = *new std::map<std::uint64_t, allocation>;

// The driver takes the pages for writing, so a hole or a read-only page makes it refuse.
error pin_pages(std::byte* pages, std::uint64_t size) {
  if (control().fail_pins.strikes()) return ENOMEM;
  if (madvise(pages, size, MADV_POPULATE_WRITE) != 0) return EFAULT;
  ++control().pin_calls;
  ++control().pins;
  control().pinned_bytes += size;
  raise_to(control().most_pinned_bytes, control().pinned_bytes);
  return success;
}

gpu_id listed_gpu(std::uint64_t list, std::size_t index) {
  return reinterpret_cast<const gpu_id*>(list)[index];
}

}  // namespace

error allocate_memory(kfd_ioctl_alloc_memory_of_gpu_args& arguments) {
  allocation made{arguments.size, arguments.flags};
  if (made.size == 0) return EINVAL;
  if ((made.flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM) != 0) made.owner = gpu_id{arguments.gpu_id};
  if ((made.flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) != 0) {
    made.bytes = reinterpret_cast<std::byte*>(arguments.mmap_offset);
    // The thunk's own system memory has one address. What it pins for a caller gets a second.
    made.is_pin = arguments.mmap_offset != arguments.va_addr;
  }

  if (made.is_pin) {
    if (const error refused = pin_pages(made.bytes, made.size)) return refused;
  } else {
    if (control().fail_allocations.strikes()) return ENOMEM;
    ++control().allocations;
  }
  if (made.bytes == nullptr) {
    made.storage = std::make_unique<file_extent>(made.size);
    made.bytes = made.storage->bytes();
    arguments.mmap_offset = made.storage->offset();
  }
  arguments.handle = arguments.va_addr;
  if (!allocations.emplace(arguments.va_addr, std::move(made)).second)
    fault("two allocations at one address", arguments.va_addr);
  return success;
}

error free_memory(const kfd_ioctl_free_memory_of_gpu_args& arguments) {
  const auto found = allocations.find(arguments.handle);
  if (found == allocations.end()) return EINVAL;
  const allocation& freed = found->second;
  if (freed.mapped_for.any()) return EBUSY;
  if (freed.is_pin) {
    --control().pins;
    control().pinned_bytes -= freed.size;
  } else {
    --control().allocations;
  }
  allocations.erase(found);
  return success;
}

error map_memory(kfd_ioctl_map_memory_to_gpu_args& arguments) {
  const auto found = allocations.find(arguments.handle);
  if (found == allocations.end()) return EINVAL;
  if (control().fail_mappings.strikes()) return ENOMEM;
  allocation& mapped = found->second;
  for (; arguments.n_success < arguments.n_devices; ++arguments.n_success) {
    const gpu_id gpu = listed_gpu(arguments.device_ids_array_ptr, arguments.n_success);
    const bool is_peer = mapped.owner && mapped.owner != gpu;
    if (is_peer && control().machine.peers == peer_link::none) return EINVAL;
    mapped.mapped_for.set(index_of(gpu));
  }
  return success;
}

error unmap_memory(kfd_ioctl_unmap_memory_from_gpu_args& arguments) {
  const auto found = allocations.find(arguments.handle);
  if (found == allocations.end()) return EINVAL;
  for (; arguments.n_success < arguments.n_devices; ++arguments.n_success)
    found->second.mapped_for.reset(index_of(listed_gpu(arguments.device_ids_array_ptr, arguments.n_success)));
  return success;
}

reached reach(gpu_id gpu, std::uint64_t address, std::uint64_t size) {
  if (const auto next = allocations.upper_bound(address); next != allocations.begin()) {
    const auto& [start, found] = *std::prev(next);
    if (const std::uint64_t offset = address - start; offset < found.size) {
      if (size > found.size - offset) fault("an access runs past the end of an allocation or pin", address);
      if (!found.mapped_for[index_of(gpu)]) fault("memory is not mapped for this GPU", address);
      return {found.bytes + offset, offset, found.flags, found.owner};
    }
  }
  if (!svm_grants(gpu, address, size)) fault("an address is outside any allocation or pin", address);
  return {reinterpret_cast<std::byte*>(address)};
}

void move_row(const std::byte* from, std::byte* to, std::uint64_t size) {
  if (from < to + size && to < from + size)
    fault("a copy overlaps itself", reinterpret_cast<std::uintptr_t>(to));
  std::memcpy(to, from, size);
}

void move_bytes(gpu_id gpu, std::uint64_t from, std::uint64_t to, std::uint64_t size) {
  const reached source = reach(gpu, from, size), destination = reach(gpu, to, size);
  count_if_between_peers(source, destination);
  move_row(source.bytes, destination.bytes, size);
}

}  // namespace simulator
