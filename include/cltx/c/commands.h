/* The commands' validators. Part of <cltx/cltx.h>.
 *
 * Each checks the queue and then the arguments of the clEnqueue function of that name. For an invalid memory
 * handle pass facts of type 0. Allocation facts may be zero, to skip the bounds rules.
 *
 * CLTX_IS names the C++ validator behind a function. Here it vanishes; validate.hpp includes this file again
 * with CLTX_IS as the function's body, which is why there is no include guard. */
#include <cltx/c/violation.h>

#ifndef CLTX_IS
#define CLTX_IS(...)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(misc-definitions-in-headers) */

CLTX_API cltx_violation cltx_validate_read_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                  size_t offset, size_t size, const void* ptr)
    CLTX_IS(validate_read_write_buffer(queue, direction::read, buffer, offset, size, ptr));

CLTX_API cltx_violation cltx_validate_write_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                   size_t offset, size_t size, const void* ptr)
    CLTX_IS(validate_read_write_buffer(queue, direction::write, buffer, offset, size, ptr));

CLTX_API cltx_violation cltx_validate_read_buffer_rect(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                       const size_t* buffer_origin, const size_t* host_origin,
                                                       const size_t* region, size_t buffer_row_pitch,
                                                       size_t buffer_slice_pitch, size_t host_row_pitch,
                                                       size_t host_slice_pitch, const void* ptr)
    CLTX_IS(validate_read_write_buffer_rect(queue, direction::read, buffer,
                                            {buffer_origin, buffer_row_pitch, buffer_slice_pitch},
                                            {host_origin, host_row_pitch, host_slice_pitch}, region, ptr));

CLTX_API cltx_violation cltx_validate_write_buffer_rect(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                        const size_t* buffer_origin,
                                                        const size_t* host_origin, const size_t* region,
                                                        size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                                        size_t host_row_pitch, size_t host_slice_pitch,
                                                        const void* ptr)
    CLTX_IS(validate_read_write_buffer_rect(queue, direction::write, buffer,
                                            {buffer_origin, buffer_row_pitch, buffer_slice_pitch},
                                            {host_origin, host_row_pitch, host_slice_pitch}, region, ptr));

CLTX_API cltx_violation cltx_validate_copy_buffer(cltx_queue_facts queue, cltx_memory_facts src,
                                                  cltx_memory_facts dst, size_t src_offset, size_t dst_offset,
                                                  size_t size)
    CLTX_IS(validate_copy_buffer(queue, src, dst, src_offset, dst_offset, size));

CLTX_API cltx_violation cltx_validate_copy_buffer_p2p(cltx_queue_facts queue, cltx_memory_facts src,
                                                      cltx_memory_facts dst, size_t src_offset,
                                                      size_t dst_offset, size_t size)
    CLTX_IS(validate_copy_buffer_p2p(queue, src, dst, src_offset, dst_offset, size));

CLTX_API cltx_violation cltx_validate_copy_buffer_rect(cltx_queue_facts queue, cltx_memory_facts src,
                                                       cltx_memory_facts dst, const size_t* src_origin,
                                                       const size_t* dst_origin, const size_t* region,
                                                       size_t src_row_pitch, size_t src_slice_pitch,
                                                       size_t dst_row_pitch, size_t dst_slice_pitch)
    CLTX_IS(validate_copy_buffer_rect(queue, src, dst, {src_origin, src_row_pitch, src_slice_pitch},
                                      {dst_origin, dst_row_pitch, dst_slice_pitch}, region));

CLTX_API cltx_violation cltx_validate_fill_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                  const void* pattern, size_t pattern_size, size_t offset,
                                                  size_t size)
    CLTX_IS(validate_fill_buffer(queue, buffer, pattern, pattern_size, offset, size));

CLTX_API cltx_violation cltx_validate_map_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                 cl_map_flags flags, size_t offset, size_t size)
    CLTX_IS(validate_map_buffer(queue, buffer, flags, offset, size));

CLTX_API cltx_violation cltx_validate_unmap(cltx_queue_facts queue, cltx_memory_facts memory,
                                            const void* mapped_ptr)
    CLTX_IS(validate_unmap(queue, memory, mapped_ptr));

CLTX_API cltx_violation cltx_validate_read_image(cltx_queue_facts queue, cltx_image_facts image,
                                                 const size_t* origin, const size_t* region, size_t row_pitch,
                                                 size_t slice_pitch, const void* ptr)
    CLTX_IS(validate_read_write_image(queue, direction::read, image, origin, region, {row_pitch, slice_pitch},
                                      ptr));

CLTX_API cltx_violation cltx_validate_write_image(cltx_queue_facts queue, cltx_image_facts image,
                                                  const size_t* origin, const size_t* region,
                                                  size_t row_pitch, size_t slice_pitch, const void* ptr)
    CLTX_IS(validate_read_write_image(queue, direction::write, image, origin, region,
                                      {row_pitch, slice_pitch}, ptr));

CLTX_API cltx_violation cltx_validate_copy_image(cltx_queue_facts queue, cltx_image_facts src,
                                                 cltx_image_facts dst, const size_t* src_origin,
                                                 const size_t* dst_origin, const size_t* region)
    CLTX_IS(validate_copy_image(queue, src, dst, src_origin, dst_origin, region));

CLTX_API cltx_violation cltx_validate_copy_image_to_buffer(cltx_queue_facts queue, cltx_image_facts src,
                                                           cltx_memory_facts dst, const size_t* src_origin,
                                                           const size_t* region, size_t dst_offset)
    CLTX_IS(validate_copy_image_buffer(queue, direction::read, src, dst, src_origin, region, dst_offset));

CLTX_API cltx_violation cltx_validate_copy_buffer_to_image(cltx_queue_facts queue, cltx_memory_facts src,
                                                           cltx_image_facts dst, size_t src_offset,
                                                           const size_t* dst_origin, const size_t* region)
    CLTX_IS(validate_copy_image_buffer(queue, direction::write, dst, src, dst_origin, region, src_offset));

CLTX_API cltx_violation cltx_validate_fill_image(cltx_queue_facts queue, cltx_image_facts image,
                                                 const void* color, const size_t* origin,
                                                 const size_t* region)
    CLTX_IS(validate_fill_image(queue, image, color, origin, region));

CLTX_API cltx_violation cltx_validate_map_image(cltx_queue_facts queue, cltx_image_facts image,
                                                cl_map_flags flags, const size_t* origin,
                                                const size_t* region, const size_t* row_pitch,
                                                const size_t* slice_pitch)
    CLTX_IS(validate_map_image(queue, image, flags, origin, region, row_pitch, slice_pitch));

CLTX_API cltx_violation cltx_validate_svm_memcpy(cltx_queue_facts queue, const void* dst_ptr,
                                                 cltx_allocation_facts dst, const void* src_ptr,
                                                 cltx_allocation_facts src, size_t size, bool recorded)
    CLTX_IS(validate_svm_memcpy(queue, {dst_ptr, dst}, {src_ptr, src}, size, recorded));

CLTX_API cltx_violation cltx_validate_svm_fill(cltx_queue_facts queue, const void* svm_ptr,
                                               cltx_allocation_facts allocation, const void* pattern,
                                               size_t pattern_size, size_t size)
    CLTX_IS(validate_svm_fill(queue, {svm_ptr, allocation}, pattern, pattern_size, size));

CLTX_API cltx_violation cltx_validate_svm_map(cltx_queue_facts queue, cl_map_flags flags, const void* svm_ptr,
                                              cltx_allocation_facts allocation, size_t size)
    CLTX_IS(validate_svm_map(queue, flags, {svm_ptr, allocation}, size));

CLTX_API cltx_violation cltx_validate_svm_unmap(cltx_queue_facts queue, const void* svm_ptr)
    CLTX_IS(validate_svm_unmap(queue, svm_ptr));

CLTX_API cltx_violation cltx_validate_svm_free(cltx_queue_facts queue, cl_uint count, void* const* pointers)
    CLTX_IS(validate_svm_free(queue, count, pointers));

CLTX_API cltx_violation cltx_validate_usm_memcpy(cltx_queue_facts queue, const void* dst_ptr,
                                                 cltx_allocation_facts dst, const void* src_ptr,
                                                 cltx_allocation_facts src, size_t size)
    CLTX_IS(validate_usm_memcpy(queue, {dst_ptr, dst}, {src_ptr, src}, size));

CLTX_API cltx_violation cltx_validate_usm_fill(cltx_queue_facts queue, const void* dst_ptr,
                                               cltx_allocation_facts allocation, const void* pattern,
                                               size_t pattern_size, size_t size)
    CLTX_IS(validate_usm_fill(queue, {dst_ptr, allocation}, pattern, pattern_size, size));

CLTX_API cltx_violation cltx_validate_usm_migrate(cltx_queue_facts queue, const void* ptr,
                                                  cltx_allocation_facts allocation, size_t size,
                                                  cl_mem_migration_flags flags)
    CLTX_IS(validate_usm_migrate(queue, {ptr, allocation}, size, flags));

CLTX_API cltx_violation cltx_validate_usm_advise(cltx_queue_facts queue, const void* ptr,
                                                 cltx_allocation_facts allocation, size_t size)
    CLTX_IS(validate_usm_advise(queue, {ptr, allocation}, size));

/* NOLINTEND(misc-definitions-in-headers) */

#ifdef __cplusplus
}
#endif

#undef CLTX_IS
