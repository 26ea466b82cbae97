// The live mappings of every context.
#pragma once

#include "driver.hpp"

#include <cltx/validate/map_table.hpp>

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

namespace layer {

class mappings {
 public:
  static mappings& all() { return everlasting<mappings>(); }

  // `enqueue()` makes the driver's call and returns its code, having set `pointer`.
  cltx::violation map(cl_mem memory, const cltx::storage_range& range, cl_map_flags flags, std::size_t size,
                      void* const& pointer, const auto& enqueue) {
    std::unique_lock lock{mutex_};
    const cltx::map_answer claimed = table_.claim(cltx::identity(memory), range, flags);
    if (claimed.refusal) return claimed.refusal;
    lock.unlock();  // the driver may block
    const cl_int code = enqueue();
    lock.lock();
    if (code != CL_SUCCESS) {
      table_.end(claimed.ticket);
      return {.code = code};
    }
    if (host_range* range_of_host = table_.payload(table_.bind(claimed.ticket, pointer)))
      attempt([&] { *range_of_host = pinned_.emplace(cltx::identity(pointer), size); });
    return {};
  }

  // Whether a pointer is a mapping is left to the driver, which has seen every map.
  cltx::violation unmap(cl_mem memory, void* pointer, const auto& enqueue) {
    std::unique_lock lock{mutex_};
    const cltx::map_answer found = table_.find(cltx::identity(memory), pointer);
    if (!found.refusal) end(found.ticket);
    lock.unlock();
    const cl_int code = enqueue();
    if (found.refusal && code == found.refusal.code) return found.refusal;
    return {.code = code};
  }

  void forget(cl_mem memory) {
    const std::lock_guard lock{mutex_};
    table_.for_each(cltx::identity(memory), nullptr,
                    [this](cltx::map_ticket ticket, const host_range&) { end(ticket); });
  }

  // A driver maps into pinned memory. An address in a mapping that has another inside it may be missed.
  bool is_pinned(const void* pointer) {
    const std::lock_guard lock{mutex_};
    const auto next = pinned_.upper_bound(cltx::identity(pointer));
    if (next == pinned_.begin()) return false;
    const auto& [start, size] = *std::prev(next);
    return cltx::identity(pointer) - start < size;
  }

 private:
  using host_ranges = std::multimap<std::uintptr_t, std::size_t>;  // start and size
  using host_range = std::optional<host_ranges::iterator>;

  void end(cltx::map_ticket ticket) {
    if (const host_range range = *table_.payload(ticket)) pinned_.erase(*range);
    table_.end(ticket);
  }

  std::mutex mutex_;
  cltx::basic_map_table<host_range> table_;
  host_ranges pinned_;
};

}  // namespace layer
