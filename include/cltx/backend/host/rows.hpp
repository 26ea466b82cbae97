// A plan bound to addresses, and the one loop that walks its rows.
#pragma once

#include <cltx/backend/host/thresholds.hpp>
#include <cltx/backend/host/vectors.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

// Pitches are literal here: with pitches of 0 the source stands still, as a fill's does.
struct rows {
  byte_region region;
  const std::byte* from;
  byte_pitch from_pitch;
  std::byte* to;
  byte_pitch to_pitch;
  tactics how;

  // Every slice without its first `count` rows.
  [[nodiscard]] rows after(std::size_t count) const {
    return {{region.width, region.height - count, region.depth},
            from + count * from_pitch.row,
            from_pitch,
            to + count * to_pitch.row,
            to_pitch,
            how};
  }

  // The distance to a row that comes at least `count` rows later. The job must have rows.
  [[nodiscard]] std::size_t ahead(std::size_t count, byte_pitch pitch) const {
    const bool mostly_in_same_slice = region.depth == 1 || region.height >= 2 * count;
    if (mostly_in_same_slice) return count * pitch.row;
    return (count / region.height + 1) * pitch.slice;
  }
};

enum class unroll { no, four_times };

// Calls move_row(to, from) for each row. `job` is a copy because a byte store could alias the original, which
// would force every field to be reloaded per row.
template <unroll Unroll = unroll::no>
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
    if constexpr (Unroll == unroll::four_times) {
      for (; left >= 4; left -= 4) {
        step();
        step();
        step();
        step();
      }
    }
    for (; left > 0; --left) step();
  }
}

// How far ahead of a row to prefetch, for `lead` bytes of rows of `lines` lines each.
inline std::size_t prefetch_reach(const rows& job, byte_pitch pitch, std::size_t lead, std::size_t lines) {
  if (pitch.row == 0) return 0;
  if (job.region.width <= tuning::short_row && pitch.row % tuning::crowding_pitch == 0) return 0;
  const bool has_gaps = pitch.row >= job.region.width + cache_line;
  const std::size_t rows_ahead = has_gaps ? lead / cache_line / lines : lead / pitch.row + 1;
  return job.ahead(rows_ahead, pitch);
}

// For rows of `Lines` cache lines or so. The hardware prefetches poorly across gaps, and not at all across
// pages or for masked accesses.
template <std::size_t Lines, cache_level Into = cache_level::first>
CLTX_FLATTENED inline void for_each_prefetched_row(const rows& job, auto move_row) {
  constexpr std::size_t lead =
      Into == cache_level::first ? tuning::prefetch_distance : 2 * tuning::prefetch_distance;
  const std::size_t last = job.region.width - 1;
  const std::size_t from_ahead =
      job.how.prefetch_source ? prefetch_reach(job, job.from_pitch, lead, Lines) : 0;
  const std::size_t to_ahead =
      job.how.prefetch_destination ? prefetch_reach(job, job.to_pitch, lead, Lines) : 0;
  // For a row of one line, a branch would take as long as the move.
  if (Lines == 1 && to_ahead == 0)
    return for_each_row(job, [=](std::byte* to, const std::byte* from) CLTX_INLINE {
      prefetch<Into>(from, from_ahead + last);
      move_row(to, from);
    });
  for_each_row(job, [=](std::byte* to, const std::byte* from) CLTX_INLINE {
    const auto prefetch_row = [last](const std::byte* row, std::size_t ahead) CLTX_INLINE {
      // Never beyond the row, which would fetch a line of the gap.
      for (std::size_t line = 0; line + 1 < Lines; ++line)
        prefetch<Into>(row, ahead + cltx::detail::smaller(line * cache_line, last));
      prefetch<Into>(row, ahead + last);
    };
    if (Lines == 1 || from_ahead != 0) prefetch_row(from, from_ahead);
    if (to_ahead != 0) prefetch_row(to, to_ahead);
    move_row(to, from);
  });
}

}  // namespace host::detail
CLTX_END_NAMESPACE
