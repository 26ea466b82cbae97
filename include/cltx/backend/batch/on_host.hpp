// A batch on the CPU. Each step is shared among threads by effort, however small its plans are.
#pragma once

#include <cltx/backend/batch/prepared.hpp>
#include <cltx/backend/host.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

CLTX_BEGIN_NAMESPACE
namespace detail::batches {

inline std::size_t effort_of(const batch_item& item) {
  constexpr std::size_t to_begin_a_plan = 256;
  const std::size_t copying = host::effort(item.plan);
  return to_begin_a_plan + (item.is_fill() ? copying / 2 : copying);
}

template <class Handle>
class host_step {
 public:
  host_step(const host::machine& cpu, const prepared_batch<Handle>& batch, std::span<const batch_item> items)
      : cpu_{cpu}, alone_{cpu}, batch_{batch}, items_{items} {}

  void run(const host::executor auto& threads) const {
    const std::size_t effort = items_.back().effort_so_far;
    // The executor is not asked about a step that is too small for two threads.
    if (host::count_parts(cpu_, effort, 2) == 1) return run_whole(items_);
    const std::size_t parts = host::count_parts(cpu_, effort, threads.concurrency());
    if (parts == 1) return run_whole(items_);
    const std::size_t share = effort / parts + 1;
    threads.for_each(parts, [&](std::size_t index) { run_share(index * share, share); });
  }

 private:
  // A plan that is large against a share is cut into slices. A plan or slice belongs to the share in which
  // its effort ends.
  void run_share(std::size_t start, std::size_t share) const {
    constexpr std::size_t slices_per_share = 8;
    const std::size_t slice_effort = share / slices_per_share + 1, end = start + share;
    const auto first = std::ranges::upper_bound(items_, start, {}, &batch_item::effort_so_far);
    std::size_t before = first == items_.begin() ? 0 : first[-1].effort_so_far;
    for (auto item = first; item != items_.end() && before < end; ++item) {
      const std::size_t own = item->effort_so_far - before;
      if (own > slice_effort) {
        const std::size_t slices = own / slice_effort + 1;
        for (std::size_t slice = 0; slice < slices; ++slice) {
          const std::size_t slice_end = item->effort_so_far - own / slices * (slices - 1 - slice);
          if (start < slice_end && slice_end <= end) run_slice(*item, slice, slices);
        }
      } else if (item->effort_so_far <= end) {
        run_plan(*item);
      }
      before = item->effort_so_far;
    }
  }

  void run_whole(std::span<const batch_item> items) const {
    for (const batch_item& item : items) run_plan(item);
  }

  // The CPU's own prefetcher cannot know where the next plan is. More than one line of it gains nothing.
  void prefetch_start(const batch_item& item) const {
    if (item.is_fill()) return;
    host::detail::prefetch(static_cast<const std::byte*>(batch_.source(item).host), item.plan.source.offset);
  }

  CLTX_OUTLINE void run_plan(const batch_item& item) const {
    if (&item != &items_.back()) prefetch_start(*(&item + 1));
    static_cast<void>(batch_.hand_to(alone_, item));
  }

  // With the tactics for the whole plan, which may be too large for the caches although a slice is not.
  CLTX_OUTLINE void run_slice(const batch_item& item, std::size_t index, std::size_t count) const {
    const auto run_part = [&](const auto& plan, auto*... operands) {
      const host::tactics how = host::tactics_for(cpu_, host::residence_of(cpu_, plan), host::dma::none);
      host::detail::run(part(plan, index, count), operands..., how);
    };
    auto* const to = static_cast<std::byte*>(batch_.destination(item).host);
    if (item.is_fill()) return run_part(batch_.fill_of(item), to);
    const auto* const from = static_cast<const std::byte*>(batch_.source(item).host);
    const bool is_onto_itself = from + item.plan.source.offset == to + item.plan.destination.offset;
    if (!is_onto_itself) run_part(item.plan, from, to);
  }

  const host::machine& cpu_;
  host_backend<> alone_;
  const prepared_batch<Handle>& batch_;
  std::span<const batch_item> items_;
};

}  // namespace detail::batches

// For host_backend::run_batch, which finds these when it is instantiated.

template <class Handle>
bool is_within_cpu_reach(const prepared_batch<Handle>& batch) {
  return std::ranges::none_of(batch.memories(), [](const auto& memory) { return memory.host == nullptr; });
}

template <class Handle>
void run_on_cpu(const prepared_batch<Handle>& batch, const host::machine& cpu,
                const host::executor auto& threads) {
  for (std::size_t step = 0; step < batch.step_count(); ++step)
    detail::batches::host_step{cpu, batch, batch.step(step)}.run(threads);
}

CLTX_END_NAMESPACE
