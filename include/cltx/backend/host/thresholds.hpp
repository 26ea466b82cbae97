// How a transfer of a given size is best done on a given machine: with which hints, and in how many parts.
#pragma once

#include <cltx/backend/host/machine.hpp>
#include <cltx/plan.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace host {

// The string instructions take a while to start.
inline constexpr std::size_t shortest_string = 40 * cache_line;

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

// The L3 of Intel's servers is no faster than a streaming store, and most of it is other cores'.
constexpr std::size_t usable_cache(const machine& cpu) {
  return cpu.design == core_design::intel && cpu.shared_cache / 24 > cpu.core_cache ? 24 * cpu.core_cache
                                                                                    : cpu.shared_cache;
}

// Below this a transfer needs neither hints nor threads.
constexpr std::size_t small_effort(const machine& cpu) { return 5 * cpu.first_cache; }

// A miss costs a fill or a string copy no fetch, so those gain from a cache that they only nearly fit.
template <class Plan>
constexpr residence residence_of(const machine& cpu, const Plan& plan) {
  const std::size_t quarters = std::same_as<Plan, fill_plan>                                             ? 4
                               : cpu.design == core_design::zen5 && plan.region.width >= shortest_string ? 5
                                                                                                         : 3;
  if (touched_bytes(plan) > usable_cache(cpu) / 4 * quarters) return residence::memory;
  // Short rows are often not in this core's cache even if they fit, and prefetching costs little if they are.
  const bool short_rows = std::same_as<Plan, copy_plan> && plan.region.width <= 2 * cache_line;
  const std::size_t nearby = short_rows ? small_effort(cpu) : cpu.core_cache;
  return effort(plan) < nearby ? residence::core_cache : residence::shared_cache;
}

// Streaming stores evict nothing, so the start of a fill can stay in the cache for whatever reads it next.
template <class Plan>
constexpr bool stays_cached(const machine& cpu, const Plan& plan, std::size_t index, std::size_t parts) {
  return std::same_as<Plan, fill_plan> &&
         touched_bytes(plan) / parts * (index + 1) <= usable_cache(cpu) / 4 * 3;
}

// While the bytes fit the cache, one part a thread keeps them in the same core from one command to the next.
// Beyond that, several let the other threads make up for a slow one.
constexpr std::size_t count_parts(const machine& cpu, std::size_t effort, std::size_t threads) {
  const std::size_t worthwhile = effort / (2 * cpu.first_cache + 1) + 1;
  // Handing work to another core takes about as long as moving a few L1 caches of bytes.
  if (threads <= 1 || effort < 16 * cpu.first_cache) return 1;
  if (worthwhile <= threads) return worthwhile;
  return effort / threads < 16 * cpu.core_cache ? threads : 8 * threads;
}

struct tactics {
  isa vectors;
  bool prefetch_source, prefetch_destination, stream;
  bool copy_with_strings, fill_with_strings;  // for long rows
  bool demote_source;
};

constexpr tactics tactics_for(const machine& cpu, residence where, dma next) {
  const bool beyond_core = where != residence::core_cache, in_memory = where == residence::memory;
  const bool older = cpu.design == core_design::other;
  return {.vectors = cpu.vectors,
          .prefetch_source = beyond_core,
          .prefetch_destination = older ? in_memory : beyond_core,
          .stream = in_memory || next == dma::reads_destination,
          .copy_with_strings = !older,  // on earlier Zen cores they crawl at some alignments
          .fill_with_strings = beyond_core || cpu.design != core_design::zen5 || cpu.vectors < isa::avx512,
          .demote_source = cpu.design == core_design::intel && next == dma::overwrites_source};
}

}  // namespace host
CLTX_END_NAMESPACE
