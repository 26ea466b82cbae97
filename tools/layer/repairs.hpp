// Valid calls that some drivers get wrong, said again in a way that every driver gets right.
#pragma once

#include "image_repairs.hpp"
#include "objects.hpp"

#include <cltx/command/commands.hpp>

namespace layer {

template <class Side>
concept is_host = std::same_as<Side, cltx::host_side>;
template <class Side>
concept is_buffer = std::same_as<Side, cltx::buffer_side<>>;
template <class Side>
concept is_image = std::same_as<Side, cltx::image_side<>>;
template <class Source, class Destination>
concept buffer_copy =
    !is_image<Source> && !is_image<Destination> && !(is_host<Source> && is_host<Destination>);

// An empty transfer still waits for its turn and has an event.
inline cl_int enqueue_nothing(command& current, cl_context context) {
  // With no wait list a marker would wait for all of an out-of-order queue, which a transfer does not.
  cl_event done = nullptr;
  if (!current.in_order && current.wait_list.empty()) {
    done = driver.clCreateUserEvent(context, nullptr);
    if (done == nullptr) return CL_OUT_OF_HOST_MEMORY;
    driver.clSetUserEventStatus(done, CL_COMPLETE);
  }
  const cl_int code = current.enqueue([&](cl_uint count, const cl_event* list, cl_event* event) {
    return driver.clEnqueueMarkerWithWaitList(current.queue, done != nullptr ? 1 : count,
                                              done != nullptr ? &done : list, event);
  });
  if (done != nullptr) driver.clReleaseEvent(done);
  return code;
}

// Names a sub-buffer's bytes by its parent; false if the side is no sub-buffer.
inline bool move_to_parent(cltx::buffer_side<>& side) {
  const cltx::memory_facts facts = describe(side.memory);
  if (facts.root == 0) return false;
  side.memory = reinterpret_cast<cl_mem>(facts.root);
  side.at.offset += facts.offset;
  return true;
}

inline bool move_to_parent(cltx::image_side<>&) { return false; }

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
  return current.enqueue([&](auto... events) {
    if constexpr (requires { destination.pointer; })
      return driver.clEnqueueReadBufferRect(current.queue, source.memory, CL_FALSE, from, to, region, in.row,
                                            in.slice, out.row, out.slice, destination.pointer, events...);
    else if constexpr (requires { source.pointer; })
      return driver.clEnqueueWriteBufferRect(current.queue, destination.memory, CL_FALSE, to, from, region,
                                             out.row, out.slice, in.row, in.slice, source.pointer, events...);
    else
      return driver.clEnqueueCopyBufferRect(current.queue, source.memory, destination.memory, from, to,
                                            region, in.row, in.slice, out.row, out.slice, events...);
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

// For a copy that the driver cannot do in one step, as when it takes disjoint regions to overlap.
cl_int copy_through_temporary(command& current, const queue_state& queue, const auto& copy) {
  cl_int code = CL_SUCCESS;
  const temporary packed{
      driver.clCreateBuffer(queue.context_handle(), 0, copy.region.volume(), nullptr, &code),
      driver.clReleaseMemObject};
  const auto hop = [&]<class Side>(const Side& side, bool inward) {
    if constexpr (is_image<Side>) {
      return queue.driver_quirks.confuses_layers && is_beyond_first_1d_layer(side)
                 ? copy_packed_layers(current, queue.context_handle(), side, packed.get(), inward)
                 : copy_packed(current, side, packed.get(), 0, inward);
    } else {
      const Side other{packed.get(), {0, cltx::byte_pitch{}.resolved(copy.region)}};
      return copy_in_simpler_calls(
          current, cltx::copy_command{0, inward ? side : other, inward ? other : side, copy.region});
    }
  };
  if (code == CL_SUCCESS) code = hop(copy.source, true);
  return code == CL_SUCCESS ? hop(copy.destination, false) : code;
}

}  // namespace layer
