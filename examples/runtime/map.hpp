// Mapping and unmapping buffers and images.
#pragma once

#include "api.hpp"
#include "job.hpp"

#include <vector>

namespace icd {

// The root's storage as the CPU sees it: the storage itself, or its host copy.
inline engine::location host_view(_cl_mem& root) {
  const int device = root.start.device;
  if (device == engine::host ||
      the_platform()->devices[static_cast<std::size_t>(device)]->description.type == CL_DEVICE_TYPE_CPU)
    return root.start;
  std::byte* const copy = root.mappings.host_copy(root.facts.size);
  require(copy != nullptr, CL_MAP_FAILURE);
  return {copy};
}

template <class Side>
cltx::violation enqueue_map(const cltx::submission<>& envelope, const cltx::map_command<Side>& command,
                            cltx::mapping& mapped) {
  const _cl_mem& memory = *command.side.memory;
  _cl_mem& root = command.side.memory->root();
  const engine::location view = host_view(root);
  cltx::layout at = cltx::layout_of_side(command.side, pitch_of);
  at.offset += static_cast<std::size_t>(locate(command.side).address - root.start.address);
  mapped.pointer = view.address + at.offset;
  if constexpr (std::same_as<Side, cltx::image_side<>>) mapped.pitch = pitch_of(command.side);

  const bool copied = view.address != root.start.address;
  const cltx::copy_plan plan = cltx::plan_copy(command.region, at, at);
  const auto write_back = copied && cltx::map_writes(command.flags) ? std::optional{plan} : std::nullopt;
  if (auto found =
          root.mappings.add(memory.facts.id, command.range, command.flags, mapped.pointer, write_back))
    return found;
  const cl_int code = code_of([&] {
    if (!copied || command.flags == CL_MAP_WRITE_INVALIDATE_REGION)
      return enqueue(envelope, command, empty_job{});
    return enqueue(envelope, command, copy_job{plan, root.start, view});
  });
  std::vector<cltx::copy_plan> unused;
  if (code != CL_SUCCESS) static_cast<void>(root.mappings.remove(memory.facts.id, mapped.pointer, unused));
  return {.code = code};
}

inline cltx::violation enqueue_unmap(const cltx::submission<>& envelope,
                                     const cltx::unmap_command<>& command) {
  _cl_mem& root = command.memory->root();
  std::vector<cltx::copy_plan> plans;
  if (auto found = root.mappings.remove(command.memory->facts.id, command.pointer, plans)) return found;
  if (plans.empty()) return {.code = enqueue(envelope, command, empty_job{})};
  const auto write_back = [plans, view = host_view(root), storage = root.start] {
    for (const cltx::copy_plan& plan : plans)
      if (const cl_int code = engine::copy(plan, view, storage); code != CL_SUCCESS) return code;
    return CL_SUCCESS;
  };
  return {.code = envelope.queue->defer(envelope, command.type, retaining(command, write_back), true)};
}

}  // namespace icd
