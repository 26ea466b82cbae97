// The shims of the buffer commands, and of the two that take any memory object.
#pragma once

#include <cltx/entry/kinds.hpp>
#include <cltx/validate/buffer.hpp>
#include <cltx/validate/memory.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE

namespace kind {

template <class Memory, direction Way>
struct read_write_buffer {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, Memory buffer, cl_bool blocking, std::size_t offset,
                                   std::size_t size, detail::host_pointer<Way> ptr) {
    const memory_facts& facts = call.memory(buffer);
    if (auto found = validate_read_write_buffer(call.queue, Way, facts, offset, size, ptr)) return found;
    return call.submit(
        detail::directed_copy<Way>(CL_COMMAND_READ_BUFFER, CL_COMMAND_WRITE_BUFFER,
                                   make_buffer_side(buffer, facts, {offset}, {size}), call.host(ptr), {size}),
        blocking);
  }
};

template <class Memory, direction Way>
struct read_write_buffer_rect {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, Memory buffer, cl_bool blocking,
                                   const std::size_t* buffer_origin, const std::size_t* host_origin,
                                   const std::size_t* region, std::size_t buffer_row_pitch,
                                   std::size_t buffer_slice_pitch, std::size_t host_row_pitch,
                                   std::size_t host_slice_pitch, detail::host_pointer<Way> ptr) {
    const memory_facts& facts = call.memory(buffer);
    const rect_arguments in_buffer{buffer_origin, buffer_row_pitch, buffer_slice_pitch};
    const rect_arguments in_host{host_origin, host_row_pitch, host_slice_pitch};
    if (auto found = validate_read_write_buffer_rect(call.queue, Way, facts, in_buffer, in_host, region, ptr))
      return found;
    const auto extent = byte_region::from(region);
    return call.submit(
        detail::directed_copy<Way>(CL_COMMAND_READ_BUFFER_RECT, CL_COMMAND_WRITE_BUFFER_RECT,
                                   make_buffer_side(buffer, facts, in_buffer.resolved(extent), extent),
                                   call.host(ptr, in_host.resolved(extent)), extent),
        blocking);
  }
};

template <class Memory>
struct copy_buffer {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, Memory src_buffer, Memory dst_buffer, std::size_t src_offset,
                                   std::size_t dst_offset, std::size_t size) {
    const memory_facts &source = call.memory(src_buffer), &destination = call.memory(dst_buffer);
    if (auto found = validate_copy_buffer(call.queue, source, destination, src_offset, dst_offset, size))
      return found;
    return call.submit(detail::buffer_copy(make_buffer_side(src_buffer, source, {src_offset}, {size}),
                                           make_buffer_side(dst_buffer, destination, {dst_offset}, {size}),
                                           size));
  }
};

template <class Memory>
struct copy_buffer_p2p {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, Memory src_buffer, Memory dst_buffer, std::size_t src_offset,
                                   std::size_t dst_offset, std::size_t size) {
    const memory_facts &source = call.memory(src_buffer), &destination = call.memory(dst_buffer);
    if (auto found = validate_copy_buffer_p2p(call.queue, source, destination, src_offset, dst_offset, size))
      return found;
    call.events_from_any_context = true;  // the peer's commands must be awaitable
    return call.submit(detail::buffer_copy(make_buffer_side(src_buffer, source, {src_offset}, {size}),
                                           make_buffer_side(dst_buffer, destination, {dst_offset}, {size}),
                                           size));
  }
};

template <class Memory>
struct copy_buffer_rect {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, Memory src_buffer, Memory dst_buffer,
                                   const std::size_t* src_origin, const std::size_t* dst_origin,
                                   const std::size_t* region, std::size_t src_row_pitch,
                                   std::size_t src_slice_pitch, std::size_t dst_row_pitch,
                                   std::size_t dst_slice_pitch) {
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
  CLTX_INLINE static violation run(Call& call, Memory buffer, const void* pattern, std::size_t pattern_size,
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
  CLTX_INLINE static violation run(Call& call, Memory buffer, cl_bool blocking, cl_map_flags flags,
                                   std::size_t offset, std::size_t size) {
    const memory_facts& facts = call.memory(buffer);
    if (auto found = validate_map_buffer(call.queue, facts, flags, offset, size)) return found;
    return call.map(make_map_command(CL_COMMAND_MAP_BUFFER, make_buffer_side(buffer, facts, {offset}, {size}),
                                     {size}, flags, facts.flags, buffer_range(facts, {offset}, {size})),
                    facts.id, blocking);
  }
};

template <class Memory>
struct unmap {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, Memory memobj, void* mapped_ptr) {
    const memory_facts& facts = call.memory(memobj);
    if (auto found = validate_unmap(call.queue, facts, mapped_ptr)) return found;
    return call.unmap(unmap_command<Memory>{memobj, mapped_ptr}, facts.id);
  }
};

template <class Memory, cl_command_type Type = CL_COMMAND_MIGRATE_MEM_OBJECTS>
struct migrate {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, cl_uint count, const Memory* objects,
                                   cl_mem_migration_flags flags) {
    if (auto found = validate_migrate(call.queue, count, objects, flags,
                                      [&](Memory object) -> memory_facts { return call.memory(object); }))
      return found;
    return call.submit(migrate_command<Memory>{{objects, count}, flags, Type});
  }
};

}  // namespace kind

template <class A>
inline constexpr enqueue_shim<A, "clEnqueueReadBuffer",
                              kind::read_write_buffer<memory_handle<A>, direction::read>>
    enqueue_read_buffer{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueWriteBuffer",
                              kind::read_write_buffer<memory_handle<A>, direction::write>>
    enqueue_write_buffer{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueReadBufferRect",
                              kind::read_write_buffer_rect<memory_handle<A>, direction::read>>
    enqueue_read_buffer_rect{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueWriteBufferRect",
                              kind::read_write_buffer_rect<memory_handle<A>, direction::write>>
    enqueue_write_buffer_rect{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueCopyBuffer", kind::copy_buffer<memory_handle<A>>>
    enqueue_copy_buffer{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueCopyBufferP2PAMD", kind::copy_buffer_p2p<memory_handle<A>>>
    enqueue_copy_buffer_p2p{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueCopyBufferRect", kind::copy_buffer_rect<memory_handle<A>>>
    enqueue_copy_buffer_rect{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueFillBuffer", kind::fill_buffer<memory_handle<A>>>
    enqueue_fill_buffer{};
template <class A>
inline constexpr map_shim<A, "clEnqueueMapBuffer", kind::map_buffer<memory_handle<A>>> enqueue_map_buffer{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueUnmapMemObject", kind::unmap<memory_handle<A>>>
    enqueue_unmap_mem_object{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueMigrateMemObjects", kind::migrate<memory_handle<A>>>
    enqueue_migrate_mem_objects{};

template <class A>
inline constexpr record_shim<A, "clCommandCopyBufferKHR", kind::copy_buffer<memory_handle<A>>>
    command_copy_buffer{};
template <class A>
inline constexpr record_shim<A, "clCommandCopyBufferRectKHR", kind::copy_buffer_rect<memory_handle<A>>>
    command_copy_buffer_rect{};
template <class A>
inline constexpr record_shim<A, "clCommandFillBufferKHR", kind::fill_buffer<memory_handle<A>>>
    command_fill_buffer{};

// `table` is a cl_icd_dispatch.
template <class Adapter, class Visit = assign_shim>
constexpr void install_buffer_shims(auto& table, Visit visit = {}) {
  visit(table.clEnqueueReadBuffer, enqueue_read_buffer<Adapter>);
  visit(table.clEnqueueWriteBuffer, enqueue_write_buffer<Adapter>);
  visit(table.clEnqueueReadBufferRect, enqueue_read_buffer_rect<Adapter>);
  visit(table.clEnqueueWriteBufferRect, enqueue_write_buffer_rect<Adapter>);
  visit(table.clEnqueueCopyBuffer, enqueue_copy_buffer<Adapter>);
  visit(table.clEnqueueCopyBufferRect, enqueue_copy_buffer_rect<Adapter>);
  visit(table.clEnqueueFillBuffer, enqueue_fill_buffer<Adapter>);
  visit(table.clEnqueueMapBuffer, enqueue_map_buffer<Adapter>);
  visit(table.clEnqueueUnmapMemObject, enqueue_unmap_mem_object<Adapter>);
  visit(table.clEnqueueMigrateMemObjects, enqueue_migrate_mem_objects<Adapter>);
}

// The same commands, as functions with their OpenCL names.
#define CLTX_EXPORT_BUFFER_SHIMS(Adapter)                                               \
  CLTX_EXPORT(clEnqueueReadBuffer, 9, ::cltx::enqueue_read_buffer<Adapter>)             \
  CLTX_EXPORT(clEnqueueWriteBuffer, 9, ::cltx::enqueue_write_buffer<Adapter>)           \
  CLTX_EXPORT(clEnqueueReadBufferRect, 14, ::cltx::enqueue_read_buffer_rect<Adapter>)   \
  CLTX_EXPORT(clEnqueueWriteBufferRect, 14, ::cltx::enqueue_write_buffer_rect<Adapter>) \
  CLTX_EXPORT(clEnqueueCopyBuffer, 9, ::cltx::enqueue_copy_buffer<Adapter>)             \
  CLTX_EXPORT(clEnqueueCopyBufferRect, 13, ::cltx::enqueue_copy_buffer_rect<Adapter>)   \
  CLTX_EXPORT(clEnqueueFillBuffer, 9, ::cltx::enqueue_fill_buffer<Adapter>)             \
  CLTX_EXPORT(clEnqueueMapBuffer, 10, ::cltx::enqueue_map_buffer<Adapter>)              \
  CLTX_EXPORT(clEnqueueUnmapMemObject, 6, ::cltx::enqueue_unmap_mem_object<Adapter>)    \
  CLTX_EXPORT(clEnqueueMigrateMemObjects, 7, ::cltx::enqueue_migrate_mem_objects<Adapter>)

template <class Adapter>
using buffer_recording_shims =
    boost::mp11::mp_list<decltype(command_copy_buffer<Adapter>), decltype(command_copy_buffer_rect<Adapter>),
                         decltype(command_fill_buffer<Adapter>)>;

CLTX_END_NAMESPACE
