// Storage that the CPU cannot address is mapped through a copy in host memory.
#pragma once

#include "host_memory.hpp"
#include "object.hpp"

#include <cltx/access.hpp>
#include <cltx/rows.hpp>
#include <cltx/validate/maps/claimed_range.hpp>
#include <cltx/validate/maps/summary_tree.hpp>

#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <vector>

namespace icd {

// The copy that all maps for writing share. Those with flags of 0 may overlap, so each holds its bytes from
// when its map runs until its unmap runs, and no held byte is read from the device again.
class writers_copy {
  struct held_range : cltx::detail::claimed_range {
    held_range(const cltx::footprint& bytes, const void* holder)
        : claimed_range{{.bytes = bytes}}, key{claimed_range::key, cltx::identity(holder)} {}

    std::pair<key_type, std::uintptr_t> key;
  };

 public:
  // One mapping's hold. It also ends with its last owner, since a command that fails never runs.
  struct hold {
    hold(std::shared_ptr<writers_copy> on, const cltx::copy_plan& part)
        : copy{std::move(on)}, range{{part.source, part.region}, this} {}
    hold(const hold&) = delete;
    hold& operator=(const hold&) = delete;
    ~hold() {
      const std::lock_guard lock{copy->mutex_};
      copy->held_.extract(range.key);
    }

    std::shared_ptr<writers_copy> copy;
    held_range range;
  };
  using holds = std::list<std::shared_ptr<hold>>;

  writers_copy(engine::allocation copy, const engine::operand& storage)
      : copy_{std::move(copy)}, storage_{storage} {}

  [[nodiscard]] const engine::operand& start() const { return copy_.start; }

  void map(const hold& added, cl_map_flags flags) {
    const std::lock_guard lock{mutex_};
    auto entry = held_.make(added.range);
    require(entry != nullptr, CL_OUT_OF_HOST_MEMORY);
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION) read(added.range.range);
    held_.insert(std::move(entry));
  }

  // One at a time, or an unmap could land older bytes on those of a later one.
  void unmap(const std::vector<cltx::copy_plan>& parts, const holds& ended) {
    const std::lock_guard lock{mutex_};
    for (const cltx::copy_plan& part : parts) check(engine::copy(part, copy_.start, storage_));
    for (const std::shared_ptr<hold>& each : ended) held_.extract(each->range.key);
  }

 private:
  // The rows of every hold that overlaps `range`, by their first bytes.
  [[nodiscard]] std::vector<cltx::byte_span> held_rows(const cltx::storage_range& range) const {
    std::vector<cltx::byte_span> rows;
    const auto add_row = [&](std::size_t offset, std::size_t, std::size_t size) {
      rows.push_back({offset, size});
    };
    const auto collect = [&](const held_range& held) {
      const auto& [at, region] = held.range.bytes;
      if (cltx::overlaps(held.range, range)) cltx::for_each_row(cltx::plan_copy(region, at, at), add_row);
      return false;  // so that the search goes on
    };
    held_.search([&](const auto& box) { return box.may_hold_some_of(range); }, collect);
    std::ranges::sort(rows, {}, &cltx::byte_span::offset);
    return rows;
  }

  void read(const cltx::storage_range& range) const {
    const cltx::footprint& bytes = range.bytes;
    const std::vector<cltx::byte_span> held = held_rows(range);
    if (held.empty())
      return check(engine::copy(cltx::plan_copy(bytes.region, bytes.at, bytes.at), storage_, copy_.start));

    // The application may be writing held bytes right now, so only the gaps between them are touched.
    const engine::allocation fresh = allocate_on_host(bytes.region.volume());
    require(fresh.owner != nullptr, CL_MAP_FAILURE);
    check(engine::copy(cltx::plan_copy(bytes.region, bytes.at, {}), storage_, fresh.start));
    auto next = held.begin();
    std::size_t settled = 0;  // every byte below is held or read
    const auto fill_gaps = [&](std::size_t from, std::size_t row, std::size_t size) {
      const auto fill_to = [&](std::size_t end) {
        if (settled < end)
          std::memcpy(copy_.owner.get() + settled, fresh.owner.get() + from + (settled - row), end - settled);
      };
      settled = std::max(settled, row);
      for (; next != held.end() && next->offset < row + size; ++next) {
        fill_to(next->offset);
        settled = std::max(settled, next->offset + next->size);
      }
      fill_to(row + size);
    };
    cltx::for_each_row(cltx::plan_copy(bytes.region, {}, bytes.at), fill_gaps);
  }

  engine::allocation copy_;
  engine::operand storage_;
  std::mutex mutex_;
  cltx::detail::summary_tree<held_range> held_;
};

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
