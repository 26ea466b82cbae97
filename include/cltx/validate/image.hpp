// One validator for each image command. Only the aliasing rules use an image's pitches, so it may be opaque.
#pragma once

#include <cltx/format.hpp>
#include <cltx/validate/groups.hpp>

#include <cstddef>

#include <cltx/validate/check_begin.hpp>

CLTX_BEGIN_NAMESPACE

namespace check {

CLTX_OUTLINE constexpr violation image_rule_by_rule(const queue_like auto& queue,
                                                    const image_like auto& image, const char* name) {
  const cl_image_format format = image.format;
  const auto [order, type] = format;
  CLTX_CHECK(is_valid(image.memory, name));
  CLTX_CHECK(is_image(image.memory, name));
  CLTX_CHECK_GROUP(reachable(queue, image.memory, name));
  CLTX_CHECK(require<rule::image_no_device_support>(queue.images, "command_queue"));
  if (image.size_unsupported) {
    const pixel_region extent = extent_of(image);
    CLTX_CHECK(broken<rule::image_size_unsupported>(name, extent.width, extent.height, extent.depth));
  }
  CLTX_CHECK(require<rule::image_format_unsupported>(!image.format_unsupported, name, order, type));
  CLTX_CHECK(require<rule::image_kernel_only>(order != CLTX_ORDER_DEPTH_STENCIL && image.samples == 0, name));
  return has_fact(image.pixel_size != 0 || block_of(image).bytes != 0, "image_facts::pixel_size");
}

// The usual valid image is decided at once, so that no shim holds a copy of every refusal.
CLTX_INLINE constexpr violation usable_image(const queue_like auto& queue, const image_like auto& image,
                                             const char* name) {
  const bool is_supported = queue.images && !image.size_unsupported && !image.format_unsupported;
  const bool has_plain_pixels = image.pixel_size != 0 && image.samples == 0 &&
                                image.format.image_channel_order != CLTX_ORDER_DEPTH_STENCIL;
  if (axis_count(detail::type_of(image.memory)) != 0 && is_plainly_reachable(queue, image.memory) &&
      is_supported && has_plain_pixels) [[likely]]
    return {};
  return image_rule_by_rule(queue, image, name);
}

CLTX_INLINE constexpr violation has_level(const image_like auto& image, std::size_t level, const char* name) {
  const std::size_t last = image.mip_levels > 1 ? detail::to_size(image.mip_levels) - 1 : 0;
  return require<rule::image_mip_level>(level <= last, name, level, last);
}

CLTX_OUTLINE constexpr violation region_axis_by_axis(const queue_like auto& queue,
                                                     const image_like auto& image, const std::size_t* origin,
                                                     const std::size_t* region, const char* name) {
  CLTX_CHECK(not_null(origin, name));
  CLTX_CHECK(region_not_empty(region));
  const std::size_t axes = axis_count(detail::type_of(image.memory)), level = mip_level(image, origin);
  CLTX_CHECK(has_level(image, level, name));
  const pixel_region extent = extent_of(image, level);
  CLTX_CHECK(has_fact(!extent.empty(), "image_facts::width, height, depth or layers"));
  const std::size_t sizes[] = {extent.width, extent.height, extent.depth};
  for (std::size_t i = 0; i < 3; ++i) {
    if (i < axes) {
      const bool fits = (checked_size{origin[i]} + region[i]).at_most(sizes[i]);
      CLTX_CHECK(require<rule::image_out_of_bounds>(fits, name, i, origin[i], region[i], sizes[i]));
    } else {
      const bool holds_level = i == axes && level != 0;
      CLTX_CHECK(require<rule::image_unused_origin>(origin[i] == 0 || holds_level, name, i, origin[i]));
      CLTX_CHECK(require<rule::image_unused_region>(region[i] == 1, "region", i, region[i]));
    }
  }
  if (!pixels_share_bytes(image.format)) [[likely]]
    return {};
  const std::size_t block = block_of_format(image.format).pixels;
  CLTX_CHECK(require<rule::image_partial_block>(origin[0] % block == 0 && region[0] % block == 0, name,
                                                origin[0], region[0], block));
  return {};
}

// The usual valid call, decided at once. An axis that the type lacks has one element.
CLTX_INLINE constexpr bool is_plainly_inside(const image_like auto& image, const std::size_t* origin,
                                             const std::size_t* region) {
  if (origin == nullptr || region == nullptr || image.mip_levels > 1 || pixels_share_bytes(image.format))
    return false;
  const auto fits = [=](std::size_t axis, std::size_t size) {
    return origin[axis] < size && region[axis] != 0 && region[axis] <= size - origin[axis];
  };
  const pixel_region extent = extent_of(image);
  return fits(0, extent.width) && fits(1, extent.height) && fits(2, extent.depth);
}

CLTX_INLINE constexpr violation region_in_image(const queue_like auto& queue, const image_like auto& image,
                                                const std::size_t* origin, const std::size_t* region,
                                                const char* name) {
  if (is_plainly_inside(image, origin, region)) [[likely]]
    return {};
  return region_axis_by_axis(queue, image, origin, region, name);
}

constexpr violation not_own_buffer(const image_like auto& image, const placed auto& buffer,
                                   const char* name) {
  const bool made_from_it = identity(image.buffer) != 0 && identity(image.buffer) == identity(buffer.id);
  const bool one_row = detail::type_of(image.memory) == CL_MEM_OBJECT_IMAGE1D_BUFFER;
  return require<rule::image_own_buffer>(!(made_from_it && one_row), name);
}

CLTX_INLINE constexpr violation same_format(cl_image_format source, cl_image_format destination) {
  const auto [order, type] = source;
  return require<rule::image_format_mismatch>(
      order == destination.image_channel_order && type == destination.image_channel_data_type, "dst_image",
      order, type, destination.image_channel_order, destination.image_channel_data_type);
}

}  // namespace check

// clEnqueueReadImage and clEnqueueWriteImage.
constexpr violation validate_read_write_image(const queue_like auto& queue, direction way,
                                              const image_like auto& image, const std::size_t* origin,
                                              const std::size_t* region, byte_pitch host_pitch,
                                              const void* ptr) {
  const char* const row_name = way == direction::read ? "row_pitch" : "input_row_pitch";
  const char* const slice_name = way == direction::read ? "slice_pitch" : "input_slice_pitch";
  CLTX_CHECK_GROUP(check::usable_image(queue, image, "image"));
  CLTX_CHECK_GROUP(check::host_access(queue, image.memory, way, "image"));
  CLTX_CHECK(check::not_null(ptr, "ptr"));
  CLTX_CHECK_GROUP(check::region_in_image(queue, image, origin, region, "origin"));
  const cl_mem_object_type type = detail::type_of(image.memory);
  const byte_region extent = bytes_of(image, region);
  CLTX_CHECK(check::row_fits(host_pitch.row, extent.width, row_name));
  if (has_slices(type)) {
    const std::size_t height = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : extent.height;
    CLTX_CHECK(check::slice_fits(host_pitch.slice, host_pitch.resolved(extent).row, height, slice_name));
  } else {
    CLTX_CHECK(require<rule::image_unused_slice_pitch>(host_pitch.slice == 0, slice_name, host_pitch.slice));
  }
  return check::addressable(ptr, span_of(extent, axis_steps(type, host_pitch, extent)), "ptr");
}

constexpr violation validate_copy_image(const queue_like auto& queue, const image_like auto& source,
                                        const image_like auto& destination, const std::size_t* src_origin,
                                        const std::size_t* dst_origin, const std::size_t* region) {
  CLTX_CHECK(check::is_valid(source.memory, "src_image"));
  CLTX_CHECK(check::is_valid(destination.memory, "dst_image"));
  CLTX_CHECK_GROUP(check::usable_image(queue, source, "src_image"));
  CLTX_CHECK_GROUP(check::usable_image(queue, destination, "dst_image"));
  CLTX_CHECK(check::is_mutable(destination.memory, "dst_image"));
  CLTX_CHECK(check::same_format(source.format, destination.format));
  CLTX_CHECK_GROUP(check::region_in_image(queue, source, src_origin, region, "src_origin"));
  CLTX_CHECK_GROUP(check::region_in_image(queue, destination, dst_origin, region, "dst_origin"));
  if (storage_of(source.memory) != storage_of(destination.memory)) return {};
  const auto extent = pixel_region::from(region);
  return check::apart(queue, source.memory, image_range(source, src_origin, extent), destination.memory,
                      image_range(destination, dst_origin, extent), "dst_image");
}

// clEnqueueCopyImageToBuffer, which reads the image, and clEnqueueCopyBufferToImage, which writes it.
constexpr violation validate_copy_image_buffer(const queue_like auto& queue, direction way,
                                               const image_like auto& image, const memory_like auto& buffer,
                                               const std::size_t* origin, const std::size_t* region,
                                               std::size_t offset) {
  const bool to_buffer = way == direction::read;
  const char* const image_name = to_buffer ? "src_image" : "dst_image";
  const char* const buffer_name = to_buffer ? "dst_buffer" : "src_buffer";
  CLTX_CHECK(check::is_valid(buffer, buffer_name));
  CLTX_CHECK_GROUP(check::usable_image(queue, image, image_name));
  CLTX_CHECK_GROUP(check::usable_buffer(queue, buffer, buffer_name));
  CLTX_CHECK(check::not_own_buffer(image, buffer, buffer_name));
  if (to_buffer) CLTX_CHECK(check::is_mutable(buffer, buffer_name));
  if (!to_buffer) CLTX_CHECK(check::is_mutable(image.memory, image_name));
  CLTX_CHECK_GROUP(
      check::region_in_image(queue, image, origin, region, to_buffer ? "src_origin" : "dst_origin"));
  const checked_size size = checked_size{bytes_of(image, region).width} * region[1] * region[2];
  CLTX_CHECK(check::in_bounds(buffer, offset, size, buffer_name));
  if (storage_of(image.memory) != storage_of(buffer)) return {};
  const storage_range in_image = image_range(image, origin, pixel_region::from(region));
  const storage_range in_buffer = buffer_range(buffer, {offset}, {size.value()});
  if (to_buffer) return check::apart(queue, image.memory, in_image, buffer, in_buffer, buffer_name);
  return check::apart(queue, buffer, in_buffer, image.memory, in_image, image_name);
}

constexpr violation validate_fill_image(const queue_like auto& queue, const image_like auto& image,
                                        const void* fill_color, const std::size_t* origin,
                                        const std::size_t* region) {
  const cl_image_format format = image.format;
  CLTX_CHECK_GROUP(check::usable_image(queue, image, "image"));
  CLTX_CHECK(check::is_mutable(image.memory, "image"));
  CLTX_CHECK(check::not_null(fill_color, "fill_color"));
  CLTX_CHECK(require<rule::fill_unknown_format>(pixel_size(format) == block_of(image).bytes, "image",
                                                format.image_channel_order, format.image_channel_data_type));
  return check::region_in_image(queue, image, origin, region, "origin");
}

constexpr violation validate_map_image(const queue_like auto& queue, const image_like auto& image,
                                       cl_map_flags flags, const std::size_t* origin,
                                       const std::size_t* region, const std::size_t* row_pitch,
                                       const std::size_t* slice_pitch) {
  CLTX_CHECK_GROUP(check::usable_image(queue, image, "image"));
  // Before the pitch pointers: the conformance suite passes none and expects the access error.
  CLTX_CHECK_GROUP(check::map_access(queue, image.memory, flags, "image"));
  CLTX_CHECK(check::not_null(row_pitch, "image_row_pitch"));
  if (has_slices(detail::type_of(image.memory)))
    CLTX_CHECK(check::not_null(slice_pitch, "image_slice_pitch"));
  return check::region_in_image(queue, image, origin, region, "origin");
}

CLTX_END_NAMESPACE

#include <cltx/validate/check_end.hpp>
