// Row copies, written once for every instruction set. No loop touches a byte outside its row.
#pragma once

#include <cltx/backend/host/rows.hpp>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

// The unit of the loops over wide rows; up to twice this width a row takes two fixed-size moves.
inline constexpr std::size_t block = 2 * cache_line;

// Only a power of two divides a block.
constexpr bool tiles_a_block(std::size_t pattern_size) { return (pattern_size & (pattern_size - 1)) == 0; }

template <class Vectors, std::size_t N>
CLTX_INLINE inline void move(std::byte* to, const std::byte* from) {
  if constexpr (N <= Vectors::size) {
    Vectors::template move<N>(to, from);
  } else {
    move<Vectors, N / 2>(to, from);
    move<Vectors, N / 2>(to + N / 2, from + N / 2);
  }
}

// Any size from N to 2N, as two moves that overlap in the middle. They go through registers, because a load
// stalls behind a store whose address has the same low bits.
template <class Vectors, std::size_t N>
CLTX_INLINE inline void move_ends(std::byte* to, const std::byte* from, std::size_t size) {
  std::byte head[N], tail[N];
  move<Vectors, N>(head, from);
  move<Vectors, N>(tail, from + size - N);
  move<Vectors, N>(to, head);
  move<Vectors, N>(to + size - N, tail);
}

// Any size from `Least` to 2N.
template <class Vectors, std::size_t N, std::size_t Least = 0>
CLTX_INLINE inline void move_short(std::byte* to, const std::byte* from, std::size_t size) {
  if (N <= Least || size >= N)
    move_ends<Vectors, N>(to, from, size);
  else if constexpr (N > 1 && N > Least)
    move_short<Vectors, N / 2, Least>(to, from, size);
}

inline bool needs_hints(const rows& job) {
  return (job.how.prefetch_source && job.from_pitch.row > tuning::close_pitch) ||
         (job.how.prefetch_destination && job.to_pitch.row > tuning::close_pitch);
}

// For rows of N to 2N bytes.
template <std::size_t N>
CLTX_FLATTENED inline void for_each_narrow_row(const rows& job, auto move_row) {
  constexpr std::size_t lines_with_both_ends = N / cache_line + 2;
  constexpr std::size_t lines = N < tuning::small_move ? 1 : lines_with_both_ends;
  if constexpr (N <= tuning::small_move)
    if (!needs_hints(job)) return for_each_row<unroll::four_times>(job, move_row);
  for_each_prefetched_row<lines>(job, move_row);
}

// Rows of N to 2N bytes.
template <class Vectors, std::size_t N>
CLTX_FLATTENED inline void copy_rows_from(const rows& job) {
  const std::size_t width = job.region.width;
  if constexpr (N <= Vectors::size)
    if (width == N)
      return for_each_narrow_row<N>(
          job, [](std::byte* to, const std::byte* from) CLTX_INLINE { move<Vectors, N>(to, from); });
  if constexpr (N > 1)
    for_each_narrow_row<N>(job, [width](std::byte* to, const std::byte* from)
                                    CLTX_INLINE { move_ends<Vectors, N>(to, from, width); });
}

// Such moves are the same in every instruction set. In a function of its own, a loop has all the registers.
template <std::size_t N>
CLTX_OUTLINE CLTX_FLATTEN void copy_small_rows_from(const rows& job) {
  copy_rows_from<portable_vectors, N>(job);
}

// Rows of 1 to 2N bytes. The width is sorted once, outside the loop.
template <class Vectors, std::size_t N>
CLTX_FLATTENED inline void copy_narrow_rows(const rows& job) {
  // If N bytes are more than one move, the two ends of N / 2 take them as fast.
  constexpr std::size_t narrowest = N <= Vectors::size ? N : N + 1;
  if constexpr (N > 1)
    if (job.region.width < narrowest) return copy_narrow_rows<Vectors, N / 2>(job);
  if constexpr (N <= portable_vectors::size)
    copy_small_rows_from<N>(job);
  else
    copy_rows_from<Vectors, N>(job);
}

// Such as a column of a matrix whose pitch is a power of two.
inline bool needs_pacing(const rows& job) {
  return job.how.pace_crowded_loads && job.region.width <= tuning::widest_paced_row &&
         job.from_pitch.row != 0 && job.from_pitch.row % tuning::colliding_pitch == 0;
}

// Each row's address waits for a few multiplications, which keeps fewer loads in flight.
CLTX_OUTLINE CLTX_FLATTEN inline void copy_paced_rows(const rows& job) {
  const volatile std::size_t hidden_from_compiler = 0;
  std::size_t zero = hidden_from_compiler;
  const std::size_t width = job.region.width;
  for_each_row(job, [&zero, width](std::byte* to, const std::byte* from) CLTX_INLINE {
    for (int step = 0; step < tuning::pacing_multiplications; ++step) zero *= zero;
    move_short<portable_vectors, tuning::widest_paced_row / 2>(to, from + zero, width);
  });
}

inline std::size_t bytes_to_boundary(const std::byte* address, std::size_t alignment) {
  return (0 - reinterpret_cast<std::uintptr_t>(address)) % alignment;
}

// A fill's period is its pattern's size, and its source is a tile of that pattern. A copy's source never
// repeats: its period is the whole address space, which wraps to 0.
inline constexpr std::size_t no_period = 0;

// Lets copies and fills share the loops over wide rows. The period is a power of two.
struct row_source {
  const std::byte* start;
  std::size_t period;

  // Where the bytes for offset `at` of the row come from.
  CLTX_INLINE const std::byte* operator()(std::size_t at) const { return start + (at & (period - 1)); }
};

// One row of at least `block` bytes.
template <class Vectors>
CLTX_INLINE inline void store_row(std::byte* to, std::size_t width, row_source source) {
  constexpr std::size_t vector = Vectors::size;
  move<Vectors, vector>(to, source(0));
  std::size_t at = bytes_to_boundary(to + 1, vector) + 1;  // the first boundary after the start
  for (; at + block <= width; at += block) move_ends<Vectors, block / 2>(to + at, source(at), block);
  for (; at + vector < width; at += vector) move<Vectors, vector>(to + at, source(at));
  move<Vectors, vector>(to + width - vector, source(width - vector));
}

// The same for a pattern that divides a word. The CPU then writes whole lines without fetching them first.
template <class Strings>
CLTX_INLINE inline void repeat_row(std::byte* to, std::size_t width, row_source source) {
  const std::size_t at = bytes_to_boundary(to, cache_line);
  move<portable_vectors, cache_line>(to, source(0));
  Strings::repeat_word(to + at, source(at), (width - at) / word_size);
  move<portable_vectors, word_size>(to + width - word_size, source(width - word_size));
}

}  // namespace host::detail
CLTX_END_NAMESPACE
