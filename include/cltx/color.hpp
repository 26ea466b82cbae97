// Converts clEnqueueFillImage's colour to one pixel, by the rules of OpenCL C's write_image functions.
#pragma once

#include <cltx/format.hpp>
#include <cltx/plan.hpp>

#include <CL/cl_half.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

CLTX_BEGIN_NAMESPACE

// Four floats, ints or unsigned ints, as the format's channel type decides, in RGBA order.
struct fill_color {
  cl_image_format format = {};
  std::uint32_t components[4] = {};

  // A depth image's colour is a single float; reading four would overrun it.
  static fill_color from(cl_image_format format, const void* color) {
    fill_color copy{format};
    if (format.image_channel_order == CLTX_ORDER_DEPTH)
      std::memcpy(copy.components, color, sizeof(cl_float));
    else
      std::memcpy(copy.components, color, sizeof copy.components);
    return copy;
  }
};

namespace detail {

template <class T>
constexpr T saturate(T value, T low, T high) {
  return value < low ? low : value > high ? high : value;
}

// Ties go to even whatever the application's rounding mode, and NaN gives 0.
inline std::int64_t normalize(float value, std::int64_t low, std::int64_t high) {
  if (std::isnan(value)) return 0;
  const double scaled =
      saturate(value * static_cast<float>(high), static_cast<float>(low), static_cast<float>(high));
  const auto rounded = static_cast<std::int64_t>(std::floor(scaled + 0.5));
  return static_cast<double>(rounded) - scaled == 0.5 && rounded % 2 != 0 ? rounded - 1 : rounded;
}

inline std::int64_t encode_srgb(float value) {
  const double linear = std::isnan(value) ? 0.0 : saturate<double>(value, 0, 1);
  const double encoded = linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
  return std::lround(encoded * 255);
}

}  // namespace detail

// One component of a colour as the `bits` that its channel stores; negative for a signed channel below 0.
inline std::int64_t encode_channel(std::uint32_t component, channel_encoding encoding, unsigned bits) {
  const auto real = std::bit_cast<float>(component);
  const std::int64_t max = (std::int64_t{1} << bits) - 1, signed_max = max / 2;
  switch (encoding) {
    case channel_encoding::unorm: return detail::normalize(real, 0, max);
    case channel_encoding::snorm: return detail::normalize(real, -signed_max - 1, signed_max);
    case channel_encoding::srgb: return detail::encode_srgb(real);
    case channel_encoding::unsigned_int: return detail::saturate<std::int64_t>(component, 0, max);
    case channel_encoding::signed_int:
      return detail::saturate<std::int64_t>(static_cast<std::int32_t>(component), -signed_max - 1,
                                            signed_max);
    case channel_encoding::half: return cl_half_from_float(real, CL_HALF_RTE);
    case channel_encoding::single: break;
  }
  return component;
}

// The format must be one whose pixel_size is not 0. Padding bits are 0.
inline fill_pattern pack_color(const fill_color& color) {
  const pixel_layout pixel = layout_of(color.format);
  unsigned char packed[sizeof color.components] = {};
  for (std::size_t channel = 0; pixel.components[channel] != '\0'; ++channel) {
    if (pixel.components[channel] == 'x') continue;
    const int component = pixel.components[channel] - '0';
    const bool linear_alpha = pixel.encoding == channel_encoding::srgb && component == 3;
    const auto [shift, bits] = pixel.fields[component];
    const std::int64_t encoded = encode_channel(
        color.components[component], linear_alpha ? channel_encoding::unorm : pixel.encoding, bits);
    std::int64_t value = (encoded & ((std::int64_t{1} << bits) - 1)) << shift;
    unsigned char* const word = packed + (pixel.packed ? 0 : channel * pixel.word_size);
    for (std::size_t byte = 0; byte < pixel.word_size; ++byte, value >>= 8)
      word[std::endian::native == std::endian::little ? byte : pixel.word_size - 1 - byte] |=
          static_cast<unsigned char>(value);
  }
  return {packed, pixel.size()};
}

CLTX_END_NAMESPACE
