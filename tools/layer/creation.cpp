#include "creation.hpp"

#include "memories.hpp"
#include "queues.hpp"
#include "svm.hpp"

#include <cltx/backend/blit/opencl/hops.hpp>
#include <cltx/image.hpp>

#include <bit>

namespace layer {

namespace {

constexpr cl_mem_flags one_way = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags kernel_flags = one_way | CL_MEM_READ_WRITE;
constexpr cl_mem_flags host_flags = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;

cl_mem tracked(cl_mem memory) {
  if (memory != nullptr) track(memory);
  return memory;
}

// A new object in a context whose only device has a fast path, with flags that the layer understands. With
// CL_MEM_USE_HOST_PTR a driver might write to memory that the application promised would only be read.
struct plain_object {
  std::shared_ptr<context_state> context;
  layer::engine* engine = nullptr;

  plain_object(cl_context handle, const cl_mem_properties* properties, cl_mem_flags flags)
      : context{find_context(handle)} {
    constexpr cl_mem_flags understood =
        kernel_flags | host_flags | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    if (!context || context->only_device == nullptr || (properties != nullptr && *properties != 0)) return;
    if ((flags & ~understood) != 0 || std::popcount(flags & kernel_flags) > 1) return;
    attempt([&] { engine = &context->engine_of(context->only_device); });
    if (engine != nullptr && engine->traits.path == fast_path::none) engine = nullptr;
  }

  [[nodiscard]] bool stages(cl_mem_flags flags, const void* host_ptr, cltx::byte_region region) const {
    return (flags & CL_MEM_COPY_HOST_PTR) != 0 && host_ptr != nullptr && cltx::host_may_write(flags) &&
           engine->least.blocking.reached_by({region.volume()}) &&
           find_allocation(context->handle, host_ptr).kind == CLTX_POINTER_HOST;
  }

  bool upload(const cltx::host_transfer& transfer, const auto& hop) const {
    bool uploaded = false;
    attempt([&] {
      const auto lanes = engine->launcher.lanes();
      uploaded = lanes->prepare() && cltx::stage_now(transfer, *lanes->take(), cpu(), hop).accepted();
    });
    return uploaded;
  }
};

// `create(flags, host_ptr)` is the driver's call. Null if it must be made as the application gave it after
// all.
cl_mem create_hiding(cl_mem_flags hidden, cl_mem_flags flags, void* host_ptr, const auto& create,
                     const auto& upload) {
  if (hidden == 0) return nullptr;
  const bool uploads = (hidden & CL_MEM_COPY_HOST_PTR) != 0;
  const bool names_no_access = (flags & kernel_flags) == 0;
  if ((hidden & one_way) != 0) flags |= CL_MEM_READ_WRITE;
  ref<cl_mem> memory{driver, create(flags & ~hidden, uploads ? nullptr : host_ptr)};
  if (!memory || !track(memory.get(), hidden)) return nullptr;
  // A driver that is given no flags reports this one.
  if (names_no_access) find_memory(memory.get())->facts.memory.flags &= ~cl_mem_flags{CL_MEM_READ_WRITE};
  if (!uploads || upload(memory)) return memory.release();
  note_release(memory.get());
  return nullptr;
}

cl_mem create_buffer(const plain_object& object, cl_mem_flags flags, std::size_t size, void* host_ptr,
                     const auto& create) {
  if (object.engine != nullptr) {
    cl_mem_flags hidden = flags & one_way;
    if (object.stages(flags, host_ptr, {size})) hidden |= CL_MEM_COPY_HOST_PTR;
    const auto upload = [&](const ref<cl_mem>& buffer) {
      return object.upload({cltx::direction::write, {size}, host_ptr, {}},
                           cltx::blit::buffer_hop<ref<cl_mem>>{cltx::direction::write, buffer, {}});
    };
    if (cl_mem made = create_hiding(hidden, flags, host_ptr, create, upload)) return made;
  }
  return tracked(create(flags, host_ptr));
}

// The bytes that CL_MEM_COPY_HOST_PTR would read, for a 2D or 3D image whose pitches are valid.
std::optional<cltx::host_transfer> initial_pixels(const cl_image_format* format,
                                                  const cl_image_desc* description, void* host_ptr) {
  if (format == nullptr || description == nullptr) return std::nullopt;
  const cl_mem_object_type type = description->image_type;
  const std::size_t pixel = cltx::pixel_size(*format);
  if (type != CL_MEM_OBJECT_IMAGE2D && type != CL_MEM_OBJECT_IMAGE3D) return std::nullopt;
  if (!std::has_single_bit(pixel) || description->num_mip_levels != 0 || description->buffer != nullptr)
    return std::nullopt;
  const cltx::byte_region region{description->image_width * pixel, description->image_height,
                                 type == CL_MEM_OBJECT_IMAGE3D ? description->image_depth : 1};
  const cltx::byte_pitch pitch =
      cltx::byte_pitch{description->image_row_pitch, description->image_slice_pitch}.resolved(region);
  if (region.empty() || pitch.row < region.width || pitch.row % pixel != 0 || pitch.slice % pitch.row != 0 ||
      pitch.slice / pitch.row < region.height)
    return std::nullopt;
  return cltx::host_transfer{cltx::direction::write, region, host_ptr, {0, pitch}, pixel};
}

// An object made from a buffer inherits the flags that the driver was not given, and may not widen them.
std::optional<cl_mem_flags> with_inherited(cl_mem_flags flags, cl_mem_flags inherited) {
  const cl_mem_flags own = flags & kernel_flags;
  if (inherited != 0 && own != 0 && own != inherited) return std::nullopt;
  return flags | inherited;
}

cl_mem_flags hidden_flags_of(cl_mem parent) {
  const memory_state* const known = find_memory(parent);
  return known != nullptr ? known->hidden_flags : 0;
}

cl_mem refuse(cl_int code, cl_int* errcode_ret) {
  if (errcode_ret != nullptr) *errcode_ret = code;
  return nullptr;
}

// `create(flags, description, host_ptr)` is the driver's call.
cl_mem create_image(const plain_object& object, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* description, void* host_ptr, cl_int* errcode_ret,
                    const auto& create) {
  if (description != nullptr && description->buffer != nullptr) {
    const cl_mem_flags hidden = hidden_flags_of(description->buffer);
    const std::optional<cl_mem_flags> inherited = with_inherited(flags, hidden & one_way);
    if (!inherited) return refuse(CL_INVALID_VALUE, errcode_ret);
    cl_mem image = create(*inherited, description, host_ptr);
    if (image != nullptr) track(image, hidden & CL_MEM_COPY_HOST_PTR);
    return image;
  }
  const std::optional<cltx::host_transfer> pixels = initial_pixels(format, description, host_ptr);
  if (object.engine != nullptr && pixels && object.stages(flags, host_ptr, pixels->region)) {
    cl_image_desc without_pitches = *description;
    without_pitches.image_row_pitch = without_pitches.image_slice_pitch = 0;
    const auto create_empty = [&](cl_mem_flags rest, void* none) {
      return create(rest, &without_pitches, none);
    };
    const auto upload = [&](const ref<cl_mem>& image) {
      return object.upload(*pixels,
                           cltx::blit::image_hop{cltx::direction::write, image, pixels->element_size, {}});
    };
    if (cl_mem made = create_hiding(CL_MEM_COPY_HOST_PTR, flags, host_ptr, create_empty, upload)) return made;
  }
  return tracked(create(flags, description, host_ptr));
}

cl_mem CL_API_CALL create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                     const void* info, cl_int* errcode_ret) {
  const cl_mem_flags hidden = hidden_flags_of(parent);
  if (!with_inherited(flags, hidden & one_way)) return refuse(CL_INVALID_VALUE, errcode_ret);
  ref<cl_mem> buffer{driver,
                     driver.clCreateSubBuffer(parent, flags & ~(hidden & one_way), type, info, errcode_ret)};
  if (buffer && !track(buffer.get(), hidden) && hidden != 0)
    return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
  return buffer.release();
}

}  // namespace

void install_creation(cl_icd_dispatch& table) {
  table.clCreateBuffer = [](auto context, auto flags, auto size, auto host_ptr, auto code) {
    return create_buffer({context, nullptr, flags}, flags, size, host_ptr, [&](auto given, auto data) {
      return driver.clCreateBuffer(context, given, size, data, code);
    });
  };
  table.clCreateBufferWithProperties = [](auto context, auto properties, auto flags, auto size, auto host_ptr,
                                          auto code) {
    return create_buffer({context, properties, flags}, flags, size, host_ptr, [&](auto given, auto data) {
      return driver.clCreateBufferWithProperties(context, properties, given, size, data, code);
    });
  };
  table.clCreateImage = [](auto context, auto flags, auto format, auto description, auto host_ptr,
                           auto code) {
    return create_image({context, nullptr, flags}, flags, format, description, host_ptr, code,
                        [&](auto given, auto shape, auto data) {
                          return driver.clCreateImage(context, given, format, shape, data, code);
                        });
  };
  table.clCreateImageWithProperties = [](auto context, auto properties, auto flags, auto format,
                                         auto description, auto host_ptr, auto code) {
    return create_image({context, properties, flags}, flags, format, description, host_ptr, code,
                        [&](auto given, auto shape, auto data) {
                          return driver.clCreateImageWithProperties(context, properties, given, format, shape,
                                                                    data, code);
                        });
  };
  table.clCreateSubBuffer = create_sub_buffer;
  table.clCreateImage2D = [](auto... arguments) { return tracked(driver.clCreateImage2D(arguments...)); };
  table.clCreateImage3D = [](auto... arguments) { return tracked(driver.clCreateImage3D(arguments...)); };
}

}  // namespace layer
