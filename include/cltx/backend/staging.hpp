// A copy in two hops through a bounded ring of slots, so that one hop of a piece overlaps the other hop of
// its neighbours. Pieces lie packed in their slots.
#pragma once

#include <cltx/backend/backend.hpp>

#include <concepts>
#include <cstddef>

CLTX_BEGIN_NAMESPACE

// Cuts a plan into pieces of at most `capacity` bytes: runs of whole slices, of whole rows, or parts of a
// row.
class pieces {
 public:
  constexpr pieces(const copy_plan& whole, std::size_t capacity) : whole_{whole} {
    const byte_region all = whole.region;
    if (all.empty()) return;
    largest_.width = smaller(all.width, capacity);
    if (largest_.width == all.width) largest_.height = smaller(all.height, capacity / all.width);
    if (largest_.volume() == all.width * all.height)
      largest_.depth = smaller(all.depth, capacity / largest_.volume());
    grid_ = {(all.width - 1) / largest_.width + 1, (all.height - 1) / largest_.height + 1,
             (all.depth - 1) / largest_.depth + 1};
  }

  [[nodiscard]] constexpr std::size_t count() const { return grid_.volume(); }

  // From the source to the destination.
  [[nodiscard]] constexpr copy_plan direct(std::size_t index) const {
    return plan_copy(region(index), whole_.source.advanced(start(index)),
                     whole_.destination.advanced(start(index)));
  }

  // From the source to offset 0 of a slot.
  [[nodiscard]] constexpr copy_plan first_hop(std::size_t index) const {
    return plan_copy(region(index), whole_.source.advanced(start(index)), packed(index));
  }

  // From offset 0 of a slot to the destination.
  [[nodiscard]] constexpr copy_plan second_hop(std::size_t index) const {
    return plan_copy(region(index), packed(index), whole_.destination.advanced(start(index)));
  }

 private:
  static constexpr std::size_t smaller(std::size_t a, std::size_t b) { return a < b ? a : b; }

  [[nodiscard]] constexpr byte_origin start(std::size_t index) const {
    return {index % grid_.width * largest_.width, index / grid_.width % grid_.height * largest_.height,
            index / grid_.width / grid_.height * largest_.depth};
  }

  [[nodiscard]] constexpr byte_region region(std::size_t index) const {
    const byte_origin at = start(index);
    return {smaller(largest_.width, whole_.region.width - at.x),
            smaller(largest_.height, whole_.region.height - at.y),
            smaller(largest_.depth, whole_.region.depth - at.z)};
  }

  [[nodiscard]] constexpr layout packed(std::size_t index) const {
    return {0, byte_pitch{}.resolved(region(index))};
  }

  copy_plan whole_;
  byte_region largest_ = {};
  byte_region grid_ = {};  // pieces along each axis
};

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

// Returns when every slot is idle, after a failure too.
outcome copy_staged(const copy_plan& plan, ring_shape ring, staging_hops auto& hops) {
  const pieces cut{plan, ring.slot_size};
  outcome result = outcome::accept("staged");
  const auto succeeds = [&result](outcome step) {
    // Pieces may have been written already, so it is too late to decline.
    if (result.accepted() && !step.accepted()) result = outcome::fail(step.code, step.reason);
    return result.accepted();
  };
  for (std::size_t next = 0; result.accepted() && next < cut.count() + ring.lead; ++next) {
    if (const std::size_t slot = next % ring.slots; next < cut.count() && succeeds(hops.wait(slot)))
      succeeds(hops.load(slot, cut.first_hop(next)));
    if (const std::size_t slot = (next - ring.lead) % ring.slots;
        next >= ring.lead && succeeds(hops.wait(slot)))
      succeeds(hops.store(slot, cut.second_hop(next - ring.lead)));
  }
  for (std::size_t slot = 0; slot < ring.slots; ++slot) succeeds(hops.wait(slot));
  return result;
}

CLTX_END_NAMESPACE
