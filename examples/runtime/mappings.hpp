// The live mappings of one piece of storage. Memory that the CPU cannot address is mapped through a host
// copy.
#pragma once

#include "api.hpp"
#include "host_memory.hpp"

#include <cltx/validate/map_table.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

namespace icd {

// The parts of the host copy that return to the device at an unmap.
using write_backs = std::list<cltx::copy_plan>;

class mappings {
 public:
  // Maps for reading have a copy of their own, so that their unmaps are never taken for a writer's. Empty if
  // there is no memory.
  engine::operand host_copy(cl_map_flags flags, std::size_t size) {
    const std::lock_guard lock{mutex_};
    engine::allocation& copy = cltx::map_writes(flags) ? writers_copy_ : readers_copy_;
    if (!copy.owner) copy = allocate_on_host(size);
    return copy.start;
  }

  // The mapping stays only if `enqueue()` succeeds, which may block. `written` has its one write-back, if
  // any.
  cltx::violation add(std::uintptr_t memory, const cltx::storage_range& range, cl_map_flags flags,
                      const void* pointer, write_backs written, const auto& enqueue) {
    std::unique_lock lock{mutex_};
    const auto shared = written.empty() ? nullptr : write_backs_at(memory, pointer);
    if (const cltx::violation found = table_.add(memory, range, flags, pointer, shared)) return found;
    lock.unlock();
    const cl_int code = code_of(enqueue);
    if (code == CL_SUCCESS && written.empty()) return {};
    lock.lock();
    if (code != CL_SUCCESS)
      static_cast<void>(table_.remove(memory, pointer));
    else if (!holds(*shared, written.front()))
      shared->splice(shared->end(), written);  // takes no memory, so it cannot fail after the enqueue
    return {.code = code};
  }

  // The mapping ends only if `enqueue(write_backs)` succeeds.
  cltx::violation remove(std::uintptr_t memory, const void* pointer, const auto& enqueue) {
    const std::lock_guard lock{mutex_};
    const cltx::map_answer found = table_.find(memory, pointer);
    if (found.refusal) return found.refusal;
    const std::shared_ptr<write_backs>& written = *table_.payload(found.ticket);
    const cl_int code = enqueue(written ? *written : write_backs{});
    if (code == CL_SUCCESS) table_.end(found.ticket);
    return {.code = code};
  }

  void forget(std::uintptr_t memory) {
    const std::lock_guard lock{mutex_};
    table_.forget(memory);
  }

  cl_uint count(std::uintptr_t memory) {
    const std::lock_guard lock{mutex_};
    return table_.count(memory);
  }

  // Only for an unmap that has write-backs, when it no longer changes.
  [[nodiscard]] const engine::operand& writers_copy() const { return writers_copy_.start; }

 private:
  // Mappings with one pointer cannot be told apart, so they share their write-backs.
  std::shared_ptr<write_backs> write_backs_at(std::uintptr_t memory, const void* pointer) {
    const cltx::map_answer twin = table_.find(memory, pointer);
    return twin.refusal ? std::make_shared<write_backs>() : *table_.payload(twin.ticket);
  }

  static bool holds(const write_backs& plans, const cltx::copy_plan& wanted) {
    return std::ranges::any_of(plans, [&](const cltx::copy_plan& plan) {
      return plan.region == wanted.region && plan.source == wanted.source;
    });
  }

  std::mutex mutex_;
  cltx::basic_map_table<std::shared_ptr<write_backs>> table_;
  engine::allocation readers_copy_, writers_copy_;
};

}  // namespace icd
