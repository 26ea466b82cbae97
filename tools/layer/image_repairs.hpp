// The repairs that are particular to images.
#pragma once

#include "objects.hpp"

#include <cltx/command/commands.hpp>

#include <array>

namespace layer {

// The driver keeps the object until the commands that use it have run.
using temporary = std::unique_ptr<_cl_mem, decltype(driver.clReleaseMemObject)>;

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

// Between an image and packed pixels in a buffer.
inline cl_int copy_packed(command& current, const cltx::image_side<>& image, cl_mem buffer,
                          std::size_t offset, bool into_buffer) {
  const auto box = api_box(image);
  const std::size_t *const origin = box.first.data(), *const region = box.second.data();
  return current.enqueue([&](auto... events) {
    return into_buffer ? driver.clEnqueueCopyImageToBuffer(current.queue, image.memory, buffer, origin,
                                                           region, offset, events...)
                       : driver.clEnqueueCopyBufferToImage(current.queue, buffer, image.memory, offset,
                                                           origin, region, events...);
  });
}

inline bool is_beyond_first_1d_layer(const cltx::image_side<>& side) {
  return side.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && side.origin.z + side.region.depth > 1;
}

inline bool is_beyond_first_1d_layer(const cltx::buffer_side<>&) { return false; }

// The same for a 1D array, one layer at a time through a plain 1D image.
inline cl_int copy_packed_layers(command& current, cl_context context, const cltx::image_side<>& array,
                                 cl_mem buffer, bool into_buffer) {
  const cl_image_format format = describe_image(array.memory).format;
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE1D, description.image_width = array.region.width;
  cl_int code = CL_SUCCESS;
  const temporary image{driver.clCreateImage(context, 0, &format, &description, nullptr, &code),
                        driver.clReleaseMemObject};
  const cltx::image_side<> line{
      .memory = image.get(), .type = CL_MEM_OBJECT_IMAGE1D, .region = {array.region.width}};
  const std::size_t start[3] = {}, region[] = {array.region.width, 1, 1};
  for (std::size_t i = 0; i < array.region.depth && code == CL_SUCCESS; ++i) {
    const std::size_t origin[] = {array.origin.x, array.origin.z + i, array.level};
    const auto hop = [&](bool with_array) {
      if (!with_array)
        return copy_packed(current, line, buffer, i * array.region.width * array.pixel_size, into_buffer);
      return current.enqueue([&](auto... events) {
        return into_buffer ? driver.clEnqueueCopyImage(current.queue, array.memory, line.memory, origin,
                                                       start, region, events...)
                           : driver.clEnqueueCopyImage(current.queue, line.memory, array.memory, start,
                                                       origin, region, events...);
      });
    };
    code = hop(into_buffer);
    if (code == CL_SUCCESS) code = hop(!into_buffer);
  }
  return code;
}

// A fill of a 3D image as copies of one filled slice.
cl_int fill_by_slices(command& current, cl_context context, const auto& fill) {
  const cltx::fill_pattern pixel = cltx::pack_color(fill.value);
  const std::size_t size = fill.region.width * fill.region.height;
  cl_int code = CL_SUCCESS;
  const temporary filled{driver.clCreateBuffer(context, 0, size, nullptr, &code), driver.clReleaseMemObject};
  if (!filled) return code;
  code = current.enqueue([&](auto... events) {
    return driver.clEnqueueFillBuffer(current.queue, filled.get(), pixel.data(), pixel.size(), 0, size,
                                      events...);
  });
  cltx::image_side<> slice = fill.destination;
  slice.region.depth = 1;
  for (std::size_t z = 0; z < fill.region.depth && code == CL_SUCCESS; ++z, ++slice.origin.z)
    code = copy_packed(current, slice, filled.get(), 0, false);
  return code;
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
