// A whole transfer: picks the tactics for its size, and shares a large one among threads.
#pragma once

#include <cltx/backend/host/executor.hpp>
#include <cltx/backend/host/run.hpp>
#include <cltx/backend/host/thresholds.hpp>
#include <cltx/backend/host/tiny.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace host::detail {

// Takes any plan, since each part is planned anew.
template <class Loops>
CLTX_OUTLINE void transfer_in_parts(const machine& cpu, const executor auto& threads, const auto& plan,
                                    dma next, auto*... operands) {
  const residence where = residence_of(cpu, plan);
  const std::size_t parts =
      count_parts_for(next, plan.region, count_parts(cpu, effort(plan), threads.concurrency()));
  const auto run_part = [&](std::size_t index) {
    tactics how = tactics_for(cpu, where, next);
    if (stays_cached(cpu, plan, index, parts)) how.stream = false;
    run<Loops>(part(plan, index, parts), operands..., how);
  };
  if (parts == 1)
    run_part(0);
  else
    threads.for_each(parts, run_part);
}

// A plan that is written by hand may leave a pitch at 0, or have slices of one row. The loops expect neither.
CLTX_INLINE constexpr bool lacks_pitch(byte_region region, const layout& side) {
  if (region.depth == 1) return region.height != 1 && side.pitch.row == 0;
  return region.height == 1 || side.pitch.row == 0 || side.pitch.slice == 0;
}

CLTX_INLINE constexpr bool needs_planning(const copy_plan& plan) {
  return lacks_pitch(plan.region, plan.source) || lacks_pitch(plan.region, plan.destination);
}

CLTX_INLINE constexpr bool needs_planning(const fill_plan& plan) {
  return lacks_pitch(plan.region, plan.destination);
}

// The operands are a copy's source and destination, or a fill's destination.
template <class Loops = native_loops>
CLTX_INLINE inline void transfer(const machine& cpu, const executor auto& threads, const auto& plan, dma next,
                                 auto*... operands) {
  if (needs_planning(plan)) [[unlikely]]
    transfer_in_parts<Loops>(cpu, threads, plan, next, operands...);
  else if (is_tiny(cpu, plan) && next == dma::none)
    run_tiny(plan, operands...);
  else if (effort(plan) < small_effort(cpu)) [[likely]]
    run<Loops>(plan, operands..., small_tactics(cpu, plan, next));
  else
    transfer_in_parts<Loops>(cpu, threads, plan, next, operands...);
}

}  // namespace host::detail
CLTX_END_NAMESPACE
