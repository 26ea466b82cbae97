// An ordered set in which every subtree keeps a summary of its items, so that a search can skip or total
// whole subtrees. The standard containers cannot. It is a treap: ordered by key, and balanced by scrambled
// priorities.
#pragma once

#include <cltx/version.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

CLTX_BEGIN_NAMESPACE
namespace detail {

// A heap returns null when it is out of memory.
struct default_heap {
  static void* allocate(std::size_t size) noexcept { return ::operator new(size, std::nothrow); }
  static void free(void* block) noexcept { ::operator delete(block); }
};

// An Item has a unique `key` and a `summary()`; summaries combine with +. Only `make` and copying allocate.
template <class Item, class Heap = default_heap>
class summary_tree {
 public:
  using key_type = decltype(Item::key);
  using summary_type = decltype(std::declval<const Item&>().summary());

  struct node;
  struct free_node {
    void operator()(node* unused) const noexcept {
      unused->~node();
      Heap::free(unused);
    }
  };
  using owned_node = std::unique_ptr<node, free_node>;
  struct node {
    // As an aggregate, GCC would first clear all of it with a slow string instruction.
    explicit node(auto&&... parts) : item{std::forward<decltype(parts)>(parts)...}, summary{item.summary()} {}

    Item item;
    summary_type summary;
    std::uint64_t priority = 0;
    owned_node left = {}, right = {};
  };

  summary_tree() = default;
  summary_tree(const summary_tree& other) : root_{clone(other.root_)}, inserted_{other.inserted_} {}
  summary_tree(summary_tree&&) noexcept = default;
  summary_tree& operator=(summary_tree other) noexcept {
    root_ = std::move(other.root_);
    inserted_ = other.inserted_;
    return *this;
  }

  // An item of these parts; null if there is no memory.
  owned_node make(auto&&... parts) {
    static_assert(alignof(node) <= alignof(std::max_align_t), "cltx: a payload must not be over-aligned");
    void* const block = spare_ ? spare_.release() : Heap::allocate(sizeof(node));
    if (block == nullptr) return nullptr;
    return owned_node{new (block) node{std::forward<decltype(parts)>(parts)...}};
  }

  // Keeps the memory for the next `make`, since programs map and unmap in turn. `unused` may be null.
  void recycle(owned_node unused) noexcept {
    if (!unused || spare_) return;
    std::destroy_at(unused.get());
    spare_.reset(unused.release());
  }

  void insert(owned_node added) noexcept {
    added->priority = scramble(++inserted_);
    insert_under(root_, std::move(added));
  }

  // Null if no item has the key.
  owned_node extract(const key_type& key) noexcept { return extract_under(root_, key); }

  // Calls `change(key)` on the item's own key, if an item has it. The summary must not depend on the key.
  void change_key(const key_type& key, const auto& change) noexcept {
    const bool is_alone = root_ && !root_->left && !root_->right;
    if (is_alone && root_->item.key == key) return change(root_->item.key);
    if (owned_node moved = extract(key)) {
      change(moved->item.key);
      insert(std::move(moved));
    }
  }

  // The first item whose key is not below `key`, or null. The caller must not change its key.
  [[nodiscard]] Item* first_from(const key_type& key) const noexcept {
    Item* first = nullptr;
    for (node* at = root_.get(); at != nullptr;) {
      if (at->item.key < key) {
        at = at->right.get();
      } else {
        first = &at->item;
        at = at->left.get();
      }
    }
    return first;
  }

  [[nodiscard]] summary_type summary_below(const key_type& key) const noexcept {
    summary_type total = {};
    for (const node* at = root_.get(); at != nullptr;) {
      if (at->item.key < key) {
        if (at->left) total = total + at->left->summary;
        total = total + at->item.summary();
        at = at->right.get();
      } else {
        at = at->left.get();
      }
    }
    return total;
  }

  // An item that `matches`, or null. Subtrees whose summary fails `may_match` are skipped.
  const Item* search(const auto& may_match, const auto& matches) const {
    return search_under(root_.get(), may_match, matches);
  }

 private:
  // The finaliser of SplitMix64, which makes consecutive numbers look random.
  static constexpr std::uint64_t scramble(std::uint64_t number) {
    number = (number ^ (number >> 30)) * 0xBF58476D1CE4E5B9;
    number = (number ^ (number >> 27)) * 0x94D049BB133111EB;
    return number ^ (number >> 31);
  }

  static void summarize(node& top) {
    top.summary = top.item.summary();
    if (top.left) top.summary = top.left->summary + top.summary;
    if (top.right) top.summary = top.summary + top.right->summary;
  }

  static void split(owned_node top, const key_type& key, owned_node& below, owned_node& rest) {
    if (!top) return;
    if (top->item.key < key) {
      split(std::move(top->right), key, top->right, rest);
      summarize(*top);
      below = std::move(top);
    } else {
      split(std::move(top->left), key, below, top->left);
      summarize(*top);
      rest = std::move(top);
    }
  }

  static owned_node join(owned_node below, owned_node above) {
    if (!below) return above;
    if (!above) return below;
    if (below->priority > above->priority) {
      below->right = join(std::move(below->right), std::move(above));
      summarize(*below);
      return below;
    }
    above->left = join(std::move(below), std::move(above->left));
    summarize(*above);
    return above;
  }

  static void insert_under(owned_node& top, owned_node added) {
    if (top && top->priority > added->priority) {
      owned_node& side = added->item.key < top->item.key ? top->left : top->right;
      insert_under(side, std::move(added));
    } else {
      split(std::move(top), added->item.key, added->left, added->right);
      top = std::move(added);
    }
    summarize(*top);
  }

  static owned_node extract_under(owned_node& top, const key_type& key) {
    if (!top) return nullptr;
    if (top->item.key == key) {
      owned_node found = std::move(top);
      top = join(std::move(found->left), std::move(found->right));
      return found;
    }
    owned_node found = extract_under(key < top->item.key ? top->left : top->right, key);
    summarize(*top);
    return found;
  }

  static const Item* search_under(const node* top, const auto& may_match, const auto& matches) {
    if (top == nullptr || !may_match(top->summary)) return nullptr;
    if (matches(top->item)) return &top->item;
    if (const Item* found = search_under(top->left.get(), may_match, matches)) return found;
    return search_under(top->right.get(), may_match, matches);
  }

  static owned_node clone(const owned_node& top) {
    if (!top) return nullptr;
    static_assert(std::is_same_v<Heap, default_heap>, "only this heap can report a failed copy, by throwing");
    Item item = top->item;
    owned_node copy{new (::operator new(sizeof(node))) node{std::move(item)}};
    copy->summary = top->summary;
    copy->priority = top->priority;
    copy->left = clone(top->left);
    copy->right = clone(top->right);
    return copy;
  }

  struct free_block {
    void operator()(void* block) const noexcept { Heap::free(block); }
  };

  owned_node root_;
  std::unique_ptr<void, free_block> spare_;
  std::uint64_t inserted_ = 0;
};

}  // namespace detail
CLTX_END_NAMESPACE
