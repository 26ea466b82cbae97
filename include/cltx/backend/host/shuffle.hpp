// Rows so close together that one vector holds several: a byte shuffle moves them all at once.
// Each function does as many of every slice's first rows as it can, and returns that number.
#pragma once

#include <cltx/backend/host/stream.hpp>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

#if CLTX_X86_VECTORS

// Which source byte each byte of a destination vector takes, and which bytes of either belong to rows.
template <std::size_t Size>
struct shuffle {
  alignas(Size) std::uint8_t index[Size] = {};
  std::uint64_t from_mask = 0, to_mask = 0;

  shuffle(const rows& job, std::size_t rows_per_vector) {
    const std::uint64_t row_mask = (std::uint64_t{1} << job.region.width) - 1;
    for (std::size_t y = 0; y < rows_per_vector; ++y) {
      const std::size_t from = y * job.from_pitch.row, to = y * job.to_pitch.row;
      from_mask |= row_mask << from;
      to_mask |= row_mask << to;
      for (std::size_t x = 0; x < job.region.width; ++x) index[to + x] = static_cast<std::uint8_t>(from + x);
    }
  }
};

// Whether there are enough close rows to pay for a table.
inline bool may_shuffle(const rows& job) {
  return job.from_pitch.row < cache_line && job.to_pitch.row < cache_line && job.region.height >= 8 &&
         job.region.height * job.region.depth >= 128;
}

// Zero unless a vector holds at least two rows.
inline std::size_t rows_per_vector(const rows& job, std::size_t size) {
  const std::size_t pitch = job.from_pitch.row > job.to_pitch.row ? job.from_pitch.row : job.to_pitch.row;
  return pitch + job.region.width > size ? 0 : (size - job.region.width) / pitch + 1;
}

// Calls move_group(to, from) for each of a slice's first `groups` runs of `per_vector` rows.
template <class Vectors>
CLTX_INLINE inline void for_each_group(rows job, std::size_t groups, std::size_t per_vector,
                                       auto move_group) {
  job.region.width *= per_vector;
  job.region.height = groups;
  job.from_pitch.row *= per_vector;
  job.to_pitch.row *= per_vector;
  if (streams_packed(job)) return stream_packed<Vectors, 1>(job, move_group);
  if (job.how.stream) return for_each_prefetched_row<1, 2>(job, move_group);
  for_each_row<true>(job, move_group);
}

// Without byte masks a store is a whole vector, so the destination must be packed: the bytes written too many
// belong to later rows, which overwrite them. For the same reason the last rows of a slice are left over.
CLTX_AVX2 CLTX_FLATTEN inline std::size_t gather_rows(const rows& job) {
  constexpr std::size_t size = 16;
  const std::size_t width = job.region.width, per_vector = rows_per_vector(job, size);
  if (per_vector == 0 || job.to_pitch.row != width || job.region.height * width < size) return 0;
  const std::size_t groups = (job.region.height * width - size) / (per_vector * width) + 1;
  const shuffle<size> table{job, per_vector};
  const __m128i index = _mm_load_si128(reinterpret_cast<const __m128i*>(table.index));
  for_each_group<avx2_vectors>(job, groups, per_vector, [&](std::byte* to, const std::byte* from) CLTX_AVX2 {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                     _mm_shuffle_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)), index));
  });
  return groups * per_vector;
}

// Masks leave the gaps on both sides alone, so any pitches will do.
CLTX_AVX512 CLTX_FLATTEN inline std::size_t permute_rows(const rows& job) {
  constexpr std::size_t size = 64;
  const std::size_t per_vector = rows_per_vector(job, size);
  // On Intel's cores, two rows do not pay for a store with holes in it.
  if (per_vector < (job.to_pitch.row == job.region.width ? 2 : 3)) return 0;
  const std::size_t groups = job.region.height / per_vector;
  const shuffle<size> table{job, per_vector};
  const __m512i index = _mm512_load_si512(table.index);
  const __mmask64 from_mask = table.from_mask, to_mask = table.to_mask;
  for_each_group<avx512_vectors>(
      job, groups, per_vector, [&](std::byte* to, const std::byte* from) CLTX_AVX512 {
        _mm512_mask_storeu_epi8(
            to, to_mask,
            _mm512_maskz_permutexvar_epi8(to_mask, index, _mm512_maskz_loadu_epi8(from_mask, from)));
      });
  return groups * per_vector;
}

#endif

}  // namespace host::detail
CLTX_END_NAMESPACE
