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

  const engine::operand copy = root.host_copy.start(command.flags, root.facts.size);
  mapped.pointer = engine::advanced(copy, at.offset).host;
  const cltx::copy_plan part = cltx::plan_copy(command.region, at, at);
  const auto read = [&] {
    if (command.flags == CL_MAP_WRITE_INVALIDATE_REGION) return enqueue(envelope, command, empty_job{});
    return enqueue(envelope, command, copy_job<>{part, root.start, copy});
  };
  if (!cltx::map_writes(command.flags)) return read();
  root.host_copy.add_writer(command.side.memory, mapped.pointer, part, [&] { check(read()); });
  return CL_SUCCESS;
}

inline cl_int enqueue_unmap(const cltx::submission<>& envelope, const cltx::unmap_command<>& command) {
  _cl_mem& root = command.memory->root();
  if (root.start.host != nullptr) return enqueue(envelope, command, empty_job{});
  const auto write_back = [&](const host_copy::plans& parts, const engine::operand& copy) {
    if (parts.size() == 1)
      return check(enqueue(envelope, command, copy_job<>{parts.front(), copy, root.start}));
    const auto write_all = [parts, copy, storage = root.start] {
      for (const cltx::copy_plan& part : parts) check(engine::copy(part, copy, storage));
      return CL_SUCCESS;
    };
    const runs where = parts.empty() ? runs::at_once_if_ready : runs::on_a_worker;
    envelope.queue->enqueue(envelope, command.type, {retaining(command, write_all), where});
  };
  root.host_copy.unmap(command.memory, command.pointer, write_back);
  return CL_SUCCESS;
}

}  // namespace icd
