// The host copy that all maps for writing share. Those with flags of 0 may overlap, so each holds its bytes
// from when its map runs until its unmap runs, and no held byte is read from the device again.
#pragma once

#include "host_memory.hpp"
#include "object.hpp"

#include <cltx/rows.hpp>
#include <cltx/validate/range_set.hpp>

#include <algorithm>
#include <cstring>
#include <list>
#include <mutex>
#include <vector>

namespace icd {

class writers_copy {
 public:
  // One mapping's hold. It also ends with its last owner, since a command that fails never runs.
  struct hold {
    hold(std::shared_ptr<writers_copy> on, const cltx::copy_plan& part)
        : copy{std::move(on)}, range{.bytes = {part.source, part.region}} {}
    hold(const hold&) = delete;
    hold& operator=(const hold&) = delete;
    ~hold() {
      const std::lock_guard lock{copy->mutex_};
      copy->held_.erase(range, cltx::identity(this));
    }

    std::shared_ptr<writers_copy> copy;
    cltx::storage_range range;
  };
  using holds = std::list<std::shared_ptr<hold>>;

  writers_copy(engine::allocation copy, const engine::operand& storage)
      : copy_{std::move(copy)}, storage_{storage} {}

  [[nodiscard]] const engine::operand& start() const { return copy_.start; }

  void map(const hold& added, cl_map_flags flags) {
    const std::lock_guard lock{mutex_};
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION) read(added.range);
    require(held_.insert(added.range, cltx::identity(&added)), CL_OUT_OF_HOST_MEMORY);
  }

  // One at a time, or an unmap could land older bytes on those of a later one.
  void unmap(const std::vector<cltx::copy_plan>& parts, const holds& ended) {
    const std::lock_guard lock{mutex_};
    for (const cltx::copy_plan& part : parts) check(engine::copy(part, copy_.start, storage_));
    for (const std::shared_ptr<hold>& each : ended) held_.erase(each->range, cltx::identity(each.get()));
  }

 private:
  // The rows of every hold that overlaps `range`, by their first bytes.
  [[nodiscard]] std::vector<cltx::byte_span> held_rows(const cltx::storage_range& range) const {
    std::vector<cltx::byte_span> rows;
    const auto add_row = [&](std::size_t offset, std::size_t, std::size_t size) {
      rows.push_back({offset, size});
    };
    held_.for_each_overlap(range, [&](const cltx::storage_range& held) {
      const auto& [at, region] = held.bytes;
      cltx::for_each_row(cltx::plan_copy(region, at, at), add_row);
    });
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
  cltx::range_set held_;
};

}  // namespace icd
