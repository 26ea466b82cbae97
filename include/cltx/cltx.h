/* The validators, their messages, colour packing and the host backend, for C99 and older C++.
 * Include <cltx/c_definitions.hpp> in one C++20 file; its object needs no C++ runtime, only libm. */
#ifndef CLTX_H
#define CLTX_H

#include <cltx/facts.h>

/* Hidden, so that two drivers with different versions of cltx can share a process. */
#ifndef CLTX_API
#ifdef __GNUC__
#define CLTX_API __attribute__((visibility("hidden")))
#else
#define CLTX_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { CLTX_MAX_MESSAGE_SIZE = 512, CLTX_MAX_PIXEL_SIZE = 16 };

typedef struct cltx_violation {
  cl_int code; /* CL_SUCCESS if no rule is broken */
  int rule;
  const char* id; /* such as "rect.row_pitch_too_small" */
  const char* argument;
  uint64_t numbers[7];
  const char* message; /* for cltx_describe */
} cltx_violation;

/* As snprintf: writes at most `capacity` bytes, the terminator included, and returns the full length. */
CLTX_API size_t cltx_describe(const cltx_violation* violation, char* buffer, size_t capacity);

/* False, and nothing changes, if no rule with this ID can be waived. */
CLTX_API bool cltx_waive(cltx_queue_facts* queue, const char* id);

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

/* Replaces a pitch of 0 by its default for `region`. */
CLTX_API void cltx_resolve_pitches(const size_t* region, size_t* row_pitch, size_t* slice_pitch);

/* Writes the pixel for clEnqueueFillImage's colour and returns its size; 0 for an unknown format. */
CLTX_API size_t cltx_pack_color(cl_image_format format, const void* color, void* pixel);

/* Fill one with cltx_host_detect and keep it. To use several threads, set the last three members. */
typedef struct cltx_host {
  int vectors CLTX_ZERO;        /* 0 portable, 1 SSE2, 2 AVX2, 3 AVX-512; may be lowered */
  size_t first_cache CLTX_ZERO; /* L1, L2 and L3, in bytes */
  size_t core_cache CLTX_ZERO;
  size_t shared_cache CLTX_ZERO;
  int design CLTX_ZERO; /* 0 other, 1 Intel, 2 Zen 5 or later */
  size_t threads CLTX_ZERO;
  /* Calls task(argument, 0) to task(argument, count - 1), on any threads, and returns when all have. */
  void (*for_each)(void* pool, size_t count, void (*task)(const void* argument, size_t index),
                   const void* argument) CLTX_ZERO;
  void* pool CLTX_ZERO;
} cltx_host;

CLTX_API void cltx_host_detect(cltx_host* host);

/* `host` may be NULL, for the calling thread alone. The arguments must be valid: these check nothing. Origins
 * and regions count bytes, a pitch of 0 means packed, and a pattern has 1 to 128 bytes and divides the width.
 */
CLTX_API void cltx_host_copy(const cltx_host* host, const void* src, void* dst, size_t size);
CLTX_API void cltx_host_fill(const cltx_host* host, void* dst, size_t size, const void* pattern,
                             size_t pattern_size);
CLTX_API void cltx_host_copy_rect(const cltx_host* host, const void* src, void* dst, const size_t* src_origin,
                                  const size_t* dst_origin, const size_t* region, size_t src_row_pitch,
                                  size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch);
CLTX_API void cltx_host_fill_rect(const cltx_host* host, void* dst, const size_t* origin,
                                  const size_t* region, size_t row_pitch, size_t slice_pitch,
                                  const void* pattern, size_t pattern_size);

#ifdef __cplusplus
}
#endif

#endif
