// Valid calls that some drivers get wrong, said again in a way that every driver gets right.
#pragma once

#include "device_traits.hpp"
#include "image_repairs.hpp"

#include <optional>

namespace layer {

// Names a sub-buffer's bytes by its parent; false if the side is no sub-buffer.
inline bool move_to_parent(buffer_side& side) {
  const cltx::memory_facts facts = describe(side.memory);
  if (facts.root == 0) return false;
  side.memory = reinterpret_cast<cl_mem>(facts.root);
  side.at.offset += facts.offset;
  return true;
}

inline bool move_to_parent(image_side&) { return false; }

// Whether a copy between memory objects must not reach this driver as it is. It may be changed to suit.
template <class Source, class Destination>
bool needs_temporary(cltx::copy_command<Source, Destination>& copy, const quirks& faults) {
  if (faults.crashes_on_sub_buffer_rects && copy.type != CL_COMMAND_COPY_BUFFER) {
    const bool source_moved = move_to_parent(copy.source),
               destination_moved = move_to_parent(copy.destination);
    return source_moved || destination_moved;
  }
  if (!faults.confuses_layers) return false;
  if constexpr (is_image<Source> && is_image<Destination>)
    if (copy.source.type == copy.destination.type)
      return copy.source.memory == copy.destination.memory && copy.source.type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return is_beyond_first_1d_layer(copy.source) || is_beyond_first_1d_layer(copy.destination);
}

// A plan between buffers and host memory as one rect command.
cl_int enqueue_rect(command& current, const auto& source, const auto& destination,
                    const cltx::copy_plan& plan) {
  const std::size_t from[3] = {plan.source.offset}, to[3] = {plan.destination.offset};
  const std::size_t region[] = {plan.region.width, plan.region.height, plan.region.depth};
  const cltx::byte_pitch in = plan.source.pitch, out = plan.destination.pitch;
  return enqueue_step(current, [&](auto... tail) {
    if constexpr (requires { destination.pointer; })
      return driver.clEnqueueReadBufferRect(current.queue.handle, source.memory, CL_FALSE, from, to, region,
                                            in.row, in.slice, out.row, out.slice, destination.pointer,
                                            tail...);
    else if constexpr (requires { source.pointer; })
      return driver.clEnqueueWriteBufferRect(current.queue.handle, destination.memory, CL_FALSE, to, from,
                                             region, out.row, out.slice, in.row, in.slice, source.pointer,
                                             tail...);
    else
      return driver.clEnqueueCopyBufferRect(current.queue.handle, source.memory, destination.memory, from, to,
                                            region, in.row, in.slice, out.row, out.slice, tail...);
  });
}

// NVIDIA demands room for the padding after the last row and slice, so those go separately.
template <class Source, class Destination>
  requires buffer_copy<Source, Destination>
cl_int copy_in_simpler_calls(command& current, const cltx::copy_command<Source, Destination>& copy) {
  const auto [width, height, depth] = copy.region;
  const std::pair<cltx::byte_origin, cltx::byte_region> parts[] = {{{}, {width, height, depth - 1}},
                                                                   {{0, 0, depth - 1}, {width, height - 1}},
                                                                   {{0, height - 1, depth - 1}, {width}}};
  for (const auto& [start, region] : parts) {
    if (region.empty()) continue;
    const cltx::copy_plan plan =
        cltx::plan_copy(region, copy.source.at.advanced(start), copy.destination.at.advanced(start));
    if (const cl_int code = enqueue_rect(current, copy.source, copy.destination, plan); code != CL_SUCCESS)
      return code;
  }
  return CL_SUCCESS;
}

// Between one side of a copy and a buffer in which it lies packed; a read fills that buffer.
template <class Side>
cl_int copy_side(command& current, const quirks& faults, cltx::direction way, const Side& side,
                 cltx::byte_region region, cl_mem packed) {
  if constexpr (is_image<Side>) {
    if (faults.confuses_layers && is_beyond_first_1d_layer(side))
      return copy_packed_layers(current, way, side, packed);
    return copy_packed(current, way, side, packed);
  } else {
    const Side other{packed, {0, cltx::byte_pitch{}.resolved(region)}};
    if (way == cltx::direction::read)
      return copy_in_simpler_calls(current, cltx::copy_command{0, side, other, region});
    return copy_in_simpler_calls(current, cltx::copy_command{0, other, side, region});
  }
}

// For a copy that the driver cannot do in one step, as when it takes disjoint regions to overlap.
cl_int copy_through_temporary(command& current, const quirks& faults, const auto& copy) {
  cl_int code = CL_SUCCESS;
  const ref<cl_mem> packed{
      driver, driver.clCreateBuffer(current.queue.context, 0, copy.region.volume(), nullptr, &code)};
  if (code != CL_SUCCESS) return code;
  code = copy_side(current, faults, cltx::direction::read, copy.source, copy.region, packed.get());
  if (code != CL_SUCCESS) return code;
  return copy_side(current, faults, cltx::direction::write, copy.destination, copy.region, packed.get());
}

template <class Transfer>
concept between_objects = requires(Transfer copy) {
  copy.source.memory;
  copy.destination.memory;
};

// The code of a transfer that must not reach this driver as it is; nothing for any other.
template <class Transfer>
std::optional<cl_int> repair_beforehand(command& current, const quirks& faults, const Transfer& transfer) {
  if constexpr (between_objects<Transfer>) {
    if (Transfer repaired = transfer; needs_temporary(repaired, faults))
      return copy_through_temporary(current, faults, repaired);
  } else if constexpr (requires { transfer.value.format; }) {
    if (cltx::pixel_size(transfer.value.format) == 0) return std::nullopt;
    if (faults.blocks_in_3d_fills && transfer.destination.type == CL_MEM_OBJECT_IMAGE3D)
      return fill_by_slices(current, transfer);
    if (faults.truncates_colors) return fill_unambiguously(current, transfer);
  }
  return std::nullopt;
}

// The code of a transfer that the driver has refused with `code`.
template <class Transfer>
cl_int repair_refusal(command& current, const quirks& faults, const Transfer& transfer, cl_int code) {
  if constexpr (between_objects<Transfer>)
    if (code == CL_MEM_COPY_OVERLAP) return copy_through_temporary(current, faults, transfer);
  if constexpr (requires { copy_in_simpler_calls(current, transfer); })
    if (code == CL_INVALID_VALUE) return copy_in_simpler_calls(current, transfer);
  return code;
}

}  // namespace layer
