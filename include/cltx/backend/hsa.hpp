// The backend on AMD's SDMA engines, through the HSA runtime (CMake target cltx::hsa). It has not run on AMD
// hardware. docs/hsa.md is its manual.
#pragma once

#include <cltx/backend/host.hpp>
#include <cltx/backend/hsa/batches.hpp>
#include <cltx/backend/hsa/indirect.hpp>

#include <memory>
#include <utility>

CLTX_BEGIN_NAMESPACE

// One backend serves all queues and threads. Its destructor waits for the engines, so no completion's watcher
// may destroy it.
template <class Host = host_backend<>>
class hsa_backend {
 public:
  static constexpr const char* name = "hsa";
  static constexpr bool thread_safe = thread_safe_backend<Host>;
  using handle = void*;
  using completion = hsa::completion;

  explicit hsa_backend(hsa::devices borrowed, hsa::settings tuning = {}, Host cpu = Host{})
      : shared_{std::make_shared<hsa::detail::resources>(std::move(borrowed), std::move(tuning))},
        cpu_{std::move(cpu)} {}

  outcome suits(const copy_plan& plan, const hsa::operand& source, const hsa::operand& destination) const {
    if (const outcome known = check(source, destination); !known.accepted()) return known;
    if (plan.region.height > 1 && !shared_->engine_for(source.where, destination.where).copies_rects())
      return outcome::decline("without an SDMA engine for rects, each row takes a call");
    return outcome::accept();
  }

  outcome suits(const fill_plan& plan, const hsa::operand& destination) const {
    if (plan.region.volume() > shared_->settings.largest_fill)
      return outcome::decline("a kernel fills this much faster");
    return check(destination, destination);
  }

  outcome copy(const copy_plan& plan, const hsa::operand& source, const hsa::operand& destination,
               hsa::command& current) const {
    if (const outcome known = check(source, destination); !known.accepted()) return known;
    if (plan.region.empty()) return do_nothing(current);
    if (!source.has_handle() || !destination.has_handle())
      return copy_pageable({plan, source, destination}, current);
    const hsa::devices& all = shared_->devices;
    if (hsa::detail::are_on_two_gpus(source, destination) &&
        !hsa::grant_access(all.owner_of(source), all.owner_of(destination), destination.handle))
      return copy_between_strangers(plan, source, destination, current);
    return copy_directly(plan, source, destination, current);
  }

  outcome fill(const fill_plan& plan, const hsa::operand& destination, hsa::command& current) const {
    if (const outcome known = check(destination, destination); !known.accepted()) return known;
    if (plan.region.empty()) return do_nothing(current);
    if (!has_lane(destination.where.device_index())) return hsa::detail::no_lane;
    return run_in_turn(current, cpu_work::waits_for_device,
                       [shared = shared_, cpu = cpu_, plan, destination] {
                         return hsa::detail::fill_from_slot(*shared, cpu, plan, destination);
                       });
  }

  outcome run_batch(const prepared_batch<void*>& plans, hsa::command& current) const {
    return hsa::detail::run_batch(shared_, cpu_, plans, current);
  }

 private:
  outcome check(const hsa::operand& source, const hsa::operand& destination) const {
    if (!source.where.is_device() && !destination.where.is_device())
      return outcome::decline("no operand is on a GPU");
    if (!shared_->devices.knows(source) || !shared_->devices.knows(destination))
      return outcome::decline("an operand has no address, or is on an unknown GPU");
    return outcome::accept();
  }

  [[nodiscard]] bool has_lane(std::size_t gpu) const { return shared_->lanes_of(gpu).prepare(); }

  // The runtime would leave the signal of an empty copy untouched.
  static outcome do_nothing(hsa::command& current) {
    return run_in_turn(current, cpu_work::computes, [] { return outcome::accept("empty"); });
  }

  outcome copy_directly(const copy_plan& plan, const hsa::operand& source, const hsa::operand& destination,
                        hsa::command& current) const {
    const std::shared_ptr<hsa::detail::engine> by{shared_,
                                                  &shared_->engine_for(source.where, destination.where)};
    const auto submit = [by, plan, from = source.handle, to = destination.handle](const completion& held) {
      by->submit(plan, from, to, held);
      return outcome::accept("submitted to the HSA runtime");
    };
    return by->calls.start(current, by->work_to_submit(plan, source.handle, destination.handle), submit);
  }

  outcome copy_pageable(const hsa::detail::pageable_copy& transfer, hsa::command& current) const {
    const bool pins = hsa::detail::is_worth_pinning(*shared_, transfer);
    if (!pins && !has_lane(transfer.gpu())) return hsa::detail::no_lane;
    return run_in_turn(current, cpu_work::waits_for_device, [shared = shared_, cpu = cpu_, transfer, pins] {
      if (pins) return hsa::detail::copy_by_pinning(*shared, cpu, transfer);
      return hsa::detail::copy_through_lane(*shared, cpu, transfer);
    });
  }

  outcome copy_between_strangers(const copy_plan& plan, const hsa::operand& source,
                                 const hsa::operand& destination, hsa::command& current) const {
    if (!has_lane(source.where.device_index())) return hsa::detail::no_lane;
    return run_in_turn(current, cpu_work::waits_for_device, [shared = shared_, plan, source, destination] {
      return hsa::detail::copy_through_host(*shared, plan, source, destination);
    });
  }

  std::shared_ptr<hsa::detail::resources> shared_;
  Host cpu_;
};

CLTX_END_NAMESPACE
