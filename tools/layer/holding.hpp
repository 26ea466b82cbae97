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

template <class Transfer>
concept holdable_kind = requires(const Transfer& transfer) { may_hold(transfer); };

}  // namespace layer
