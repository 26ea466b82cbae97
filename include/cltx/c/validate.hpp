// The definitions behind validate.h. Part of <cltx/c_definitions.hpp>.
#pragma once

#include <cltx/c/checks.h>
#include <cltx/c/validate.h>
#include <cltx/c/violation.hpp>
#include <cltx/validate.hpp>

// NOLINTBEGIN(misc-definitions-in-headers): the point of this header

#define CLTX_IS(...)                       \
  {                                        \
    using namespace cltx;                  \
    return c::verdict(queue, __VA_ARGS__); \
  }
#include <cltx/c/commands.h>  // NOLINT(readability-duplicate-include)

cltx_violation cltx_validate_queue(cltx_queue_facts queue) { return cltx::c::verdict(queue, {}); }

cltx_violation cltx_validate_migrate(cltx_queue_facts queue, cl_uint count, const cl_mem* objects,
                                     cl_mem_migration_flags flags, cltx_memory_facts (*describe)(cl_mem)) {
  return cltx::c::verdict(queue, cltx::validate_migrate(queue, count, objects, flags, describe));
}

cltx_violation cltx_validate_wait_list(cltx_queue_facts queue, cl_uint count, const cl_event* events,
                                       bool blocking, cltx_event_facts (*describe)(cl_event)) {
  return cltx::c::verdict(queue, cltx::validate_wait_list(queue, count, events, blocking, describe));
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

cltx_violation cltx_validate_svm_rect(cltx_queue_facts queue, const void* svm_ptr,
                                      cltx_allocation_facts allocation, const size_t* origin,
                                      const size_t* region, size_t row_pitch, size_t slice_pitch) {
  return cltx_check_rect_in_svm(queue, svm_ptr, allocation, origin, region, row_pitch, slice_pitch,
                                {"svm_ptr", "origin", "row_pitch", "slice_pitch"});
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
