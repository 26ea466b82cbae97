/* The validators. Part of <cltx/cltx.h>. */
#ifndef CLTX_C_VALIDATE_H
#define CLTX_C_VALIDATE_H

#include <cltx/c/violation.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each checks the queue and then the arguments of the clEnqueue function of that name. For an invalid memory
 * handle pass facts of type 0. SVM allocation facts may be zero, and `find` NULL, to skip the bounds rules.
 */
CLTX_API cltx_violation cltx_validate_read_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                  size_t offset, size_t size, const void* ptr);
CLTX_API cltx_violation cltx_validate_write_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                   size_t offset, size_t size, const void* ptr);
CLTX_API cltx_violation cltx_validate_read_buffer_rect(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                       const size_t* buffer_origin, const size_t* host_origin,
                                                       const size_t* region, size_t buffer_row_pitch,
                                                       size_t buffer_slice_pitch, size_t host_row_pitch,
                                                       size_t host_slice_pitch, const void* ptr);
CLTX_API cltx_violation cltx_validate_write_buffer_rect(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                        const size_t* buffer_origin,
                                                        const size_t* host_origin, const size_t* region,
                                                        size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                                        size_t host_row_pitch, size_t host_slice_pitch,
                                                        const void* ptr);
CLTX_API cltx_violation cltx_validate_copy_buffer(cltx_queue_facts queue, cltx_memory_facts src,
                                                  cltx_memory_facts dst, size_t src_offset, size_t dst_offset,
                                                  size_t size);
CLTX_API cltx_violation cltx_validate_copy_buffer_p2p(cltx_queue_facts queue, cltx_memory_facts src,
                                                      cltx_memory_facts dst, size_t src_offset,
                                                      size_t dst_offset, size_t size);
CLTX_API cltx_violation cltx_validate_copy_buffer_rect(cltx_queue_facts queue, cltx_memory_facts src,
                                                       cltx_memory_facts dst, const size_t* src_origin,
                                                       const size_t* dst_origin, const size_t* region,
                                                       size_t src_row_pitch, size_t src_slice_pitch,
                                                       size_t dst_row_pitch, size_t dst_slice_pitch);
CLTX_API cltx_violation cltx_validate_fill_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                  const void* pattern, size_t pattern_size, size_t offset,
                                                  size_t size);
CLTX_API cltx_violation cltx_validate_map_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                 cl_map_flags flags, size_t offset, size_t size);
CLTX_API cltx_violation cltx_validate_unmap(cltx_queue_facts queue, cltx_memory_facts memory,
                                            const void* mapped_ptr);
CLTX_API cltx_violation cltx_validate_migrate(cltx_queue_facts queue, cl_uint count, const cl_mem* objects,
                                              cl_mem_migration_flags flags,
                                              cltx_memory_facts (*describe)(cl_mem));
CLTX_API cltx_violation cltx_validate_wait_list(cltx_queue_facts queue, cl_uint count, const cl_event* events,
                                                bool blocking, cltx_event_facts (*describe)(cl_event));

CLTX_API cltx_violation cltx_validate_read_image(cltx_queue_facts queue, cltx_image_facts image,
                                                 const size_t* origin, const size_t* region, size_t row_pitch,
                                                 size_t slice_pitch, const void* ptr);
CLTX_API cltx_violation cltx_validate_write_image(cltx_queue_facts queue, cltx_image_facts image,
                                                  const size_t* origin, const size_t* region,
                                                  size_t row_pitch, size_t slice_pitch, const void* ptr);
CLTX_API cltx_violation cltx_validate_copy_image(cltx_queue_facts queue, cltx_image_facts src,
                                                 cltx_image_facts dst, const size_t* src_origin,
                                                 const size_t* dst_origin, const size_t* region);
CLTX_API cltx_violation cltx_validate_copy_image_to_buffer(cltx_queue_facts queue, cltx_image_facts src,
                                                           cltx_memory_facts dst, const size_t* src_origin,
                                                           const size_t* region, size_t dst_offset);
CLTX_API cltx_violation cltx_validate_copy_buffer_to_image(cltx_queue_facts queue, cltx_memory_facts src,
                                                           cltx_image_facts dst, size_t src_offset,
                                                           const size_t* dst_origin, const size_t* region);
CLTX_API cltx_violation cltx_validate_fill_image(cltx_queue_facts queue, cltx_image_facts image,
                                                 const void* color, const size_t* origin,
                                                 const size_t* region);
CLTX_API cltx_violation cltx_validate_map_image(cltx_queue_facts queue, cltx_image_facts image,
                                                cl_map_flags flags, const size_t* origin,
                                                const size_t* region, const size_t* row_pitch,
                                                const size_t* slice_pitch);

CLTX_API cltx_violation cltx_validate_svm_memcpy(cltx_queue_facts queue, const void* dst_ptr,
                                                 cltx_allocation_facts dst, const void* src_ptr,
                                                 cltx_allocation_facts src, size_t size, bool recorded);
CLTX_API cltx_violation cltx_validate_svm_fill(cltx_queue_facts queue, const void* svm_ptr,
                                               cltx_allocation_facts allocation, const void* pattern,
                                               size_t pattern_size, size_t size);
CLTX_API cltx_violation cltx_validate_svm_map(cltx_queue_facts queue, cl_map_flags flags, const void* svm_ptr,
                                              cltx_allocation_facts allocation, size_t size);
CLTX_API cltx_violation cltx_validate_svm_unmap(cltx_queue_facts queue, const void* svm_ptr);
CLTX_API cltx_violation cltx_validate_svm_migrate(
    cltx_queue_facts queue, cl_uint count, const void* const* pointers, const size_t* sizes,
    cl_mem_migration_flags flags, cltx_allocation_facts (*find)(uintptr_t context, const void* pointer));
CLTX_API cltx_violation cltx_validate_svm_free(cltx_queue_facts queue, cl_uint count, void* const* pointers);

/* One side of a rect command of the runtime's own, in SVM or plain host memory. */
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

/* For the clCommand functions: call the first before the command's validator, and the second after it. */
CLTX_API cltx_violation cltx_validate_recording(cltx_command_buffer_facts target, bool queue_given,
                                                const cl_ulong* properties, const void* mutable_handle);
CLTX_API cltx_violation cltx_validate_sync_points(cltx_command_buffer_facts target, cl_uint count,
                                                  const cl_uint* points);

#ifdef __cplusplus
}
#endif

#endif
