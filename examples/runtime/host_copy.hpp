// Storage that the CPU cannot address is mapped through a copy in host memory.
#pragma once

#include "writers_copy.hpp"

#include <cltx/access.hpp>

#include <map>

namespace icd {

class host_copy {
 public:
  // Maps for reading have a copy of their own, so that their unmaps are never taken for a writer's.
  engine::operand start(cl_map_flags flags, const engine::operand& storage, std::size_t size) {
    const std::lock_guard lock{mutex_};
    const auto allocate = [size] {
      engine::allocation copy = allocate_on_host(size);
      require(copy.owner != nullptr, CL_MAP_FAILURE);
      return copy;
    };
    if (cltx::map_writes(flags)) {
      if (!for_writers_) for_writers_ = std::make_shared<writers_copy>(allocate(), storage);
      return for_writers_->start();
    }
    if (!for_readers_.owner) for_readers_ = allocate();
    return for_readers_.start;
  }

  // Notes a part that must return to the device, unless `enqueue(job)` throws. That may block.
  void add_writer(cl_mem memory, const void* pointer, const cltx::copy_plan& part, cl_map_flags flags,
                  const auto& enqueue) {
    // Made first, since nothing may fail after the enqueue.
    writer_table place{{key_of(memory, pointer), {}}};
    const auto hold = std::make_shared<writers_copy::hold>(for_writers_, part);
    std::list<mapped_part> added{{part, {hold}}};
    enqueue([hold, flags] {
      hold->copy->map(*hold, flags);
      return CL_SUCCESS;
    });
    const std::lock_guard lock{mutex_};
    writers_.merge(place);
    writers& twins = writers_.at(key_of(memory, pointer));
    ++twins.count;
    const auto same = std::ranges::find_if(twins.parts, [&](const mapped_part& known) {
      return known.plan.region == part.region && known.plan.source == part.source;
    });
    if (same == twins.parts.end())
      twins.parts.splice(twins.parts.end(), added);
    else
      same->holds.splice(same->holds.end(), added.front().holds);
  }

  // Calls `enqueue(job)` if this unmap writes back, and says whether it does. If that throws, nothing
  // changes.
  bool remove_writer(cl_mem memory, const void* pointer, const auto& enqueue) {
    const std::lock_guard lock{mutex_};
    const auto found = writers_.find(key_of(memory, pointer));
    if (found == writers_.end()) return false;
    writers& twins = found->second;
    std::vector<cltx::copy_plan> plans;
    writers_copy::holds ended;
    for (const mapped_part& part : twins.parts) {
      plans.push_back(part.plan);
      if (twins.count == 1) ended.insert(ended.end(), part.holds.begin(), part.holds.end());
    }
    // Until the last unmap every part stays held, but one hold is enough for that.
    const auto repeated =
        std::ranges::find_if(twins.parts, [](const mapped_part& part) { return part.holds.size() > 1; });
    if (repeated != twins.parts.end()) ended.push_back(repeated->holds.front());
    enqueue([copy = for_writers_, plans, ended] {
      copy->unmap(plans, ended);
      return CL_SUCCESS;
    });
    if (repeated != twins.parts.end()) repeated->holds.pop_front();
    if (--twins.count == 0) writers_.erase(found);
    return true;
  }

  void forget(cl_mem memory) {
    const std::lock_guard lock{mutex_};
    const std::uintptr_t id = cltx::identity(memory);
    writers_.erase(writers_.lower_bound({id, 0}), writers_.upper_bound({id, UINTPTR_MAX}));
  }

 private:
  struct mapped_part {
    cltx::copy_plan plan;
    writers_copy::holds holds;
  };
  // Mappings with one pointer cannot be told apart, so each of their unmaps writes back the parts of all.
  struct writers {
    std::list<mapped_part> parts;
    std::size_t count = 0;
  };
  using key = std::pair<std::uintptr_t, std::uintptr_t>;
  using writer_table = std::map<key, writers>;

  static key key_of(cl_mem memory, const void* pointer) {
    return {cltx::identity(memory), cltx::identity(pointer)};
  }

  std::mutex mutex_;
  engine::allocation for_readers_;
  std::shared_ptr<writers_copy> for_writers_;
  writer_table writers_;
};

}  // namespace icd
