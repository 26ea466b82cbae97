// Mapping and unmapping buffers and images. The shims keep the table of mappings, and apply its rules.
#pragma once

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

// What a writer's map reads is known only when it runs, so the CPU starts its transfers and its unmap's.
auto on_a_worker(const cltx::submission<>& envelope, const auto& command) {
  return [&](const auto& job) {
    envelope.queue->enqueue(envelope, command.type, {retaining(command, job), runs::on_a_worker});
  };
}

template <class Side>
cl_int enqueue_map(const cltx::submission<>& envelope, const cltx::map_command<Side>& command,
                   cltx::mapping& mapped) {
  _cl_mem& root = command.side.memory->root();
  const cltx::layout at = layout_in_root(command.side);
  if constexpr (std::same_as<Side, cltx::image_side<>>) mapped.pitch = pitch_of(command.side);
  if (root.start.host != nullptr) {
    mapped.pointer = engine::advanced(root.start, at.offset).host;
    return enqueue(envelope, command, empty_job{});
  }

  const engine::operand copy = root.host_copy.start(command.flags, root.start, root.facts.size);
  mapped.pointer = engine::advanced(copy, at.offset).host;
  const cltx::copy_plan part = cltx::plan_copy(command.region, at, at);
  if (!cltx::map_writes(command.flags)) return enqueue(envelope, command, copy_job<>{part, root.start, copy});
  root.host_copy.add_writer(command.side.memory, mapped.pointer, part, command.flags,
                            on_a_worker(envelope, command));
  return CL_SUCCESS;
}

inline cl_int enqueue_unmap(const cltx::submission<>& envelope, const cltx::unmap_command<>& command) {
  _cl_mem& root = command.memory->root();
  if (root.start.host != nullptr) return enqueue(envelope, command, empty_job{});
  if (root.host_copy.remove_writer(command.memory, command.pointer, on_a_worker(envelope, command)))
    return CL_SUCCESS;
  return enqueue(envelope, command, empty_job{});
}

}  // namespace icd
