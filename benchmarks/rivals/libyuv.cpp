// libyuv's kernels for the shapes that are pixel conversions, and its plane copy and fills for the others.
#include <cltx/backend/benchmark.hpp>

#include <libyuv/convert_from_argb.h>
#include <libyuv/planar_functions.h>

#include <climits>
#include <cstdint>
#include <cstring>

namespace {

struct yuv {
  static constexpr const char* name = "libyuv";
  static constexpr cltx::outcome too_large = cltx::outcome::decline("libyuv counts in int");
  static constexpr int pixel = 4;

  // Its conversions read whole pixels, for which the benchmark's buffers have room.
  static cltx::outcome copy(const cltx::copy_plan& plan, const void* source, void* destination) {
    if (!fits(plan.region, plan.source) || !fits(plan.region, plan.destination)) return too_large;
    const int width = static_cast<int>(plan.region.width), height = static_cast<int>(plan.region.height);
    const int from_pitch = static_cast<int>(plan.source.pitch.row),
              to_pitch = static_cast<int>(plan.destination.pitch.row);
    const bool packs_pixels = from_pitch == pixel && to_pitch == width;
    for (std::size_t z = 0; z < plan.region.depth; ++z) {
      const auto* const from =
          static_cast<const std::uint8_t*>(source) + plan.source.advanced({0, 0, z}).offset;
      auto* const to = static_cast<std::uint8_t*>(destination) + plan.destination.advanced({0, 0, z}).offset;
      if (packs_pixels && width == 3) {
        libyuv::ARGBToRGB24(from, 0, to, 0, height, 1);
      } else if (packs_pixels && width == 1) {
        *to = *from;  // every later byte is the last of a pixel that starts after this one
        libyuv::ARGBExtractAlpha(from + 1, 0, to + 1, 0, height - 1, 1);
      } else {
        libyuv::CopyPlane(from, from_pitch, to, to_pitch, width, height);
      }
    }
    return cltx::outcome::accept();
  }

  static cltx::outcome fill(const cltx::fill_plan& plan, void* destination) {
    if (!fits(plan.region, plan.destination)) return too_large;
    if (pixel % plan.pattern.size() != 0)
      return cltx::outcome::decline("the pattern does not divide a pixel");
    if (plan.pattern.size() != 1 && plan.region.width % pixel != 0)
      return cltx::outcome::decline("the rows are not whole pixels");
    const int width = static_cast<int>(plan.region.width), height = static_cast<int>(plan.region.height);
    const int pitch = static_cast<int>(plan.destination.pitch.row);
    std::uint32_t color = 0;
    std::memcpy(&color, plan.pattern.data(), sizeof color);
    for (std::size_t z = 0; z < plan.region.depth; ++z) {
      auto* const to = static_cast<std::uint8_t*>(destination) + plan.destination.advanced({0, 0, z}).offset;
      if (plan.pattern.size() == 1)
        libyuv::SetPlane(to, pitch, width, height, color & UINT8_MAX);
      else
        libyuv::ARGBRect(to, pitch, 0, 0, width / pixel, height, color);
    }
    return cltx::outcome::accept();
  }

  static bool fits(cltx::byte_region region, cltx::layout side) {
    return cltx::span_of(region, side.pitch).at_most(INT_MAX);
  }
};

}  // namespace

CLTX_BENCHMARK_BACKEND(yuv)
