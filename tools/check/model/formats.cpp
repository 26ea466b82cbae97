#include "formats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace checker {

namespace {

double largest_value(const pixel_layout& layout) {
  return std::ldexp(1.0, static_cast<int>(8 * layout.channel_size)) - 1;
}

// By the rules of write_image in OpenCL C: saturate, and round to nearest even.
std::int64_t convert(std::uint32_t component, const pixel_layout& layout, bool& is_exact) {
  double value = component, least = 0, most = largest_value(layout);
  if (layout.holds == encoding::signed_integer) {
    value = static_cast<std::int32_t>(component);
    most = std::floor(most / 2);
    least = -most - 1;
  } else if (layout.holds == encoding::normalised) {
    value = std::bit_cast<float>(component) * most;
  }
  const double channel = std::isnan(value) ? 0 : std::nearbyint(std::clamp(value, least, most));
  is_exact = is_exact && channel == std::floor(value);
  return static_cast<std::int64_t>(channel);
}

}  // namespace

const pixel_layout& layout_of(pixel_format format) {
  using enum encoding;
  static constexpr pixel_layout table[format_count] = {
      {{CL_RGBA, CL_UNSIGNED_INT8}, "CL_RGBA, CL_UNSIGNED_INT8", unsigned_integer, 4, 1},
      {{CL_R, CL_UNSIGNED_INT8}, "CL_R, CL_UNSIGNED_INT8", unsigned_integer, 1, 1},
      {{CL_RGBA, CL_UNSIGNED_INT16}, "CL_RGBA, CL_UNSIGNED_INT16", unsigned_integer, 4, 2},
      {{CL_RGBA, CL_UNSIGNED_INT32}, "CL_RGBA, CL_UNSIGNED_INT32", unsigned_integer, 4, 4},
      {{CL_RGBA, CL_SIGNED_INT8}, "CL_RGBA, CL_SIGNED_INT8", signed_integer, 4, 1},
      {{CL_RGBA, CL_SIGNED_INT16}, "CL_RGBA, CL_SIGNED_INT16", signed_integer, 4, 2},
      {{CL_RGBA, CL_UNORM_INT8}, "CL_RGBA, CL_UNORM_INT8", normalised, 4, 1},
      {{CL_BGRA, CL_UNORM_INT8}, "CL_BGRA, CL_UNORM_INT8", normalised, 4, 1},
      {{CL_RGBA, CL_UNORM_INT16}, "CL_RGBA, CL_UNORM_INT16", normalised, 4, 2},
      {{CL_RGBA, CL_FLOAT}, "CL_RGBA, CL_FLOAT", floating, 4, 4},
  };
  return table[static_cast<std::size_t>(format)];
}

packed_color pack(const fill_color& color, pixel_format format) {
  const pixel_layout& layout = layout_of(format);
  fill_color ordered = color;
  if (layout.format.image_channel_order == CL_BGRA) std::swap(ordered[0], ordered[2]);
  packed_color packed;
  for (std::size_t channel = 0; channel < layout.channels; ++channel) {
    const std::int64_t bits = convert(ordered[channel], layout, packed.is_exact);
    for (std::size_t byte = 0; byte < layout.channel_size; ++byte) {
      const bool little = std::endian::native == std::endian::little;
      const std::size_t place = little ? byte : layout.channel_size - 1 - byte;
      packed.pixel.push_back(static_cast<std::uint8_t>(bits >> (8 * place)));
    }
  }
  return packed;
}

fill_color exact_color(const std::array<std::uint8_t, 4>& values, pixel_format format) {
  const pixel_layout& layout = layout_of(format);
  fill_color color{};
  for (std::size_t i = 0; i < color.size(); ++i) {
    // A quarter of a step beyond the value is the value, whether rounded or truncated.
    const auto fraction = static_cast<float>(std::min(1.0, (values[i] + 0.25) / largest_value(layout)));
    switch (layout.holds) {
      case encoding::unsigned_integer: color[i] = values[i]; break;
      case encoding::signed_integer: color[i] = static_cast<std::uint32_t>(values[i] + INT8_MIN); break;
      case encoding::normalised: color[i] = std::bit_cast<std::uint32_t>(fraction); break;
      case encoding::floating: color[i] = std::bit_cast<std::uint32_t>(static_cast<float>(values[i])); break;
    }
  }
  return color;
}

}  // namespace checker
