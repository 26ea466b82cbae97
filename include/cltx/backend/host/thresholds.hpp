// When a transfer goes past the cache, and into how many parts it splits.
#pragma once

#include <cltx/backend/host/machine.hpp>
#include <cltx/plan.hpp>

#include <cstddef>

namespace cltx::inline v1::host {

// The time that a transfer takes, as the bytes that a contiguous one would touch meanwhile. Rows that are far
// apart cost a TLB entry each and defeat the prefetcher.
constexpr std::size_t effort(const auto& plan) {
  const std::size_t touched = touched_bytes(plan);
  if (plan.region.height == 1) return touched;
  std::size_t pitch = plan.destination.pitch.row;
  if constexpr (requires { plan.source; })
    pitch = pitch > plan.source.pitch.row ? pitch : plan.source.pitch.row;
  const std::size_t gap = pitch - plan.region.width, per_row = 8 + (gap < 4096 ? gap : 4096) / 32;
  return touched + per_row * plan.region.height * plan.region.depth;
}

// For a transfer too large for the core's cache. A fill reads nothing, so it gains from the shared one for as
// long as it fits at all.
template <class Plan>
constexpr residence residence_of(const machine& cpu, const Plan& plan) {
  const std::size_t room = std::same_as<Plan, fill_plan> ? cpu.shared_cache : cpu.shared_cache / 4 * 3;
  return touched_bytes(plan) > room ? residence::memory : residence::shared_cache;
}

// A part must outlast the hand-off to another thread. While the bytes fit the cache, one part a thread keeps
// them in the same core from one command to the next; beyond that, several let the others make up for a slow
// one.
constexpr std::size_t count_parts(const machine& cpu, std::size_t effort, std::size_t threads) {
  const std::size_t worthwhile = effort / (cpu.core_cache / 2 + 1) + 1;
  if (threads <= 1) return 1;
  if (worthwhile <= threads) return worthwhile;
  return worthwhile < 32 * threads ? threads : 4 * threads;
}

}  // namespace cltx::inline v1::host
