/* Batches for C: many copies and fills that give the bytes of running them in order. Unlike <cltx/cltx.h>,
 * the definitions need the C++ runtime; see batch.hpp. */
#ifndef CLTX_C_BATCH_H
#define CLTX_C_BATCH_H

#include <cltx/c/host.h>

#ifdef __cplusplus
extern "C" {
#endif

/* While nothing changes it, several threads may run or read one at once. */
typedef struct cltx_batch cltx_batch;

/* NULL if there is no memory. */
CLTX_API cltx_batch* cltx_batch_create(void);
CLTX_API void cltx_batch_destroy(cltx_batch* batch);
/* Keeps the memory for the next plans. */
CLTX_API void cltx_batch_clear(cltx_batch* batch);

/* The pointers are what the plan's offsets count from; only cltx_host_run_batch follows them, so they may be
 * a device's addresses. The plan must be valid. These three return CL_OUT_OF_HOST_MEMORY, or CL_INVALID_VALUE
 * for a null pointer or a pattern that has not 1 to 128 bytes or does not divide the width, and keep the
 * plans so far. */
CLTX_API cl_int cltx_batch_copy(cltx_batch* batch, const cltx_plan* plan, const void* src, void* dst);
CLTX_API cl_int cltx_batch_fill(cltx_batch* batch, const cltx_plan* plan, void* dst, const void* pattern,
                                size_t pattern_size);
CLTX_API cl_int cltx_batch_prepare(cltx_batch* batch);

/* `host` may be NULL. CL_INVALID_OPERATION if the batch has not been prepared since it last changed. */
CLTX_API cl_int cltx_host_run_batch(const cltx_host* host, const cltx_batch* batch);

/* For an engine of your own: the steps run in order, and the plans of one step in any order. */
typedef struct cltx_batch_item {
  cltx_plan plan;
  const void* src; /* NULL for a fill */
  void* dst;
  const void* pattern; /* of a fill; it lasts until the batch changes */
  size_t pattern_size;
} cltx_batch_item;

/* 0 for a batch that is not prepared. */
CLTX_API size_t cltx_batch_step_count(const cltx_batch* batch);
/* False, and nothing is written, if the step has no such plan. */
CLTX_API bool cltx_batch_get(const cltx_batch* batch, size_t step, size_t index, cltx_batch_item* item);

#ifdef __cplusplus
}
#endif

#endif
