// Converts clEnqueueFillImage's colour to one pixel, by the rules of OpenCL C's write_image functions.
#pragma once

#include <cltx/format.hpp>
#include <cltx/plan.hpp>

#include <CL/cl_half.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

// GCC and Clang know the two functions needed, and <cmath> takes as long to parse as the validators.
#if !defined(__GNUC__)
#include <cmath>
#endif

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

#if defined(__GNUC__)
inline double power(double base, double exponent) { return __builtin_pow(base, exponent); }
inline long nearest_long(double value) { return __builtin_lround(value); }
#else
inline double power(double base, double exponent) { return std::pow(base, exponent); }
inline long nearest_long(double value) { return std::lround(value); }
#endif

inline bool is_nan(float value) {
  constexpr std::uint32_t magnitude = 0x7FFFFFFF, infinity = 0x7F800000;
  return (std::bit_cast<std::uint32_t>(value) & magnitude) > infinity;
}

template <class T>
constexpr T saturate(T value, T low, T high) {
  if (value < low) return low;
  return value > high ? high : value;
}

// The nearest float, with ties to even. A cast would follow the application's rounding mode.
inline double nearest_float(double exact) {
  constexpr int dropped_bits = std::numeric_limits<double>::digits - std::numeric_limits<float>::digits;
  constexpr std::uint64_t last_place = std::uint64_t{1} << dropped_bits;
  const auto bits = std::bit_cast<std::uint64_t>(exact);
  const std::uint64_t odd = (bits >> dropped_bits) & 1;
  return std::bit_cast<double>((bits + last_place / 2 - 1 + odd) & ~(last_place - 1));
}

// OpenCL C scales in single precision, then rounds to even; NaN gives 0. Near a tie every step here is exact
// in a double, so the application's rounding mode plays no part.
inline std::int64_t normalize(float value, std::int64_t low, std::int64_t high) {
  if (is_nan(value)) return 0;
  const double product = nearest_float(static_cast<double>(value) * static_cast<double>(high));
  const double scaled = saturate(product, static_cast<double>(low), static_cast<double>(high));
  const double above_low = scaled - static_cast<double>(low) + 0.5;  // positive, so that the cast rounds down
  const std::int64_t rounded_up = low + static_cast<std::int64_t>(above_low);
  const bool tie = static_cast<double>(rounded_up) - scaled == 0.5;
  return tie && rounded_up % 2 != 0 ? rounded_up - 1 : rounded_up;
}

// The transfer function of sRGB, with the constants that OpenCL C gives.
inline std::int64_t encode_srgb(float value) {
  const double linear = is_nan(value) ? 0.0 : saturate<double>(value, 0, 1);
  const double encoded = linear < 0.0031308 ? 12.92 * linear : 1.055 * power(linear, 1 / 2.4) - 0.055;
  return nearest_long(encoded * 255);
}

// Sets the bits of `field` in a word of the host's byte order.
inline void merge_into_word(unsigned char* word, std::size_t size, std::int64_t field) {
  for (std::size_t byte = 0; byte < size; ++byte) {
    const std::size_t place = std::endian::native == std::endian::little ? byte : size - 1 - byte;
    word[place] |= static_cast<unsigned char>(field >> (8 * byte));
  }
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
    const std::int64_t field = (encoded & ((std::int64_t{1} << bits) - 1)) << shift;
    const std::size_t word = pixel.packed ? 0 : channel;
    detail::merge_into_word(packed + word * pixel.word_size, pixel.word_size, field);
  }
  return {packed, pixel.size()};
}

CLTX_END_NAMESPACE
