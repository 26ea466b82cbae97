// The image formats that the checker uses, and the pixel that a fill colour becomes in each.
#pragma once

#include <CL/cl.h>

#include <array>
#include <cstdint>
#include <vector>

namespace checker {

enum class pixel_format {
  rgba_uint8,
  r_uint8,
  rgba_uint16,
  rgba_uint32,
  rgba_int8,
  rgba_int16,
  rgba_unorm8,
  bgra_unorm8,
  rgba_unorm16,
  rgba_float,
};
inline constexpr std::size_t format_count = 10;

enum class encoding { unsigned_integer, signed_integer, normalised, floating };

struct pixel_layout {
  cl_image_format format;
  const char* spelling;  // in C
  encoding holds;
  std::size_t channels, channel_size;

  [[nodiscard]] std::size_t pixel_size() const { return channels * channel_size; }
};

const pixel_layout& layout_of(pixel_format format);

using fill_color = std::array<std::uint32_t, 4>;  // the bits of four floats or integers

struct packed_color {
  std::vector<std::uint8_t> pixel;
  bool is_exact = true;  // it is the same however a runtime rounds, and whether or not it saturates
};

packed_color pack(const fill_color& color, pixel_format format);

// A colour that packs exactly, with these values in its channels.
fill_color exact_color(const std::array<std::uint8_t, 4>& values, pixel_format format);

}  // namespace checker
