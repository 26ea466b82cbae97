// Origins, regions and pitches. Each carries its unit, so pixels cannot be passed where bytes are meant.
#pragma once

#include <cltx/checked.hpp>

#include <concepts>
#include <cstddef>

CLTX_BEGIN_NAMESPACE

// The unit of the first axis. The other two always count rows and slices.
struct bytes;
struct pixels;

template <class T>
concept unit = std::same_as<T, bytes> || std::same_as<T, pixels>;

template <unit Unit>
struct origin {
  std::size_t x = 0, y = 0, z = 0;

  static constexpr origin from(const std::size_t* xyz) { return {xyz[0], xyz[1], xyz[2]}; }
  friend constexpr bool operator==(const origin&, const origin&) = default;
};

template <unit Unit>
struct region {
  std::size_t width = 0, height = 1, depth = 1;

  static constexpr region from(const std::size_t* whd) { return {whd[0], whd[1], whd[2]}; }
  [[nodiscard]] constexpr bool empty() const { return width == 0 || height == 0 || depth == 0; }
  // Cannot overflow for a validated region, whose rows are disjoint and in range.
  [[nodiscard]] constexpr std::size_t volume() const { return width * height * depth; }
  friend constexpr bool operator==(const region&, const region&) = default;
};

template <unit Unit>
struct pitch {
  std::size_t row = 0, slice = 0;

  // Replaces each zero by OpenCL's default: rows back to back, then slices back to back.
  [[nodiscard]] constexpr pitch resolved(region<Unit> extent) const {
    const std::size_t resolved_row = row != 0 ? row : extent.width;
    return {resolved_row, slice != 0 ? slice : resolved_row * extent.height};
  }
  friend constexpr bool operator==(const pitch&, const pitch&) = default;
};

using byte_origin = origin<bytes>;
using byte_region = region<bytes>;
using byte_pitch = pitch<bytes>;
using pixel_origin = origin<pixels>;
using pixel_region = region<pixels>;

constexpr byte_origin in_bytes(pixel_origin at, std::size_t pixel_size) {
  return {at.x * pixel_size, at.y, at.z};
}
constexpr byte_region in_bytes(pixel_region extent, std::size_t pixel_size) {
  return {extent.width * pixel_size, extent.height, extent.depth};
}

// Validation computes with checked_size. What has been validated can use std::size_t. With no region to
// derive them from, the pitches must be resolved.
template <class Size = checked_size, unit Unit>
constexpr Size offset_of(origin<Unit> at, pitch<Unit> step) {
  return Size{at.z} * step.slice + Size{at.y} * step.row + at.x;
}

// Just past the last element of a non-empty region. Padding after the last row is not part of it.
template <unit Unit>
constexpr origin<Unit> end_of(region<Unit> extent) {
  return {extent.width, extent.height - 1, extent.depth - 1};
}

// From the first element of a region to just past its last. A pitch of 0 means packed.
template <unit Unit>
constexpr checked_size span_of(region<Unit> extent, pitch<Unit> step) {
  if (extent.empty()) return 0;
  if (step.row == 0) step.row = extent.width;
  if (step.slice == 0) step.slice = (checked_size{step.row} * extent.height).value();
  return offset_of(end_of(extent), step);
}

// Where a region's bytes lie in one piece of memory. A pitch of 0 means packed.
struct layout {
  std::size_t offset = 0;
  byte_pitch pitch = {};

  [[nodiscard]] constexpr layout resolved(byte_region extent) const {
    return {offset, pitch.resolved(extent)};
  }

  // The same rows, starting at a later byte of the region. The pitches must be resolved, or be a plan's.
  [[nodiscard]] constexpr layout advanced(byte_origin by) const {
    return {offset + offset_of<std::size_t>(by, pitch), pitch};
  }
  friend constexpr bool operator==(const layout&, const layout&) = default;
};

// One side of a rect command, as the application gave it: either pitch may be 0.
struct rect_arguments {
  const std::size_t* origin = nullptr;
  std::size_t row_pitch = 0, slice_pitch = 0;

  // The arguments must be valid for `extent`.
  [[nodiscard]] constexpr layout resolved(byte_region extent) const {
    return layout{0, byte_pitch{row_pitch, slice_pitch}.resolved(extent)}.advanced(byte_origin::from(origin));
  }
};

CLTX_END_NAMESPACE
