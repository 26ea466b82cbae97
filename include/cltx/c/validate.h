/* The validators: the commands', and those that take a callback or serve several. Part of <cltx/cltx.h>. */
#ifndef CLTX_C_VALIDATE_H
#define CLTX_C_VALIDATE_H

#include <cltx/c/commands.h>
#include <cltx/c/violation.h>

#ifdef __cplusplus
extern "C" {
#endif

CLTX_API cltx_violation cltx_validate_queue(cltx_queue_facts queue);

/* These check the queue too. `find` may be NULL, to skip the bounds rules. */
CLTX_API cltx_violation cltx_validate_migrate(cltx_queue_facts queue, cl_uint count, const cl_mem* objects,
                                              cl_mem_migration_flags flags,
                                              cltx_memory_facts (*describe)(cl_mem));
CLTX_API cltx_violation cltx_validate_wait_list(cltx_queue_facts queue, cl_uint count, const cl_event* events,
                                                bool blocking, cltx_event_facts (*describe)(cl_event));

CLTX_API cltx_violation cltx_validate_svm_migrate(
    cltx_queue_facts queue, cl_uint count, const void* const* pointers, const size_t* sizes,
    cl_mem_migration_flags flags, cltx_allocation_facts (*find)(uintptr_t context, const void* pointer));

/* cltx_check_rect_in_svm, for a command that names its arguments as here. */
CLTX_API cltx_violation cltx_validate_svm_rect(cltx_queue_facts queue, const void* svm_ptr,
                                               cltx_allocation_facts allocation, const size_t* origin,
                                               const size_t* region, size_t row_pitch, size_t slice_pitch);

/* The three validators with a callback, for one that needs state: `user_data` is its first argument. */
CLTX_API cltx_violation cltx_validate_migrate_with(cltx_queue_facts queue, cl_uint count,
                                                   const cl_mem* objects, cl_mem_migration_flags flags,
                                                   cltx_memory_facts (*describe)(void*, cl_mem),
                                                   void* user_data);
CLTX_API cltx_violation cltx_validate_wait_list_with(cltx_queue_facts queue, cl_uint count,
                                                     const cl_event* events, bool blocking,
                                                     cltx_event_facts (*describe)(void*, cl_event),
                                                     void* user_data);
CLTX_API cltx_violation cltx_validate_svm_migrate_with(
    cltx_queue_facts queue, cl_uint count, const void* const* pointers, const size_t* sizes,
    cl_mem_migration_flags flags, cltx_allocation_facts (*find)(void*, const void* pointer), void* user_data);

/* For the clCommand functions. Call the first before the command's validator, which takes `target.queue`. */
CLTX_API cltx_violation cltx_validate_recording(cltx_command_buffer_facts target, bool queue_given,
                                                const cl_ulong* properties, const void* mutable_handle);
CLTX_API cltx_violation cltx_validate_sync_points(cltx_command_buffer_facts target, cl_uint count,
                                                  const cl_uint* points);

#ifdef __cplusplus
}
#endif

#endif
