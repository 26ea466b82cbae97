// The shims of the image commands.
#pragma once

#include <cltx/entry/kinds.hpp>
#include <cltx/validate/image.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE

namespace detail {

// As directed_copy, but the image's side is made in its place: a copy of it would wait for its stores.
template <direction Way, class Memory>
CLTX_INLINE constexpr auto image_copy(cl_command_type read, cl_command_type write, Memory image,
                                      const image_facts& facts, const std::size_t* origin,
                                      const std::size_t* region, const auto& other, byte_region extent) {
  if constexpr (Way == direction::read)
    return copy_command{read, make_image_side(image, facts, origin, region), other, extent};
  else
    return copy_command{write, other, make_image_side(image, facts, origin, region), extent};
}

}  // namespace detail

namespace kind {

template <class Memory, direction Way>
struct read_write_image {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, Memory image, cl_bool blocking, const std::size_t* origin,
                                   const std::size_t* region, std::size_t row_pitch, std::size_t slice_pitch,
                                   detail::host_pointer<Way> ptr) {
    detail::spare_facts spare;
    const image_facts& facts = call.image(image, spare);
    const byte_pitch given{row_pitch, slice_pitch};
    if (auto found = validate_read_write_image(call.queue, Way, facts, origin, region, given, ptr))
      return found;
    const byte_region extent = bytes_of(facts, region);
    const host_side host = call.host(ptr, {0, axis_steps(facts.memory.type, given, extent)});
    return call.submit(detail::image_copy<Way>(CL_COMMAND_READ_IMAGE, CL_COMMAND_WRITE_IMAGE, image, facts,
                                               origin, region, host, extent),
                       blocking);
  }
};

template <class Memory>
struct copy_image {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, Memory src_image, Memory dst_image,
                                   const std::size_t* src_origin, const std::size_t* dst_origin,
                                   const std::size_t* region) {
    const image_facts source = call.image(src_image);  // a copy, in case the adapter reuses its facts
    detail::spare_facts spare;
    const image_facts& destination = call.image(dst_image, spare);
    if (auto found = validate_copy_image(call.queue, source, destination, src_origin, dst_origin, region))
      return found;
    return call.submit(
        copy_command{CL_COMMAND_COPY_IMAGE, make_image_side(src_image, source, src_origin, region),
                     make_image_side(dst_image, destination, dst_origin, region), bytes_of(source, region)});
  }
};

template <direction Way, class Call, class Memory>
violation copy_image_buffer(Call& call, Memory image, Memory buffer, const std::size_t* origin,
                            const std::size_t* region, std::size_t offset) {
  const memory_facts bytes = call.memory(buffer);  // a copy, in case the adapter reuses its facts
  detail::spare_facts spare;
  const image_facts& pixels = call.image(image, spare);
  if (auto found = validate_copy_image_buffer(call.queue, Way, pixels, bytes, origin, region, offset))
    return found;
  const byte_region extent = bytes_of(pixels, region);
  const layout packed{offset, byte_pitch{}.resolved(extent)};
  return call.submit(detail::image_copy<Way>(CL_COMMAND_COPY_IMAGE_TO_BUFFER, CL_COMMAND_COPY_BUFFER_TO_IMAGE,
                                             image, pixels, origin, region,
                                             make_buffer_side(buffer, bytes, packed, extent), extent));
}

template <class Memory>
struct copy_image_to_buffer {
  template <class Call>
  static violation run(Call& call, Memory src_image, Memory dst_buffer, const std::size_t* src_origin,
                       const std::size_t* region, std::size_t dst_offset) {
    return copy_image_buffer<direction::read>(call, src_image, dst_buffer, src_origin, region, dst_offset);
  }
};

template <class Memory>
struct copy_buffer_to_image {
  template <class Call>
  static violation run(Call& call, Memory src_buffer, Memory dst_image, std::size_t src_offset,
                       const std::size_t* dst_origin, const std::size_t* region) {
    return copy_image_buffer<direction::write>(call, dst_image, src_buffer, dst_origin, region, src_offset);
  }
};

template <class Memory>
struct fill_image {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, Memory image, const void* color, const std::size_t* origin,
                                   const std::size_t* region) {
    detail::spare_facts spare;
    const image_facts& facts = call.image(image, spare);
    if (auto found = validate_fill_image(call.queue, facts, color, origin, region)) return found;
    return call.submit(
        fill_command<image_side<Memory>>{CL_COMMAND_FILL_IMAGE, make_image_side(image, facts, origin, region),
                                         bytes_of(facts, region), fill_color::from(facts.format, color)});
  }
};

template <class Memory>
struct map_image {
  template <class Call>
  static violation run(Call& call, Memory image, cl_bool blocking, cl_map_flags flags,
                       const std::size_t* origin, const std::size_t* region, std::size_t* row_pitch,
                       std::size_t* slice_pitch) {
    detail::spare_facts spare;
    const image_facts& facts = call.image(image, spare);
    if (auto found = validate_map_image(call.queue, facts, flags, origin, region, row_pitch, slice_pitch))
      return found;
    const auto command = make_map_command(CL_COMMAND_MAP_IMAGE, make_image_side(image, facts, origin, region),
                                          bytes_of(facts, region), flags, facts.memory.flags,
                                          image_range(facts, origin, pixel_region::from(region)));
    if (auto found = call.map(command, facts.memory.id, blocking)) return found;
    const byte_pitch pitch = call.mapped.pitch.resolved(in_bytes(command.side.region, command.side.block));
    *row_pitch = pitch.row;
    if (slice_pitch != nullptr) *slice_pitch = has_slices(command.side.type) ? pitch.slice : 0;
    return {};
  }
};

}  // namespace kind

template <class A>
inline constexpr enqueue_shim<A, "clEnqueueReadImage",
                              kind::read_write_image<memory_handle<A>, direction::read>>
    enqueue_read_image{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueWriteImage",
                              kind::read_write_image<memory_handle<A>, direction::write>>
    enqueue_write_image{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueCopyImage", kind::copy_image<memory_handle<A>>>
    enqueue_copy_image{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueCopyImageToBuffer", kind::copy_image_to_buffer<memory_handle<A>>>
    enqueue_copy_image_to_buffer{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueCopyBufferToImage", kind::copy_buffer_to_image<memory_handle<A>>>
    enqueue_copy_buffer_to_image{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueFillImage", kind::fill_image<memory_handle<A>>>
    enqueue_fill_image{};
template <class A>
inline constexpr map_shim<A, "clEnqueueMapImage", kind::map_image<memory_handle<A>>> enqueue_map_image{};

template <class A>
inline constexpr record_shim<A, "clCommandCopyImageKHR", kind::copy_image<memory_handle<A>>>
    command_copy_image{};
template <class A>
inline constexpr record_shim<A, "clCommandCopyImageToBufferKHR", kind::copy_image_to_buffer<memory_handle<A>>>
    command_copy_image_to_buffer{};
template <class A>
inline constexpr record_shim<A, "clCommandCopyBufferToImageKHR", kind::copy_buffer_to_image<memory_handle<A>>>
    command_copy_buffer_to_image{};
template <class A>
inline constexpr record_shim<A, "clCommandFillImageKHR", kind::fill_image<memory_handle<A>>>
    command_fill_image{};

// `table` is a cl_icd_dispatch.
template <class Adapter, class Visit = assign_shim>
constexpr void install_image_shims(auto& table, Visit visit = {}) {
  visit(table.clEnqueueReadImage, enqueue_read_image<Adapter>);
  visit(table.clEnqueueWriteImage, enqueue_write_image<Adapter>);
  visit(table.clEnqueueCopyImage, enqueue_copy_image<Adapter>);
  visit(table.clEnqueueCopyImageToBuffer, enqueue_copy_image_to_buffer<Adapter>);
  visit(table.clEnqueueCopyBufferToImage, enqueue_copy_buffer_to_image<Adapter>);
  visit(table.clEnqueueFillImage, enqueue_fill_image<Adapter>);
  visit(table.clEnqueueMapImage, enqueue_map_image<Adapter>);
}

// The same commands, as functions with their OpenCL names.
#define CLTX_EXPORT_IMAGE_SHIMS(Adapter)                                                    \
  CLTX_EXPORT(clEnqueueReadImage, 11, ::cltx::enqueue_read_image<Adapter>)                  \
  CLTX_EXPORT(clEnqueueWriteImage, 11, ::cltx::enqueue_write_image<Adapter>)                \
  CLTX_EXPORT(clEnqueueCopyImage, 9, ::cltx::enqueue_copy_image<Adapter>)                   \
  CLTX_EXPORT(clEnqueueCopyImageToBuffer, 9, ::cltx::enqueue_copy_image_to_buffer<Adapter>) \
  CLTX_EXPORT(clEnqueueCopyBufferToImage, 9, ::cltx::enqueue_copy_buffer_to_image<Adapter>) \
  CLTX_EXPORT(clEnqueueFillImage, 8, ::cltx::enqueue_fill_image<Adapter>)                   \
  CLTX_EXPORT(clEnqueueMapImage, 12, ::cltx::enqueue_map_image<Adapter>)

template <class Adapter>
using image_recording_shims = boost::mp11::mp_list<
    decltype(command_copy_image<Adapter>), decltype(command_copy_image_to_buffer<Adapter>),
    decltype(command_copy_buffer_to_image<Adapter>), decltype(command_fill_image<Adapter>)>;

CLTX_END_NAMESPACE
