// The live mappings of one piece of storage. Memory that the CPU cannot address is mapped through a host
// copy.
#pragma once

#include "engine.hpp"

#include <cltx/validate/map_table.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace icd {

class mappings {
 public:
  // Null if there is no memory.
  std::byte* host_copy(std::size_t size) {
    const std::lock_guard lock{mutex_};
    if (!host_copy_) host_copy_ = engine::allocate(engine::host, size);
    return host_copy_.get();
  }

  // `write_back` is the part of the host copy that must return to the device at the unmap.
  cltx::violation add(std::uintptr_t memory, const cltx::storage_range& range, cl_map_flags flags,
                      void* pointer, const std::optional<cltx::copy_plan>& write_back) {
    const std::lock_guard lock{mutex_};
    const cltx::violation found = table_.add(memory, range, flags, pointer);
    if (!found && write_back) written_.push_back({memory, pointer, *write_back});
    return found;
  }

  // Mappings that share a pointer cannot be told apart, so each of their unmaps writes back.
  cltx::violation remove(std::uintptr_t memory, void* pointer, std::vector<cltx::copy_plan>& write_backs) {
    const std::lock_guard lock{mutex_};
    const auto is_meant = [=](const written_region& region) {
      return region.memory == memory && region.pointer == pointer;
    };
    for (const written_region& region : written_)
      if (is_meant(region)) write_backs.push_back(region.plan);
    const cltx::violation found = table_.remove(memory, pointer);
    if (table_.count(memory, pointer) == 0) std::erase_if(written_, is_meant);
    return found;
  }

  void forget(std::uintptr_t memory) {
    const std::lock_guard lock{mutex_};
    table_.forget(memory);
    std::erase_if(written_, [=](const written_region& region) { return region.memory == memory; });
  }

  cl_uint count(std::uintptr_t memory) {
    const std::lock_guard lock{mutex_};
    return table_.count(memory);
  }

 private:
  struct written_region {
    std::uintptr_t memory;
    void* pointer;
    cltx::copy_plan plan;
  };

  std::mutex mutex_;
  cltx::map_table table_;
  std::shared_ptr<std::byte> host_copy_;
  std::vector<written_region> written_;
};

}  // namespace icd
