// Mapping and unmapping buffers and images.
#pragma once

#include "api.hpp"
#include "job.hpp"

namespace icd {

// Where a side lies in the storage of its root.
template <class Side>
cltx::layout layout_in_root(const Side& side) {
  cltx::layout at = cltx::layout_of_side(side, pitch_of);
  at.offset += side.memory->facts.offset;
  if constexpr (std::same_as<Side, cltx::image_side<>>) at.offset += side.memory->levels[side.level].offset;
  return at;
}

template <class Side>
cltx::violation enqueue_map(const cltx::submission<>& envelope, const cltx::map_command<Side>& command,
                            cltx::mapping& mapped) {
  _cl_mem& root = command.side.memory->root();
  const bool copied = root.start.host == nullptr;
  const engine::operand view = copied ? root.mappings.host_copy(command.flags, root.facts.size) : root.start;
  require(view.host != nullptr, CL_MAP_FAILURE);
  const cltx::layout at = layout_in_root(command.side);
  mapped.pointer = engine::advanced(view, at.offset).host;
  if constexpr (std::same_as<Side, cltx::image_side<>>) mapped.pitch = pitch_of(command.side);

  const cltx::copy_plan plan = cltx::plan_copy(command.region, at, at);
  write_backs written;
  if (copied && cltx::map_writes(command.flags)) written.push_back(plan);
  const auto make_visible = [&] {
    if (!copied || command.flags == CL_MAP_WRITE_INVALIDATE_REGION)
      return enqueue(envelope, command, empty_job{});
    return enqueue(envelope, command, copy_job<>{plan, root.start, view});
  };
  return root.mappings.add(command.side.memory->facts.id, command.range, command.flags, mapped.pointer,
                           std::move(written), make_visible);
}

inline cltx::violation enqueue_unmap(const cltx::submission<>& envelope,
                                     const cltx::unmap_command<>& command) {
  _cl_mem& root = command.memory->root();
  return root.mappings.remove(command.memory->facts.id, command.pointer, [&](const write_backs& plans) {
    if (plans.empty()) return enqueue(envelope, command, empty_job{});
    const engine::operand& view = root.mappings.writers_copy();
    if (plans.size() == 1) return enqueue(envelope, command, copy_job<>{plans.front(), view, root.start});
    const auto write_all = [plans, view, storage = root.start] {
      for (const cltx::copy_plan& plan : plans)
        if (const cl_int code = engine::copy(plan, view, storage); code != CL_SUCCESS) return code;
      return CL_SUCCESS;
    };
    envelope.queue->enqueue(envelope, command.type, {retaining(command, write_all), runs::on_a_worker});
    return CL_SUCCESS;
  });
}

}  // namespace icd
