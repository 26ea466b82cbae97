// Stores that bypass the cache, and so do not fetch the destination. Only whole lines are streamed, and no
// line gets both kinds of store.
#pragma once

#include <cltx/backend/host/copy.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

// A row shorter than this has too few whole lines to be streamed by itself.
inline constexpr std::size_t shortest_streamed_row = 2 * block;

template <class Vectors>
CLTX_INLINE inline void stream_line(std::byte* to, const std::byte* from) {
  for (std::size_t at = 0; at < cache_line; at += Vectors::size) Vectors::stream(to + at, from + at);
}

template <class Vectors>
CLTX_INLINE inline void stream_row(std::byte* to, std::size_t width, std::size_t ahead, row_source source) {
  std::size_t at = bytes_to_boundary(to, cache_line);
  move_short<Vectors, cache_line / 2>(to, source(0), at);
  for (; at + cache_line <= width; at += cache_line) {
    prefetch<2>(source(at), ahead);
    stream_line<Vectors>(to + at, source(at));
  }
  move_short<Vectors, cache_line / 2>(to + at, source(at), width - at);
}

template <class Vectors>
CLTX_INLINE inline void stream_rows(const rows& job, std::size_t period) {
  const std::size_t width = job.region.width, lead = prefetch_distance / width + 1;
  const std::size_t from_ahead = period != 0                     ? 0
                                 : width > 8 * prefetch_distance ? 2 * prefetch_distance
                                                                 : job.ahead(lead, job.from_pitch);
  for_each_row(
      job, [=, to_ahead = job.ahead(lead, job.to_pitch)](std::byte* to, const std::byte* from) CLTX_INLINE {
        // A line that is only partly written must be read first, and would hold up the stores behind it.
        for (const std::size_t edge : {to_ahead, to_ahead + width})
          if ((reinterpret_cast<std::uintptr_t>(to) + edge) % cache_line != 0) prefetch(to, edge);
        prefetch(from, from_ahead);
        stream_row<Vectors>(to, width, from_ahead, {from, period});
      });
  Vectors::fence();
}

// Whether short rows join up into one long one that is worth streaming. From a sparser source, most of the
// traffic is reading.
inline bool streams_packed(const rows& job) {
  const auto [width, height, depth] = job.region;
  return job.how.stream && job.to_pitch.row == width && width < shortest_streamed_row &&
         width < job.from_pitch.row && job.from_pitch.row <= 4 * width &&
         (depth == 1 || job.to_pitch.slice == width * height) && job.region.volume() >= shortest_streamed_row;
}

// Rows are collected until they make a few whole lines. More at a time would leave the source idle meanwhile.
template <class Vectors, std::size_t Lines>
CLTX_INLINE inline void stream_packed(rows job, auto move_row) {
  constexpr std::size_t batch = shortest_streamed_row;
  alignas(cache_line) std::byte collected[cache_line + 2 * batch];
  const std::size_t head = bytes_to_boundary(job.to, cache_line), width = job.region.width;
  std::byte *const lines = collected + cache_line, *end = lines - head, *to = job.to + head;
  job.how.prefetch_destination = false;
  for_each_prefetched_row<Lines, 2>(job, [&](std::byte*, const std::byte* from) CLTX_INLINE {
    move_row(end, from);
    end += width;
    if (end < lines + batch) return;
    for (std::size_t at = 0; at < batch; at += cache_line) stream_line<Vectors>(to + at, lines + at);
    move<Vectors, batch>(lines, lines + batch);
    to += batch;
    end -= batch;
  });
  std::memcpy(job.to, lines - head, head);
  std::memcpy(to, lines, static_cast<std::size_t>(end - lines));
  Vectors::fence();
}

}  // namespace host::detail
CLTX_END_NAMESPACE
