// A plan bound to addresses, and the one loop that walks its rows.
#pragma once

#include <cltx/backend/host/vectors.hpp>
#include <cltx/plan.hpp>

#include <cstddef>

namespace cltx::inline v1::host::detail {

struct rows {
  byte_region region;
  const std::byte* from;
  byte_pitch from_pitch;
  std::byte* to;
  byte_pitch to_pitch;

  // `count` rows of every slice, starting at row `first`.
  [[nodiscard]] rows range(std::size_t first, std::size_t count) const {
    return {{region.width, count, region.depth},
            from + first * from_pitch.row,
            from_pitch,
            to + first * to_pitch.row,
            to_pitch};
  }
};

// Calls move_row(to, from) for each row. `job` is a copy because a byte store could alias the original, which
// would force every field to be reloaded per row.
template <std::size_t Unroll>
CLTX_INLINE inline void for_each_row(rows job, auto move_row) {
  for (std::size_t z = 0; z < job.region.depth; ++z) {
    const std::byte* const from = job.from + z * job.from_pitch.slice;
    std::byte* const to = job.to + z * job.to_pitch.slice;
    std::size_t from_at = 0, to_at = 0, left = job.region.height;
    const auto step = [&]() CLTX_INLINE {
      move_row(to + to_at, from + from_at);
      from_at += job.from_pitch.row;
      to_at += job.to_pitch.row;
    };
    if constexpr (Unroll == 4)
      for (; left >= 4; left -= 4) step(), step(), step(), step();
    for (; left > 0; --left) step();
  }
}

}  // namespace cltx::inline v1::host::detail
