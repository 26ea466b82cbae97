// The image kernels keep every bit, in every format that they take.
#include "opencl/fixture.hpp"

#include <cltx/backend/blit/opencl/image_blitter.hpp>

namespace blit_images {

using cltx::blit::image_operand, cltx::blit::opencl_command;
using test::byte_vector, test::triple;

static_assert(!cltx::blit::exact_format({CL_RGBA, CL_SNORM_INT8}, cltx::blit::float_bits::kept));
static_assert(!cltx::blit::exact_format({CLTX_ORDER_SRGBA, CL_UNORM_INT8}, cltx::blit::float_bits::kept));
static_assert(!cltx::blit::exact_format({CL_R, CL_FLOAT}, cltx::blit::float_bits::may_change));

struct image_fixture : test::fixture {
  const cl_icd_dispatch& api = cltx::blit::dispatch_of(context.get());
  const cltx::blit::image_blitter blitter{
      {cltx::blit::opencl_ref<cl_context>::retain(api, context.get()), id}, cltx::blit::float_bits::kept};
  opencl_command command{.queue = q};

  [[nodiscard]] std::vector<cl_image_format> formats_taken(cl_mem_object_type type) const {
    std::vector<cl_image_format> formats(1000);
    cl_uint count = 0;
    client::check(
        clGetSupportedImageFormats(context.get(), CL_MEM_READ_WRITE, type, 1000, formats.data(), &count));
    formats.resize(count);
    std::erase_if(
        formats, [](auto format) { return !cltx::blit::exact_format(format, cltx::blit::float_bits::kept); });
    return formats;
  }

  [[nodiscard]] byte_vector pixels_of(cl_mem image, triple extent, std::size_t pixel) const {
    byte_vector bytes(extent[0] * extent[1] * extent[2] * pixel);
    client::check(clEnqueueReadImage(q, image, CL_TRUE, triple{}.data(), extent.data(), 0, 0, bytes.data(), 0,
                                     nullptr, nullptr));
    return bytes;
  }
};

// Every 16-bit value in every position, and so every sign and exponent of a float: NaNs and denormals too.
byte_vector all_patterns(std::size_t size, test::dice& dice) {
  byte_vector bytes = dice.bytes(size);
  const std::size_t step = size >= std::size_t{4} << 16 ? 4 : 2;
  for (std::size_t at = step - 2, value = 0; at + 2 <= size; at += step, ++value)
    std::memcpy(&bytes[at], &value, 2);
  return bytes;
}

TEST_CASE_METHOD(image_fixture, "pixels pass from a buffer through two images and back unchanged") {
  constexpr cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
  constexpr triple extent{270, 262, 1};
  constexpr cltx::pixel_region region{257, 257};
  test::dice dice{20};
  const std::vector<cl_image_format> formats = formats_taken(type);
  CHECK(formats.size() >= 9);
  for (const cl_image_format format : formats) {
    INFO(std::hex << format.image_channel_order << ' ' << format.image_channel_data_type);
    const std::size_t pixel = cltx::pixel_size(format), row = extent[0] * pixel, width = region.width * pixel;
    const byte_vector packed = all_patterns(width * region.height + pixel, dice);
    byte_vector background = dice.bytes(row * extent[1]), expected = dice.bytes(packed.size() + 64);
    const auto from = buffer_of(packed), to = buffer_of(expected);
    const auto first = image(format, client::image_description(type, extent));
    const auto second =
        image(format, client::image_description(type, extent), CL_MEM_COPY_HOST_PTR, background.data());
    const image_operand a{{first.get()}, type, format, {3, 1}}, b{{second.get()}, type, format, {5, 2}};

    REQUIRE(blitter.copy(cltx::direction::write, region, a, {from.get()}, pixel, command).accepted());
    REQUIRE(blitter.copy(region, a, b, command).accepted());
    REQUIRE(blitter.copy(cltx::direction::read, region, b, {to.get()}, 2 * pixel, command).accepted());
    test::oracle_copy({{width, region.height, 1}, {pixel, width, 0}, {2 * row + 5 * pixel, row, 0}},
                      packed.data(), background.data());
    CHECK(test::first_difference(pixels_of(second.get(), extent, pixel), background) == -1);
    test::oracle_copy({{width * region.height, 1, 1}, {pixel, 0, 0}, {2 * pixel, 0, 0}}, packed.data(),
                      expected.data());
    CHECK(test::first_difference(contents(to.get()), expected) == -1);
    if (pixel > 1) CHECK(blitter.copy(cltx::direction::read, region, b, {to.get()}, 1, command).declined());
  }
}

TEST_CASE_METHOD(image_fixture, "a fill of a 3D image writes its pixel, and only in its region") {
  constexpr cl_mem_object_type type = CL_MEM_OBJECT_IMAGE3D;
  constexpr triple extent{70, 20, 4};
  test::dice dice{21};
  for (const cl_image_format format : formats_taken(type)) {
    INFO(std::hex << format.image_channel_order << ' ' << format.image_channel_data_type);
    const byte_vector pixel = dice.bytes(cltx::pixel_size(format));
    const std::size_t row = extent[0] * pixel.size(), slice = row * extent[1];
    byte_vector expected = dice.bytes(slice * extent[2]);
    const auto volume =
        image(format, client::image_description(type, extent), CL_MEM_COPY_HOST_PTR, expected.data());
    REQUIRE(blitter
                .fill({65, 17, 2}, {{volume.get()}, type, format, {3, 2, 1}}, {pixel.data(), pixel.size()},
                      command)
                .accepted());
    test::oracle_fill({{65 * pixel.size(), 17, 2}, {}, {slice + 2 * row + 3 * pixel.size(), row, slice}},
                      pixel, expected.data());
    CHECK(test::first_difference(pixels_of(volume.get(), extent, pixel.size()), expected) == -1);
  }
}

}  // namespace blit_images
