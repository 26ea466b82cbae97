// Picks the loop for a shape, and compiles that choice once for each instruction set.
#pragma once

#include <cltx/backend/host/copy.hpp>
#include <cltx/backend/host/shuffle.hpp>
#include <cltx/plan.hpp>

#include <cstddef>
#include <cstring>

namespace cltx::inline v1::host::detail {

// A row shorter than this has too few whole lines for streaming to pay.
inline constexpr std::size_t shortest_streamed_row = 4 * cache_line;

// The pattern repeated, so that a block can be loaded from it at any phase.
struct tile {
  alignas(cache_line) std::byte bytes[2 * block];

  explicit tile(const fill_pattern& pattern) {
    std::memcpy(bytes, pattern.data(), fill_pattern::max_size);
    for (std::size_t size = pattern.size(); size < sizeof bytes; size *= 2)
      std::memcpy(bytes + size, bytes, size < sizeof bytes - size ? size : sizeof bytes - size);
  }
};

// `period` is 0 for a copy. For a fill it is the pattern's size, a power of two, and the source is a tile.
template <class Vectors>
CLTX_INLINE inline void move_wide_rows(const rows& job, std::size_t period, bool stream) {
  const std::size_t width = job.region.width, wrap = period - 1;
  if (Vectors::streams && stream && width >= shortest_streamed_row) {
    for_each_row<1>(job, [=](std::byte* to, const std::byte* from) CLTX_INLINE {
      stream_row<Vectors>(to, width, [=](std::size_t at) CLTX_INLINE { return from + (at & wrap); });
    });
    Vectors::fence();
  } else {
    for_each_row<1>(job, [=](std::byte* to, const std::byte* from) CLTX_INLINE {
      store_row<Vectors>(to, width, [=](std::size_t at) CLTX_INLINE { return from + (at & wrap); });
    });
  }
}

template <class Vectors>
CLTX_INLINE inline void move_rows(const rows& job, std::size_t period, bool stream) {
  if (job.region.empty()) return;
  if (job.region.width <= block) return copy_narrow_rows<Vectors>(job);
  move_wide_rows<Vectors>(job, period, stream);
}

CLTX_OUTLINE CLTX_FLATTEN inline void move_rows_portable(const rows& job, std::size_t period, bool stream) {
  move_rows<portable_vectors>(job, period, stream);
}

#if CLTX_X86_VECTORS
CLTX_OUTLINE CLTX_FLATTEN inline void move_rows_sse2(const rows& job, std::size_t period, bool stream) {
  move_rows<sse2_vectors>(job, period, stream);
}
CLTX_AVX2 CLTX_FLATTEN inline void move_rows_avx2(const rows& job, std::size_t period, bool stream) {
  move_rows<avx2_vectors>(job, period, stream);
}
CLTX_AVX512 CLTX_FLATTEN inline void move_rows_avx512(const rows& job, std::size_t period, bool stream) {
  move_rows<avx512_vectors>(job, period, stream);
}
#endif

inline void move_rows([[maybe_unused]] isa vectors, const rows& job, std::size_t period, bool stream) {
#if CLTX_X86_VECTORS
  const auto after = [&](std::size_t done) { return job.range(done, job.region.height - done); };
  switch (vectors) {
    case isa::avx512: return move_rows_avx512(after(permute_rows(job)), period, stream);
    case isa::avx2: return move_rows_avx2(after(gather_rows(job)), period, stream);
    case isa::sse2: return move_rows_sse2(job, period, stream);
    case isa::portable: break;
  }
#endif
  move_rows_portable(job, period, stream);
}

inline void run(isa vectors, const copy_plan& plan, const std::byte* from, std::byte* to, bool stream) {
  if (plan.region.height == 1 && !stream) {
    std::memcpy(to + plan.destination.offset, from + plan.source.offset, plan.region.width);
    return;
  }
  move_rows(vectors,
            {plan.region, from + plan.source.offset, plan.source.pitch, to + plan.destination.offset,
             plan.destination.pitch},
            0, stream);
}

// A fill is a copy whose source stands still.
inline void run(isa vectors, const fill_plan& plan, std::byte* to, bool stream) {
  const tile source{plan.pattern};
  const std::size_t period = plan.pattern.size(), width = plan.region.width;
  const rows job{plan.region, source.bytes, {}, to + plan.destination.offset, plan.destination.pitch};
  if (width <= block || block % period == 0) return move_rows(vectors, job, period, stream);
  // Blocks would drift against such a pattern, so each row is cut into pieces of whole patterns.
  const std::size_t piece = sizeof source.bytes / period * period, rest = width % piece;
  for_each_row<1>(job, [&](std::byte* row, const std::byte*) {
    move_rows(vectors, {{piece, width / piece}, source.bytes, {}, row, {piece}}, 0, false);
    std::memcpy(row + width - rest, source.bytes, rest);
  });
}

}  // namespace cltx::inline v1::host::detail
