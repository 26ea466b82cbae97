// Ranges of storage that may overlap, for a runtime that must find those which meet a given one. It is the
// index of the map table, without the rules.
#pragma once

#include <cltx/validate/maps/claimed_range.hpp>
#include <cltx/validate/maps/summary_tree.hpp>

#include <cstdint>
#include <utility>

CLTX_BEGIN_NAMESPACE

// Not thread-safe. An owner is any number that tells equal ranges apart.
class range_set {
 public:
  // False if there is no memory.
  [[nodiscard]] bool insert(const storage_range& range, std::uintptr_t owner) {
    auto made = ranges_.make(entry{range, owner});
    if (made == nullptr) return false;
    ranges_.insert(std::move(made));
    return true;
  }

  // Does nothing for one that is not there.
  void erase(const storage_range& range, std::uintptr_t owner) noexcept {
    ranges_.extract(entry{range, owner}.key);
  }

  // Calls `visit(storage_range)` for each that shares a byte with `range`.
  void for_each_overlap(const storage_range& range, const auto& visit) const {
    const auto visit_and_go_on = [&](const entry& each) {
      if (overlaps(each.range, range)) visit(each.range);
      return false;
    };
    ranges_.search([&](const auto& box) { return box.may_hold_some_of(range); }, visit_and_go_on);
  }

 private:
  struct entry : detail::claimed_range {
    entry(const storage_range& given, std::uintptr_t owner)
        : claimed_range{given}, key{claimed_range::key, owner} {}

    std::pair<key_type, std::uintptr_t> key;
  };

  detail::summary_tree<entry> ranges_;
};

CLTX_END_NAMESPACE
