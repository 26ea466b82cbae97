// Every number that steers the host backend, with its reason. They decide speed, never the bytes written.
#pragma once

#include <cltx/backend/host/machine.hpp>
#include <cltx/plan.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

CLTX_BEGIN_NAMESPACE
namespace host {

// The nearest place that holds all the bytes of a transfer.
enum class residence : unsigned char { core_cache, shared_cache, memory };

namespace tuning {

// ---- What differs between core designs

struct core {
  // How much of the L3 a transfer may count on, in L2 caches.
  std::size_t usable_shared_cache;
  // Copies of long rows are streamed once they touch more than this many quarters of that cache.
  std::size_t long_copy_quarters;
  // The destination is prefetched if it is this far away, or further.
  residence prefetch_destination_from;
  // Whether `rep movsb` beats vectors on long rows.
  bool copies_with_strings;
  // Whether AVX-512 stores beat `rep stosq` while the bytes stay in the core's caches.
  bool fills_nearby_with_avx512;
  // Whether AVX2 stores beat it on a fill that fits the L1, being as fast and sooner started.
  bool fills_first_cache_with_avx2;
  // Whether loads wait for streaming stores that have the same address within a page.
  bool streams_stall_loads;
  // Whether loads that miss in one set of the L1 slow each other down when many are in flight.
  bool crowded_loads_collide;
  // Whether the core has `cldemote`.
  bool demotes_lines;
};

inline constexpr std::size_t all_of_it = SIZE_MAX;

// In the order of core_design.
inline constexpr core cores[] = {
    // Other. Measured on Zen 3, where string copies crawl at some alignments.
    {.usable_shared_cache = all_of_it,
     .long_copy_quarters = 3,
     .prefetch_destination_from = residence::memory,
     .copies_with_strings = false,
     .fills_nearby_with_avx512 = false,
     .fills_first_cache_with_avx2 = true,
     .streams_stall_loads = true,
     .crowded_loads_collide = true,
     .demotes_lines = false},
    // Intel. A server's L3 is no faster than a streaming store, and most of it is other cores'.
    {.usable_shared_cache = 24,
     .long_copy_quarters = 3,
     .prefetch_destination_from = residence::shared_cache,
     .copies_with_strings = true,
     .fills_nearby_with_avx512 = false,
     .fills_first_cache_with_avx2 = false,
     .streams_stall_loads = false,
     .crowded_loads_collide = false,
     .demotes_lines = true},
    // Zen 5. A miss costs its string copy no fetch, so that gains even from a cache that it overflows.
    {.usable_shared_cache = all_of_it,
     .long_copy_quarters = 5,
     .prefetch_destination_from = residence::shared_cache,
     .copies_with_strings = true,
     .fills_nearby_with_avx512 = true,
     .fills_first_cache_with_avx2 = false,
     .streams_stall_loads = false,
     .crowded_loads_collide = false,
     .demotes_lines = false},
};

// A design that C passes as a number may be none of these.
constexpr const core& of(core_design design) {
  const auto row = static_cast<std::size_t>(design);
  return cores[row < std::extent_v<decltype(cores)> ? row : 0];
}

// ---- Transfers too small to choose a loop for

inline constexpr std::size_t most_tiny_rows = 16;
// Source and destination then fit the L1 together.
inline constexpr std::size_t tiny_copies_in_first_cache = 2;
// In bytes. Beyond this, wider vectors make up for laying out a tile.
inline constexpr std::size_t longest_tiny_fill = 32 * cache_line;

// ---- Effort: the time that a transfer takes, as the bytes that a contiguous one would touch meanwhile

// The loop's own work for each row.
inline constexpr std::size_t row_effort = 8;
// Gaps cost TLB entries and defeat the prefetcher. Beyond a page, every row misses already.
inline constexpr std::size_t gap_bytes_per_effort = 32;
inline constexpr std::size_t costliest_gap = 4096;
// In L1 caches. Below this a transfer needs neither hints nor threads.
inline constexpr std::size_t small_effort = 5;

// ---- Threads

// In L1 caches: about the cost of handing work to another core.
inline constexpr std::size_t least_shared_effort = 16;
// In L1 caches. A smaller part does not pay for waking one more thread.
inline constexpr std::size_t least_part_effort = 2;
// In L2 caches for each thread. Up to here one part a thread keeps bytes in the same core from one command to
// the next. Beyond, several let the other threads make up for a slow one.
inline constexpr std::size_t most_affine_effort = 16;
inline constexpr std::size_t balancing_parts_per_thread = 8;
// For each part of another transfer. No core has the bytes of a long download, or of an upload of long rows,
// and one slow thread stalls the ring.
inline constexpr std::size_t staged_parts = 2;

// ---- Streaming, in quarters of the usable L3

inline constexpr std::size_t whole_cache = 4;
// A copy leaves room for the program's other data.
inline constexpr std::size_t copy_quarters = 3;
// A miss costs a fill no fetch, so it gains from a cache that it only just fits.
inline constexpr std::size_t fill_quarters = whole_cache;
// Streaming stores evict nothing, so this much of a larger fill can stay for whatever reads it next.
inline constexpr std::size_t cached_fill_quarters = 3;

// ---- Streaming, by shape

// In bytes. A shorter row has too few whole lines to be streamed by itself.
inline constexpr std::size_t shortest_streamed_row = 4 * cache_line;
// In bytes. Narrower rows would spend longer on sorting their width than collecting them into lines saves.
inline constexpr std::size_t narrowest_collected_row = 24;
// In row widths. From a source with a larger pitch, most of the traffic is reading.
inline constexpr std::size_t sparsest_collected_source = 4;
// In bytes. Addresses that differ by a multiple of this look alike to a load that checks earlier stores.
inline constexpr std::size_t alias_period = 4096;

// ---- Prefetching, in bytes

// About what a core's L1 can have in flight; its L2 can have twice that.
inline constexpr std::size_t prefetch_distance = 32 * cache_line;
// A streamed row longer than this prefetches its own later bytes, not the next row's.
inline constexpr std::size_t self_prefetching_row = 8 * prefetch_distance;
// Rows this short are often not in this core's cache even if they fit, and a hint costs little if they are.
inline constexpr std::size_t short_row = 2 * cache_line;
// Short rows at a multiple of this fall into one or two sets of the L1, where a prefetch evicts the last.
inline constexpr std::size_t crowding_pitch = 2048;
// Rows this close share a line with several others, and would each prefetch it again.
inline constexpr std::size_t close_pitch = cache_line / 4;
// Rows of one or two moves this small cost less than the loop around them, and rarely cross a line.
inline constexpr std::size_t small_move = 16;
// In prefetch distances. A lower slice prefetches from the next one, or too many hints would be wasted on
// rows beyond its end.
inline constexpr std::size_t leads_in_tall_slice = 8;

// ---- Pacing loads that would collide

// In bytes. Rows at a multiple of this all fall into one set of the L1.
inline constexpr std::size_t colliding_pitch = 4096;
// In bytes. Wider rows are slow enough by themselves.
inline constexpr std::size_t widest_paced_row = 32;
// For each row, of three cycles each. One fewer gains half as much.
inline constexpr int pacing_multiplications = 3;

// ---- String instructions, in bytes

// They take a while to start.
inline constexpr std::size_t shortest_string = 40 * cache_line;
// The source of a fill by string copies: long enough to start few of them, and short enough for the L1.
inline constexpr std::size_t long_tile = 16384;
// A shorter row does not pay for laying out that tile.
inline constexpr std::size_t shortest_tiled_row = 4 * long_tile;

// ---- Shuffles, in rows

// Fewer do not pay for the table, or for a second pass over what each slice has left.
inline constexpr std::size_t least_shuffled_rows = 128;
inline constexpr std::size_t least_shuffled_height = 8;
// For each vector. On Intel's cores, two rows do not pay for a store with holes in it.
inline constexpr std::size_t least_gathered_rows = 2;
inline constexpr std::size_t least_scattered_rows = 3;
// In vectors. Fewer fit the L1, where hints would add half to their time.
inline constexpr std::size_t least_hinted_vectors = 512;

}  // namespace tuning
}  // namespace host
CLTX_END_NAMESPACE
