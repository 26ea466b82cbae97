// A batch on the SDMA engines. A step's pieces are all submitted before any is waited for, and its small
// pieces of pageable memory, and its fills, share a lane.
#pragma once

#include <cltx/backend/batch.hpp>
#include <cltx/backend/batch/staged.hpp>
#include <cltx/backend/hsa/indirect.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa::detail {

using cltx::detail::batches::carrier;

// It refers to its arguments.
template <class Host>
class sdma_batch {
 public:
  sdma_batch(resources& shared, const Host& cpu, const prepared_batch<void*>& plans)
      : shared_{shared}, cpu_{cpu}, plans_{plans} {}

  [[nodiscard]] carrier carrier_of(const batch_item& item) const {
    const operand& to = plans_.destination(item);
    if (item.is_fill()) return to.where.is_device() ? carrier::upload : carrier::cpu;
    const operand& from = plans_.source(item);
    if (!from.where.is_device() && !to.where.is_device()) return carrier::cpu;
    if (!from.has_handle()) return carrier::upload;
    return to.has_handle() ? carrier::device : carrier::download;
  }

  // The GPU whose lane the batch takes; nothing if the engines cannot run it as one.
  [[nodiscard]] std::optional<std::size_t> find_lane_gpu() const {
    const devices& all = shared_.devices;
    std::optional<std::size_t> any_gpu, staging_gpu;
    for (const batch_item& item : plans_.items()) {
      const operand& to = plans_.destination(item);
      const operand& from = item.is_fill() ? to : plans_.source(item);
      if (!all.knows(from) || !all.knows(to)) return std::nullopt;
      if (carrier_of(item) == carrier::cpu) {
        if (from.host == nullptr || to.host == nullptr) return std::nullopt;
        continue;
      }
      if (are_on_two_gpus(from, to) && !grant_access(all.owner_of(from), all.owner_of(to), to.handle))
        return std::nullopt;
      any_gpu = worker_of(from, to);
      if (carrier_of(item) == carrier::device) continue;
      if (staging_gpu && staging_gpu != any_gpu) return std::nullopt;
      staging_gpu = any_gpu;
    }
    return staging_gpu ? staging_gpu : any_gpu;
  }

  // Null unless one engine does it all. That runs its calls in order, so the CPU need not part the steps.
  [[nodiscard]] engine* only_engine() const {
    engine* found = nullptr;
    for (const batch_item& item : plans_.items()) {
      if (carrier_of(item) != carrier::device) return nullptr;
      const link by = link_of(item);
      if (by.uses_kernel(item.plan) || (found != nullptr && found != &by.copier)) return nullptr;
      found = &by.copier;
    }
    return found;
  }

  outcome run_together(const auto& round, lane& slots) const {
    std::vector<completion> parts(round.items.size());
    std::size_t started = 0;
    outcome result = outcome::accept();
    const auto start = [&](link by, const copy_plan& plan, const void* from, const void* to) {
      if (result.accepted()) result = start_part(by, plan, from, to, parts[started++]);
    };
    round.for_each(carrier::upload, [&](const batch_item& item, layout packed) {
      const operand& to = plans_.destination(item);
      start(shared_.link_for(place::pinned(), to.where),
            plan_copy(item.plan.region, packed, item.plan.destination), slots.slot(slot_of(carrier::upload)),
            to.handle);
    });
    round.for_each(carrier::device, [&](const batch_item& item, layout) {
      start(link_of(item), item.plan, plans_.source(item).handle, plans_.destination(item).handle);
    });
    round.for_each(carrier::download, [&](const batch_item& item, layout packed) {
      start(link_of(item), plan_copy(item.plan.region, item.plan.source, packed), plans_.source(item).handle,
            slots.slot(slot_of(carrier::download)));
    });
    for (completion& part : parts)
      if (const outcome ended = end_part(part); result.accepted()) result = ended;
    return result;
  }

  outcome run_alone(const batch_item& item) const {
    if (item.is_fill()) return fill_from_slot(shared_, cpu_, plans_.fill_of(item), plans_.destination(item));
    const pageable_copy copy{item.plan, plans_.source(item), plans_.destination(item)};
    if (is_worth_pinning(shared_, copy)) return copy_by_pinning(shared_, cpu_, copy);
    return copy_through_lane(shared_, cpu_, copy);
  }

 private:
  [[nodiscard]] link link_of(const batch_item& item) const {
    return shared_.link_for(plans_.source(item).where, plans_.destination(item).where);
  }

  resources& shared_;
  const Host& cpu_;
  const prepared_batch<void*>& plans_;
};

inline outcome submit_batch(const std::shared_ptr<engine>& by, const prepared_batch<void*>& plans,
                            command& current) {
  const auto each_copy = [plans](const auto& visit) {
    return std::ranges::all_of(plans.items(), [&](const batch_item& item) {
      return visit(item.plan, plans.source(item).handle, plans.destination(item).handle);
    });
  };
  return by->calls.start(current, by->work_to_submit_all(each_copy), [by, each_copy](const completion& held) {
    by->submit_all(each_copy, held);
    return outcome::accept("submitted to one engine");
  });
}

outcome run_batch(const std::shared_ptr<resources>& shared, const auto& cpu,
                  const prepared_batch<void*>& plans, command& current) {
  const sdma_batch work{*shared, cpu, plans};
  const std::optional<std::size_t> gpu = work.find_lane_gpu();
  if (!gpu) return outcome::decline("the operands are beyond the reach of the engines and one lane");
  if (engine* const by = work.only_engine()) return submit_batch({shared, by}, plans, current);
  if (!shared->lanes_of(*gpu).prepare()) return no_lane;
  return run_in_turn(current, cpu_work::waits_for_device, [shared, cpu, plans, gpu] {
    return cltx::detail::batches::stage_batch(plans, shared->lanes_of(*gpu), cpu,
                                              sdma_batch{*shared, cpu, plans});
  });
}

}  // namespace hsa::detail
CLTX_END_NAMESPACE
