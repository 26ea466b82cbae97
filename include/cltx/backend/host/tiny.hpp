// Transfers that would be over before a loop had been chosen for them.
#pragma once

#include <cltx/backend/host/copy.hpp>
#include <cltx/plan.hpp>

#include <cstddef>
#include <cstring>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

inline constexpr std::size_t tiny_height = 16;

constexpr bool is_tiny(const machine& cpu, const copy_plan& plan) {
  return plan.region.height * plan.region.depth <= tiny_height && plan.region.volume() <= cpu.first_cache / 2;
}

constexpr bool is_tiny(const machine&, const fill_plan& plan) {
  return plan.region.height == 1 && plan.region.width <= 16 * block && tiles_a_block(plan.pattern.size());
}

// Up to a cache line, calling memcpy would cost more than the bytes.
CLTX_INLINE inline void copy_tiny_row(std::byte* to, const std::byte* from, std::size_t width) {
  if (width <= cache_line)
    move_short<portable_vectors, cache_line / 2>(to, from, width);
  else
    std::memcpy(to, from, width);
}

CLTX_INLINE inline void run_tiny(const copy_plan& plan, const std::byte* from, std::byte* to) {
  from += plan.source.offset;
  to += plan.destination.offset;
  const std::size_t width = plan.region.width;
  if (plan.region.height == 1) return copy_tiny_row(to, from, width);
  for_each_row({plan.region, from, plan.source.pitch, to, plan.destination.pitch, {}},
               [width](std::byte* row, const std::byte* source)
                   CLTX_INLINE { copy_tiny_row(row, source, width); });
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
