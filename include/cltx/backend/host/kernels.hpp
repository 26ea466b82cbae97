// Picks the loop for a shape, and compiles that choice once for each instruction set.
#pragma once

#include <cltx/backend/host/copy.hpp>
#include <cltx/backend/host/shuffle.hpp>
#include <cltx/backend/host/stream.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

// The loops that need no more than loads and stores.
template <class Vectors>
CLTX_FLATTENED inline void store_rows(const rows& job, std::size_t period) {
  constexpr std::size_t widest_narrow_row = 2 * block;
  const std::size_t width = job.region.width;
  if (width <= widest_narrow_row) return copy_narrow_rows<Vectors, block>(job);
  // After a row's first lines the hardware's prefetcher takes over.
  for_each_prefetched_row<widest_narrow_row / cache_line>(
      job, [=](std::byte* to, const std::byte* from)
               CLTX_INLINE { store_row<Vectors>(to, width, row_source{from, period}); });
}

CLTX_OUTLINE CLTX_FLATTEN inline void move_rows_portable(const rows& job, std::size_t period) {
  store_rows<portable_vectors>(job, period);
}

inline bool suits_strings(const rows& job, std::size_t period) {
  if (job.region.width < tuning::shortest_string) return false;
  if (period == no_period) return job.how.copy_with_strings;
  return period <= word_size && job.how.fill_with_strings;
}

template <class Strings>
CLTX_OUTLINE CLTX_FLATTEN void move_strings(const rows& job, std::size_t period) {
  for_each_row(job, [width = job.region.width, period](std::byte* to, const std::byte* from) CLTX_INLINE {
    if (period == no_period)
      Strings::copy(to, from, width);
    else
      repeat_row<Strings>(to, width, row_source{from, period});
  });
}

// Adds streaming stores and string instructions.
template <class Vectors>
CLTX_FLATTENED inline void move_rows(const rows& job, std::size_t period) {
  const std::size_t width = job.region.width;
  if (needs_pacing(job)) return copy_paced_rows(job);
  if (width >= tuning::narrowest_collected_row && streams_packed(job)) {
    constexpr std::size_t lines_per_row = tuning::shortest_streamed_row / cache_line - 1;
    return stream_packed<Vectors, lines_per_row>(
        job, [width](std::byte* to, const std::byte* from) CLTX_INLINE {
          move_short<Vectors, block, tuning::narrowest_collected_row>(to, from, width);
        });
  }
  if (job.how.stream && width >= tuning::shortest_streamed_row) return stream_rows<Vectors>(job, period);
  if (suits_strings(job, period)) return move_strings<typename Vectors::strings>(job, period);
  if constexpr (Vectors::size == portable_vectors::size)
    move_rows_portable(job, period);  // the same code, so it is compiled once
  else
    store_rows<Vectors>(job, period);
}

// Shuffles the rows that it can, and moves the rest.
CLTX_INLINE inline void shuffle_then_move(const rows& job, std::size_t period, auto shuffle, auto move_rest) {
  const std::size_t shuffled = may_shuffle(job) ? shuffle(job) : 0;
  if (shuffled == 0)
    move_rest(job, period);
  else if (shuffled < job.region.height)
    move_rest(job.after(shuffled), period);
}

#if CLTX_X86_VECTORS
CLTX_OUTLINE CLTX_FLATTEN inline void move_rows_sse2(const rows& job, std::size_t period) {
  move_rows<sse2_vectors>(job, period);
}
CLTX_AVX2 CLTX_FLATTEN inline void move_rows_avx2(const rows& job, std::size_t period) {
  move_rows<avx2_vectors>(job, period);
}
CLTX_AVX512 CLTX_FLATTEN inline void move_rows_avx512(const rows& job, std::size_t period) {
  move_rows<avx512_vectors>(job, period);
}
CLTX_AVX2 CLTX_FLATTEN inline std::size_t gather_rows_avx2(const rows& job) {
  return gather_rows<avx2_vectors>(job);
}
CLTX_AVX512 CLTX_FLATTEN inline std::size_t permute_rows_avx512(const rows& job) {
  return permute_rows<avx512_vectors>(job);
}
#endif

// The loops of the instruction set that a job names. What is built on them takes them as a parameter, so that
// tests can put an emulated set in their place.
struct native_loops {
  // The job must not be empty.
  static void move(const rows& job, std::size_t period) {
#if CLTX_X86_VECTORS
    switch (job.how.vectors) {
      case isa::avx512: return shuffle_then_move(job, period, permute_rows_avx512, move_rows_avx512);
      case isa::avx2: return shuffle_then_move(job, period, gather_rows_avx2, move_rows_avx2);
      case isa::sse2: return move_rows_sse2(job, period);
      case isa::portable: break;
    }
#endif
    move_rows_portable(job, period);
  }
};

}  // namespace host::detail
CLTX_END_NAMESPACE
