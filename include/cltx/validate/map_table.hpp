// The live mappings, for the two rules that depend on earlier calls. Objects that can alias must share a
// table. It takes no lock: call it inside submit, under the runtime's own, so that finding and claiming are
// one step.
#pragma once

#include <cltx/access.hpp>
#include <cltx/storage.hpp>
#include <cltx/validate/violation.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

CLTX_BEGIN_NAMESPACE

class map_table {
 public:
  // `waived` is as in queue_facts.
  explicit map_table(std::uint64_t waived = 0)
      : allow_overlap_{is_waived(waived, rule::map_overlapping_write)} {}

  // Whether add would succeed, for a runtime that has no pointer until it has mapped.
  violation admits(const storage_range& range, cl_map_flags flags) const {
    if (allow_overlap_ || !map_writes(flags)) return {};
    for (const mapping& live : mappings_)
      if (live.writes && overlaps(live.range, range))
        return require<rule::map_overlapping_write>(false, "the memory object", range.bytes.at.offset,
                                                    live.range.bytes.at.offset);
    return {};
  }

  violation add(std::uintptr_t memory, const storage_range& range, cl_map_flags flags, const void* pointer) {
    const violation found = admits(range, flags);
    if (!found) mappings_.push_back({memory, pointer, range, map_writes(flags)});
    return found;
  }

  // Call when the unmap is enqueued, not when it runs, or map, unmap, map on one queue would be refused.
  // A pointer cannot say which of its mappings is meant. Ending the writing one never refuses a valid
  // program.
  violation remove(std::uintptr_t memory, const void* pointer) {
    mapping* ended = nullptr;
    for (mapping& live : mappings_)
      if (live.memory == memory && live.pointer == pointer && (ended == nullptr || live.writes))
        ended = &live;
    if (ended == nullptr) return require<rule::map_not_mapped>(false, "mapped_ptr", identity(pointer));
    *ended = mappings_.back();
    mappings_.pop_back();
    return {};
  }

  // For an object that is destroyed while mapped.
  void forget(std::uintptr_t memory) {
    std::erase_if(mappings_, [memory](const mapping& live) { return live.memory == memory; });
  }

  // CL_MEM_MAP_COUNT, or with a pointer only the mappings that returned it.
  [[nodiscard]] cl_uint count(std::uintptr_t memory, const void* pointer = nullptr) const {
    cl_uint total = 0;
    for (const mapping& live : mappings_)
      if (live.memory == memory && (pointer == nullptr || live.pointer == pointer)) ++total;
    return total;
  }

 private:
  struct mapping {
    std::uintptr_t memory;
    const void* pointer;
    storage_range range;
    bool writes;
  };

  std::vector<mapping> mappings_;
  bool allow_overlap_;
};

CLTX_END_NAMESPACE
