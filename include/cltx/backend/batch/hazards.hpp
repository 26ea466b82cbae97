// Finds the last step in which an earlier plan writes what a plan reads, or uses what it writes.
//
// Each cluster of uses has a tree of bounding boxes, whose nodes know the last step below them. A search
// passes over the nodes that are elsewhere or too early, and tests the uses that are left exactly.
#pragma once

#include <cltx/backend/batch/folding.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace detail::batches {

// Steps count from 1 here, so that 0 is before them all.
using step_number = std::uint32_t;

class hazard_forest {
 public:
  void start(const batch_view& batch) {
    batch_ = batch;
    entries_.clear();
    nodes_.clear();
    seats_.clear();
    credit_ = first_credit;
    is_exact_ = true;
  }

  void add_tree(std::span<const spanned_use> cluster) {
    if (empty()) survey_plans();
    const folding fold{cluster, [this](use side, interval span) { return bytes_of(side, span); }};
    const auto first = static_cast<std::uint32_t>(entries_.size());
    for (const spanned_use& each : cluster)
      entries_.push_back({fold.box_of(bytes_of(each.side, each.span), each.span), each.side});
    const auto root = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({.parent = root, .first = first, .count = static_cast<std::uint32_t>(cluster.size())});
    grow(root, fold);
    for (std::uint32_t index = root; index < nodes_.size(); ++index)
      if (nodes_[index].is_leaf()) seat_entries_of(index);
  }

  [[nodiscard]] bool empty() const { return nodes_.empty(); }
  [[nodiscard]] bool is_exact() const { return is_exact_; }

  // Among the uses that have been placed.
  step_number last_conflict(use side, step_number at_least) {
    const std::optional<seat>& own = seats_[side.number];
    if (!own) return at_least;
    credit_ += is_exact_ ? credit_per_use : credit_per_hostile_use;
    return search(nodes_[own->top], entries_[own->entry], at_least);
  }

  void place(use side, step_number step) {
    const std::optional<seat>& own = seats_[side.number];
    if (!own) return;
    entries_[own->entry].step = step;
    // The root is its own parent.
    for (node* at = &nodes_[own->leaf]; at->note(side, step);) at = &nodes_[at->parent];
  }

 private:
  static constexpr std::uint32_t leaf_size = 8;

  // The searches' time is bounded by credit, in visits to nodes. Without credit a conflict is assumed, which
  // keeps the plans in their order.
  static constexpr std::size_t first_credit = std::size_t{1} << 16, credit_per_use = 192;
  static constexpr std::size_t credit_per_hostile_use = 16;  // once the credit has run out, more seldom helps
  static constexpr std::size_t visits_per_comb_test = 4;

  struct entry {
    folded_box box;
    use side;
    step_number step = 0;
  };

  struct node {
    folded_box box = {};
    step_number last_write = 0, last_use = 0;
    std::uint32_t parent, first, count;  // its entries lie together
    std::uint32_t children = 0;          // the first of two, unless it is a leaf

    [[nodiscard]] bool is_leaf() const { return count <= leaf_size; }
    [[nodiscard]] step_number last_against(use side) const { return side.writes() ? last_use : last_write; }

    // Returns whether that is news.
    bool note(use side, step_number step) {
      const bool is_news = step > (side.writes() ? last_write : last_use);
      if (side.writes()) last_write = std::max(last_write, step);
      last_use = std::max(last_use, step);
      return is_news;
    }
  };

  struct seat {
    std::uint32_t entry, leaf;
    std::uint32_t top;  // no box outside this node meets the entry's, so searches start here
  };

  void survey_plans() {
    seats_.resize(2 * batch_.items.size());
    is_strided_.clear();
    for (const batch_item& item : batch_.items) is_strided_.push_back(item.plan.region.height > 1);
  }

  // Uses come in the order of their bytes, so in a large batch each look at a plan misses the caches.
  [[nodiscard]] footprint bytes_of(use side, interval span) const {
    if (is_strided_[side.item()]) return batch_.bytes_of(side);
    return {{span.low}, {span.high - span.low}};
  }

  std::span<entry> entries_of(const node& at) { return std::span{entries_}.subspan(at.first, at.count); }

  void grow(std::uint32_t index, const folding& fold) {
    const node at = nodes_[index];
    if (at.is_leaf()) {
      for (const entry& each : entries_of(at)) nodes_[index].box.include(each.box);
      return;
    }
    if (!fold.is_flat()) halve(entries_of(at));  // a flat cluster is sorted along its only axis
    const auto children = static_cast<std::uint32_t>(nodes_.size());
    const std::uint32_t half = at.count / 2;
    nodes_[index].children = children;
    nodes_.push_back({.parent = index, .first = at.first, .count = half});
    nodes_.push_back({.parent = index, .first = at.first + half, .count = at.count - half});
    for (const std::uint32_t child : {children, children + 1}) {
      grow(child, fold);
      nodes_[index].box.include(nodes_[child].box);
    }
  }

  void seat_entries_of(std::uint32_t leaf) {
    const std::uint32_t first = nodes_[leaf].first, end = first + nodes_[leaf].count;
    for (std::uint32_t each = first; each < end; ++each)
      seats_[entries_[each].side.number] = {each, leaf, leaf};
    for (std::uint32_t at = leaf; nodes_[at].parent != at; at = nodes_[at].parent) {
      const std::uint32_t parent = nodes_[at].parent, children = nodes_[parent].children;
      const folded_box& sibling = nodes_[at == children ? children + 1 : children].box;
      if (!sibling.meets(nodes_[leaf].box)) continue;
      for (const entry& each : entries_of(nodes_[leaf]))
        if (sibling.meets(each.box)) seats_[each.side.number]->top = parent;
    }
  }

  // How many boxes of the average size would fit between the first start and the last.
  static double spread(std::span<const entry> entries, std::size_t axis) {
    interval starts;
    double sizes = 0;
    for (const entry& each : entries) {
      const interval along = each.box.axes[axis];
      starts.include({along.low, along.low});
      sizes += static_cast<double>(along.high - along.low);
    }
    return static_cast<double>(starts.high - starts.low) * static_cast<double>(entries.size()) / sizes;
  }

  static void halve(std::span<entry> entries) {
    const std::array spreads{spread(entries, 0), spread(entries, 1), spread(entries, 2)};
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(spreads) - spreads.begin());
    std::ranges::nth_element(entries, entries.begin() + std::ssize(entries) / 2, {},
                             [axis](const entry& each) { return each.box.axes[axis].low; });
  }

  step_number search(const node& at, const entry& own, step_number found) {
    const step_number last = at.last_against(own.side);
    if (last <= found || !at.box.meets(own.box)) return found;
    if (!spend(1)) return last;
    if (at.is_leaf()) {
      for (const entry& other : entries_of(at))
        if (other.step > found && conflict(own, other)) found = other.step;
      return found;
    }
    // What the later child yields may rule the other out.
    const node *later = &nodes_[at.children], *earlier = &nodes_[at.children + 1];
    if (later->last_against(own.side) < earlier->last_against(own.side)) std::swap(later, earlier);
    return search(*earlier, own, search(*later, own, found));
  }

  bool conflict(const entry& a, const entry& b) {
    if (!(a.side.writes() || b.side.writes()) || !a.box.meets(b.box)) return false;
    const footprint first = bytes_of(a.side, a.box.axes[0]), second = bytes_of(b.side, b.box.axes[0]);
    if (first.region.height == 1 && second.region.height == 1) return true;
    return !spend(visits_per_comb_test * most_comb_tests(first, second)) || overlaps(first, second);
  }

  static std::size_t most_comb_tests(const footprint& a, const footprint& b) {
    if (a.at.pitch.slice == b.at.pitch.slice) return 2;
    return std::min((checked_size{comb_count(a)} * comb_count(b)).value(), a.region.depth + b.region.depth);
  }

  bool spend(std::size_t visits) {
    if (visits > credit_) {
      is_exact_ = false;
      return false;
    }
    credit_ -= visits;
    return true;
  }

  batch_view batch_ = {};
  std::vector<entry> entries_;
  std::vector<node> nodes_;
  std::vector<std::optional<seat>> seats_;  // of each use that is in a tree
  std::vector<bool> is_strided_;            // of each plan
  std::size_t credit_ = 0;
  bool is_exact_ = true;
};

}  // namespace detail::batches
CLTX_END_NAMESPACE
