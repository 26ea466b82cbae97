// How a transfer of a given size is best done on a given machine: with which hints, and in how many parts.
#pragma once

#include <cltx/backend/host/machine.hpp>
#include <cltx/plan.hpp>

#include <cstddef>

namespace cltx::inline v1::host {

// The nearest place that holds all the bytes of a transfer.
enum class residence : unsigned char { core_cache, shared_cache, memory };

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

// For a slot of a staging ring: a device's DMA is several times slower on lines that are in a core's cache.
enum class dma : unsigned char { none, reads_destination, overwrites_source };

// A fill reads nothing, so it gains from the shared cache for as long as it fits at all. The L3 of Intel's
// servers is no faster than a streaming store, and most of it is other cores'.
template <class Plan>
constexpr residence residence_of(const machine& cpu, const Plan& plan) {
  const std::size_t usable =
      cpu.is_intel && cpu.shared_cache / 24 > cpu.core_cache ? 24 * cpu.core_cache : cpu.shared_cache;
  if (touched_bytes(plan) > (std::same_as<Plan, fill_plan> ? usable : usable / 4 * 3))
    return residence::memory;
  return effort(plan) < cpu.core_cache ? residence::core_cache : residence::shared_cache;
}

// Handing work to another core takes about as long as moving a few L1 caches of bytes.
constexpr std::size_t least_shared_effort(const machine& cpu) { return 16 * cpu.first_cache; }

// While the bytes fit the cache, one part a thread keeps them in the same core from one command to the next.
// Beyond that, several let the other threads make up for a slow one.
constexpr std::size_t count_parts(const machine& cpu, std::size_t effort, std::size_t threads) {
  const std::size_t worthwhile = effort / (2 * cpu.first_cache + 1) + 1;
  if (threads <= 1 || effort < least_shared_effort(cpu)) return 1;
  if (worthwhile <= threads) return worthwhile;
  return effort / threads < 16 * cpu.core_cache ? threads : 4 * threads;
}

struct tactics {
  isa vectors;
  bool prefetch_source, prefetch_destination, stream;
  bool copy_with_strings;  // long rows by memcpy
  bool demote_source;
};

// Intel's cores fetch for a store only when it retires, and their string copy skips that fetch. AMD's fetch
// early by themselves, and their string copy crawls at some alignments.
constexpr tactics tactics_for(const machine& cpu, residence where, dma next) {
  const bool beyond_core = where != residence::core_cache, in_memory = where == residence::memory;
  return {cpu.vectors,
          beyond_core,
          cpu.is_intel ? beyond_core : in_memory,
          in_memory || next == dma::reads_destination,
          cpu.is_intel,
          cpu.is_intel && next == dma::overwrites_source};
}

}  // namespace cltx::inline v1::host
