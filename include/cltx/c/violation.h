/* Violations, waivers and the runtime's own rules. Part of <cltx/cltx.h>. */
#ifndef CLTX_C_VIOLATION_H
#define CLTX_C_VIOLATION_H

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

enum { CLTX_MAX_MESSAGE_SIZE = 512, CLTX_MAX_NUMBERS = 7 };

typedef struct cltx_violation {
  cl_int code; /* CL_SUCCESS if no rule is broken */
  int rule;
  const char* id; /* such as "rect.row_pitch_too_small" */
  const char* argument;
  uint64_t numbers[CLTX_MAX_NUMBERS];
  const char* message; /* for cltx_describe */
} cltx_violation;

/* As snprintf: writes at most `capacity` bytes, the terminator included, and returns the full length. */
CLTX_API size_t cltx_describe(const cltx_violation* violation, char* buffer, size_t capacity);

/* False, and nothing changes, if no rule with this ID can be waived. */
CLTX_API bool cltx_waive(cltx_queue_facts* queue, const char* id);

/* Its strings must outlive its violations. */
typedef struct cltx_own_rule {
  const char* id;
  cl_int code;
  const char* message;      /* may use {arg}, {0} to {6}, and {0:#x} for hexadecimal */
  bool mandatory CLTX_ZERO; /* otherwise cltx_queue_facts::waived_ids can waive it */
} cltx_own_rule;

/* A violation of the runtime's rule, unless it `holds` or the queue waives it. */
CLTX_API cltx_violation cltx_require(cltx_queue_facts queue, const cltx_own_rule* rule, bool holds,
                                     const char* argument, size_t number_count, const uint64_t* numbers);

#ifdef __cplusplus
}
#endif

#endif
