// Cuts a transfer into pieces that fit a slot: runs of whole slices, of whole rows, or parts of a row.
#pragma once

#include <cltx/plan.hpp>

#include <algorithm>
#include <cstddef>

CLTX_BEGIN_NAMESPACE

// A box within a transfer's region.
struct piece {
  byte_origin start;
  byte_region region;

  // Its rows back to back, as they lie in a slot.
  [[nodiscard]] constexpr layout packed(std::size_t offset = 0) const {
    return {offset, byte_pitch{}.resolved(region)};
  }
};

class pieces {
 public:
  // A piece has at most `capacity` bytes.
  constexpr pieces(const copy_plan& whole, std::size_t capacity) : whole_{whole} {
    const byte_region all = whole.region;
    if (all.empty()) return;
    largest_.width = std::min(all.width, capacity);
    if (largest_.width == all.width) largest_.height = std::min(all.height, capacity / all.width);
    if (largest_.volume() == all.width * all.height)
      largest_.depth = std::min(all.depth, capacity / largest_.volume());
    grid_ = {(all.width - 1) / largest_.width + 1, (all.height - 1) / largest_.height + 1,
             (all.depth - 1) / largest_.depth + 1};
  }

  [[nodiscard]] constexpr std::size_t count() const { return grid_.volume(); }

  [[nodiscard]] constexpr piece operator[](std::size_t index) const {
    const std::size_t column = index % grid_.width;
    const std::size_t row = index / grid_.width % grid_.height;
    const std::size_t slice = index / grid_.width / grid_.height;
    const byte_origin start{column * largest_.width, row * largest_.height, slice * largest_.depth};
    return {start,
            {std::min(largest_.width, whole_.region.width - start.x),
             std::min(largest_.height, whole_.region.height - start.y),
             std::min(largest_.depth, whole_.region.depth - start.z)}};
  }

  // From the source to the destination.
  [[nodiscard]] constexpr copy_plan direct(std::size_t index) const {
    const piece box = (*this)[index];
    return plan_copy(box.region, whole_.source.advanced(box.start), whole_.destination.advanced(box.start));
  }

  // From the source to offset 0 of a slot.
  [[nodiscard]] constexpr copy_plan first_hop(std::size_t index) const {
    const piece box = (*this)[index];
    return plan_copy(box.region, whole_.source.advanced(box.start), box.packed());
  }

  // From offset 0 of a slot to the destination.
  [[nodiscard]] constexpr copy_plan second_hop(std::size_t index) const {
    const piece box = (*this)[index];
    return plan_copy(box.region, box.packed(), whole_.destination.advanced(box.start));
  }

 private:
  copy_plan whole_;
  byte_region largest_ = {};
  byte_region grid_ = {};  // pieces along each axis
};

CLTX_END_NAMESPACE
