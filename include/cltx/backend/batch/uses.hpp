// The reads and writes of a batch's plans, and the sieve that sets aside those that meet no other.
#pragma once

#include <cltx/backend/batch/item.hpp>
#include <cltx/backend/batch/memories.hpp>
#include <cltx/overlap.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace detail::batches {

// One side of one plan.
struct use {
  std::uint32_t number;

  static constexpr use read_by(std::size_t item) { return {static_cast<std::uint32_t>(2 * item)}; }
  static constexpr use write_by(std::size_t item) { return {static_cast<std::uint32_t>(2 * item + 1)}; }

  [[nodiscard]] constexpr std::size_t item() const { return number / 2; }
  [[nodiscard]] constexpr bool writes() const { return number % 2 == 1; }
};

struct batch_view {
  std::span<const batch_item> items;
  std::span<const location> locations;
  std::size_t space_count;

  [[nodiscard]] const location& location_of(use side) const {
    const batch_item& item = items[side.item()];
    return locations[side.writes() ? item.destination : item.source];
  }

  // Within its space.
  [[nodiscard]] footprint bytes_of(use side) const {
    const copy_plan& plan = items[side.item()].plan;
    const layout& at = side.writes() ? plan.destination : plan.source;
    return {{location_of(side).start + at.offset, at.pitch}, plan.region};
  }
};

// From `low` to just below `high`. By default it is empty, and meets nothing.
struct interval {
  std::size_t low = SIZE_MAX, high = 0;

  [[nodiscard]] constexpr bool empty() const { return low >= high; }
  [[nodiscard]] constexpr bool meets(interval other) const { return low < other.high && other.low < high; }

  constexpr void include(interval other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
};

struct spanned_use {
  interval span;  // gaps included
  std::uint32_t space;
  use side;
};

class use_sieve {
 public:
  // Calls `visit` with each cluster that has a write and another use. A cluster is a run of uses, sorted by
  // their starts, whose spans reach into each other.
  void for_each_contested_cluster(const batch_view& batch, const auto& visit) {
    collect(batch);
    sort();
    const std::span<const spanned_use> all = uses_;
    for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
      interval reach = all[first].span;
      bool has_write = all[first].side.writes();
      for (end = first + 1; end < all.size(); ++end) {
        if (all[end].space != all[first].space || !reach.meets(all[end].span)) break;
        reach.include(all[end].span);
        has_write |= all[end].side.writes();
      }
      if (has_write && end - first > 1) visit(all.subspan(first, end - first));
    }
  }

 private:
  static interval span_of(const batch_view& batch, use side) {
    const auto [at, region] = batch.bytes_of(side);
    return {at.offset, at.offset + offset_of<std::size_t>(end_of(region), at.pitch)};
  }

  // Leaves out the reads that lie beyond all writes, as those of a gather do.
  void collect(const batch_view& batch) {
    uses_.resize(batch.items.size());
    written_.assign(batch.space_count, {});
    for (std::size_t item = 0; item < batch.items.size(); ++item) {
      const use write = use::write_by(item);
      const std::uint32_t space = batch.location_of(write).space;
      const interval span = span_of(batch, write);
      written_[space].include(span);
      uses_[item] = {span, space, write};
    }
    for (std::size_t item = 0; item < batch.items.size(); ++item) {
      if (batch.items[item].is_fill()) continue;
      const use read = use::read_by(item);
      const std::uint32_t space = batch.location_of(read).space;
      if (written_[space].empty()) continue;
      const interval span = span_of(batch, read);
      if (span.meets(written_[space])) uses_.push_back({span, space, read});
    }
  }

  void sort() {
    constexpr std::size_t fewest_for_radix_sort = 64;
    const auto before = [](const spanned_use& a, const spanned_use& b) {
      return std::tie(a.space, a.span.low) < std::tie(b.space, b.span.low);
    };
    if (std::is_sorted(uses_.begin(), uses_.end(), before)) return;
    if (uses_.size() < fewest_for_radix_sort) return std::sort(uses_.begin(), uses_.end(), before);
    radix_sort([](const spanned_use& each) { return each.span.low; });
    radix_sort([](const spanned_use& each) { return std::size_t{each.space}; });
  }

  // Stable. It passes over the bits in which all keys agree.
  void radix_sort(const auto& key_of) {
    constexpr std::size_t digit_mask = 0xff;
    std::size_t unsorted_bits = 0;
    for (const spanned_use& each : uses_) unsorted_bits |= key_of(each) ^ key_of(uses_.front());
    spare_.resize(uses_.size());
    while (unsorted_bits != 0) {
      const int shift = std::countr_zero(unsorted_bits);
      std::array<std::uint32_t, digit_mask + 1> next{};
      for (const spanned_use& each : uses_) ++next[key_of(each) >> shift & digit_mask];
      std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
      for (const spanned_use& each : uses_) spare_[next[key_of(each) >> shift & digit_mask]++] = each;
      std::swap(uses_, spare_);
      unsorted_bits &= ~(digit_mask << shift);
    }
  }

  std::vector<spanned_use> uses_, spare_;
  std::vector<interval> written_;  // in each space
};

}  // namespace detail::batches
CLTX_END_NAMESPACE
