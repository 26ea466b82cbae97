// The shims of the buffer commands, and of the two that take any memory object.
#pragma once

#include <cltx/entry/kinds.hpp>
#include <cltx/validate/buffer.hpp>
#include <cltx/validate/memory.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE

namespace detail {

template <class Memory, direction Way>
struct read_write_buffer {
  template <class Call>
  static violation run(Call& call, Memory buffer, cl_bool blocking, std::size_t offset, std::size_t size,
                       host_pointer<Way> ptr) {
    const memory_facts& facts = call.memory(buffer);
    if (auto found = validate_read_write_buffer(call.queue, Way, facts, offset, size, ptr)) return found;
    return call.submit(
        directed_copy<Way>(CL_COMMAND_READ_BUFFER, CL_COMMAND_WRITE_BUFFER,
                           make_buffer_side(buffer, facts, {offset}, {size}), make_host_side(ptr), {size}),
        blocking);
  }
};

template <class Memory, direction Way>
struct read_write_buffer_rect {
  template <class Call>
  static violation run(Call& call, Memory buffer, cl_bool blocking, const std::size_t* buffer_origin,
                       const std::size_t* host_origin, const std::size_t* region,
                       std::size_t buffer_row_pitch, std::size_t buffer_slice_pitch,
                       std::size_t host_row_pitch, std::size_t host_slice_pitch, host_pointer<Way> ptr) {
    const memory_facts& facts = call.memory(buffer);
    const rect_arguments in_buffer{buffer_origin, buffer_row_pitch, buffer_slice_pitch};
    const rect_arguments in_host{host_origin, host_row_pitch, host_slice_pitch};
    if (auto found = validate_read_write_buffer_rect(call.queue, Way, facts, in_buffer, in_host, region, ptr))
      return found;
    const auto extent = byte_region::from(region);
    return call.submit(directed_copy<Way>(CL_COMMAND_READ_BUFFER_RECT, CL_COMMAND_WRITE_BUFFER_RECT,
                                          make_buffer_side(buffer, facts, in_buffer.resolved(extent), extent),
                                          make_host_side(ptr, in_host.resolved(extent)), extent),
                       blocking);
  }
};

template <class Memory, bool PeerToPeer = false>
struct copy_buffer {
  template <class Call>
  static violation run(Call& call, Memory src_buffer, Memory dst_buffer, std::size_t src_offset,
                       std::size_t dst_offset, std::size_t size) {
    const memory_facts &source = call.memory(src_buffer), &destination = call.memory(dst_buffer);
    if constexpr (PeerToPeer) {
      if (auto found =
              validate_copy_buffer_p2p(call.queue, source, destination, src_offset, dst_offset, size))
        return found;
      call.events_from_any_context = true;  // the peer's commands must be awaitable
    } else {
      if (auto found = validate_copy_buffer(call.queue, source, destination, src_offset, dst_offset, size))
        return found;
    }
    return call.submit(copy_command{CL_COMMAND_COPY_BUFFER,
                                    make_buffer_side(src_buffer, source, {src_offset}, {size}),
                                    make_buffer_side(dst_buffer, destination, {dst_offset}, {size}),
                                    {size}});
  }
};

template <class Memory>
struct copy_buffer_rect {
  template <class Call>
  static violation run(Call& call, Memory src_buffer, Memory dst_buffer, const std::size_t* src_origin,
                       const std::size_t* dst_origin, const std::size_t* region, std::size_t src_row_pitch,
                       std::size_t src_slice_pitch, std::size_t dst_row_pitch, std::size_t dst_slice_pitch) {
    const memory_facts &source = call.memory(src_buffer), &destination = call.memory(dst_buffer);
    const rect_arguments from{src_origin, src_row_pitch, src_slice_pitch};
    const rect_arguments to{dst_origin, dst_row_pitch, dst_slice_pitch};
    if (auto found = validate_copy_buffer_rect(call.queue, source, destination, from, to, region))
      return found;
    const auto extent = byte_region::from(region);
    return call.submit(copy_command{
        CL_COMMAND_COPY_BUFFER_RECT, make_buffer_side(src_buffer, source, from.resolved(extent), extent),
        make_buffer_side(dst_buffer, destination, to.resolved(extent), extent), extent});
  }
};

template <class Memory>
struct fill_buffer {
  template <class Call>
  static violation run(Call& call, Memory buffer, const void* pattern, std::size_t pattern_size,
                       std::size_t offset, std::size_t size) {
    const memory_facts& facts = call.memory(buffer);
    if (auto found = validate_fill_buffer(call.queue, facts, pattern, pattern_size, offset, size))
      return found;
    return call.submit(fill_command<buffer_side<Memory>>{CL_COMMAND_FILL_BUFFER,
                                                         make_buffer_side(buffer, facts, {offset}, {size}),
                                                         {size},
                                                         {pattern, pattern_size}});
  }
};

template <class Memory>
struct map_buffer {
  template <class Call>
  static violation run(Call& call, Memory buffer, cl_bool blocking, cl_map_flags flags, std::size_t offset,
                       std::size_t size) {
    const memory_facts& facts = call.memory(buffer);
    if (auto found = validate_map_buffer(call.queue, facts, flags, offset, size)) return found;
    return call.map(make_map_command(CL_COMMAND_MAP_BUFFER, make_buffer_side(buffer, facts, {offset}, {size}),
                                     {size}, flags, facts.flags, buffer_range(facts, {offset}, {size})),
                    blocking);
  }
};

template <class Memory>
struct unmap {
  template <class Call>
  static violation run(Call& call, Memory memobj, void* mapped_ptr) {
    if (auto found = validate_unmap(call.queue, call.memory(memobj), mapped_ptr)) return found;
    return call.submit(unmap_command<Memory>{memobj, mapped_ptr});
  }
};

template <class Memory>
struct migrate {
  template <class Call>
  static violation run(Call& call, cl_uint count, const Memory* objects, cl_mem_migration_flags flags) {
    if (auto found = validate_migrate(call.queue, count, objects, flags,
                                      [&](Memory object) { return call.memory(object); }))
      return found;
    return call.submit(migrate_command<Memory>{{objects, count}, flags});
  }
};

}  // namespace detail

template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueReadBuffer",
                                      detail::read_write_buffer<memory_handle<A>, direction::read>>
    enqueue_read_buffer{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueWriteBuffer",
                                      detail::read_write_buffer<memory_handle<A>, direction::write>>
    enqueue_write_buffer{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueReadBufferRect",
                                      detail::read_write_buffer_rect<memory_handle<A>, direction::read>>
    enqueue_read_buffer_rect{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueWriteBufferRect",
                                      detail::read_write_buffer_rect<memory_handle<A>, direction::write>>
    enqueue_write_buffer_rect{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueCopyBuffer", detail::copy_buffer<memory_handle<A>>>
    enqueue_copy_buffer{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueCopyBufferP2PAMD",
                                      detail::copy_buffer<memory_handle<A>, true>>
    enqueue_copy_buffer_p2p{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueCopyBufferRect",
                                      detail::copy_buffer_rect<memory_handle<A>>>
    enqueue_copy_buffer_rect{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueFillBuffer", detail::fill_buffer<memory_handle<A>>>
    enqueue_fill_buffer{};
template <class A>
inline constexpr detail::map_shim<A, "clEnqueueMapBuffer", detail::map_buffer<memory_handle<A>>>
    enqueue_map_buffer{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueUnmapMemObject", detail::unmap<memory_handle<A>>>
    enqueue_unmap_mem_object{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueMigrateMemObjects", detail::migrate<memory_handle<A>>>
    enqueue_migrate_mem_objects{};

template <class A>
inline constexpr detail::record_shim<A, "clCommandCopyBufferKHR", detail::copy_buffer<memory_handle<A>>>
    command_copy_buffer{};
template <class A>
inline constexpr detail::record_shim<A, "clCommandCopyBufferRectKHR",
                                     detail::copy_buffer_rect<memory_handle<A>>>
    command_copy_buffer_rect{};
template <class A>
inline constexpr detail::record_shim<A, "clCommandFillBufferKHR", detail::fill_buffer<memory_handle<A>>>
    command_fill_buffer{};

CLTX_END_NAMESPACE
