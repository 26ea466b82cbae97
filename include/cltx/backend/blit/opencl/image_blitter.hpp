// Image copies and fills by kernel, for the cases in which that beats a GPU's driver: copies of 2D images,
// among themselves and with buffers, and fills of 3D images. It declines a format whose bits a kernel could
// change.
#pragma once

#include <cltx/access.hpp>
#include <cltx/backend/blit/opencl/command.hpp>
#include <cltx/backend/blit/opencl/image_source.hpp>
#include <cltx/backend/blit/opencl/program.hpp>
#include <cltx/format.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <mutex>
#include <optional>

CLTX_BEGIN_NAMESPACE
namespace blit {

// An image with one mip level, and where a transfer starts in it.
struct image_operand {
  operand<cl_mem> memory;
  cl_mem_object_type type;
  cl_image_format format;
  pixel_origin origin;
};

// OpenCL lets a device flush denormals and replace NaNs when a kernel reads or writes an image.
enum class float_bits { may_change, kept };

// A kernel's first argument, a uint4.
struct image_format_argument {
  enum class conversion : cl_uint { unorm, unsigned_int, signed_int, none };

  conversion undone;
  cl_uint channel_size;
  cl_uint pixel_size;
  cl_uint swaps_red_and_blue;
};

// Nothing unless every bit pattern survives. SNORM has two patterns for -1, and sRGB is only approximated.
constexpr std::optional<image_format_argument> exact_format(cl_image_format format, float_bits floats) {
  using conversion = image_format_argument::conversion;
  const cl_channel_order order = format.image_channel_order;
  if (order != CL_R && order != CL_RG && order != CL_RGBA && order != CL_BGRA) return std::nullopt;
  const pixel_layout pixel = layout_of(format);
  const auto with = [&](conversion undone) {
    return image_format_argument{undone, pixel.word_size, static_cast<cl_uint>(pixel.size()),
                                 order == CL_BGRA};
  };
  switch (format.image_channel_data_type) {
    case CL_UNORM_INT8:
    case CL_UNORM_INT16: return with(conversion::unorm);
    case CL_UNSIGNED_INT8:
    case CL_UNSIGNED_INT16:
    case CL_UNSIGNED_INT32: return with(conversion::unsigned_int);
    case CL_SIGNED_INT8:
    case CL_SIGNED_INT16:
    case CL_SIGNED_INT32: return with(conversion::signed_int);
    case CL_FLOAT:
      if (floats == float_bits::kept) return with(conversion::none);
      return std::nullopt;
    default: return std::nullopt;
  }
}

// Thread-safe. The two sides of a copy must not share storage.
class image_blitter {
 public:
  // With a `builder` the kernels are built there, and until then it declines.
  image_blitter(const opencl_device& device, float_bits floats, scheduler* builder = nullptr)
      : floats_{floats},
        idle_{new idle_images{device}},
        kernels_{std::make_shared<opencl_program>(device, image_source, image_kernel_names, builder)} {}

  outcome copy(pixel_region region, const image_operand& from, const image_operand& to,
               opencl_command& current) const {
    if (from.type != CL_MEM_OBJECT_IMAGE2D || to.type != CL_MEM_OBJECT_IMAGE2D) return other_type;
    if (!from.memory.kernels_read() || !to.memory.kernels_write()) return forbidden;
    return launch(image_kernel::copy_2d, region, from, current, argument_for(to), as_int4(to.origin));
  }

  // Between an image and pixels packed in a buffer; a read fills the buffer.
  outcome copy(direction way, pixel_region region, const image_operand& image, const operand<cl_mem>& buffer,
               std::size_t offset, opencl_command& current) const {
    if (image.type != CL_MEM_OBJECT_IMAGE2D) return other_type;
    const bool packs = way == direction::read;
    const operand<cl_mem>& from = packs ? image.memory : buffer;
    const operand<cl_mem>& to = packs ? buffer : image.memory;
    if (!from.kernels_read() || !to.kernels_write()) return forbidden;
    if (const std::size_t size = pixel_size(image.format); size != 0 && offset % size != 0)
      return outcome::decline("the pixels are misaligned in the buffer");
    return launch(packs ? image_kernel::pack_2d : image_kernel::unpack_2d, region, image, current,
                  buffer.handle, cl_ulong{offset});
  }

  // `pixel` is what pack_color gives.
  outcome fill(pixel_region region, const image_operand& image, const fill_pattern& pixel,
               opencl_command& current) const {
    if (image.type != CL_MEM_OBJECT_IMAGE3D) return other_type;
    if (!image.memory.kernels_write()) return forbidden;
    std::array<cl_uint, 4> bits{};
    std::memcpy(bits.data(), pixel.data(), sizeof bits);
    return launch(image_kernel::fill_3d, region, image, current, bits);
  }

 private:
  static constexpr outcome other_type = outcome::decline("the driver does this for such images");
  static constexpr outcome forbidden = outcome::decline("an object's flags bar a kernel from it");

  // The smallest images that can stand in for a launch's own afterwards.
  struct idle_images {
    opencl_device device;
    std::once_flag made = {};
    opencl_ref<cl_mem> plane = {}, volume = {};

    [[nodiscard]] opencl_ref<cl_mem> make(cl_mem_object_type type) const {
      const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
      cl_image_desc description{};
      description.image_type = type;
      description.image_width = description.image_height = description.image_depth = 2;
      return {device.api(), device.api().clCreateImage(device.context.get(), CL_MEM_READ_WRITE, &format,
                                                       &description, nullptr, nullptr)};
    }
  };

  [[nodiscard]] image_argument argument_for(const image_operand& image) const {
    std::call_once(idle_->made, [this] {
      idle_->plane = idle_->make(CL_MEM_OBJECT_IMAGE2D);
      idle_->volume = idle_->make(CL_MEM_OBJECT_IMAGE3D);
    });
    return {image.memory.handle, (image.type == CL_MEM_OBJECT_IMAGE3D ? idle_->volume : idle_->plane).get()};
  }

  static std::array<cl_int, 4> as_int4(pixel_origin at) {
    return {static_cast<cl_int>(at.x), static_cast<cl_int>(at.y), static_cast<cl_int>(at.z), 0};
  }

  static work_size work_size_of(pixel_region region) {
    constexpr std::size_t across = 64, down = 4;  // the lanes of a group
    constexpr std::size_t rows_per_lane = 4;      // ROWS in the source
    return {{detail::divided_up(region.width, across) * across,
             detail::divided_up(region.height, down * rows_per_lane) * down, region.depth},
            {across, down, 1}};
  }

  outcome launch(image_kernel which, pixel_region region, const image_operand& image, opencl_command& current,
                 const auto&... rest) const {
    const std::optional<image_format_argument> format = exact_format(image.format, floats_);
    if (!format) return outcome::decline("a kernel could change this format's bits");
    if (const outcome ready = kernels_->advice(); !ready.accepted()) return ready;
    if (const outcome built = kernels_->prepare(); !built.accepted()) return built;
    const auto index = static_cast<std::size_t>(which);
    const auto call = kernels_->launcher_of(current.queue.handle, index, work_size_of(region), *format,
                                            as_int4({region.width, region.height, region.depth}),
                                            argument_for(image), as_int4(image.origin), rest...);
    return run_steps(current, image_kernel_names[index], [&] { return enqueue_step(current, call); });
  }

  float_bits floats_;
  std::shared_ptr<idle_images> idle_;
  std::shared_ptr<opencl_program> kernels_;
};

}  // namespace blit
CLTX_END_NAMESPACE
