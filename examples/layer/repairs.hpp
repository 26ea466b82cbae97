// Valid calls that some drivers get wrong, said again in a way that every driver gets right.
#pragma once

#include "objects.hpp"

#include <cltx/command/commands.hpp>

#include <array>

namespace layer {

template <class Side>
concept is_host = std::same_as<Side, cltx::host_side>;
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
  if constexpr (is_image<Source> && !is_image<Destination>)
    return faults.fails_on_split_pixels && copy.destination.at.offset % copy.source.pixel_size != 0;
  if constexpr (!is_image<Source> && is_image<Destination>)
    return faults.fails_on_split_pixels && copy.source.at.offset % copy.destination.pixel_size != 0;
  return false;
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

// One half of a copy through a packed temporary.
inline cl_int enqueue_half(command& current, const cltx::buffer_side<>& side, cltx::byte_region extent,
                           cl_mem temporary, bool into_temporary) {
  const cltx::buffer_side<> packed{temporary, {0, cltx::byte_pitch{}.resolved(extent)}};
  return copy_in_simpler_calls(
      current, cltx::copy_command{0, into_temporary ? side : packed, into_temporary ? packed : side, extent});
}

// The origin and the region as the API takes them.
inline std::pair<std::array<std::size_t, 4>, std::array<std::size_t, 3>> api_box(
    const cltx::image_side<>& side) {
  std::array<std::size_t, 4> origin{side.origin.x, side.origin.y, side.origin.z};
  std::array region{side.region.width, side.region.height, side.region.depth};
  if (side.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    std::swap(origin[1], origin[2]), std::swap(region[1], region[2]);
  origin[cltx::axis_count(side.type)] = side.level;
  return {origin, region};
}

inline cl_int enqueue_half(command& current, const cltx::image_side<>& side, cltx::byte_region /*extent*/,
                           cl_mem temporary, bool into_temporary) {
  const auto box = api_box(side);
  return current.enqueue([&](auto... events) {
    return into_temporary
               ? driver.clEnqueueCopyImageToBuffer(current.queue, side.memory, temporary, box.first.data(),
                                                   box.second.data(), 0, events...)
               : driver.clEnqueueCopyBufferToImage(current.queue, temporary, side.memory, 0, box.first.data(),
                                                   box.second.data(), events...);
  });
}

// NVIDIA demands host pitches that are multiples of a pixel and of a row; single rows need none.
cl_int transfer_rows(command& current, auto* function, const cltx::image_side<>& image,
                     const cltx::host_side& host) {
  const auto [origin, region] = api_box(image);
  const std::size_t one_row[] = {region[0], 1, 1};
  for (std::size_t z = 0; z < region[2]; ++z) {
    for (std::size_t y = 0; y < region[1]; ++y) {
      const std::size_t at[] = {origin[0], origin[1] + y, origin[2] + z, origin[3]};
      void* const row = static_cast<std::byte*>(host.pointer) + host.at.advanced({0, y, z}).offset;
      const cl_int code = current.enqueue([&](auto... events) {
        return function(current.queue, image.memory, CL_FALSE, at, one_row, 0, 0, row, events...);
      });
      if (code != CL_SUCCESS) return code;
    }
  }
  return CL_SUCCESS;
}

inline cl_int copy_in_simpler_calls(command& current,
                                    const cltx::copy_command<cltx::image_side<>, cltx::host_side>& read) {
  return transfer_rows(current, driver.clEnqueueReadImage, read.source, read.destination);
}

inline cl_int copy_in_simpler_calls(command& current,
                                    const cltx::copy_command<cltx::host_side, cltx::image_side<>>& write) {
  return transfer_rows(current, driver.clEnqueueWriteImage, write.destination, write.source);
}

// For a copy that the driver cannot do in one step, as when it takes disjoint regions to overlap.
cl_int copy_through_temporary(command& current, cl_context context, const auto& copy) {
  cl_int code = CL_SUCCESS;
  cl_mem temporary = driver.clCreateBuffer(context, 0, copy.region.volume(), nullptr, &code);
  if (temporary == nullptr) return code;

  code = enqueue_half(current, copy.source, copy.region, temporary, true);
  if (code == CL_SUCCESS) code = enqueue_half(current, copy.destination, copy.region, temporary, false);
  driver.clReleaseMemObject(temporary);
  return code;
}

// A colour that gives the right pixel whether the driver rounds or truncates, and saturates or wraps: each
// component is already in range, and a quarter of a step beyond its channel's value.
inline cltx::fill_color unambiguous(cltx::fill_color color) {
  using enum cltx::channel_encoding;
  const cltx::pixel_layout pixel = cltx::layout_of(color.format);
  for (std::size_t i = 0; i < 4 && pixel.size() != 0; ++i) {
    const unsigned bits = pixel.fields[i].bits;
    const cltx::channel_encoding encoding = pixel.encoding == srgb && i == 3 ? unorm : pixel.encoding;
    if (bits == 0 || encoding == srgb || encoding == half) continue;
    const std::int64_t value = cltx::encode_channel(color.components[i], encoding, bits);
    const auto max = static_cast<double>((std::int64_t{1} << (encoding == snorm ? bits - 1 : bits)) - 1);
    const double nudged = (static_cast<double>(value) + (value < 0 ? -0.25 : 0.25)) / max;
    color.components[i] = encoding == unorm || encoding == snorm
                              ? std::bit_cast<std::uint32_t>(static_cast<float>(std::min(nudged, 1.0)))
                              : static_cast<std::uint32_t>(value);
  }
  return color;
}

}  // namespace layer
