// A plan on one thread, with given tactics.
#pragma once

#include <cltx/backend/host/kernels.hpp>
#include <cltx/plan.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

template <class Loops = native_loops>
CLTX_INLINE inline void run(const copy_plan& plan, const std::byte* from, std::byte* to, tactics how) {
  const byte_region region = plan.region;
  if (region.empty()) return;
  from += plan.source.offset;
  to += plan.destination.offset;
  Loops::move({region, from, plan.source.pitch, to, plan.destination.pitch, how}, no_period);
  // The source is a slot, which is packed.
  if (how.demote_source)
    for (std::size_t at = 0; at < region.volume(); at += cache_line) demote(from + at);
}

// Fills each row with copies of a tile that holds whole patterns and is no longer than a row.
template <class Loops>
void repeat_tile(const rows& job, const std::byte* tile, std::size_t size) {
  const std::size_t whole_tiles = job.region.width / size, rest = job.region.width % size;
  for_each_row(job, [&](std::byte* row, const std::byte*) {
    Loops::move({{size, whole_tiles}, tile, {}, row, {size}, job.how}, no_period);
    std::memcpy(row + whole_tiles * size, tile, rest);
  });
}

// For patterns too long for repeat_row: a string copy also writes whole lines without fetching them.
inline bool fills_by_copying(const rows& job, std::size_t period) {
  return job.region.width >= tuning::shortest_tiled_row && period > word_size && job.how.copy_with_strings &&
         job.how.fill_with_strings && !job.how.stream;
}

template <class Loops>
CLTX_OUTLINE void fill_by_copying(const rows& job, std::size_t period) {
  alignas(cache_line) std::byte space[tuning::long_tile + cache_line];
  // A string copy is fastest between addresses that lie alike in their lines.
  std::byte* const tile = space + reinterpret_cast<std::uintptr_t>(job.to) % cache_line;
  Loops::move({{tuning::long_tile}, job.from, {}, tile, {}, job.how}, period);
  repeat_tile<Loops>(job, tile, tuning::long_tile);
}

// A fill is a copy whose source stands still: a tile of the pattern, from which a block can be loaded at any
// phase.
template <class Loops = native_loops>
inline void run(const fill_plan& plan, std::byte* to, tactics how) {
  static_assert(block == fill_pattern::max_size);
  const byte_region region = plan.region;
  if (region.empty()) return;
  const std::size_t period = plan.pattern.size();
  alignas(cache_line) std::byte tile[2 * block];
  std::memcpy(tile, plan.pattern.data(), block);
  std::memcpy(tile + block, plan.pattern.data(), block);
  const rows job{region, tile, {}, to + plan.destination.offset, plan.destination.pitch, how};
  if (region.width > block && !tiles_a_block(period))  // blocks would drift against such a pattern
    repeat_tile<Loops>(job, tile, block / period * period);
  else if (fills_by_copying(job, period))
    fill_by_copying<Loops>(job, period);
  else
    Loops::move(job, period);
}

}  // namespace host::detail
CLTX_END_NAMESPACE
