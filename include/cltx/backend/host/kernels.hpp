// Picks the loop for a shape, and compiles that choice once for each instruction set.
#pragma once

#include <cltx/backend/host/copy.hpp>
#include <cltx/backend/host/shuffle.hpp>
#include <cltx/backend/host/stream.hpp>
#include <cltx/plan.hpp>

#include <cstddef>
#include <cstring>
#include <initializer_list>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

// The loops that need no more than loads and stores.
template <class Vectors>
CLTX_INLINE inline void store_rows(const rows& job, std::size_t period) {
  const std::size_t width = job.region.width;
  if (width <= 2 * block) return copy_narrow_rows<Vectors, block>(job);
  for_each_prefetched_row<4>(job, [=](std::byte* to, const std::byte* from) CLTX_INLINE {
    store_row<Vectors>(to, width, row_source{from, period});
  });
}

CLTX_OUTLINE CLTX_FLATTEN inline void move_rows_portable(const rows& job, std::size_t period) {
  store_rows<portable_vectors>(job, period);
}

#if CLTX_X86_VECTORS
template <class Vectors>
CLTX_INLINE inline void move_rows(const rows& job, std::size_t period) {
  const std::size_t width = job.region.width;
  // Narrower rows would spend longer on sorting their width than they save.
  if (width >= 24 && streams_packed(job))
    return stream_packed<Vectors, 3>(job, [width](std::byte* to, const std::byte* from)
                                              CLTX_INLINE { move_short<Vectors, block>(to, from, width); });
  if (job.how.stream && width >= shortest_streamed_row) return stream_rows<Vectors>(job, period);
  if (period == 0 && job.how.copy_with_strings && width >= shortest_string)
    return for_each_row(job, [width](std::byte* to, const std::byte* from)
                                 CLTX_INLINE { Vectors::copy_string(to, from, width); });
  if (period != 0 && period <= 8 && job.how.fill_with_strings && width >= shortest_string)
    return for_each_row(job, [=](std::byte* to, const std::byte* from)
                                 CLTX_INLINE { repeat_row<Vectors>(to, width, row_source{from, period}); });
  if constexpr (Vectors::size == portable_vectors::size)
    move_rows_portable(job, period);
  else
    store_rows<Vectors>(job, period);
}

CLTX_OUTLINE CLTX_FLATTEN inline void move_rows_sse2(const rows& job, std::size_t period) {
  move_rows<sse2_vectors>(job, period);
}
CLTX_AVX2 CLTX_FLATTEN inline void move_rows_avx2(const rows& job, std::size_t period) {
  move_rows<avx2_vectors>(job, period);
}
CLTX_AVX512 CLTX_FLATTEN inline void move_rows_avx512(const rows& job, std::size_t period) {
  move_rows<avx512_vectors>(job, period);
}
#endif

inline void move_rows(const rows& job, std::size_t period = 0) {
  if (job.region.empty()) return;
#if CLTX_X86_VECTORS
  const auto finish = [&](auto* loops, std::size_t shuffled) {
    if (shuffled < job.region.height) shuffled == 0 ? loops(job, period) : loops(job.after(shuffled), period);
  };
  switch (job.how.vectors) {
    case isa::avx512: return finish(move_rows_avx512, may_shuffle(job) ? permute_rows(job) : 0);
    case isa::avx2: return finish(move_rows_avx2, may_shuffle(job) ? gather_rows(job) : 0);
    case isa::sse2: return move_rows_sse2(job, period);
    case isa::portable: break;
  }
#endif
  move_rows_portable(job, period);
}

inline void run(const copy_plan& plan, const std::byte* from, std::byte* to, tactics how) {
  const byte_region region = plan.region;
  from += plan.source.offset;
  to += plan.destination.offset;
  const rows job{region, from, plan.source.pitch, to, plan.destination.pitch, how};
  move_rows(job);
  // A slot is packed.
  for (std::size_t at = 0; how.demote_source && at < region.volume(); at += cache_line) demote(from + at);
}

// Fills a row with copies of `size` bytes that hold whole patterns.
inline void repeat_tile(std::byte* row, std::size_t width, const std::byte* tile, std::size_t size,
                        tactics how) {
  move_rows({{size, width / size}, tile, {}, row, {size}, how});
  std::memcpy(row + width / size * size, tile, width % size);
}

inline constexpr std::size_t long_tile = 16384;

// For patterns too long for repeat_row: a string copy also writes whole lines without fetching them.
CLTX_OUTLINE inline void fill_by_copying(const rows& job, std::size_t period) {
  alignas(cache_line) std::byte space[long_tile + cache_line];
  std::byte* const tile = space + reinterpret_cast<std::uintptr_t>(job.to) % cache_line;
  move_rows({{long_tile}, job.from, {}, tile, {}, job.how}, period);
  for_each_row(job, [&](std::byte* row, const std::byte*) {
    repeat_tile(row, job.region.width, tile, long_tile, job.how);
  });
}

// A fill is a copy whose source stands still: a tile of the pattern, from which a block can be loaded at any
// phase.
inline void run(const fill_plan& plan, std::byte* to, tactics how) {
  const std::size_t period = plan.pattern.size(), width = plan.region.width;
  alignas(cache_line) std::byte tile[2 * block];
  std::memcpy(tile, plan.pattern.data(), block);
  std::memcpy(tile + block, plan.pattern.data(), block);
  const rows job{plan.region, tile, {}, to + plan.destination.offset, plan.destination.pitch, how};
  if (width > block && !tiles_a_block(period))  // blocks would drift against such a pattern
    for_each_row(job, [&](std::byte* row, const std::byte*) {
      repeat_tile(row, width, tile, block / period * period, how);
    });
  else if (width >= 4 * long_tile && period > 8 && how.copy_with_strings && how.fill_with_strings &&
           !how.stream)
    fill_by_copying(job, period);
  else
    move_rows(job, period);
}

}  // namespace host::detail
CLTX_END_NAMESPACE
