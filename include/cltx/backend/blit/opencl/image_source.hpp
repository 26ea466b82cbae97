// The image kernels, in OpenCL C 1.2. A kernel sees a pixel only as converted channels, so each conversion is
// undone to get at its bits.
#pragma once

#include <cltx/version.h>

#include <array>

CLTX_BEGIN_NAMESPACE
namespace blit {

enum class image_kernel { copy_2d, pack_2d, unpack_2d, fill_3d };

inline constexpr std::array image_kernel_names{"copy_2d", "pack_2d", "unpack_2d", "fill_3d"};

inline constexpr const char* image_source = R"CL(
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

// The members of cltx::blit::image_format_argument, and the values of its conversion.
#define CONVERSION format.s0
#define CHANNEL_SIZE format.s1
#define PIXEL_SIZE format.s2
#define SWAPS_RED_AND_BLUE format.s3
enum { UNORM, UNSIGNED, SIGNED, FLOAT };

#define UNORM_MAX (CHANNEL_SIZE == 1 ? 255.0f : 65535.0f)

// A lane takes four rows, all of which it reads before it writes one.
#define ROWS 4
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1) * ROWS + i)
#define FOR_EACH_ROW _Pragma("unroll") for (int i = 0; i < ROWS; ++i) if (X < size.x && Y < size.y)
#define PACKED_PIXEL (buffer + offset + ((ulong)Y * size.x + X) * PIXEL_SIZE)

// Each channel's bits are in the low end of its word. A signed one is extended.
#define READ_CHANNELS(held, image, at)                                                                   \
  switch (CONVERSION) {                                                                                  \
    case UNORM: FOR_EACH_ROW held[i] = convert_uint4_sat_rte(read_imagef(image, at) * UNORM_MAX); break; \
    case UNSIGNED: FOR_EACH_ROW held[i] = read_imageui(image, at); break;                                \
    case SIGNED: FOR_EACH_ROW held[i] = as_uint4(read_imagei(image, at)); break;                         \
    default: FOR_EACH_ROW held[i] = as_uint4(read_imagef(image, at));                                    \
  }

#define WRITE_CHANNELS(image, at, channels)                                                    \
  switch (CONVERSION) {                                                                        \
    case UNORM: write_imagef(image, at, convert_float4(channels) * (1.0f / UNORM_MAX)); break; \
    case UNSIGNED: write_imageui(image, at, channels); break;                                  \
    case SIGNED: write_imagei(image, at, as_int4(channels)); break;                            \
    default: write_imagef(image, at, as_float4(channels));                                     \
  }

// A pixel's bytes are in the low end of a uint4.
uint4 pixel_of(uint4 channels, uint4 format) {
  if (SWAPS_RED_AND_BLUE) channels = channels.zyxw;
  if (CHANNEL_SIZE == 1) return (uint4)(as_uint(convert_uchar4(channels & 0xFF)), 0, 0, 0);
  if (CHANNEL_SIZE == 2) return (uint4)(as_uint2(convert_ushort4(channels & 0xFFFF)), 0, 0);
  return channels;
}

uint4 channels_of(uint4 pixel, uint4 format) {
  uint4 channels = pixel;
  if (CHANNEL_SIZE == 1) channels = convert_uint4(as_uchar4(pixel.x));
  if (CHANNEL_SIZE == 2) channels = convert_uint4(as_ushort4(pixel.xy));
  const uint unused_bits = 32 - 8 * CHANNEL_SIZE;
  if (CONVERSION == SIGNED) channels = as_uint4(as_int4(channels << unused_bits) >> unused_bits);
  return SWAPS_RED_AND_BLUE ? channels.zyxw : channels;
}

uint4 load_pixel(__global const uchar* from, uint4 format) {
  switch (PIXEL_SIZE) {
    case 1: return (uint4)(*from, 0, 0, 0);
    case 2: return (uint4)(*(__global const ushort*)from, 0, 0, 0);
    case 4: return (uint4)(*(__global const uint*)from, 0, 0, 0);
    case 8: return (uint4)(*(__global const uint2*)from, 0, 0);
    default: return *(__global const uint4*)from;
  }
}

void store_pixel(__global uchar* to, uint4 pixel, uint4 format) {
  switch (PIXEL_SIZE) {
    case 1: *to = (uchar)pixel.x; break;
    case 2: *(__global ushort*)to = (ushort)pixel.x; break;
    case 4: *(__global uint*)to = pixel.x; break;
    case 8: *(__global uint2*)to = pixel.xy; break;
    default: *(__global uint4*)to = pixel;
  }
}

__kernel void copy_2d(uint4 format, int4 size, __read_only image2d_t src, int4 from, __write_only image2d_t dst,
                      int4 to) {
  uint4 held[ROWS];
  READ_CHANNELS(held, src, from.xy + (int2)(X, Y))
  FOR_EACH_ROW WRITE_CHANNELS(dst, to.xy + (int2)(X, Y), held[i])
}

__kernel void pack_2d(uint4 format, int4 size, __read_only image2d_t image, int4 at, __global uchar* buffer,
                      ulong offset) {
  uint4 held[ROWS];
  READ_CHANNELS(held, image, at.xy + (int2)(X, Y))
  FOR_EACH_ROW store_pixel(PACKED_PIXEL, pixel_of(held[i], format), format);
}

__kernel void unpack_2d(uint4 format, int4 size, __write_only image2d_t image, int4 at,
                        __global const uchar* buffer, ulong offset) {
  uint4 held[ROWS];
  FOR_EACH_ROW held[i] = load_pixel(PACKED_PIXEL, format);
  FOR_EACH_ROW WRITE_CHANNELS(image, at.xy + (int2)(X, Y), channels_of(held[i], format))
}

__kernel void fill_3d(uint4 format, int4 size, __write_only image3d_t image, int4 at, uint4 pixel) {
  const uint4 channels = channels_of(pixel, format);
  FOR_EACH_ROW WRITE_CHANNELS(image, at + (int4)(X, Y, (int)get_global_id(2), 0), channels)
}
)CL";

}  // namespace blit
CLTX_END_NAMESPACE
