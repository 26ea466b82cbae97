// How an image format lays out one pixel.
#pragma once

#include <cltx/opencl.h>
#include <cltx/compiler.hpp>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE

enum class channel_encoding : std::uint8_t { unorm, snorm, srgb, unsigned_int, signed_int, half, single };

struct bit_field {
  std::uint8_t shift = 0, bits = 0;
};

struct pixel_layout {
  const char* components = "";  // in memory order: '0' to '3' index an RGBA colour, and 'x' is padding
  channel_encoding encoding = {};
  std::uint8_t word_size = 0;
  bool packed = false;       // all channels share one word; otherwise each has its own
  bit_field fields[4] = {};  // where each component lies in its word

  // 0 for a format that cltx does not know.
  [[nodiscard]] constexpr std::size_t size() const {
    std::size_t channels = 0;
    while (components[channels] != '\0') ++channels;
    return packed ? word_size : word_size * channels;
  }
};

namespace detail {

// Out of line, or layout_of would have a copy for each channel type.
CLTX_OUTLINE constexpr const char* components_of(cl_channel_order order) {
  switch (order) {
    case CL_R:
    case CL_LUMINANCE:
    case CL_INTENSITY:
    case CLTX_ORDER_DEPTH: return "0";
    case CL_A: return "3";
    case CL_Rx: return "0x";
    case CL_RG: return "01";
    case CL_RA: return "03";
    case CL_RGx: return "01x";
    case CL_RGB:
    case CLTX_ORDER_SRGB: return "012";
    case CL_RGBx:
    case CLTX_ORDER_SRGBX: return "012x";
    case CL_RGBA:
    case CLTX_ORDER_SRGBA: return "0123";
    case CL_BGRA:
    case CLTX_ORDER_SBGRA: return "2103";
    case CL_ARGB: return "3012";
    case CLTX_ORDER_ABGR: return "3210";
    default: return "";
  }
}

constexpr bool is_srgb(cl_channel_order order) {
  return order >= CLTX_ORDER_SRGB && order <= CLTX_ORDER_SBGRA;
}

// One word for each channel, with the value in its top `bits`.
constexpr pixel_layout word_per_channel(cl_channel_order order, channel_encoding encoding,
                                        std::uint8_t word_size, std::uint8_t bits) {
  if (is_srgb(order)) {
    if (encoding != channel_encoding::unorm || bits != 8) return {};
    encoding = channel_encoding::srgb;
  }
  const bit_field top{static_cast<std::uint8_t>(8 * word_size - bits), bits};
  return {.components = components_of(order),
          .encoding = encoding,
          .word_size = word_size,
          .fields = {top, top, top, top}};
}

// All channels in one word; `fields` is in RGBA order.
constexpr pixel_layout one_word(std::uint8_t word_size, const bit_field (&fields)[4]) {
  const bool has_alpha = fields[3].bits != 0;
  return {.components = has_alpha ? "0123" : "012",
          .encoding = channel_encoding::unorm,
          .word_size = word_size,
          .packed = true,
          .fields = {fields[0], fields[1], fields[2], fields[3]}};
}

// A packed channel type goes with only one order, or its padded twin.
constexpr bool order_suits_type(cl_image_format format) {
  const cl_channel_order order = format.image_channel_order;
  switch (format.image_channel_data_type) {
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
    case CL_UNORM_INT_101010: return order == CL_RGB || order == CL_RGBx;
    case CLTX_UNORM_INT_101010_2: return order == CL_RGBA;
    case CLTX_UNORM_INT_2_101010: return order == CLTX_ORDER_ABGR;
    default: return true;
  }
}

}  // namespace detail

constexpr pixel_layout layout_of(cl_image_format format) {
  using detail::one_word, detail::word_per_channel;
  using enum channel_encoding;
  if (!detail::order_suits_type(format)) return {};
  const cl_channel_order order = format.image_channel_order;
  switch (format.image_channel_data_type) {
    case CL_UNORM_INT8: return word_per_channel(order, unorm, 1, 8);
    case CL_UNORM_INT16: return word_per_channel(order, unorm, 2, 16);
    case CL_SNORM_INT8: return word_per_channel(order, snorm, 1, 8);
    case CL_SNORM_INT16: return word_per_channel(order, snorm, 2, 16);
    case CL_UNSIGNED_INT8: return word_per_channel(order, unsigned_int, 1, 8);
    case CL_UNSIGNED_INT16: return word_per_channel(order, unsigned_int, 2, 16);
    case CL_UNSIGNED_INT32: return word_per_channel(order, unsigned_int, 4, 32);
    case CL_SIGNED_INT8: return word_per_channel(order, signed_int, 1, 8);
    case CL_SIGNED_INT16: return word_per_channel(order, signed_int, 2, 16);
    case CL_SIGNED_INT32: return word_per_channel(order, signed_int, 4, 32);
    case CL_HALF_FLOAT: return word_per_channel(order, half, 2, 16);
    case CL_FLOAT: return word_per_channel(order, single, 4, 32);
    case CLTX_UNORM_INT10X6: return word_per_channel(order, unorm, 2, 10);
    case CLTX_UNORM_INT12X4: return word_per_channel(order, unorm, 2, 12);
    case CLTX_UNORM_INT14X2: return word_per_channel(order, unorm, 2, 14);
    case CLTX_UNSIGNED_INT10X6: return word_per_channel(order, unsigned_int, 2, 10);
    case CLTX_UNSIGNED_INT12X4: return word_per_channel(order, unsigned_int, 2, 12);
    case CLTX_UNSIGNED_INT14X2: return word_per_channel(order, unsigned_int, 2, 14);
    case CL_UNORM_SHORT_565: return one_word(2, {{11, 5}, {5, 6}, {0, 5}});
    case CL_UNORM_SHORT_555: return one_word(2, {{10, 5}, {5, 5}, {0, 5}});
    case CL_UNORM_INT_101010: return one_word(4, {{20, 10}, {10, 10}, {0, 10}});
    case CLTX_UNORM_INT_101010_2: return one_word(4, {{22, 10}, {12, 10}, {2, 10}, {0, 2}});
    case CLTX_UNORM_INT_2_101010: return one_word(4, {{0, 10}, {10, 10}, {20, 10}, {30, 2}});
    default: return {};
  }
}

// The fewest pixels of a row that have bytes to themselves.
struct pixel_block {
  std::size_t pixels = 0, bytes = 0;
};

// They share the low bits in RAW, and the colour in YUV.
CLTX_INLINE constexpr bool pixels_share_bytes(cl_image_format format) {
  const auto [order, type] = format;
  return type == CLTX_UNSIGNED_INT_RAW10 || type == CLTX_UNSIGNED_INT_RAW12 ||
         (order >= CLTX_ORDER_YUYV && order <= CLTX_ORDER_VYUY);
}

// In bytes; 0 for a format that cltx does not know, or whose pixels share bytes.
CLTX_OUTLINE constexpr std::size_t pixel_size(cl_image_format format) { return layout_of(format).size(); }

// It has 0 bytes for a format that cltx does not know.
CLTX_OUTLINE constexpr pixel_block block_of_format(cl_image_format format) {
  if (!pixels_share_bytes(format)) return {1, pixel_size(format)};
  if (format.image_channel_data_type == CLTX_UNSIGNED_INT_RAW10) return {4, 5};
  if (format.image_channel_data_type == CLTX_UNSIGNED_INT_RAW12) return {2, 3};
  return {2, 4};  // packed YUV
}

CLTX_END_NAMESPACE
