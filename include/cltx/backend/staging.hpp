// A copy in two hops through a bounded ring of slots, so that one hop of a piece overlaps the other hop of
// its neighbours. Pieces lie packed in their slots.
#pragma once

#include <cltx/backend/backend.hpp>
#include <cltx/backend/pieces.hpp>

#include <concepts>
#include <cstddef>

CLTX_BEGIN_NAMESPACE

struct ring_shape {
  std::size_t slot_size;
  std::size_t slots;
  // How many pieces the first hop runs ahead of the second; below `slots`. An asynchronous first hop wants
  // many, an asynchronous second hop few.
  std::size_t lead;
};

// `load` and `store` start a hop on a slot, and may finish it. `wait` returns when nothing uses the slot.
template <class Hops>
concept staging_hops = requires(Hops& hops, std::size_t slot, const copy_plan& plan) {
  { hops.load(slot, plan) } -> std::same_as<outcome>;
  { hops.store(slot, plan) } -> std::same_as<outcome>;
  { hops.wait(slot) } -> std::same_as<outcome>;
};

namespace detail {

// `load` and `store` take a slot and the index of a piece.
outcome run_pipeline(std::size_t count, ring_shape ring, auto load, auto store, auto wait) {
  outcome result = outcome::accept("staged");
  const auto succeeds = [&result](outcome step) {
    if (result.accepted() && !step.accepted()) result = step.committed();
    return result.accepted();
  };
  const auto start = [&](auto& hop, std::size_t index) {
    const std::size_t slot = index % ring.slots;
    if (succeeds(wait(slot))) succeeds(hop(slot, index));
  };
  for (std::size_t next = 0; result.accepted() && next < count + ring.lead; ++next) {
    if (next < count) start(load, next);
    if (next >= ring.lead) start(store, next - ring.lead);
  }
  for (std::size_t slot = 0; slot < ring.slots; ++slot) succeeds(wait(slot));
  return result;
}

}  // namespace detail

// Returns when every slot is idle, after a failure too.
outcome copy_staged(const copy_plan& plan, ring_shape ring, staging_hops auto& hops) {
  const pieces cut{plan, ring.slot_size};
  return detail::run_pipeline(
      cut.count(), ring,
      [&](std::size_t slot, std::size_t index) { return hops.load(slot, cut.first_hop(index)); },
      [&](std::size_t slot, std::size_t index) { return hops.store(slot, cut.second_hop(index)); },
      [&](std::size_t slot) { return hops.wait(slot); });
}

CLTX_END_NAMESPACE
