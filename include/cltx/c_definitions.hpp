// The definitions behind <cltx/cltx.h>. Include this in exactly one C++20 file.
#pragma once

#include <cltx/cltx.h>
#include <cltx/backend/host.hpp>
#include <cltx/color.hpp>
#include <cltx/validate.hpp>

CLTX_BEGIN_NAMESPACE
namespace c {

static_assert(CLTX_MAX_MESSAGE_SIZE == max_message_size);

inline cltx_violation exported(const violation& found) {
  cltx_violation copy{found.code,     static_cast<int>(found.rule), found.id(), found.argument, {},
                      found.message()};
  static_assert(sizeof copy.numbers == sizeof found.numbers);
  std::memcpy(copy.numbers, found.numbers, sizeof copy.numbers);
  return copy;
}

inline cltx_violation verdict(const queue_facts& queue, const violation& in_arguments) {
  const violation in_queue = validate_queue(queue);
  return exported(in_queue ? in_queue : in_arguments);
}

struct callback_executor {
  const cltx_host* host;

  [[nodiscard]] std::size_t concurrency() const { return host->for_each != nullptr ? host->threads : 1; }

  template <class Task>
  void for_each(std::size_t count, const Task& task) const {
    const auto call = [](const void* argument, std::size_t index) {
      (*static_cast<const Task*>(argument))(index);
    };
    host->for_each(host->pool, count, call, &task);
  }
};

inline host_backend<callback_executor> backend(const cltx_host* given) {
  // For each thread, since a guarded static would need the C++ runtime.
  thread_local cltx_host detected;
  if (given == nullptr && detected.first_cache == 0) cltx_host_detect(&detected);
  const cltx_host& from = given != nullptr ? *given : detected;
  return host_backend<callback_executor>{
      {static_cast<host::isa>(from.vectors), from.first_cache, from.core_cache, from.shared_cache,
       static_cast<host::core_design>(from.design)},
      {&from}};
}

}  // namespace c
CLTX_END_NAMESPACE

// NOLINTBEGIN(misc-definitions-in-headers): the point of this header

size_t cltx_describe(const cltx_violation* violation, char* buffer, size_t capacity) {
  if (violation->message == nullptr) return cltx::describe({}, buffer, capacity);
  const cltx::own_rule text{violation->id, violation->code, violation->message};
  cltx::violation found{
      .rule = static_cast<cltx::rule>(violation->rule), .argument = violation->argument, .own = &text};
  std::memcpy(found.numbers, violation->numbers, sizeof found.numbers);
  return cltx::describe(found, buffer, capacity);
}

bool cltx_waive(cltx_queue_facts* queue, const char* id) {
  const std::uint64_t bit = cltx::waiver_bit(id);
  queue->waived |= bit;
  return bit != 0;
}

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

void cltx_resolve_pitches(const size_t* region, size_t* row_pitch, size_t* slice_pitch) {
  const auto [row, slice] =
      cltx::byte_pitch{*row_pitch, *slice_pitch}.resolved(cltx::byte_region::from(region));
  *row_pitch = row;
  *slice_pitch = slice;
}

size_t cltx_pack_color(cl_image_format format, const void* color, void* pixel) {
  if (cltx::pixel_size(format) == 0) return 0;
  const cltx::fill_pattern packed = cltx::pack_color(cltx::fill_color::from(format, color));
  std::memcpy(pixel, packed.data(), packed.size());
  return packed.size();
}

void cltx_host_detect(cltx_host* host) {
  const auto found = cltx::host::machine::detect();
  *host = {static_cast<int>(found.vectors), found.first_cache, found.core_cache, found.shared_cache,
           static_cast<int>(found.design)};
}

void cltx_host_copy(const cltx_host* host, const void* src, void* dst, size_t size) {
  static_cast<void>(cltx::c::backend(host).copy({.region = {size}}, src, dst));
}

void cltx_host_fill(const cltx_host* host, void* dst, size_t size, const void* pattern, size_t pattern_size) {
  static_cast<void>(cltx::c::backend(host).fill({.region = {size}, .pattern = {pattern, pattern_size}}, dst));
}

void cltx_host_copy_rect(const cltx_host* host, const void* src, void* dst, const size_t* src_origin,
                         const size_t* dst_origin, const size_t* region, size_t src_row_pitch,
                         size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch) {
  const auto extent = cltx::byte_region::from(region);
  const cltx::rect_arguments from{src_origin, src_row_pitch, src_slice_pitch},
      to{dst_origin, dst_row_pitch, dst_slice_pitch};
  static_cast<void>(cltx::c::backend(host).copy(
      cltx::plan_copy(extent, from.resolved(extent), to.resolved(extent)), src, dst));
}

void cltx_host_fill_rect(const cltx_host* host, void* dst, const size_t* origin, const size_t* region,
                         size_t row_pitch, size_t slice_pitch, const void* pattern, size_t pattern_size) {
  const auto extent = cltx::byte_region::from(region);
  const cltx::layout to = cltx::rect_arguments{origin, row_pitch, slice_pitch}.resolved(extent);
  static_cast<void>(cltx::c::backend(host).fill(cltx::plan_fill(extent, to, {pattern, pattern_size}), dst));
}

// NOLINTEND(misc-definitions-in-headers)
