// Which way data moves between the host and a memory object.
#pragma once

#include <cltx/opencl.h>

CLTX_BEGIN_NAMESPACE

enum class direction { read, write };  // as in clEnqueueRead* and clEnqueueWrite*

// The specification does not say what flags of 0 mean; cltx takes them as read and write.
constexpr cl_map_flags effective_map_flags(cl_map_flags flags) {
  return flags != 0 ? flags : CL_MAP_READ | CL_MAP_WRITE;
}

constexpr bool map_reads(cl_map_flags flags) { return (effective_map_flags(flags) & CL_MAP_READ) != 0; }

constexpr bool map_writes(cl_map_flags flags) {
  return (effective_map_flags(flags) & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
}

CLTX_END_NAMESPACE
