// Storage that the CPU cannot address is mapped through a copy in host memory.
#pragma once

#include "host_memory.hpp"
#include "object.hpp"

#include <cltx/access.hpp>

#include <algorithm>
#include <list>
#include <map>
#include <mutex>

namespace icd {

class host_copy {
 public:
  using plans = std::list<cltx::copy_plan>;

  // Maps for reading have a copy of their own, so that their unmaps are never taken for a writer's.
  engine::operand start(cl_map_flags flags, std::size_t size) {
    const std::lock_guard lock{mutex_};
    engine::allocation& copy = cltx::map_writes(flags) ? for_writers_ : for_readers_;
    if (!copy.owner) copy = allocate_on_host(size);
    require(copy.owner != nullptr, CL_MAP_FAILURE);
    return copy.start;
  }

  // Notes a part that must return to the device, unless `enqueue()` throws. That may block.
  void add_writer(cl_mem memory, const void* pointer, const cltx::copy_plan& part, const auto& enqueue) {
    // Made first, since nothing may fail after the enqueue.
    writer_table place{{key_of(memory, pointer), {}}};
    plans added{part};
    enqueue();
    const std::lock_guard lock{mutex_};
    writers_.merge(place);
    writers& twins = writers_.at(key_of(memory, pointer));
    ++twins.count;
    const auto is_same = [&](const cltx::copy_plan& known) {
      return known.region == part.region && known.source == part.source;
    };
    if (std::ranges::none_of(twins.parts, is_same)) twins.parts.splice(twins.parts.end(), added);
  }

  // Calls `enqueue(parts, source)` with what this unmap writes back. If that throws, nothing changes.
  void unmap(cl_mem memory, const void* pointer, const auto& enqueue) {
    const std::lock_guard lock{mutex_};
    const auto found = writers_.find(key_of(memory, pointer));
    if (found == writers_.end()) return enqueue(plans{}, for_readers_.start);
    enqueue(found->second.parts, for_writers_.start);
    if (--found->second.count == 0) writers_.erase(found);
  }

  void forget(cl_mem memory) {
    const std::lock_guard lock{mutex_};
    const std::uintptr_t id = cltx::identity(memory);
    writers_.erase(writers_.lower_bound({id, 0}), writers_.upper_bound({id, UINTPTR_MAX}));
  }

 private:
  // Mappings with one pointer cannot be told apart, so each of their unmaps writes back the parts of all.
  struct writers {
    plans parts;
    std::size_t count = 0;
  };
  using key = std::pair<std::uintptr_t, std::uintptr_t>;
  using writer_table = std::map<key, writers>;

  static key key_of(cl_mem memory, const void* pointer) {
    return {cltx::identity(memory), cltx::identity(pointer)};
  }

  std::mutex mutex_;
  engine::allocation for_readers_, for_writers_;
  writer_table writers_;
};

}  // namespace icd
