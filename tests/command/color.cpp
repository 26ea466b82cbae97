#include "support/catch.hpp"
#include "support/oracle.hpp"

#include <cltx/color.hpp>

#include <cfenv>
#include <cmath>

namespace {

template <class T>
test::byte_vector packed(cl_channel_order order, cl_channel_type type, std::vector<T> color) {
  const cltx::fill_pattern pixel = cltx::pack_color(cltx::fill_color::from({order, type}, color.data()));
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(pixel.data());
  return {bytes, bytes + pixel.size()};
}

template <class Word>
test::byte_vector words(std::vector<Word> values) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  return {bytes, bytes + values.size() * sizeof(Word)};
}

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;

}  // namespace

TEST_CASE("channel orders select and arrange the components") {
  const std::pair<cl_channel_order, test::byte_vector> orders[] = {{CL_R, {1}},
                                                                   {CL_A, {4}},
                                                                   {CL_INTENSITY, {1}},
                                                                   {CL_LUMINANCE, {1}},
                                                                   {CL_RG, {1, 2}},
                                                                   {CL_RA, {1, 4}},
                                                                   {CL_Rx, {1, 0}},
                                                                   {CL_RGx, {1, 2, 0}},
                                                                   {CL_RGB, {1, 2, 3}},
                                                                   {CL_RGBx, {1, 2, 3, 0}},
                                                                   {CL_RGBA, {1, 2, 3, 4}},
                                                                   {CL_BGRA, {3, 2, 1, 4}},
                                                                   {CL_ARGB, {4, 1, 2, 3}},
                                                                   {CLTX_ORDER_ABGR, {4, 3, 2, 1}}};
  for (const auto& [order, expected] : orders)
    CHECK(packed<float>(order, CL_UNORM_INT8, {1 / 255.F, 2 / 255.F, 3 / 255.F, 4 / 255.F}) == expected);
  // One float only: AddressSanitizer would catch a read of four.
  CHECK(packed<float>(CLTX_ORDER_DEPTH, CL_UNORM_INT16, {1}) == words<u16>({65535}));
  CHECK(packed<float>(CLTX_ORDER_DEPTH, CL_FLOAT, {0.25}) == words<float>({0.25}));
}

TEST_CASE("normalised channels round to even and saturate, in any rounding mode") {
  std::fesetround(GENERATE(FE_TONEAREST, FE_TOWARDZERO));
  CHECK(packed<float>(CL_RGBA, CL_UNORM_INT8, {2, -1, NAN, 0.25}) == words<u8>({255, 0, 0, 64}));
  CHECK(packed<float>(CL_RGBA, CL_UNORM_INT16, {0.5, INFINITY, -INFINITY, 1}) ==
        words<u16>({32768, 65535, 0, 65535}));
  CHECK(packed<float>(CL_RGBA, CL_SNORM_INT8, {-1, -2, 0.5, -0.5}) ==
        words<std::int8_t>({-127, -128, 64, -64}));
  CHECK(packed<float>(CL_RGBA, CL_SNORM_INT16, {9, NAN, -1, 0}) ==
        words<std::int16_t>({32767, 0, -32767, 0}));
  std::fesetround(FE_TONEAREST);
  CHECK(packed<float>(CL_RG, CL_UNORM_INT8, {2.5F / 255, 0.5F / 255, 0, 0}) == words<u8>({2, 0}));
}

TEST_CASE("the floats around every step of a channel pack alike in all rounding modes") {
  using enum cltx::channel_encoding;
  for (const auto& [encoding, bits] : {std::pair{unorm, 8U}, {unorm, 10U}, {snorm, 8U}, {srgb, 8U}}) {
    const auto encode = [kind = encoding, width = bits](u32 value, int mode) {
      const volatile u32 unknown = value;  // or the compiler would compute it in its own mode
      std::fesetround(mode);
      const volatile std::int64_t encoded = cltx::encode_channel(unknown, kind, width);
      std::fesetround(FE_TONEAREST);
      return encoded;
    };
    const u32 one = std::bit_cast<u32>(1.F);
    const std::int64_t top = encode(one, FE_TONEAREST);
    int differences = 0;
    for (std::int64_t step = 1; step <= top; ++step) {
      u32 below = 0, reached = one;
      while (reached - below > 1) {
        const u32 middle = (below + reached) / 2;
        (encode(middle, FE_TONEAREST) < step ? below : reached) = middle;
      }
      for (const u32 value : {below, reached}) {
        const volatile float product = std::bit_cast<float>(value) * static_cast<float>(top);
        const std::int64_t expected = encoding == srgb ? encode(value, FE_TONEAREST) : std::lrintf(product);
        for (const int mode : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO})
          differences += encode(value, mode) != expected ? 1 : 0;
      }
    }
    CHECK(differences == 0);
  }
}

TEST_CASE("integer channels saturate") {
  CHECK(packed<u32>(CL_RGBA, CL_UNSIGNED_INT8, {255, 256, 0xFFFFFFFF, 7}) == words<u8>({255, 255, 255, 7}));
  CHECK(packed<u32>(CL_RG, CL_UNSIGNED_INT16, {65536, 9, 0, 0}) == words<u16>({65535, 9}));
  CHECK(packed<u32>(CL_R, CL_UNSIGNED_INT32, {0xFFFFFFFF, 0, 0, 0}) == words<u32>({0xFFFFFFFF}));
  CHECK(packed<int>(CL_RGBA, CL_SIGNED_INT8, {128, -129, -3, 127}) ==
        words<std::int8_t>({127, -128, -3, 127}));
  CHECK(packed<int>(CL_RG, CL_SIGNED_INT16, {40000, -40000, 0, 0}) == words<std::int16_t>({32767, -32768}));
  CHECK(packed<int>(CL_RG, CL_SIGNED_INT32, {INT32_MIN, INT32_MAX, 0, 0}) ==
        words<int>({INT32_MIN, INT32_MAX}));
}

TEST_CASE("half, float and sRGB channels") {
  CHECK(packed<float>(CL_RGBA, CL_HALF_FLOAT, {1, -INFINITY, 1 + 3.F / 2048, 0x1p-24F}) ==
        words<u16>({0x3C00, 0xFC00, 0x3C02, 1}));
  CHECK((packed<float>(CL_R, CL_HALF_FLOAT, {NAN, 0, 0, 0}) > words<u16>({0x7C00})));
  CHECK(packed<float>(CL_RG, CL_FLOAT, {-0.F, 1e30F, 0, 0}) == words<float>({-0.F, 1e30F}));
  CHECK(packed<float>(CLTX_ORDER_SRGBA, CL_UNORM_INT8, {0.5, 0.002F, 7, 0.5}) ==
        words<u8>({188, 7, 255, 128}));
  CHECK(packed<float>(CLTX_ORDER_SBGRA, CL_UNORM_INT8, {0.5, NAN, -1, 1}) == words<u8>({0, 0, 188, 255}));
  CHECK(packed<float>(CLTX_ORDER_SRGB, CL_UNORM_INT8, {0, 0.5, 1, 1}) == words<u8>({0, 188, 255}));
  CHECK(packed<float>(CLTX_ORDER_SRGBX, CL_UNORM_INT8, {0, 0.5, 1, 1}) == words<u8>({0, 188, 255, 0}));
}

TEST_CASE("packed channel types") {
  const std::vector<float> color{1, 0, 0.25, 1};
  CHECK(packed(CL_RGB, CL_UNORM_SHORT_565, color) == words<u16>({0xF808}));
  CHECK(packed(CL_RGBx, CL_UNORM_SHORT_555, color) == words<u16>({0x7C08}));
  CHECK(packed(CL_RGB, CL_UNORM_INT_101010, color) == words<u32>({0x3FF00100}));
  CHECK(packed(CL_RGBA, CLTX_UNORM_INT_101010_2, color) == words<u32>({0xFFC00403}));
  CHECK(packed(CLTX_ORDER_ABGR, CLTX_UNORM_INT_2_101010, color) == words<u32>({0xD00003FF}));
  CHECK(packed(CL_RG, CLTX_UNORM_INT10X6, color) == words<u16>({0xFFC0, 0}));
  CHECK(packed(CL_R, CLTX_UNORM_INT12X4, color) == words<u16>({0xFFF0}));
  CHECK(packed(CL_R, CLTX_UNORM_INT14X2, color) == words<u16>({0xFFFC}));
  CHECK(packed<u32>(CL_RG, CLTX_UNSIGNED_INT10X6, {1, 5000, 0, 0}) == words<u16>({0x40, 0xFFC0}));
  CHECK(packed<u32>(CL_R, CLTX_UNSIGNED_INT12X4, {1, 0, 0, 0}) == words<u16>({0x10}));
  CHECK(packed<u32>(CL_R, CLTX_UNSIGNED_INT14X2, {1, 0, 0, 0}) == words<u16>({4}));
  static_assert(cltx::pixel_size({CLTX_ORDER_SRGBA, CL_UNORM_INT16}) == 0);
  static_assert(cltx::pixel_size({CL_RGBA, CLTX_UNORM_INT_2_101010}) == 0);
  static_assert(cltx::pixel_size({CL_RGBA, CL_UNORM_SHORT_565}) == 0 &&
                cltx::pixel_size({CLTX_ORDER_SRGBA, CL_FLOAT}) == 0 && cltx::pixel_size({0, CL_FLOAT}) == 0);
}
