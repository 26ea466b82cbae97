// The definitions behind validate.h. Part of <cltx/c_definitions.hpp>.
#pragma once

#include <cltx/c/validate.h>
#include <cltx/c/violation.hpp>
#include <cltx/validate.hpp>

CLTX_BEGIN_NAMESPACE
namespace c {

inline cltx_violation verdict(const queue_facts& queue, const violation& in_arguments) {
  const violation in_queue = validate_queue(queue);
  return exported(in_queue ? in_queue : in_arguments);
}

}  // namespace c
CLTX_END_NAMESPACE

// NOLINTBEGIN(misc-definitions-in-headers): the point of this header

cltx_violation cltx_validate_read_buffer(cltx_queue_facts queue, cltx_memory_facts buffer, size_t offset,
                                         size_t size, const void* ptr) {
  return cltx::c::verdict(
      queue, cltx::validate_read_write_buffer(queue, cltx::direction::read, buffer, offset, size, ptr));
}

cltx_violation cltx_validate_write_buffer(cltx_queue_facts queue, cltx_memory_facts buffer, size_t offset,
                                          size_t size, const void* ptr) {
  return cltx::c::verdict(
      queue, cltx::validate_read_write_buffer(queue, cltx::direction::write, buffer, offset, size, ptr));
}

cltx_violation cltx_validate_read_buffer_rect(cltx_queue_facts queue, cltx_memory_facts buffer,
                                              const size_t* buffer_origin, const size_t* host_origin,
                                              const size_t* region, size_t buffer_row_pitch,
                                              size_t buffer_slice_pitch, size_t host_row_pitch,
                                              size_t host_slice_pitch, const void* ptr) {
  return cltx::c::verdict(
      queue, cltx::validate_read_write_buffer_rect(
                 queue, cltx::direction::read, buffer, {buffer_origin, buffer_row_pitch, buffer_slice_pitch},
                 {host_origin, host_row_pitch, host_slice_pitch}, region, ptr));
}

cltx_violation cltx_validate_write_buffer_rect(cltx_queue_facts queue, cltx_memory_facts buffer,
                                               const size_t* buffer_origin, const size_t* host_origin,
                                               const size_t* region, size_t buffer_row_pitch,
                                               size_t buffer_slice_pitch, size_t host_row_pitch,
                                               size_t host_slice_pitch, const void* ptr) {
  return cltx::c::verdict(
      queue, cltx::validate_read_write_buffer_rect(
                 queue, cltx::direction::write, buffer, {buffer_origin, buffer_row_pitch, buffer_slice_pitch},
                 {host_origin, host_row_pitch, host_slice_pitch}, region, ptr));
}

cltx_violation cltx_validate_copy_buffer(cltx_queue_facts queue, cltx_memory_facts src, cltx_memory_facts dst,
                                         size_t src_offset, size_t dst_offset, size_t size) {
  return cltx::c::verdict(queue, cltx::validate_copy_buffer(queue, src, dst, src_offset, dst_offset, size));
}

cltx_violation cltx_validate_copy_buffer_p2p(cltx_queue_facts queue, cltx_memory_facts src,
                                             cltx_memory_facts dst, size_t src_offset, size_t dst_offset,
                                             size_t size) {
  return cltx::c::verdict(queue,
                          cltx::validate_copy_buffer_p2p(queue, src, dst, src_offset, dst_offset, size));
}

cltx_violation cltx_validate_copy_buffer_rect(cltx_queue_facts queue, cltx_memory_facts src,
                                              cltx_memory_facts dst, const size_t* src_origin,
                                              const size_t* dst_origin, const size_t* region,
                                              size_t src_row_pitch, size_t src_slice_pitch,
                                              size_t dst_row_pitch, size_t dst_slice_pitch) {
  return cltx::c::verdict(
      queue, cltx::validate_copy_buffer_rect(queue, src, dst, {src_origin, src_row_pitch, src_slice_pitch},
                                             {dst_origin, dst_row_pitch, dst_slice_pitch}, region));
}

cltx_violation cltx_validate_fill_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                         const void* pattern, size_t pattern_size, size_t offset,
                                         size_t size) {
  return cltx::c::verdict(queue,
                          cltx::validate_fill_buffer(queue, buffer, pattern, pattern_size, offset, size));
}

cltx_violation cltx_validate_map_buffer(cltx_queue_facts queue, cltx_memory_facts buffer, cl_map_flags flags,
                                        size_t offset, size_t size) {
  return cltx::c::verdict(queue, cltx::validate_map_buffer(queue, buffer, flags, offset, size));
}

cltx_violation cltx_validate_unmap(cltx_queue_facts queue, cltx_memory_facts memory, const void* mapped_ptr) {
  return cltx::c::verdict(queue, cltx::validate_unmap(queue, memory, mapped_ptr));
}

cltx_violation cltx_validate_migrate(cltx_queue_facts queue, cl_uint count, const cl_mem* objects,
                                     cl_mem_migration_flags flags, cltx_memory_facts (*describe)(cl_mem)) {
  return cltx::c::verdict(queue, cltx::validate_migrate(queue, count, objects, flags, describe));
}

cltx_violation cltx_validate_wait_list(cltx_queue_facts queue, cl_uint count, const cl_event* events,
                                       bool blocking, cltx_event_facts (*describe)(cl_event)) {
  return cltx::c::verdict(queue, cltx::validate_wait_list(queue, count, events, blocking, describe));
}

cltx_violation cltx_validate_read_image(cltx_queue_facts queue, cltx_image_facts image, const size_t* origin,
                                        const size_t* region, size_t row_pitch, size_t slice_pitch,
                                        const void* ptr) {
  return cltx::c::verdict(queue, cltx::validate_read_write_image(queue, cltx::direction::read, image, origin,
                                                                 region, {row_pitch, slice_pitch}, ptr));
}

cltx_violation cltx_validate_write_image(cltx_queue_facts queue, cltx_image_facts image, const size_t* origin,
                                         const size_t* region, size_t row_pitch, size_t slice_pitch,
                                         const void* ptr) {
  return cltx::c::verdict(queue, cltx::validate_read_write_image(queue, cltx::direction::write, image, origin,
                                                                 region, {row_pitch, slice_pitch}, ptr));
}

cltx_violation cltx_validate_copy_image(cltx_queue_facts queue, cltx_image_facts src, cltx_image_facts dst,
                                        const size_t* src_origin, const size_t* dst_origin,
                                        const size_t* region) {
  return cltx::c::verdict(queue, cltx::validate_copy_image(queue, src, dst, src_origin, dst_origin, region));
}

cltx_violation cltx_validate_copy_image_to_buffer(cltx_queue_facts queue, cltx_image_facts src,
                                                  cltx_memory_facts dst, const size_t* src_origin,
                                                  const size_t* region, size_t dst_offset) {
  return cltx::c::verdict(queue, cltx::validate_copy_image_buffer(queue, cltx::direction::read, src, dst,
                                                                  src_origin, region, dst_offset));
}

cltx_violation cltx_validate_copy_buffer_to_image(cltx_queue_facts queue, cltx_memory_facts src,
                                                  cltx_image_facts dst, size_t src_offset,
                                                  const size_t* dst_origin, const size_t* region) {
  return cltx::c::verdict(queue, cltx::validate_copy_image_buffer(queue, cltx::direction::write, dst, src,
                                                                  dst_origin, region, src_offset));
}

cltx_violation cltx_validate_fill_image(cltx_queue_facts queue, cltx_image_facts image, const void* color,
                                        const size_t* origin, const size_t* region) {
  return cltx::c::verdict(queue, cltx::validate_fill_image(queue, image, color, origin, region));
}

cltx_violation cltx_validate_map_image(cltx_queue_facts queue, cltx_image_facts image, cl_map_flags flags,
                                       const size_t* origin, const size_t* region, const size_t* row_pitch,
                                       const size_t* slice_pitch) {
  return cltx::c::verdict(
      queue, cltx::validate_map_image(queue, image, flags, origin, region, row_pitch, slice_pitch));
}

cltx_violation cltx_validate_svm_memcpy(cltx_queue_facts queue, const void* dst_ptr,
                                        cltx_allocation_facts dst, const void* src_ptr,
                                        cltx_allocation_facts src, size_t size, bool recorded) {
  return cltx::c::verdict(queue,
                          cltx::validate_svm_memcpy(queue, {dst_ptr, dst}, {src_ptr, src}, size, recorded));
}

cltx_violation cltx_validate_svm_fill(cltx_queue_facts queue, const void* svm_ptr,
                                      cltx_allocation_facts allocation, const void* pattern,
                                      size_t pattern_size, size_t size) {
  return cltx::c::verdict(queue,
                          cltx::validate_svm_fill(queue, {svm_ptr, allocation}, pattern, pattern_size, size));
}

cltx_violation cltx_validate_svm_map(cltx_queue_facts queue, cl_map_flags flags, const void* svm_ptr,
                                     cltx_allocation_facts allocation, size_t size) {
  return cltx::c::verdict(queue, cltx::validate_svm_map(queue, flags, {svm_ptr, allocation}, size));
}

cltx_violation cltx_validate_svm_unmap(cltx_queue_facts queue, const void* svm_ptr) {
  return cltx::c::verdict(queue, cltx::validate_svm_unmap(queue, svm_ptr));
}

cltx_violation cltx_validate_svm_migrate(cltx_queue_facts queue, cl_uint count, const void* const* pointers,
                                         const size_t* sizes, cl_mem_migration_flags flags,
                                         cltx_allocation_facts (*find)(uintptr_t context,
                                                                       const void* pointer)) {
  return cltx::c::verdict(
      queue, cltx::validate_svm_migrate(queue, count, pointers, sizes, flags, [&](const void* pointer) {
        return find != nullptr ? find(queue.context, pointer) : cltx::allocation_facts{};
      }));
}

cltx_violation cltx_validate_svm_free(cltx_queue_facts queue, cl_uint count, void* const* pointers) {
  return cltx::c::verdict(queue, cltx::validate_svm_free(queue, count, pointers));
}

cltx_violation cltx_validate_svm_rect(cltx_queue_facts queue, const void* svm_ptr,
                                      cltx_allocation_facts allocation, const size_t* origin,
                                      const size_t* region, size_t row_pitch, size_t slice_pitch) {
  if (const cltx::violation found = cltx::check::region_not_empty(region))
    return cltx::c::verdict(queue, found);
  return cltx::c::verdict(
      queue, cltx::check::rect_in_svm(queue, {svm_ptr, allocation}, {origin, row_pitch, slice_pitch},
                                      cltx::byte_region::from(region),
                                      {"svm_ptr", "origin", "row_pitch", "slice_pitch"}));
}

cltx_violation cltx_validate_migrate_with(cltx_queue_facts queue, cl_uint count, const cl_mem* objects,
                                          cl_mem_migration_flags flags,
                                          cltx_memory_facts (*describe)(void*, cl_mem), void* user_data) {
  const auto describe_one = [=](cl_mem memory) { return describe(user_data, memory); };
  return cltx::c::verdict(queue, cltx::validate_migrate(queue, count, objects, flags, describe_one));
}

cltx_violation cltx_validate_wait_list_with(cltx_queue_facts queue, cl_uint count, const cl_event* events,
                                            bool blocking, cltx_event_facts (*describe)(void*, cl_event),
                                            void* user_data) {
  const auto describe_one = [=](cl_event event) { return describe(user_data, event); };
  return cltx::c::verdict(queue, cltx::validate_wait_list(queue, count, events, blocking, describe_one));
}

cltx_violation cltx_validate_svm_migrate_with(cltx_queue_facts queue, cl_uint count,
                                              const void* const* pointers, const size_t* sizes,
                                              cl_mem_migration_flags flags,
                                              cltx_allocation_facts (*find)(void*, const void* pointer),
                                              void* user_data) {
  const auto find_one = [=](const void* pointer) {
    return find != nullptr ? find(user_data, pointer) : cltx::allocation_facts{};
  };
  return cltx::c::verdict(queue, cltx::validate_svm_migrate(queue, count, pointers, sizes, flags, find_one));
}

cltx_violation cltx_validate_recording(cltx_command_buffer_facts target, bool queue_given,
                                       const cl_ulong* properties, const void* mutable_handle) {
  return cltx::c::exported(cltx::validate_recording(target, queue_given, properties, mutable_handle));
}

cltx_violation cltx_validate_sync_points(cltx_command_buffer_facts target, cl_uint count,
                                         const cl_uint* points) {
  return cltx::c::exported(cltx::validate_sync_points(target, count, points));
}

// NOLINTEND(misc-definitions-in-headers)
