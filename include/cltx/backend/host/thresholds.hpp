// How a transfer of a given size is best done on a given machine: with which hints, and in how many parts.
#pragma once

#include <cltx/backend/host/machine.hpp>
#include <cltx/backend/host/tuning.hpp>
#include <cltx/plan.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace host {

// For a slot of a staging ring: a device's DMA is several times slower on lines that are in a core's cache.
enum class dma : unsigned char {
  none,
  reads_destination,
  // A piece of a long download. The ring's other slots will push its source out of the caches in time, and
  // its destination is too large for them.
  overwrites_source_later,
  overwrites_source
};

namespace detail {

constexpr std::size_t widest_pitch(const fill_plan& plan) { return plan.destination.pitch.row; }

constexpr std::size_t widest_pitch(const copy_plan& plan) {
  return cltx::detail::larger(plan.source.pitch.row, plan.destination.pitch.row);
}

// Some quarters of the part of the L3 that a transfer may count on.
constexpr std::size_t usable_cache(const machine& cpu, std::size_t quarters) {
  const std::size_t limit = tuning::of(cpu.design).usable_shared_cache;
  const std::size_t usable =
      cpu.shared_cache / limit > cpu.core_cache ? limit * cpu.core_cache : cpu.shared_cache;
  return usable / tuning::whole_cache * quarters;
}

}  // namespace detail

// The time that a transfer takes, as the bytes that a contiguous one would touch meanwhile.
constexpr std::size_t effort(const auto& plan) {
  const std::size_t touched = touched_bytes(plan);
  if (plan.region.height == 1) return touched;
  const std::size_t gap =
      cltx::detail::smaller(detail::widest_pitch(plan) - plan.region.width, tuning::costliest_gap);
  const std::size_t per_row = tuning::row_effort + gap / tuning::gap_bytes_per_effort;
  return touched + per_row * plan.region.height * plan.region.depth;
}

constexpr std::size_t small_effort(const machine& cpu) { return tuning::small_effort * cpu.first_cache; }

constexpr residence residence_of(const machine& cpu, const copy_plan& plan) {
  const bool long_rows = plan.region.width >= tuning::shortest_string;
  const std::size_t quarters = long_rows ? tuning::of(cpu.design).long_copy_quarters : tuning::copy_quarters;
  if (touched_bytes(plan) > detail::usable_cache(cpu, quarters)) return residence::memory;
  const std::size_t nearby = plan.region.width <= tuning::short_row ? small_effort(cpu) : cpu.core_cache;
  return effort(plan) < nearby ? residence::core_cache : residence::shared_cache;
}

constexpr residence residence_of(const machine& cpu, const fill_plan& plan) {
  if (touched_bytes(plan) > detail::usable_cache(cpu, tuning::fill_quarters)) return residence::memory;
  return effort(plan) < cpu.core_cache ? residence::core_cache : residence::shared_cache;
}

// Whether the index-th of `parts` is written through the cache although the whole is streamed.
constexpr bool stays_cached(const machine& cpu, const fill_plan& plan, std::size_t index, std::size_t parts) {
  const std::size_t end = touched_bytes(plan) / parts * (index + 1);
  return end <= detail::usable_cache(cpu, tuning::cached_fill_quarters);
}

constexpr bool stays_cached(const machine&, const copy_plan&, std::size_t, std::size_t) { return false; }

constexpr std::size_t count_parts(const machine& cpu, std::size_t effort, std::size_t threads) {
  if (threads <= 1 || effort < tuning::least_shared_effort * cpu.first_cache) return 1;
  const std::size_t least_part = tuning::least_part_effort * cpu.first_cache + 1;  // never 0
  const std::size_t worthwhile = effort / least_part + 1;
  if (worthwhile <= threads) return worthwhile;
  if (effort / threads < tuning::most_affine_effort * cpu.core_cache) return threads;
  return tuning::balancing_parts_per_thread * threads;
}

// The same for a piece of a staged transfer.
constexpr std::size_t count_parts_for(dma next, byte_region region, std::size_t usual) {
  const bool uploads_long_rows = next == dma::reads_destination && region.width >= tuning::shortest_string;
  const bool feeds_ring = uploads_long_rows || next == dma::overwrites_source_later;
  return usual > 1 && feeds_ring ? usual * tuning::staged_parts : usual;
}

struct tactics {
  isa vectors;
  bool prefetch_source, prefetch_destination, stream;
  bool copy_with_strings, fill_with_strings;  // for long rows
  bool demote_source;
  bool dodge_aliasing;  // when streaming
  bool pace_crowded_loads;
};

constexpr tactics tactics_for(const machine& cpu, residence where, dma next) {
  const tuning::core& core = tuning::of(cpu.design);
  const bool nearby = where == residence::core_cache;
  const bool vectors_fill_faster = nearby && core.fills_nearby_with_avx512 && cpu.vectors >= isa::avx512;
  return {.vectors = cpu.vectors,
          .prefetch_source = !nearby,
          .prefetch_destination = !nearby && where >= core.prefetch_destination_from,
          .stream = where == residence::memory || next == dma::reads_destination ||
                    next == dma::overwrites_source_later,
          .copy_with_strings = core.copies_with_strings,
          .fill_with_strings = !vectors_fill_faster,
          .demote_source = core.demotes_lines && next == dma::overwrites_source,
          .dodge_aliasing = core.streams_stall_loads,
          .pace_crowded_loads = core.crowded_loads_collide && !nearby};
}

// For a transfer of less than small_effort.
constexpr tactics small_tactics(const machine& cpu, const copy_plan&, dma next) {
  return tactics_for(cpu, residence::core_cache, next);
}

constexpr tactics small_tactics(const machine& cpu, const fill_plan& plan, dma next) {
  tactics how = tactics_for(cpu, residence::core_cache, next);
  const bool vectors_are_sooner =
      tuning::of(cpu.design).fills_first_cache_with_avx2 && cpu.vectors >= isa::avx2;
  if (vectors_are_sooner && plan.region.volume() <= cpu.first_cache) how.fill_with_strings = false;
  return how;
}

}  // namespace host
CLTX_END_NAMESPACE
