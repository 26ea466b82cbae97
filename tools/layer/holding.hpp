// Which transfers may join a held run. Each `as_held` gives nothing for any other.
#pragma once

#include "held_run.hpp"
#include "memories.hpp"
#include "sides.hpp"

#include <cltx/command/lower.hpp>

#include <optional>

namespace layer {

inline std::optional<operand> as_held(const buffer_side& side, cltx::byte_region region) {
  constexpr cl_mem_flags unfit_for_kernels = CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
  if (region.empty() || region.volume() > held_run::largest_transfer) return std::nullopt;
  const memory_state* const state = find_memory(side.memory);
  if (state == nullptr || state->is_special) return std::nullopt;
  if (state->facts.memory.root != 0 || (state->facts.memory.flags & unfit_for_kernels) != 0)
    return std::nullopt;
  return operand{side.memory};
}

inline std::optional<held_copy> as_held(const cltx::copy_command<buffer_side, buffer_side>& copy) {
  const std::optional<operand> source = as_held(copy.source, copy.region);
  const std::optional<operand> destination = as_held(copy.destination, copy.region);
  if (!source || !destination) return std::nullopt;
  return held_copy{cltx::lower(copy), *source, *destination};
}

inline std::optional<held_fill> as_held(const cltx::fill_command<buffer_side>& fill) {
  const std::optional<operand> destination = as_held(fill.destination, fill.region);
  if (!destination) return std::nullopt;
  return held_fill{cltx::lower(fill), *destination};
}

std::optional<held_copy> as_held(const auto& /*any other transfer*/) { return std::nullopt; }

}  // namespace layer
