// A batch in the form that backends run: steps, one after another, of plans that may run in any order.
#pragma once

#include <cltx/backend/backend.hpp>
#include <cltx/backend/batch/item.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE

namespace detail::batches {

template <class Handle>
struct batch_contents {
  std::vector<batch_item> items;
  std::vector<operand<Handle>> memories;
  std::vector<fill_pattern> patterns;
  std::vector<std::size_t> step_ends;
  bool is_exact = true;
};

}  // namespace detail::batches

// batch::prepare makes one. It never changes, is cheap to copy, and may run on several threads at once. It
// does not keep its operands alive.
template <class Handle>
class prepared_batch {
 public:
  explicit prepared_batch(std::shared_ptr<const detail::batches::batch_contents<Handle>> contents)
      : contents_{std::move(contents)} {}

  // After merging, step by step.
  [[nodiscard]] std::span<const batch_item> items() const { return contents_->items; }
  // Each operand, once.
  [[nodiscard]] std::span<const operand<Handle>> memories() const { return contents_->memories; }

  [[nodiscard]] std::size_t step_count() const { return contents_->step_ends.size(); }

  [[nodiscard]] std::span<const batch_item> step(std::size_t index) const {
    const std::size_t first = index == 0 ? 0 : contents_->step_ends[index - 1];
    return items().subspan(first, contents_->step_ends[index] - first);
  }

  // False if some plans were kept in their order untested, so that fewer steps might have done.
  [[nodiscard]] bool is_exact() const { return contents_->is_exact; }

  // Only for a copy.
  [[nodiscard]] const operand<Handle>& source(const batch_item& item) const {
    return memories()[item.source];
  }

  [[nodiscard]] const operand<Handle>& destination(const batch_item& item) const {
    return memories()[item.destination];
  }

  // These two are only for a fill.
  [[nodiscard]] const fill_pattern& pattern(const batch_item& item) const {
    return contents_->patterns[item.source];
  }

  [[nodiscard]] fill_plan fill_of(const batch_item& item) const {
    return {item.plan.region, item.plan.destination, pattern(item)};
  }

  // Calls the backend's `copy` or `fill`.
  template <class Backend>
  outcome hand_to(Backend& engine, const batch_item& item, auto&... current) const {
    if (item.is_fill()) return engine.fill(fill_of(item), destination(item), current...);
    return engine.copy(item.plan, source(item), destination(item), current...);
  }

  // The backend's `suits_batch`, or without one whether every plan suits it.
  outcome suitability_for(auto& engine) const {
    if constexpr (requires { engine.suits_batch(*this); }) {
      return engine.suits_batch(*this);
    } else {
      for (const batch_item& item : items())
        if (const outcome advice = advice_of(engine, item); !advice.accepted())
          return outcome::decline(advice.reason);
      return outcome::accept();
    }
  }

  // Whether any plan suits the backend.
  bool has_plan_for(auto& engine) const {
    return std::ranges::any_of(items(),
                               [&](const batch_item& item) { return advice_of(engine, item).accepted(); });
  }

  // For a backend's `keep_batch`: what it has worked out in advance, such as a table on its device. `owner`
  // is any object that stands for the backend, and is kept so that no other can get its address.
  void attach(std::shared_ptr<const void> owner, std::shared_ptr<const void> data) {
    owner_ = std::move(owner);
    attached_ = std::move(data);
  }

  // Null unless that owner has attached something.
  [[nodiscard]] const void* attached_by(const void* owner) const {
    return owner == owner_.get() ? attached_.get() : nullptr;
  }

 private:
  outcome advice_of(auto& engine, const batch_item& item) const {
    if (item.is_fill()) return suitability(engine, fill_of(item), destination(item));
    return suitability(engine, item.plan, source(item), destination(item));
  }

  std::shared_ptr<const detail::batches::batch_contents<Handle>> contents_;
  std::shared_ptr<const void> owner_, attached_;
};

CLTX_END_NAMESPACE
