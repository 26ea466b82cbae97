// Transfers that would be over before a loop had been chosen for them.
#pragma once

#include <cltx/backend/host/copy.hpp>
#include <cltx/plan.hpp>

#include <cstddef>
#include <cstring>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

constexpr bool is_tiny(const machine& cpu, const copy_plan& plan) {
  return plan.region.height * plan.region.depth <= tuning::most_tiny_rows &&
         plan.region.volume() <= cpu.first_cache / tuning::tiny_copies_in_first_cache;
}

constexpr bool is_tiny(const machine&, const fill_plan& plan) {
  return plan.region.height == 1 && plan.region.width <= tuning::longest_tiny_fill &&
         tiles_a_block(plan.pattern.size());
}

// Up to a cache line, a call would cost more than the bytes. Of memcpy, GCC wrongly warns that rows which
// interleave in one allocation overlap; memmove is as fast.
CLTX_INLINE inline void copy_tiny_row(std::byte* to, const std::byte* from, std::size_t width) {
  if (width <= cache_line)
    move_short<portable_vectors, cache_line / 2>(to, from, width);
  else
    std::memmove(to, from, width);
}

CLTX_INLINE inline void run_tiny(const copy_plan& plan, const std::byte* from, std::byte* to) {
  from += plan.source.offset;
  to += plan.destination.offset;
  const byte_region region = plan.region;
  if (region.height == 1) return copy_tiny_row(to, from, region.width);
  const byte_pitch from_pitch = plan.source.pitch, to_pitch = plan.destination.pitch;
  for (std::size_t z = 0; z < region.depth; ++z) {
    std::size_t from_at = z * from_pitch.slice, to_at = z * to_pitch.slice;
    for (std::size_t left = region.height; left > 0; --left) {
      copy_tiny_row(to + to_at, from + from_at, region.width);
      from_at += from_pitch.row;
      to_at += to_pitch.row;
    }
  }
}

CLTX_INLINE inline void run_tiny(const fill_plan& plan, std::byte* to) {
  to += plan.destination.offset;
  std::byte unit[block];
  move<portable_vectors, block>(unit, plan.pattern.data());
  std::size_t left = plan.region.width;
  for (; left >= block; left -= block, to += block) move<portable_vectors, block>(to, unit);
  move_short<portable_vectors, block / 2>(to, plan.pattern.data(), left);
}

}  // namespace host::detail
CLTX_END_NAMESPACE
