/* The parts that the validators are made of, for commands of the runtime's own. Part of <cltx/cltx.h>.
 *
 * Each checks the queue first and honours its waivers. A name is what the command calls that argument, and
 * must outlive the violation. */
#ifndef CLTX_C_CHECKS_H
#define CLTX_C_CHECKS_H

#include <cltx/c/plan.h>
#include <cltx/c/violation.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The handle, its type, its context and the device's limits. Call one before any other check of an object. */
CLTX_API cltx_violation cltx_check_usable_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                 const char* name);
CLTX_API cltx_violation cltx_check_usable_image(cltx_queue_facts queue, cltx_image_facts image,
                                                const char* name);

/* That the host may read or write the object, and that a copy or a fill may change it. */
CLTX_API cltx_violation cltx_check_host_read(cltx_queue_facts queue, cltx_memory_facts memory,
                                             const char* name);
CLTX_API cltx_violation cltx_check_host_write(cltx_queue_facts queue, cltx_memory_facts memory,
                                              const char* name);
CLTX_API cltx_violation cltx_check_mutable(cltx_queue_facts queue, cltx_memory_facts memory,
                                           const char* name);

/* That `size` bytes lie in the buffer, or in the allocation on a device with SVM. */
CLTX_API cltx_violation cltx_check_buffer_range(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                size_t offset, size_t size, const char* name);
CLTX_API cltx_violation cltx_check_svm_range(cltx_queue_facts queue, const void* pointer,
                                             cltx_allocation_facts allocation, size_t size, const char* name);

typedef struct cltx_rect_names {
  const char *memory, *origin, *row_pitch, *slice_pitch;
} cltx_rect_names;

/* One side of a rect command: the region, and the side's pointer, origin, pitches and bounds. */
CLTX_API cltx_violation cltx_check_rect_in_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                                  const size_t* origin, const size_t* region,
                                                  size_t row_pitch, size_t slice_pitch,
                                                  cltx_rect_names names);
CLTX_API cltx_violation cltx_check_rect_in_host(cltx_queue_facts queue, const void* pointer,
                                                const size_t* origin, const size_t* region, size_t row_pitch,
                                                size_t slice_pitch, cltx_rect_names names);
CLTX_API cltx_violation cltx_check_rect_in_svm(cltx_queue_facts queue, const void* pointer,
                                               cltx_allocation_facts allocation, const size_t* origin,
                                               const size_t* region, size_t row_pitch, size_t slice_pitch,
                                               cltx_rect_names names);

/* The axes, the mip level and the bounds. `name` is the origin's. */
CLTX_API cltx_violation cltx_check_region_in_image(cltx_queue_facts queue, cltx_image_facts image,
                                                   const size_t* origin, const size_t* region,
                                                   const char* name);

/* The pattern, and that `size` bytes hold whole patterns. `name` is the size's, such as "region[0]". */
CLTX_API cltx_violation cltx_check_fill_arguments(cltx_queue_facts queue, const void* pattern,
                                                  size_t pattern_size, size_t size, const char* name);

/* That a copy reads no byte that it writes; both sides must have passed their checks. `name` is the
 * destination's. */
CLTX_API cltx_violation cltx_check_buffers_apart(cltx_queue_facts queue, cltx_plan plan,
                                                 cltx_memory_facts src, cltx_memory_facts dst,
                                                 const char* name);
CLTX_API cltx_violation cltx_check_pointers_apart(cltx_queue_facts queue, cltx_plan plan, const void* src_ptr,
                                                  const void* dst_ptr, const char* name);

#ifdef __cplusplus
}
#endif

#endif
