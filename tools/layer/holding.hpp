// Which transfers may join a held run.
#pragma once

#include "held_run.hpp"
#include "memories.hpp"
#include "sides.hpp"

namespace layer {

inline bool may_hold(const buffer_side& side, cltx::byte_region region) {
  constexpr cl_mem_flags unfit_for_kernels = CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
  if (region.empty() || region.volume() > held_run::largest_transfer) return false;
  const memory_state* const state = find_memory(side.memory);
  if (state == nullptr || state->is_special) return false;
  return state->facts.memory.root == 0 && (state->facts.memory.flags & unfit_for_kernels) == 0;
}

inline bool may_hold(const cltx::copy_command<buffer_side, buffer_side>& copy) {
  return may_hold(copy.source, copy.region) && may_hold(copy.destination, copy.region);
}

inline bool may_hold(const cltx::fill_command<buffer_side>& fill) {
  return may_hold(fill.destination, fill.region);
}

bool may_hold(const auto& /*any other transfer*/) { return false; }

// After `may_hold`. False if there is no run to join.

inline bool join(held_run& run, const cltx::copy_command<buffer_side, buffer_side>& copy) {
  return run.join<held_copy>(copy);
}

inline bool join(held_run& run, const cltx::fill_command<buffer_side>& fill) {
  return run.join<held_fill>(fill);
}

bool join(held_run&, const auto& /*any other transfer*/) { return false; }

}  // namespace layer
