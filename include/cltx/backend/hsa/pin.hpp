// Pageable memory, brought within a GPU's reach for a while.
//
// The runtime counts locks of the same start and size. But an unlock names only the start, and once two locks
// there differ in size neither can be undone. So a pin first asks the runtime what is locked already, by any
// backend or by the adopter, and shares that by repeating it exactly.
#pragma once

#include <cltx/backend/hsa/access.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>

CLTX_BEGIN_NAMESPACE
namespace hsa::detail {

class pin {
 public:
  // It never waits for other pins: it fails if one is in the way, or if the process's would exceed `budget`.
  pin(std::byte* start, std::size_t size, const device& gpu, std::size_t budget) {
    const std::lock_guard lock{table().mutex};
    const known_memory around{start};
    if (around.info.type != HSA_EXT_POINTER_TYPE_UNKNOWN)
      share(around, {start, size}, gpu);
    else if (size <= budget && table().bytes <= budget - size)
      alias_ = lock_own({start, size});
  }
  pin(const pin&) = delete;

  ~pin() {
    if (locked_ == nullptr) return;
    const std::lock_guard lock{table().mutex};
    hsa_amd_memory_unlock(locked_);
    if (!listed_) return;
    table().bytes -= (*listed_)->size;
    table().own.erase(*listed_);
  }

  // The start as the GPU addresses it; null if the memory could not be pinned.
  [[nodiscard]] std::byte* alias() const { return alias_; }

 private:
  struct range {
    void* start;
    std::size_t size;

    bool operator==(const range&) const = default;
  };

  // The process's pins that are not the adopter's: two at most for each transfer that is running.
  struct pin_table {
    std::mutex mutex;
    std::list<range> own;
    std::size_t bytes = 0;
  };

  static pin_table& table() {
    static pin_table& only = *new pin_table;  // never destroyed: a transfer may be running at exit
    return only;
  }

  void share(const known_memory& around, range wanted, const device& gpu) {
    const range found{around.info.hostBaseAddress, around.info.sizeInBytes};
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(wanted.start) - reinterpret_cast<std::uintptr_t>(found.start);
    const bool covers = offset < found.size && wanted.size <= found.size - offset;
    // Repeating a lock opens it to no further GPU.
    if (!covers || !around.is_open_to(gpu)) return;
    if (around.info.type != HSA_EXT_POINTER_TYPE_LOCKED) {
      // The runtime's own allocations need no lock, and an unlock would take them from the GPUs.
      alias_ = static_cast<std::byte*>(around.info.agentBaseAddress) + offset;
    } else if (std::ranges::find(table().own, found) == table().own.end()) {
      if (std::byte* const base = lock_range(found)) alias_ = base + offset;
    } else if (wanted == found) {
      // Of a larger one, the rest could be freed as soon as the other transfer has ended.
      alias_ = lock_own(found);
    }
  }

  std::byte* lock_own(range wanted) {
    std::list<range> entry{wanted};  // made first, since nothing may fail once the range is locked
    std::byte* const base = lock_range(wanted);
    if (base == nullptr) return nullptr;
    listed_ = entry.begin();
    table().own.splice(table().own.end(), entry);
    table().bytes += wanted.size;
    return base;
  }

  // For all GPUs, so that any transfer can share it.
  std::byte* lock_range(range wanted) {
    void* base = nullptr;
    if (hsa_amd_memory_lock(wanted.start, wanted.size, nullptr, 0, &base) != HSA_STATUS_SUCCESS)
      return nullptr;
    locked_ = wanted.start;
    return static_cast<std::byte*>(base);
  }

  void* locked_ = nullptr;
  std::optional<std::list<range>::iterator> listed_;
  std::byte* alias_ = nullptr;
};

}  // namespace hsa::detail
CLTX_END_NAMESPACE
