// Stores that bypass the cache, and so do not fetch the destination. Only whole lines are streamed, and no
// line gets both kinds of store.
#pragma once

#include <cltx/backend/host/copy.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

template <class Vectors>
CLTX_INLINE inline void stream_line(std::byte* to, const std::byte* from) {
  for (std::size_t at = 0; at < cache_line; at += Vectors::size) Vectors::stream(to + at, from + at);
}

// Out of line: beside the wait for memory a call costs nothing, and the branches are slow to compile.
CLTX_OUTLINE inline void move_part_of_line(std::byte* to, const std::byte* from, std::size_t size) {
  move_short<portable_vectors, cache_line / 2>(to, from, size);
}

template <class Vectors>
CLTX_FLATTENED inline void stream_row(std::byte* to, std::size_t width, std::size_t ahead,
                                      row_source source) {
  std::size_t at = bytes_to_boundary(to, cache_line);
  move_part_of_line(to, source(0), at);
  for (; at + cache_line <= width; at += cache_line) {
    prefetch<cache_level::second>(source(at), ahead);
    stream_line<Vectors>(to + at, source(at));
  }
  move_part_of_line(to + at, source(at), width - at);
}

// Whether each load of a forward copy would seem to overlap the store before it.
inline bool loads_alias_stores(const std::byte* to, const std::byte* from) {
  const std::uintptr_t lead = reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from);
  return lead % tuning::alias_period != 0 && lead % tuning::alias_period < cache_line;
}

// Moves away from those stores instead.
template <class Vectors>
CLTX_FLATTENED inline void stream_row_backwards(std::byte* to, const std::byte* from, std::size_t width) {
  const std::size_t head = bytes_to_boundary(to, cache_line), tail = (width - head) % cache_line;
  move_part_of_line(to + width - tail, from + width - tail, tail);
  for (std::size_t end = width - tail; end > head; end -= cache_line) {
    prefetch<cache_level::second>(from, end - 2 * tuning::prefetch_distance);
    for (std::size_t done = Vectors::size; done <= cache_line; done += Vectors::size)
      Vectors::stream(to + end - done, from + end - done);
  }
  move_part_of_line(to, from, head);
}

// How far ahead of its loads a streamed row prefetches.
inline std::size_t source_lead(const rows& job, std::size_t period, std::size_t rows_ahead) {
  if (period != no_period) return 0;  // a tile is in the cache
  if (job.region.width > tuning::self_prefetching_row) return 2 * tuning::prefetch_distance;
  return job.ahead(rows_ahead, job.from_pitch);
}

template <class Vectors>
CLTX_FLATTENED inline void stream_rows(const rows& job, std::size_t period) {
  const std::size_t width = job.region.width;
  const std::size_t rows_ahead = tuning::prefetch_distance / width + 1;
  const std::size_t from_ahead = source_lead(job, period, rows_ahead);
  const std::size_t to_ahead = job.ahead(rows_ahead, job.to_pitch);
  const bool may_turn = job.how.dodge_aliasing && period == no_period && width > tuning::self_prefetching_row;
  for_each_row(job, [=](std::byte* to, const std::byte* from) CLTX_INLINE {
    if (may_turn && loads_alias_stores(to, from)) return stream_row_backwards<Vectors>(to, from, width);
    // A line that is only partly written must be read first, and would hold up the stores behind it.
    for (const std::size_t edge : {to_ahead, to_ahead + width})
      if ((reinterpret_cast<std::uintptr_t>(to) + edge) % cache_line != 0) prefetch(to, edge);
    prefetch(from, from_ahead);
    stream_row<Vectors>(to, width, from_ahead, {from, period});
  });
  Vectors::fence();
}

// Whether short rows join up into one long one that is worth streaming.
inline bool streams_packed(const rows& job) {
  if (!job.how.stream) return false;
  const auto [width, height, depth] = job.region;
  const bool joins_up = job.to_pitch.row == width && (depth == 1 || job.to_pitch.slice == width * height);
  const bool dense_source =
      width < job.from_pitch.row && job.from_pitch.row <= tuning::sparsest_collected_source * width;
  return joins_up && dense_source && width < tuning::shortest_streamed_row &&
         job.region.volume() >= tuning::shortest_streamed_row;
}

// Rows are collected until they make a few whole lines. More at a time would leave the source idle meanwhile.
template <class Vectors, std::size_t Lines>
CLTX_FLATTENED inline void stream_packed(const rows& job, auto move_row) {
  constexpr std::size_t batch = tuning::shortest_streamed_row;
  // Room for the bytes before the destination's first whole line, for a batch, and for the row that overflows
  // it.
  alignas(cache_line) std::byte collected[cache_line + 2 * batch];
  const std::size_t head = bytes_to_boundary(job.to, cache_line), width = job.region.width;
  std::byte* const lines = collected + cache_line;
  std::byte* end = lines - head;
  std::byte* to = job.to + head;
  const auto collect = [&](std::byte*, const std::byte* from) CLTX_INLINE {
    move_row(end, from);
    end += width;
    if (end < lines + batch) return;
    for (std::size_t at = 0; at < batch; at += cache_line) stream_line<Vectors>(to + at, lines + at);
    move<Vectors, batch>(lines, lines + batch);
    to += batch;
    end -= batch;
  };
  for_each_row_with_source_ahead<Lines, cache_level::second>(job, collect);
  std::memcpy(job.to, lines - head, head);
  std::memcpy(to, lines, static_cast<std::size_t>(end - lines));
  Vectors::fence();
}

}  // namespace host::detail
CLTX_END_NAMESPACE
