/* The host backend. Part of <cltx/cltx.h>. */
#ifndef CLTX_C_HOST_H
#define CLTX_C_HOST_H

#include <cltx/c/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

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

/* The pointers are what the plan's offsets count from. */
CLTX_API void cltx_host_run_copy(const cltx_host* host, const cltx_plan* plan, const void* src, void* dst);
CLTX_API void cltx_host_run_fill(const cltx_host* host, const cltx_plan* plan, void* dst, const void* pattern,
                                 size_t pattern_size);

#ifdef __cplusplus
}
#endif

#endif
