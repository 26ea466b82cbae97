// The GPUs' address space: allocations, pins and SVM ranges, and which GPU may reach each.
#pragma once

#include "driver.hpp"

#include <optional>

namespace simulator {

error allocate_memory(kfd_ioctl_alloc_memory_of_gpu_args& arguments);
error free_memory(const kfd_ioctl_free_memory_of_gpu_args& arguments);
error map_memory(kfd_ioctl_map_memory_to_gpu_args& arguments);
error unmap_memory(kfd_ioctl_unmap_memory_from_gpu_args& arguments);

struct reached {
  std::byte* bytes;
  std::uint64_t offset = 0;       // from the start of the allocation
  std::uint32_t flags = 0;        // of the allocation: KFD_IOC_ALLOC_MEM_FLAGS_...
  std::optional<gpu_id> owner{};  // of video memory
};

// What a GPU finds at these addresses. It faults unless they are all in one range that is mapped for it.
reached reach(gpu_id gpu, std::uint64_t address, std::uint64_t size);

template <class T>
T& object_at(gpu_id gpu, std::uint64_t address) {
  if (address % alignof(T) != 0) fault("a misaligned address in a packet", address);
  return *reinterpret_cast<T*>(reach(gpu, address, sizeof(T)).bytes);
}

// For a word that the CPU uses at the same time.
template <class T>
std::atomic_ref<T> shared_at(gpu_id gpu, std::uint64_t address) {
  return std::atomic_ref<T>{object_at<T>(gpu, address)};
}

inline void count_if_between_peers(const reached& source, const reached& destination) {
  if (source.owner && destination.owner && source.owner != destination.owner) ++control().peer_copies;
}

// One run of bytes, which must not overlap itself: between addresses already reached, and between a GPU's.
void move_row(const std::byte* from, std::byte* to, std::uint64_t size);
void move_bytes(gpu_id gpu, std::uint64_t from, std::uint64_t to, std::uint64_t size);

}  // namespace simulator
