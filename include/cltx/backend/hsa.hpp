// The backend on AMD's SDMA engines, through the HSA runtime (CMake target cltx::hsa). It has not run on AMD
// hardware. It takes no lock: use one for each queue, or guard it.
#pragma once

#include <cltx/backend/host.hpp>
#include <cltx/backend/hsa/access.hpp>
#include <cltx/backend/staging.hpp>

#include <span>

CLTX_BEGIN_NAMESPACE

namespace hsa {

struct settings {
  std::size_t slot_size = std::size_t{2} << 20;      // four of them
  std::size_t least_pinned = std::size_t{1} << 20;   // a smaller transfer of pageable memory is staged
  std::size_t most_pinned = std::size_t{256} << 20;  // at one time
  std::size_t largest_fill = std::size_t{8}
                             << 20;  // a fill crosses the link, so a kernel is better beyond this
};

// One transfer. Whether it is accepted or has failed, `done` ends when the engines have let go of its
// operands.
struct command {
  std::span<const completion> dependencies = {};
  completion done = {};
};

}  // namespace hsa

// A call returns once its work is submitted. Only where the CPU does one hop, in staging pageable memory, or
// there is nothing to submit, does it wait for the dependencies and the transfer.
template <class Host = host_backend<>>
class hsa_backend {
 public:
  static constexpr const char* name = "hsa";

  explicit hsa_backend(hsa::devices borrowed, hsa::settings tuning = {}, Host cpu = Host{})
      : settings_{tuning},
        cpu_{std::move(cpu)},
        sdma_{std::move(borrowed)},
        ring_{std::max(tuning.slot_size, fill_pattern::max_size)} {
    for (std::size_t gpu = 0; gpu < sdma_.devices.gpus.size(); ++gpu)
      has_sdma_.push_back(probe(static_cast<int>(gpu)));
  }

  outcome copy(const copy_plan& plan, const hsa::memory& source, const hsa::memory& destination,
               hsa::command& current) {
    if (!source.on_gpu() && !destination.on_gpu()) return outcome::decline("no operand is on a GPU");
    if (!is_usable(source) || !is_usable(destination)) return no_engine;
    return run(plan.region, current, [&](hsa::chain& order) {
      if (source.place == hsa::memory::pageable || destination.place == hsa::memory::pageable)
        return copy_pageable(plan, source, destination, order);
      const bool peers = source.on_gpu() && destination.on_gpu() && source.place != destination.place;
      if (peers && !hsa::grant_access(gpu_of(source), gpu_of(destination), destination.address))
        return stage(plan, source, destination, order);
      return sdma_.submit(plan, source, destination, order);
    });
  }

  // The runtime's own fill is a blocking shader. This one copies from a slot that holds the pattern.
  outcome fill(const fill_plan& plan, const hsa::memory& destination, hsa::command& current) {
    if (!destination.on_gpu()) return outcome::decline("the destination is not on a GPU");
    if (!is_usable(destination)) return no_engine;
    if (plan.region.volume() > settings_.largest_fill)
      return outcome::decline("a kernel fills this much faster");
    return run(plan.region, current, [&](hsa::chain& order) {
      if (!has_ring()) return no_ring;
      const std::size_t slot = ++fills_ % ring_.slots, period = plan.pattern.size();
      const std::size_t size = std::min(plan.region.volume(), ring_.slot_size / period * period);
      static_cast<void>(ring_.last_use[slot].wait());
      outcome result = cpu_.fill({{size}, {}, plan.pattern}, ring_.slot(slot));
      const pieces cut{{plan.region, {}, plan.destination}, size};
      for (std::size_t i = 0; i < cut.count() && result.accepted(); ++i)
        result = ring_.submit(sdma_, slot, cut.second_hop(i), ring_.slot(slot), destination, order);
      return result;
    });
  }

  // Unpins the memory of the transfers that have ended. Each later transfer does so too, as does the
  // destructor, which waits for them all.
  void reclaim() { sdma_.reclaim(); }

 private:
  static constexpr outcome no_engine = outcome::decline("the GPU has no SDMA engine that copies rects");
  static constexpr outcome failed_dependency =
      outcome::fail(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a dependency failed");
  static constexpr outcome no_ring = outcome::decline("there is no memory for staging");

  [[nodiscard]] const hsa::device& gpu_of(const hsa::memory& operand) const {
    return sdma_.devices.gpus[static_cast<std::size_t>(operand.place)];
  }

  [[nodiscard]] bool is_usable(const hsa::memory& operand) const {
    const auto gpu = static_cast<std::size_t>(operand.place);
    return !operand.on_gpu() || (gpu < has_sdma_.size() && has_sdma_[gpu]);
  }

  // Only a rect call tells: the linear one falls back to a shader. Each direction has an engine of its own.
  bool probe(int gpu) {
    const std::shared_ptr<std::byte> block = hsa::allocate_pinned(sdma_, 64);
    const hsa::memory as_host{block.get(), hsa::memory::pinned}, as_gpu{block.get(), gpu};
    const copy_plan plan{{4, 2}, {0, {8}}, {32, {8}}};
    hsa::chain order;
    const bool works = block && sdma_.submit(plan, as_host, as_gpu, order).accepted() &&
                       sdma_.submit(plan, as_gpu, as_host, order).accepted();
    while (sdma_.retire_oldest()) {
    }
    return works;
  }

  bool has_ring() {
    if (!ring_.storage) ring_.storage = hsa::allocate_pinned(sdma_, ring_.slots * ring_.slot_size);
    return ring_.storage != nullptr;
  }

  outcome run(byte_region region, hsa::command& current, auto transfer) {
    sdma_.reclaim();
    current.done = {};
    if (std::ranges::any_of(current.dependencies, &hsa::completion::failed)) return failed_dependency;
    // The runtime would leave the signal of an empty copy untouched, so no call can stand for the
    // dependencies.
    if (region.empty())
      return std::ranges::all_of(current.dependencies, &hsa::completion::wait) ? outcome::accept("empty")
                                                                               : failed_dependency;
    hsa::chain order{{current.dependencies.begin(), current.dependencies.end()}};
    const outcome result = transfer(order);
    current.done = order.last;
    return result.declined() && order.started() ? outcome::fail(result.code, result.reason) : result;
  }

  outcome copy_pageable(const copy_plan& plan, const hsa::memory& source, const hsa::memory& destination,
                        hsa::chain& order) {
    const bool upload = !source.on_gpu();
    const auto host_side = upload ? &copy_plan::source : &copy_plan::destination;
    const auto span = [&](const copy_plan& of) { return span_of(of.region, (of.*host_side).pitch).value(); };
    // Pinning costs by the page, gaps included.
    if (plan.region.volume() < settings_.least_pinned || span(plan) / 4 > plan.region.volume())
      return stage(plan, source, destination, order);
    const pieces cut{plan, std::max<std::size_t>(settings_.most_pinned / 16, 1)};
    outcome result;
    for (std::size_t i = 0; i < cut.count() && result.accepted(); ++i) {
      copy_plan piece = cut.direct(i);
      const std::uintptr_t start = reinterpret_cast<std::uintptr_t>((upload ? source : destination).address) +
                                   (piece.*host_side).offset;
      if (const auto pin = pins_.take(sdma_, start, span(piece), settings_.most_pinned)) {
        (piece.*host_side).offset = start - pin->start;
        const hsa::memory alias{reinterpret_cast<void*>(pin->alias), hsa::memory::pinned};
        result = sdma_.submit(piece, upload ? alias : source, upload ? destination : alias, order, pin);
      } else {
        result = stage(piece, source, destination, order);
      }
      if (result.declined() && i > 0) return outcome::fail(result.code, result.reason);
    }
    return result.accepted() ? outcome::accept("pinned") : result;
  }

  // Between peers both hops are the engines', and signals alone order them.
  struct hops {
    hsa_backend& self;
    const hsa::memory &source, &destination;
    hsa::chain loads, &stores;

    outcome load(std::size_t slot, const copy_plan& plan) {
      if (!source.on_gpu())
        return self.cpu_.copy(plan, source, self.ring_.slot(slot), host::dma::reads_destination);
      return self.ring_.submit(self.sdma_, slot, plan, source, self.ring_.slot(slot), loads);
    }
    outcome store(std::size_t slot, const copy_plan& plan) {
      if (!destination.on_gpu())
        return self.cpu_.copy(plan, self.ring_.slot(slot), destination, host::dma::overwrites_source);
      return self.ring_.submit(self.sdma_, slot, plan, self.ring_.slot(slot), destination, stores);
    }
    outcome wait(std::size_t slot) {
      const bool sound = (source.on_gpu() && destination.on_gpu()) || self.ring_.last_use[slot].wait();
      return sound ? outcome::accept() : outcome::fail(CL_OUT_OF_RESOURCES, "a piece failed on the device");
    }
  };

  outcome stage(const copy_plan& plan, const hsa::memory& source, const hsa::memory& destination,
                hsa::chain& order) {
    if (!has_ring()) return no_ring;
    if (!source.on_gpu() && !std::ranges::all_of(order.after, &hsa::completion::wait))
      return failed_dependency;
    hops both{*this, source, destination, {order.after}, order};
    const outcome result =
        copy_staged(plan, {ring_.slot_size, ring_.slots, destination.on_gpu() ? 0 : ring_.slots - 1}, both);
    // `done` follows the stores, which after a failure may end before the last load.
    if (!result.accepted()) static_cast<void>(both.loads.last.wait());
    return result;
  }

  hsa::settings settings_;
  Host cpu_;
  hsa::engines sdma_;
  hsa::pins pins_;
  hsa::staging_ring ring_;
  std::vector<bool> has_sdma_;
  std::size_t fills_ = 0;
};

CLTX_END_NAMESPACE
