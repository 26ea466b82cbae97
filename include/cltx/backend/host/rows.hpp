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
    const bool mostly_in_same_slice =
        region.depth == 1 || region.height >= tuning::leads_in_tall_slice * count;
    if (mostly_in_same_slice) return count * pitch.row;
    return (count / region.height + 1) * pitch.slice;
  }
};

enum class unroll { no, four_times };

// Calls move_row(to, from) for each row. `job` is a copy because a byte store could alias the original, which
// would force every field to be reloaded per row. It must have rows: a test for none would be compiled into
// every loop.
template <unroll Unroll = unroll::no>
CLTX_FLATTENED inline void for_each_row(rows job, auto move_row) {
  for (;;) {
    std::size_t from_at = 0, to_at = 0, left = job.region.height;
    if constexpr (Unroll == unroll::four_times) {
      for (; left > 4; left -= 4) {
        CLTX_UNROLL
        for (std::size_t row = 0; row < 4; ++row)
          move_row(job.to + to_at + row * job.to_pitch.row, job.from + from_at + row * job.from_pitch.row);
        from_at += 4 * job.from_pitch.row;
        to_at += 4 * job.to_pitch.row;
      }
    }
    do {
      move_row(job.to + to_at, job.from + from_at);
      from_at += job.from_pitch.row;
      to_at += job.to_pitch.row;
    } while (--left > 0);
    if (--job.region.depth == 0) return;
    job.from += job.from_pitch.slice;
    job.to += job.to_pitch.slice;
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

// In bytes; 0 for a side that is not prefetched.
struct prefetch_reaches {
  std::size_t from_ahead, to_ahead;
};

// Out of line, or it would be compiled again for each loop.
CLTX_OUTLINE inline prefetch_reaches reaches_of(const rows& job, std::size_t lead, std::size_t lines) {
  return {job.how.prefetch_source ? prefetch_reach(job, job.from_pitch, lead, lines) : 0,
          job.how.prefetch_destination ? prefetch_reach(job, job.to_pitch, lead, lines) : 0};
}

// Never beyond the row's `last` byte, which would fetch a line of the gap.
template <std::size_t Lines, cache_level Into>
CLTX_INLINE inline void prefetch_row(const std::byte* row, std::size_t last, std::size_t ahead) {
  for (std::size_t line = 0; line + 1 < Lines; ++line)
    prefetch<Into>(row, ahead + cltx::detail::smaller(line * cache_line, last));
  prefetch<Into>(row, ahead + last);
}

constexpr std::size_t prefetch_lead(cache_level into) {
  return into == cache_level::first ? tuning::prefetch_distance : 2 * tuning::prefetch_distance;
}

// Prefetches only the source, and without a branch.
template <std::size_t Lines, cache_level Into>
CLTX_FLATTENED inline void for_each_row_with_source_ahead(const rows& job, auto move_row) {
  const std::size_t last = job.region.width - 1;
  const std::size_t ahead = reaches_of(job, prefetch_lead(Into), Lines).from_ahead;
  for_each_row(job, [=](std::byte* to, const std::byte* from) CLTX_INLINE {
    prefetch_row<Lines, Into>(from, last, ahead);
    move_row(to, from);
  });
}

// For rows of `Lines` cache lines or so. The hardware prefetches poorly across gaps, and not at all across
// pages or for masked accesses.
template <std::size_t Lines, cache_level Into = cache_level::first>
CLTX_FLATTENED inline void for_each_prefetched_row(const rows& job, auto move_row) {
  const std::size_t last = job.region.width - 1;
  const prefetch_reaches reaches = reaches_of(job, prefetch_lead(Into), Lines);
  // For a row of one line in a cache, a branch would take as long as the move.
  if constexpr (Lines == 1 && Into == cache_level::first)
    if (reaches.to_ahead == 0) return for_each_row_with_source_ahead<Lines, Into>(job, move_row);
  for_each_row(job, [=](std::byte* to, const std::byte* from) CLTX_INLINE {
    if (Lines == 1 || reaches.from_ahead != 0) prefetch_row<Lines, Into>(from, last, reaches.from_ahead);
    if (reaches.to_ahead != 0) prefetch_row<Lines, Into>(to, last, reaches.to_ahead);
    move_row(to, from);
  });
}

}  // namespace host::detail
CLTX_END_NAMESPACE
