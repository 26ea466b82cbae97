// The definitions behind plan.h. Part of <cltx/c_definitions.hpp>.
#pragma once

#include <cltx/c/plan.h>
#include <cltx/color.hpp>
#include <cltx/command/sides.hpp>
#include <cltx/plan.hpp>
#include <cltx/rows.hpp>

CLTX_BEGIN_NAMESPACE
namespace c {

inline layout imported(cltx_layout side) { return {side.offset, {side.row_pitch, side.slice_pitch}}; }
inline cltx_layout exported_layout(layout side) { return {side.offset, side.pitch.row, side.pitch.slice}; }

inline cltx_layout stored_layout(const cltx_image_facts& image, const size_t* origin, const size_t* region) {
  return cltx_image_layout(image, origin, region, image.row_pitch, image.slice_pitch);
}

// `region` is in the image's pixels.
inline cltx_plan plan_pixels(const cltx_image_facts& image, const size_t* region, cltx_layout source,
                             cltx_layout destination) {
  size_t bytes[3];
  cltx_image_region(image, region, bytes);
  return cltx_plan_copy(bytes, source, destination);
}

}  // namespace c
CLTX_END_NAMESPACE

// NOLINTBEGIN(misc-definitions-in-headers): the point of this header

void cltx_resolve_pitches(const size_t* region, size_t* row_pitch, size_t* slice_pitch) {
  const auto [row, slice] =
      cltx::byte_pitch{*row_pitch, *slice_pitch}.resolved(cltx::byte_region::from(region));
  *row_pitch = row;
  *slice_pitch = slice;
}

size_t cltx_pixel_size(cl_image_format format) { return cltx::pixel_size(format); }

size_t cltx_pack_color(cl_image_format format, const void* color, void* pixel) {
  if (cltx::pixel_size(format) == 0) return 0;
  const cltx::fill_pattern packed = cltx::pack_color(cltx::fill_color::from(format, color));
  std::memcpy(pixel, packed.data(), packed.size());
  return packed.size();
}

cltx_layout cltx_rect_layout(const size_t* origin, const size_t* region, size_t row_pitch,
                             size_t slice_pitch) {
  return cltx::c::exported_layout(
      cltx::rect_arguments{origin, row_pitch, slice_pitch}.resolved(cltx::byte_region::from(region)));
}

void cltx_image_region(cltx_image_facts image, const size_t* region, size_t* bytes) {
  const cltx::byte_region extent = cltx::bytes_of(image, region);
  bytes[0] = extent.width;
  bytes[1] = extent.height;
  bytes[2] = extent.depth;
}

cltx_layout cltx_image_layout(cltx_image_facts image, const size_t* origin, const size_t* region,
                              size_t row_pitch, size_t slice_pitch) {
  return cltx::c::exported_layout(
      cltx::make_image_side(image.memory.id, image, origin, region).at({row_pitch, slice_pitch}));
}

cltx_layout cltx_image_host_layout(cltx_image_facts image, const size_t* region, size_t row_pitch,
                                   size_t slice_pitch) {
  const cltx::byte_region extent = cltx::bytes_of(image, region);
  return cltx::c::exported_layout(
      cltx::layout{0, cltx::axis_steps(image.memory.type, {row_pitch, slice_pitch}, extent)});
}

size_t cltx_span(const size_t* region, cltx_layout side) {
  return cltx::span_of(cltx::byte_region::from(region), cltx::c::imported(side).pitch).value();
}

cltx_plan cltx_plan_copy(const size_t* region, cltx_layout source, cltx_layout destination) {
  using cltx::c::exported_layout, cltx::c::imported;
  const cltx::copy_plan plan =
      cltx::plan_copy(cltx::byte_region::from(region), imported(source), imported(destination));
  return {{plan.region.width, plan.region.height, plan.region.depth},
          exported_layout(plan.source),
          exported_layout(plan.destination)};
}

cltx_plan cltx_plan_fill(const size_t* region, cltx_layout destination) {
  return cltx_plan_copy(region, destination, destination);
}

cltx_plan cltx_plan_read_image(cltx_image_facts image, const size_t* origin, const size_t* region,
                               size_t host_row_pitch, size_t host_slice_pitch) {
  const cltx_layout in_host = cltx_image_host_layout(image, region, host_row_pitch, host_slice_pitch);
  return cltx::c::plan_pixels(image, region, cltx::c::stored_layout(image, origin, region), in_host);
}

cltx_plan cltx_plan_write_image(cltx_image_facts image, const size_t* origin, const size_t* region,
                                size_t host_row_pitch, size_t host_slice_pitch) {
  const cltx_layout in_host = cltx_image_host_layout(image, region, host_row_pitch, host_slice_pitch);
  return cltx::c::plan_pixels(image, region, in_host, cltx::c::stored_layout(image, origin, region));
}

cltx_plan cltx_plan_copy_image(cltx_image_facts src, cltx_image_facts dst, const size_t* src_origin,
                               const size_t* dst_origin, const size_t* region) {
  return cltx::c::plan_pixels(src, region, cltx::c::stored_layout(src, src_origin, region),
                              cltx::c::stored_layout(dst, dst_origin, region));
}

cltx_plan cltx_plan_fill_image(cltx_image_facts image, const size_t* origin, const size_t* region) {
  return cltx_plan_copy_image(image, image, origin, origin, region);
}

void cltx_for_each_row(const cltx_plan* plan,
                       void (*visit)(void* user_data, size_t src_offset, size_t dst_offset, size_t size),
                       void* user_data) {
  using cltx::c::imported;
  const cltx::copy_plan rows{cltx::byte_region::from(plan->region), imported(plan->source),
                             imported(plan->destination)};
  cltx::for_each_row(rows, [=](size_t from, size_t to, size_t size) { visit(user_data, from, to, size); });
}

// NOLINTEND(misc-definitions-in-headers)
