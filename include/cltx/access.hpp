// Which way data moves between the host and a memory object.
#pragma once

#include <cltx/opencl.h>

CLTX_BEGIN_NAMESPACE

enum class direction { read, write };  // as in clEnqueueRead* and clEnqueueWrite*

// CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY concern kernels, so no transfer reads them.
constexpr bool host_may_read(cl_mem_flags flags) {
  return (flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0;
}

constexpr bool host_may_write(cl_mem_flags flags) {
  return (flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0;
}

// The specification does not say what map flags of 0 mean. cltx gives whatever access the object's flags
// allow.
constexpr cl_map_flags effective_map_flags(cl_map_flags given, cl_mem_flags object_flags = 0) {
  if (given != 0) return given;
  cl_map_flags allowed = 0;
  if (host_may_read(object_flags)) allowed |= CL_MAP_READ;
  if (host_may_write(object_flags) && (object_flags & CLTX_MEM_IMMUTABLE) == 0) allowed |= CL_MAP_WRITE;
  return allowed;
}

constexpr bool map_reads(cl_map_flags flags) { return (flags & CL_MAP_READ) != 0; }

constexpr bool map_writes(cl_map_flags flags) {
  return (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
}

CLTX_END_NAMESPACE
