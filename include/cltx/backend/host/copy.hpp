// Row copies, written once for every instruction set. No loop touches a byte outside its row.
#pragma once

#include <cltx/backend/host/rows.hpp>

#include <cstddef>
#include <cstdint>

namespace cltx::inline v1::host::detail {

// The unit of the loops over wide rows; up to this width a row takes two fixed-size moves.
inline constexpr std::size_t block = 2 * cache_line;

template <class Vectors, std::size_t N>
CLTX_INLINE inline void move(std::byte* to, const std::byte* from) {
  if constexpr (N <= Vectors::size) {
    Vectors::template move<N>(to, from);
  } else {
    move<Vectors, N / 2>(to, from);
    move<Vectors, N / 2>(to + N / 2, from + N / 2);
  }
}

// Covers any size from N to 2N with two moves that overlap in the middle.
template <class Vectors, std::size_t N>
CLTX_INLINE inline void move_ends(std::byte* to, const std::byte* from, std::size_t size) {
  move<Vectors, N>(to, from);
  move<Vectors, N>(to + size - N, from + size - N);
}

// Any size below 2N.
template <class Vectors, std::size_t N>
CLTX_INLINE inline void move_short(std::byte* to, const std::byte* from, std::size_t size) {
  if (size >= N)
    move_ends<Vectors, N>(to, from, size);
  else if constexpr (N > 1)
    move_short<Vectors, N / 2>(to, from, size);
}

// Rows of up to 2N bytes. The width is sorted once, outside the loop.
template <class Vectors, std::size_t N = block / 2>
CLTX_INLINE inline void copy_narrow_rows(const rows& job) {
  constexpr std::size_t unroll = N <= 16 ? 4 : 1;
  const std::size_t width = job.region.width;
  if constexpr (N > 1)
    if (width < N) return copy_narrow_rows<Vectors, N / 2>(job);
  if (N == 1 || width == N)
    for_each_row<unroll>(
        job, [](std::byte* to, const std::byte* from) CLTX_INLINE { move<Vectors, N>(to, from); });
  else
    for_each_row<unroll>(job, [width](std::byte* to, const std::byte* from)
                                  CLTX_INLINE { move_ends<Vectors, N>(to, from, width); });
}

inline std::size_t bytes_to_boundary(const std::byte* address, std::size_t alignment) {
  return (0 - reinterpret_cast<std::uintptr_t>(address)) % alignment;
}

// One row of at least `block` bytes. `source(at)` is where the bytes for offset `at` come from, which lets
// copies and fills share the loop.
template <class Vectors>
CLTX_INLINE inline void store_row(std::byte* to, std::size_t width, auto source) {
  constexpr std::size_t vector = Vectors::size;
  move<Vectors, vector>(to, source(0));
  std::size_t at = bytes_to_boundary(to + 1, vector) + 1;
  for (; at + block <= width; at += block) move<Vectors, block>(to + at, source(at));
  for (; at + vector < width; at += vector) move<Vectors, vector>(to + at, source(at));
  move<Vectors, vector>(to + width - vector, source(width - vector));
}

// The same past the cache. Only whole lines are streamed, and no line gets both kinds of store.
template <class Vectors>
CLTX_INLINE inline void stream_row(std::byte* to, std::size_t width, auto source) {
  std::size_t at = bytes_to_boundary(to, cache_line);
  move_short<Vectors, cache_line / 2>(to, source(0), at);
  for (; at + cache_line <= width; at += cache_line) {
    const std::byte* const from = source(at);
    for (std::size_t i = 0; i < cache_line; i += Vectors::size) Vectors::stream(to + at + i, from + i);
  }
  move_short<Vectors, cache_line / 2>(to + at, source(at), width - at);
}

}  // namespace cltx::inline v1::host::detail
