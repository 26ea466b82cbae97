// Rows so close together that one vector holds several: a byte shuffle moves them all at once.
// Each function does as many of every slice's first rows as it can, and returns that number.
#pragma once

#include <cltx/backend/host/stream.hpp>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

template <std::size_t Size>
CLTX_INLINE inline shuffle_table<Size> make_shuffle_table(const rows& job, std::size_t rows_per_vector) {
  shuffle_table<Size> table;
  const std::uint64_t row_mask = (std::uint64_t{1} << job.region.width) - 1;
  for (std::size_t y = 0; y < rows_per_vector; ++y) {
    const std::size_t from = y * job.from_pitch.row, to = y * job.to_pitch.row;
    table.from_mask |= row_mask << from;
    table.to_mask |= row_mask << to;
    for (std::size_t x = 0; x < job.region.width; ++x)
      table.index[to + x] = static_cast<std::uint8_t>(from + x);
  }
  return table;
}

// Whether there are enough close rows to pay for a table.
inline bool may_shuffle(const rows& job) {
  return job.from_pitch.row < cache_line && job.to_pitch.row < cache_line &&
         job.region.height >= tuning::least_shuffled_height &&
         job.region.height * job.region.depth >= tuning::least_shuffled_rows;
}

// Zero unless a vector holds at least two rows.
inline std::size_t rows_per_vector(const rows& job, std::size_t size) {
  const std::size_t pitch = cltx::detail::larger(job.from_pitch.row, job.to_pitch.row);
  if (pitch + job.region.width > size) return 0;
  return (size - job.region.width) / pitch + 1;
}

// The hardware does not prefetch for masked accesses. Without hints, rows that would fit a cache but are not
// in it take twice as long.
CLTX_FLATTENED inline void for_each_masked_row(rows job, auto move_row) {
  if (job.region.height * job.region.depth < tuning::least_hinted_vectors)
    return for_each_row<unroll::four_times>(job, move_row);
  job.how.prefetch_source = true;
  job.how.prefetch_destination = true;
  for_each_prefetched_row<1>(job, move_row);
}

enum class masked { no, yes };

// Shuffles each slice's first `groups` runs of `per_vector` rows. A slice may be too low for even one.
template <class Vectors, masked Access>
CLTX_FLATTENED inline std::size_t shuffle_groups(const rows& job, std::size_t groups, std::size_t per_vector,
                                                 const auto& shuffle) {
  if (groups == 0) return 0;
  const auto move_group = [&](std::byte* to, const std::byte* from) CLTX_INLINE { shuffle(to, from); };
  rows grouped = job;
  grouped.region.width *= per_vector;
  grouped.region.height = groups;
  grouped.from_pitch.row *= per_vector;
  grouped.to_pitch.row *= per_vector;
  if (streams_packed(grouped))
    stream_packed<Vectors, 1>(grouped, move_group);
  else if (job.how.stream)
    for_each_prefetched_row<1, cache_level::second>(grouped, move_group);
  else if constexpr (Access == masked::yes)
    for_each_masked_row(grouped, move_group);
  else
    for_each_row<unroll::four_times>(grouped, move_group);
  return groups * per_vector;
}

// Without byte masks a store is a whole vector, so the destination must be packed: the bytes written too many
// belong to later rows, which overwrite them. For the same reason the last rows of a slice are left over.
template <class Vectors>
CLTX_FLATTENED inline std::size_t gather_rows(const rows& job) {
  using gather = typename Vectors::gather;
  const std::size_t width = job.region.width, slice_size = job.region.height * width;
  const std::size_t per_vector = rows_per_vector(job, gather::size);
  if (per_vector == 0 || job.to_pitch.row != width || slice_size < gather::size) return 0;
  const std::size_t groups = (slice_size - gather::size) / (per_vector * width) + 1;
  const auto table = make_shuffle_table<gather::size>(job, per_vector);
  if (2 * per_vector * width > gather::size)
    return shuffle_groups<Vectors, masked::no>(job, groups, per_vector, gather{table});
  // Stores are what bounds the loop, so two groups share one.
  const typename Vectors::double_gather pair{table, per_vector * job.from_pitch.row, per_vector * width};
  return shuffle_groups<Vectors, masked::no>(job, groups / 2, 2 * per_vector, pair);
}

// Masks leave the gaps on both sides alone, so any pitches will do.
template <class Vectors>
CLTX_FLATTENED inline std::size_t permute_rows(const rows& job) {
  const std::size_t per_vector = rows_per_vector(job, Vectors::size);
  const bool packs = job.to_pitch.row == job.region.width;
  if (per_vector < (packs ? tuning::least_gathered_rows : tuning::least_scattered_rows)) return 0;
  const typename Vectors::permutation permute{make_shuffle_table<Vectors::size>(job, per_vector)};
  return shuffle_groups<Vectors, masked::yes>(job, job.region.height / per_vector, per_vector, permute);
}

}  // namespace host::detail
CLTX_END_NAMESPACE
