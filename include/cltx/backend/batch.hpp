// Many copies and fills as one command, which gives exactly the bytes of running them in order.
// docs/batches.md is the manual.
#pragma once

#include <cltx/backend/batch/merge.hpp>
#include <cltx/backend/batch/on_host.hpp>
#include <cltx/backend/batch/one_by_one.hpp>
#include <cltx/backend/batch/prepared.hpp>
#include <cltx/backend/batch/steps.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>

CLTX_BEGIN_NAMESPACE

// Memory as a batch knows it: by its host address if it has one, and otherwise by its handle. Addresses show
// their aliases. Objects do not, so one that is part of another is given as that other and an offset.
template <class Handle = void*>
struct batch_operand {
  operand<Handle> root;
  std::size_t offset = 0;

  constexpr batch_operand(const void* address) : root{address} {}
  constexpr batch_operand(const operand<Handle>& whole, std::size_t start) : root{whole}, offset{start} {}

  constexpr batch_operand(const operand<Handle>& memory)
    requires std::same_as<Handle, void*>
      : root{memory} {}

  // A bare object does not say whether it is a sub-buffer: write {root, offset}.
  batch_operand(Handle)
    requires(!std::same_as<Handle, void*>)
  = delete;
};

// Not thread-safe. If memory runs out, std::bad_alloc leaves it with the plans that it had.
template <class Handle = void*>
class batch {
 public:
  // As for a backend, the plan must be valid, and must not write what it reads.
  void copy(const copy_plan& plan, const batch_operand<Handle>& source,
            const batch_operand<Handle>& destination) {
    if (plan.region.empty()) return;
    contents& own = edit();
    own.items.push_back(
        {plan_copy(plan.region, within(source, plan.source), within(destination, plan.destination)),
         index_.find_or_add(own.memories, source.root), index_.find_or_add(own.memories, destination.root),
         batch_item::kind::copy});
  }

  void fill(const fill_plan& plan, const batch_operand<Handle>& destination) {
    if (plan.region.empty()) return;
    contents& own = edit();
    if (own.patterns.empty() || !are_equal(own.patterns.back(), plan.pattern))
      own.patterns.push_back(plan.pattern);
    const layout at = within(destination, plan.destination);
    own.items.push_back({plan_copy(plan.region, at, at), static_cast<std::uint32_t>(own.patterns.size() - 1),
                         index_.find_or_add(own.memories, destination.root), batch_item::kind::fill});
  }

  // The number of plans; `prepare` may merge some.
  [[nodiscard]] std::size_t size() const { return contents_ ? contents_->items.size() : 0; }

  // Keeps the memory for the next plans, unless a prepared batch still shares it.
  void clear() {
    index_.clear();
    if (!contents_ || !is_sole_owner()) return contents_.reset();
    contents_->items.clear();
    contents_->memories.clear();
    contents_->patterns.clear();
  }

  // Later changes to the batch do not reach the result.
  [[nodiscard]] prepared_batch<Handle> prepare() {
    contents& own = edit();
    sorter_.sort({own.items, index_.locations(), index_.space_count()}, own.items, own.step_ends);
    own.is_exact = sorter_.was_exact();
    merge_and_weigh(own);
    is_lent_ = true;
    return prepared_batch<Handle>{contents_};
  }

  // For a batch that will run many times: the backend works out what it can, and may wait for its device.
  template <class Backend>
  [[nodiscard]] prepared_batch<Handle> prepare(Backend& engine) {
    prepared_batch<Handle> ready = prepare();
    if constexpr (requires { engine.keep_batch(ready); }) static_cast<void>(engine.keep_batch(ready));
    return ready;
  }

  batch() = default;
  batch(batch&&) noexcept = default;
  batch& operator=(batch&&) noexcept = default;

 private:
  using contents = detail::batches::batch_contents<Handle>;

  static layout within(const batch_operand<Handle>& memory, const layout& at) {
    return {memory.offset + at.offset, at.pitch};
  }

  static bool are_equal(const fill_pattern& a, const fill_pattern& b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size()) == 0;
  }

  bool is_sole_owner() {
    // Dropping a copy orders this thread after those that dropped theirs, which use_count alone does not.
    if (is_lent_ && std::shared_ptr{contents_}.use_count() == 2) is_lent_ = false;
    return !is_lent_;
  }

  contents& edit() {
    if (contents_ && is_sole_owner()) [[likely]]
      return *contents_;
    contents_ = contents_ ? std::make_shared<contents>(*contents_) : std::make_shared<contents>();
    is_lent_ = false;
    return *contents_;
  }

  static void merge_and_weigh(contents& own) {
    const std::span<batch_item> all = own.items;
    std::size_t first = 0, kept = 0;
    for (std::size_t& end : own.step_ends) {
      std::span<batch_item> step = all.subspan(first, end - first);
      // Each round can add an axis: bytes become rows, and rows become slices.
      constexpr int most_rounds = 3;
      for (int round = 0; round < most_rounds; ++round) {
        const std::size_t count = detail::batches::merge_neighbours(step, own.patterns);
        if (count == step.size()) break;
        step = step.first(count);
      }
      std::size_t effort = 0;
      for (batch_item& item : step) {
        effort += detail::batches::effort_of(item);
        item.effort_so_far = effort;
        if (&all[kept] != &item) all[kept] = item;
        ++kept;
      }
      first = std::exchange(end, kept);
    }
    own.items.resize(kept);
  }

  std::shared_ptr<contents> contents_;
  bool is_lent_ = false;  // to a prepared batch, which may still exist
  detail::batches::memory_index<Handle> index_;
  detail::batches::step_sorter sorter_;
};

// Runs a batch as one command, or without a command where the backend takes none. A backend that has no
// `run_batch`, or whose `run_batch` declines, gets the plans one at a time.
template <class Backend, class Handle, class... Command>
outcome run(Backend& engine, const prepared_batch<Handle>& plans, Command&... current) {
  if constexpr (batch_backend<Backend, Handle, Command...>) {
    const outcome whole = engine.run_batch(plans, current...);
    if (!whole.declined()) return whole;
  }
  return detail::batches::run_one_by_one(engine, plans, current...);
}

CLTX_END_NAMESPACE
