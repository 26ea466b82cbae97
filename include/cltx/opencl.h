/* The OpenCL headers, and the later constants that they hide from an adopter who targets 1.2 or that older
 * headers lack. CL_TARGET_OPENCL_VERSION stays the adopter's choice. C99 and C++. */
#ifndef CLTX_OPENCL_H
#define CLTX_OPENCL_H

#include <cltx/version.h>

#include <CL/cl.h>

enum {
  CLTX_MEM_IMMUTABLE = 1 << 6, /* cl_ext_immutable_memory_objects */
  CLTX_MEM_OBJECT_PIPE = 0x10F7,

  CLTX_COMMAND_SVM_FREE = 0x1209,
  CLTX_COMMAND_SVM_MEMCPY = 0x120A,
  CLTX_COMMAND_SVM_MEMFILL = 0x120B,
  CLTX_COMMAND_SVM_MAP = 0x120C,
  CLTX_COMMAND_SVM_UNMAP = 0x120D,
  CLTX_COMMAND_SVM_MIGRATE_MEM = 0x120E,

  CLTX_COMMAND_USM_MEMFILL = 0x4204, /* cl_intel_unified_shared_memory */
  CLTX_COMMAND_USM_MEMCPY = 0x4205,
  CLTX_COMMAND_USM_MIGRATE = 0x4206,
  CLTX_COMMAND_USM_ADVISE = 0x4207,

  CLTX_INVALID_COMMAND_BUFFER = -1138, /* cl_khr_command_buffer */
  CLTX_INVALID_SYNC_POINT_WAIT_LIST = -1139,

  CLTX_ORDER_DEPTH = 0x10BD,
  CLTX_ORDER_DEPTH_STENCIL = 0x10BE,
  CLTX_ORDER_SRGB = 0x10BF,
  CLTX_ORDER_SRGBX = 0x10C0,
  CLTX_ORDER_SRGBA = 0x10C1,
  CLTX_ORDER_SBGRA = 0x10C2,
  CLTX_ORDER_ABGR = 0x10C3,
  CLTX_ORDER_YUYV = 0x4076, /* these four: cl_intel_packed_yuv */
  CLTX_ORDER_UYVY = 0x4077,
  CLTX_ORDER_YVYU = 0x4078,
  CLTX_ORDER_VYUY = 0x4079,

  CLTX_UNSIGNED_INT_RAW10 = 0x10E3, /* cl_ext_image_raw10_raw12 */
  CLTX_UNSIGNED_INT_RAW12 = 0x10E4,

  CLTX_UNORM_INT_101010_2 = 0x10E0,
  CLTX_UNORM_INT_2_101010 = 0x10E5, /* cl_ext_image_unorm_int_2_101010 */
  CLTX_UNORM_INT10X6 = 0x10E1,      /* the rest: cl_ext_image_unsigned_10x6_12x4_14x2 */
  CLTX_UNORM_INT12X4 = 0x10E9,
  CLTX_UNORM_INT14X2 = 0x10EA,
  CLTX_UNSIGNED_INT10X6 = 0x10E6,
  CLTX_UNSIGNED_INT12X4 = 0x10E7,
  CLTX_UNSIGNED_INT14X2 = 0x10E8
};

#endif
