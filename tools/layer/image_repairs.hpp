// The repairs that are particular to images.
#pragma once

#include "memories.hpp"
#include "sides.hpp"

#include <algorithm>
#include <bit>

namespace layer {

// Between an image and packed pixels in a buffer; a read fills the buffer.
inline cl_int copy_packed(command& current, cltx::direction way, const image_side& image, cl_mem buffer,
                          std::size_t offset = 0) {
  const auto origin = api_origin(image);
  const auto region = api_region(image);
  return enqueue_step(current, [&](auto... tail) {
    if (way == cltx::direction::read)
      return driver.clEnqueueCopyImageToBuffer(current.queue.handle, image.memory, buffer, origin.data(),
                                               region.data(), offset, tail...);
    return driver.clEnqueueCopyBufferToImage(current.queue.handle, buffer, image.memory, offset,
                                             origin.data(), region.data(), tail...);
  });
}

inline cl_int copy_image(command& current, const image_side& source, const image_side& destination) {
  return enqueue_step(current, [&](auto... tail) {
    return driver.clEnqueueCopyImage(current.queue.handle, source.memory, destination.memory,
                                     api_origin(source).data(), api_origin(destination).data(),
                                     api_region(source).data(), tail...);
  });
}

inline bool is_beyond_first_1d_layer(const image_side& side) {
  return side.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && side.origin.z + side.region.depth > 1;
}

inline bool is_beyond_first_1d_layer(const buffer_side&) { return false; }

// copy_packed for a 1D array, one layer at a time through a plain 1D image.
inline cl_int copy_packed_layers(command& current, cltx::direction way, const image_side& array,
                                 cl_mem buffer) {
  const cl_image_format format = describe_image(array.memory).format;
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE1D;
  description.image_width = array.region.width;
  cl_int code = CL_SUCCESS;
  // The driver keeps a temporary until the commands that use it have run.
  const ref<cl_mem> image{
      driver, driver.clCreateImage(current.queue.context, 0, &format, &description, nullptr, &code)};
  const image_side line{.memory = image.get(), .type = CL_MEM_OBJECT_IMAGE1D, .region = {array.region.width}};
  image_side one_layer = array;
  one_layer.region.depth = 1;
  for (std::size_t i = 0; i < array.region.depth && code == CL_SUCCESS; ++i, ++one_layer.origin.z) {
    if (way == cltx::direction::read) code = copy_image(current, one_layer, line);
    if (code == CL_SUCCESS)
      code = copy_packed(current, way, line, buffer, i * array.region.width * array.pixel_size);
    if (code == CL_SUCCESS && way == cltx::direction::write) code = copy_image(current, line, one_layer);
  }
  return code;
}

// A fill of a 3D image as copies of a few filled slices.
cl_int fill_by_slices(command& current, const auto& fill) {
  constexpr std::size_t enough_for_one_copy = std::size_t{16} << 20;
  const cltx::fill_pattern pixel = cltx::pack_color(fill.value);
  const std::size_t slice_size = fill.region.width * fill.region.height;
  const std::size_t slices = std::clamp<std::size_t>(enough_for_one_copy / slice_size, 1, fill.region.depth);
  cl_int code = CL_SUCCESS;
  const ref<cl_mem> filled{
      driver, driver.clCreateBuffer(current.queue.context, 0, slices * slice_size, nullptr, &code)};
  if (!filled) return code;
  code = enqueue_step(current, [&](auto... tail) {
    return driver.clEnqueueFillBuffer(current.queue.handle, filled.get(), pixel.data(), pixel.size(), 0,
                                      slices * slice_size, tail...);
  });
  image_side part = fill.destination;
  for (std::size_t z = 0; z < fill.region.depth && code == CL_SUCCESS; z += slices, part.origin.z += slices) {
    part.region.depth = std::min(slices, fill.region.depth - z);
    code = copy_packed(current, cltx::direction::write, part, filled.get());
  }
  return code;
}

// NVIDIA demands host pitches that are multiples of a pixel and of a row; single rows need none.
cl_int transfer_rows(command& current, auto* function, const image_side& image, const cltx::host_side& host) {
  const auto origin = api_origin(image);
  const auto region = api_region(image);
  const std::size_t one_row[] = {region[0], 1, 1};
  for (std::size_t z = 0; z < region[2]; ++z) {
    for (std::size_t y = 0; y < region[1]; ++y) {
      const std::size_t at[] = {origin[0], origin[1] + y, origin[2] + z, origin[3]};
      void* const row = static_cast<std::byte*>(host.pointer) + host.at.advanced({0, y, z}).offset;
      const cl_int code = enqueue_step(current, [&](auto... tail) {
        return function(current.queue.handle, image.memory, CL_FALSE, at, one_row, 0, 0, row, tail...);
      });
      if (code != CL_SUCCESS) return code;
    }
  }
  return CL_SUCCESS;
}

inline cl_int copy_in_simpler_calls(command& current,
                                    const cltx::copy_command<image_side, cltx::host_side>& read) {
  return transfer_rows(current, driver.clEnqueueReadImage, read.source, read.destination);
}

inline cl_int copy_in_simpler_calls(command& current,
                                    const cltx::copy_command<cltx::host_side, image_side>& write) {
  return transfer_rows(current, driver.clEnqueueWriteImage, write.destination, write.source);
}

// A component that gives the right channel whether the driver rounds or truncates, and saturates or wraps: it
// is already in range, and a quarter of a step beyond the channel's value.
inline std::uint32_t unambiguous(std::uint32_t component, cltx::channel_encoding encoding, unsigned bits) {
  using enum cltx::channel_encoding;
  if (bits == 0 || encoding == srgb || encoding == half) return component;
  const std::int64_t value = cltx::encode_channel(component, encoding, bits);
  if (encoding != unorm && encoding != snorm) return static_cast<std::uint32_t>(value);
  const auto max = static_cast<double>((std::int64_t{1} << (encoding == snorm ? bits - 1 : bits)) - 1);
  const double nudged = (static_cast<double>(value) + (value < 0 ? -0.25 : 0.25)) / max;
  return std::bit_cast<std::uint32_t>(static_cast<float>(std::min(nudged, 1.0)));
}

cl_int fill_unambiguously(command& current, const auto& fill) {
  constexpr std::size_t alpha = 3;  // which is linear in an sRGB image too
  cltx::fill_color color = fill.value;
  const cltx::pixel_layout pixel = cltx::layout_of(color.format);
  for (std::size_t i = 0; i < std::size(color.components); ++i) {
    const bool is_linear = pixel.encoding == cltx::channel_encoding::srgb && i == alpha;
    color.components[i] =
        unambiguous(color.components[i], is_linear ? cltx::channel_encoding::unorm : pixel.encoding,
                    pixel.fields[i].bits);
  }
  return enqueue_step(current, [&](auto... tail) {
    return driver.clEnqueueFillImage(current.queue.handle, fill.destination.memory, color.components,
                                     api_origin(fill.destination).data(), api_region(fill.destination).data(),
                                     tail...);
  });
}

}  // namespace layer
