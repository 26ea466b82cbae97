// The sizes from which a transfer suits the blit backend. By default every transfer does.
#pragma once

#include <cltx/geometry.hpp>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE
namespace blit {

struct threshold {
  std::size_t bytes = 0, rows = 0;  // either is enough

  static constexpr threshold never() { return {SIZE_MAX, SIZE_MAX}; }
  static constexpr threshold of_rows(std::size_t rows) { return {SIZE_MAX, rows}; }

  [[nodiscard]] constexpr bool reached_by(byte_region region) const {
    return region.volume() >= bytes || region.height * region.depth >= rows;
  }
};

struct thresholds {
  threshold on_device = {};
  threshold pageable = {};
  threshold pinned = {};  // for narrow rows; a DMA engine moves wider ones at the link's speed
};

// From this width a DMA engine's cost for each row is below the time that the row spends on the link.
inline constexpr std::size_t narrowest_dma_row = 256;

}  // namespace blit
CLTX_END_NAMESPACE
