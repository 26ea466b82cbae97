/* What a runtime tells cltx about its objects. C99 and C++. Identities are any values that are equal exactly
 * when the objects are, such as their addresses. */
#ifndef CLTX_FACTS_H
#define CLTX_FACTS_H

#include <cltx/opencl.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* As in C, a member that an initialiser leaves out is zero. */
#ifdef __cplusplus
#define CLTX_ZERO = {}
#else
#define CLTX_ZERO
#endif

typedef struct cltx_queue_facts {
  uintptr_t context CLTX_ZERO;
  uintptr_t device CLTX_ZERO;            /* for the adapter's own use: cltx hands these facts back */
  size_t base_alignment_bytes CLTX_ZERO; /* CL_DEVICE_MEM_BASE_ADDR_ALIGN / 8; 0 for any */
  uint64_t max_allocation CLTX_ZERO;     /* the largest object that the device can hold; 0 for no limit */
  unsigned api_version CLTX_ZERO;        /* of the device: 120, 300, or a CL_MAKE_VERSION; 0 for the latest */
  bool images CLTX_ZERO;
  bool svm CLTX_ZERO;
  bool system_svm CLTX_ZERO;
  bool invalid CLTX_ZERO;   /* the handle is not a queue */
  bool on_device CLTX_ZERO; /* a device-side queue */
  bool device_unavailable CLTX_ZERO;
  uint64_t waived CLTX_ZERO;        /* rules not to apply: see cltx::waive and cltx_waive */
  const char* waived_ids CLTX_ZERO; /* more of them, your own too, by ID: "map.empty my.rule" */
  bool usm CLTX_ZERO; /* cl_intel_unified_shared_memory: the `ptr` of a read or write is looked up too */
} cltx_queue_facts;

typedef struct cltx_memory_facts {
  uintptr_t id CLTX_ZERO;
  uintptr_t context CLTX_ZERO;
  cl_mem_object_type type CLTX_ZERO; /* 0 for an invalid handle */
  size_t size CLTX_ZERO;
  cl_mem_flags flags CLTX_ZERO; /* the inherited ones included */
  uintptr_t root CLTX_ZERO;     /* the id of the object that owns the storage; 0 if this one does */
  size_t offset CLTX_ZERO;      /* within the root */
} cltx_memory_facts;

typedef struct cltx_image_facts {
  cltx_memory_facts memory CLTX_ZERO;
  cl_image_format format CLTX_ZERO;
  size_t pixel_size CLTX_ZERO; /* in bytes; 0 for the size that the format implies */
  size_t width CLTX_ZERO;      /* of mip level 0; sizes that the image type lacks are ignored */
  size_t height CLTX_ZERO;
  size_t depth CLTX_ZERO;
  size_t layers CLTX_ZERO;
  size_t mip_levels CLTX_ZERO; /* 0 and 1 mean the same */
  size_t samples CLTX_ZERO;    /* CL_IMAGE_NUM_SAMPLES: 0 unless it is a multi-sample image */
  uintptr_t buffer CLTX_ZERO;  /* the id of the buffer that the image was made from, if any */
  size_t row_pitch CLTX_ZERO;  /* both 0 for an opaque image */
  size_t slice_pitch CLTX_ZERO;
  bool size_unsupported CLTX_ZERO; /* by the queue's device */
  bool format_unsupported CLTX_ZERO;
} cltx_image_facts;

typedef struct cltx_event_facts {
  bool invalid CLTX_ZERO; /* the handle is not an event */
  uintptr_t context CLTX_ZERO;
  bool failed CLTX_ZERO; /* its execution status is negative */
} cltx_event_facts;

typedef enum cltx_pointer_kind {
  CLTX_POINTER_UNKNOWN, /* not looked up: the rules that need the allocation are skipped */
  CLTX_POINTER_HOST,    /* plain host memory */
  CLTX_POINTER_SVM,
  CLTX_POINTER_USM_HOST, /* from clHostMemAllocINTEL and its two kin */
  CLTX_POINTER_USM_DEVICE,
  CLTX_POINTER_USM_SHARED
} cltx_pointer_kind;

/* The allocation that holds a pointer given to an SVM or USM command. */
typedef struct cltx_allocation_facts {
  cltx_pointer_kind kind CLTX_ZERO;
  uintptr_t base CLTX_ZERO;
  size_t size CLTX_ZERO;
  uintptr_t token CLTX_ZERO; /* the runtime's own; it comes back in the command */
} cltx_allocation_facts;

typedef struct cltx_command_buffer_facts {
  bool invalid CLTX_ZERO; /* the handle is not a command-buffer */
  bool finalized CLTX_ZERO;
  bool multi_device CLTX_ZERO;      /* cl_khr_command_buffer_multi_device is supported */
  bool accepts_queue CLTX_ZERO;     /* with multi_device: the queue argument selects one of its queues */
  cl_uint sync_points CLTX_ZERO;    /* those from 1 to this number are valid */
  cltx_queue_facts queue CLTX_ZERO; /* of the queue that the command would be recorded to */
} cltx_command_buffer_facts;

#endif
