// Creating and querying images. Their storage is linear, with mip levels packed one after another.
#include "api.hpp"
#include "memory.hpp"

#include <cltx/format.hpp>
#include <cltx/image.hpp>

#include <bit>

namespace icd {

namespace {

// Leaves out the orders with a padding channel and 3-channel words, whose sizes implementations disagree on.
std::vector<cl_image_format> supported_formats(cl_mem_object_type type) {
  std::vector<cl_image_format> formats;
  const auto add = [&](std::initializer_list<cl_channel_order> orders,
                       std::initializer_list<cl_channel_type> types) {
    for (const cl_channel_order order : orders)
      for (const cl_channel_type channel_type : types) formats.push_back({order, channel_type});
  };
  add({CL_R, CL_A, CL_RG, CL_RA, CL_RGBA, CL_LUMINANCE, CL_INTENSITY},
      {CL_UNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT8, CL_SNORM_INT16, CL_HALF_FLOAT, CL_FLOAT});
  add({CL_R, CL_A, CL_RG, CL_RA, CL_RGBA}, {CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32,
                                            CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32});
  add({CL_BGRA, CL_ARGB, CL_ABGR}, {CL_UNORM_INT8, CL_SNORM_INT8, CL_SIGNED_INT8, CL_UNSIGNED_INT8});
  add({CL_sRGBA, CL_sBGRA}, {CL_UNORM_INT8});
  add({CL_RGB}, {CL_UNORM_SHORT_565, CL_UNORM_SHORT_555, CL_UNORM_INT_101010});
  add({CL_RGBA}, {CL_UNORM_INT_101010_2});
  if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
    add({CL_DEPTH}, {CL_UNORM_INT16, CL_FLOAT});
  return formats;
}

cltx::pixel_region largest_extent(cl_mem_object_type type) {
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: return {limits::image_buffer};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {limits::image_2d, limits::image_layers};
    case CL_MEM_OBJECT_IMAGE3D: return {limits::image_3d, limits::image_3d, limits::image_3d};
    default: return {limits::image_2d, limits::image_2d, limits::image_layers};
  }
}

cltx::image_facts read_description(const cl_image_format* format, const cl_image_desc* description) {
  require(format != nullptr && cltx::pixel_size(*format) != 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  require(description != nullptr && cltx::axis_count(description->image_type) != 0 &&
              description->num_samples == 0,
          CL_INVALID_IMAGE_DESCRIPTOR);
  const cl_mem_object_type type = description->image_type;
  const bool layered = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const bool has_height = type == CL_MEM_OBJECT_IMAGE2D || cltx::axis_count(type) == 3,
             has_depth = type == CL_MEM_OBJECT_IMAGE3D;
  const cltx::image_facts image{.memory = {.type = type},
                                .format = *format,
                                .pixel_size = cltx::pixel_size(*format),
                                .width = description->image_width,
                                .height = has_height ? description->image_height : 0,
                                .depth = has_depth ? description->image_depth : 0,
                                .layers = layered ? description->image_array_size : 0,
                                .mip_levels = description->num_mip_levels};
  require(image.width > 0 && (image.height > 0) == has_height && (image.depth > 0) == has_depth &&
              (image.layers > 0) == layered,
          CL_INVALID_IMAGE_DESCRIPTOR);
  const cltx::pixel_region extent = cltx::extent_of(image), largest = largest_extent(type);
  require(extent.width <= largest.width && extent.height <= largest.height && extent.depth <= largest.depth,
          CL_INVALID_IMAGE_SIZE);
  require(image.mip_levels <=
              static_cast<std::size_t>(std::bit_width(std::max({image.width, image.height, image.depth}))),
          CL_INVALID_IMAGE_DESCRIPTOR);
  return image;
}

// The bytes of one level, with the layers of an array as its slices.
cltx::byte_region storage_extent(const cltx::image_facts& image, std::size_t level) {
  const cltx::byte_region extent = cltx::in_bytes(cltx::extent_of(image, level), image.pixel_size);
  return image.memory.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? cltx::byte_region{extent.width, 1, extent.height}
                                                          : extent;
}

// The pitches of the memory that the application provides.
cltx::byte_pitch given_pitch(const cltx::image_facts& image, const cl_image_desc& description) {
  const cltx::byte_region extent = storage_extent(image, 0);
  const std::size_t slice = cltx::has_slices(image.memory.type) ? description.image_slice_pitch : 0;
  const cltx::byte_pitch pitch = cltx::byte_pitch{description.image_row_pitch, slice}.resolved(extent);
  require(pitch.row >= extent.width && pitch.row % image.pixel_size == 0 && pitch.slice % pitch.row == 0 &&
              (cltx::checked_size{pitch.row} * extent.height).at_most(pitch.slice),
          CL_INVALID_IMAGE_DESCRIPTOR);
  require((cltx::checked_size{pitch.slice} * extent.depth).at_most(PTRDIFF_MAX), CL_INVALID_IMAGE_SIZE);
  return pitch;
}

ref<_cl_mem> create_on_parent(_cl_mem& parent, cl_mem_flags flags, const cltx::image_facts& image,
                              cltx::byte_pitch pitch) {
  if (parent.facts.type != CL_MEM_OBJECT_BUFFER) {
    // A second view of a 2D image, as for reading it as sRGB.
    require(parent.facts.type == CL_MEM_OBJECT_IMAGE2D && image.memory.type == CL_MEM_OBJECT_IMAGE2D &&
                parent.levels.size() == 1 && storage_extent(parent.image, 0) == storage_extent(image, 0),
            CL_INVALID_IMAGE_DESCRIPTOR);
    require(parent.image.pixel_size == image.pixel_size &&
                parent.image.format.image_channel_data_type == image.format.image_channel_data_type,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    pitch = parent.levels[0].pitch;
  }
  require((parent.facts.flags & ~flags & CLTX_MEM_IMMUTABLE) == 0, CL_INVALID_VALUE);
  const std::size_t size = pitch.slice * storage_extent(image, 0).depth;
  require(size <= parent.facts.size, CL_INVALID_IMAGE_SIZE);
  ref<_cl_mem> memory = create_view(parent, image.memory.type, flags, 0, size);
  memory->levels = {{0, pitch}};
  return memory;
}

ref<_cl_mem> create_with_storage(cl_context context, cl_mem_flags flags, const cltx::image_facts& image,
                                 cltx::byte_pitch pitch, void* host_ptr) {
  std::vector<cltx::layout> levels;
  std::size_t size = 0;
  do {
    const cltx::byte_region extent = storage_extent(image, levels.size());
    levels.push_back(
        {size, (flags & CL_MEM_USE_HOST_PTR) != 0 ? pitch : cltx::byte_pitch{}.resolved(extent)});
    size += levels.back().pitch.slice * extent.depth;
  } while (levels.size() < image.mip_levels);
  require(size <= limits::allocation(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  ref<_cl_mem> memory = create_root(context, image.memory.type, flags, size, host_ptr);
  memory->levels = std::move(levels);
  if ((flags & CL_MEM_COPY_HOST_PTR) != 0) {
    const cltx::copy_plan plan = cltx::plan_copy(storage_extent(image, 0), {0, pitch}, memory->levels[0]);
    check(engine::copy(plan, host_ptr, memory->start));
  }
  return memory;
}

ref<_cl_mem> create_image_with_properties(cl_context context, const cl_mem_properties* properties,
                                          cl_mem_flags flags, const cl_image_format* format,
                                          const cl_image_desc* description, void* host_ptr) {
  checked(context);
  const cltx::image_facts image = read_description(format, description);
  const auto is_asked_for = [&](cl_image_format other) {
    return other.image_channel_order == format->image_channel_order &&
           other.image_channel_data_type == format->image_channel_data_type;
  };
  require(std::ranges::any_of(supported_formats(image.memory.type), is_asked_for),
          CL_IMAGE_FORMAT_NOT_SUPPORTED);
  _cl_mem* const parent = description->buffer;
  require(parent == nullptr ? image.memory.type != CL_MEM_OBJECT_IMAGE1D_BUFFER
                            : is_valid(parent) && parent->context == context,
          CL_INVALID_IMAGE_DESCRIPTOR);
  require(parent == nullptr || host_ptr == nullptr, CL_INVALID_HOST_PTR);
  require((parent == nullptr && host_ptr == nullptr) || image.mip_levels <= 1, CL_INVALID_IMAGE_DESCRIPTOR);

  const cltx::byte_pitch pitch = given_pitch(image, *description);
  ref<_cl_mem> memory = parent != nullptr ? create_on_parent(*parent, flags, image, pitch)
                                          : create_with_storage(context, flags, image, pitch, host_ptr);
  memory->properties = read_memory_properties(properties);
  memory->image = image;
  memory->image.memory = memory->facts;
  memory->image.buffer = cltx::identity(parent);
  memory->image.row_pitch = memory->levels[0].pitch.row;
  memory->image.slice_pitch = cltx::has_slices(image.memory.type) ? memory->levels[0].pitch.slice : 0;
  return memory;
}

ref<_cl_mem> create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                          const cl_image_desc* description, void* host_ptr) {
  return create_image_with_properties(context, nullptr, flags, format, description, host_ptr);
}

ref<_cl_mem> create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                             std::size_t width, std::size_t height, std::size_t row_pitch, void* host_ptr) {
  const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row_pitch, 0, 0, 0, {}};
  return create_image(context, flags, format, &description, host_ptr);
}

ref<_cl_mem> create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                             std::size_t width, std::size_t height, std::size_t depth, std::size_t row_pitch,
                             std::size_t slice_pitch, void* host_ptr) {
  const cl_image_desc description{CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row_pitch,
                                  slice_pitch,           0,     0,      {}};
  return create_image(context, flags, format, &description, host_ptr);
}

cl_int get_supported_formats(cl_context context, cl_mem_flags /*flags*/, cl_mem_object_type type,
                             cl_uint capacity, cl_image_format* formats, cl_uint* count) {
  checked(context);
  require(cltx::axis_count(type) != 0, CL_INVALID_VALUE);
  return answer_list(supported_formats(type), capacity, formats, count);
}

cl_int image_info(cl_mem handle, cl_image_info name, cltx::info_query query) {
  const cltx::image_facts& image = checked(handle).image;
  require(cltx::axis_count(handle->facts.type) != 0, CL_INVALID_MEM_OBJECT);
  switch (name) {
    case CL_IMAGE_FORMAT: return query.value<cl_image_format>(image.format);
    case CL_IMAGE_ELEMENT_SIZE: return query.value<std::size_t>(image.pixel_size);
    case CL_IMAGE_ROW_PITCH: return query.value<std::size_t>(image.row_pitch);
    case CL_IMAGE_SLICE_PITCH: return query.value<std::size_t>(image.slice_pitch);
    case CL_IMAGE_WIDTH: return query.value<std::size_t>(image.width);
    case CL_IMAGE_HEIGHT: return query.value<std::size_t>(image.height);
    case CL_IMAGE_DEPTH: return query.value<std::size_t>(image.depth);
    case CL_IMAGE_ARRAY_SIZE: return query.value<std::size_t>(image.layers);
    case CL_IMAGE_BUFFER: return query.value<cl_mem>(handle->parent.get());
    case CL_IMAGE_NUM_MIP_LEVELS: return query.value<cl_uint>(static_cast<cl_uint>(image.mip_levels));
    case CL_IMAGE_NUM_SAMPLES: return query.value<cl_uint>(0);
    default: return CL_INVALID_VALUE;
  }
}

cl_int image_requirements(cl_context context, const cl_mem_properties* properties, cl_mem_flags /*flags*/,
                          const cl_image_format* format, const cl_image_desc* description, cl_uint name,
                          std::size_t capacity, void* value, std::size_t* size_ret) {
  checked(context);
  read_memory_properties(properties);
  const cltx::info_query query{capacity, value, size_ret};
  const cl_mem_object_type type = description != nullptr ? description->image_type : CL_MEM_OBJECT_IMAGE3D;
  switch (name) {
    // Without a format, the answer must suit the largest pixel.
    case CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT:
    case CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT:
    case CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT:
      return query.value<std::size_t>(format != nullptr ? cltx::pixel_size(*format) : sizeof(cl_float4));
    case CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT: return query.value<std::size_t>(largest_extent(type).width);
    case CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT: return query.value<std::size_t>(largest_extent(type).height);
    case CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT: return query.value<std::size_t>(limits::image_3d);
    case CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT: return query.value<std::size_t>(limits::image_layers);
    case CL_IMAGE_REQUIREMENTS_SIZE_EXT: {
      const cltx::image_facts image = read_description(format, description);
      return query.value<std::size_t>(given_pitch(image, *description).slice *
                                      storage_extent(image, 0).depth);
    }
    default: return CL_INVALID_VALUE;
  }
}

}  // namespace

void install_images(cl_icd_dispatch& table) {
  table.clCreateImage = api<create_image>;
  table.clCreateImageWithProperties = api<create_image_with_properties>;
  table.clCreateImage2D = api<create_image_2d>;
  table.clCreateImage3D = api<create_image_3d>;
  table.clGetSupportedImageFormats = api<get_supported_formats>;
  table.clGetImageInfo = query_api<image_info>;
}

void* find_image_function(std::string_view name) {
  return name == "clGetImageRequirementsInfoEXT" ? reinterpret_cast<void*>(api<image_requirements>) : nullptr;
}

}  // namespace icd
