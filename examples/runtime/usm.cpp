// All three kinds of allocation are host memory, as SVM is here. They differ only in what the queries answer.
#include "usm.hpp"

#include "api.hpp"
#include "queue.hpp"

#include <CL/cl_ext.h>

#include <bit>

namespace icd {

namespace {

cl_mem_alloc_flags_intel read_alloc_flags(const cl_mem_properties_intel* properties, cltx_pointer_kind kind) {
  constexpr cl_mem_alloc_flags_intel placements =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  cl_mem_alloc_flags_intel flags = 0;
  read_properties(properties, CL_INVALID_PROPERTY, [&](auto name, auto value) {
    require(name == CL_MEM_ALLOC_FLAGS_INTEL, CL_INVALID_PROPERTY);
    flags = value;
  });
  cl_mem_alloc_flags_intel allowed = CL_MEM_ALLOC_WRITE_COMBINED_INTEL;
  if (kind == CLTX_POINTER_USM_SHARED) allowed |= placements;
  require((flags & ~allowed) == 0 && (flags & placements) != placements, CL_INVALID_PROPERTY);
  return flags;
}

template <cltx_pointer_kind Kind>
void* CL_API_CALL allocate_usm(cl_context handle, cl_device_id device,
                               const cl_mem_properties_intel* properties, std::size_t size, cl_uint alignment,
                               cl_int* errcode_ret) {
  void* pointer = nullptr;
  const cl_int code = code_of([&] {
    _cl_context& context = checked(handle);
    if (device != nullptr || Kind == CLTX_POINTER_USM_DEVICE) require(context.has(device), CL_INVALID_DEVICE);
    require(alignment == 0 || (std::has_single_bit(alignment) && alignment <= sizeof(cl_long16)),
            CL_INVALID_VALUE);
    require(size > 0 && size <= limits::allocation(), CL_INVALID_BUFFER_SIZE);
    pointer = context.allocate_svm(size, alignment, {Kind, device, read_alloc_flags(properties, Kind)});
    return pointer != nullptr ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
  });
  if (errcode_ret != nullptr) *errcode_ret = code;
  return pointer;
}

void* CL_API_CALL allocate_host_usm(cl_context context, const cl_mem_properties_intel* properties,
                                    std::size_t size, cl_uint alignment, cl_int* errcode_ret) {
  return allocate_usm<CLTX_POINTER_USM_HOST>(context, nullptr, properties, size, alignment, errcode_ret);
}

cl_unified_shared_memory_type_intel usm_type_of(cltx_pointer_kind kind) {
  switch (kind) {
    case CLTX_POINTER_USM_HOST: return CL_MEM_TYPE_HOST_INTEL;
    case CLTX_POINTER_USM_DEVICE: return CL_MEM_TYPE_DEVICE_INTEL;
    case CLTX_POINTER_USM_SHARED: return CL_MEM_TYPE_SHARED_INTEL;
    default: return CL_MEM_TYPE_UNKNOWN_INTEL;
  }
}

// All zero unless the pointer is in a USM allocation.
_cl_context::svm_allocation find_usm(cl_context context, const void* pointer) {
  const _cl_context::svm_allocation found = checked(context).find_allocation(pointer);
  if (usm_type_of(found.made.kind) == CL_MEM_TYPE_UNKNOWN_INTEL) return {};
  return found;
}

cl_int free_usm(cl_context context, void* pointer) {
  require(find_usm(context, pointer).base == cltx::identity(pointer), CL_INVALID_VALUE);
  context->free_svm(pointer);
  return CL_SUCCESS;
}

// Commands do not record which allocations they use, so any of the context's may.
cl_int free_usm_when_idle(cl_context context, void* pointer) {
  require(find_usm(context, pointer).base == cltx::identity(pointer), CL_INVALID_VALUE);
  if (pointer == nullptr) return CL_SUCCESS;
  for (const ref<_cl_command_queue>& queue : context->queues.living()) queue->finish();
  return free_usm(context, pointer);
}

cl_int usm_info(cl_context context, const void* pointer, cl_mem_info_intel name, std::size_t capacity,
                void* value, std::size_t* size_ret) {
  const _cl_context::svm_allocation found = find_usm(context, pointer);
  const cltx::info_query query{capacity, value, size_ret};
  switch (name) {
    case CL_MEM_ALLOC_TYPE_INTEL:
      return query.value<cl_unified_shared_memory_type_intel>(usm_type_of(found.made.kind));
    case CL_MEM_ALLOC_BASE_PTR_INTEL: return query.value<std::uintptr_t>(found.base);
    case CL_MEM_ALLOC_SIZE_INTEL: return query.value<std::size_t>(found.size);
    case CL_MEM_ALLOC_DEVICE_INTEL: return query.value<cl_device_id>(found.made.device);
    case CL_MEM_ALLOC_FLAGS_INTEL: return query.value<cl_mem_alloc_flags_intel>(found.made.flags);
    default: return CL_INVALID_VALUE;
  }
}

cl_int CL_API_CALL set_kernel_pointer(cl_kernel, cl_uint, const void*) { return CL_INVALID_KERNEL; }

}  // namespace

void* find_usm_function(std::string_view name) {
  if (name == "clHostMemAllocINTEL") return reinterpret_cast<void*>(allocate_host_usm);
  if (name == "clDeviceMemAllocINTEL") return reinterpret_cast<void*>(&allocate_usm<CLTX_POINTER_USM_DEVICE>);
  if (name == "clSharedMemAllocINTEL") return reinterpret_cast<void*>(&allocate_usm<CLTX_POINTER_USM_SHARED>);
  if (name == "clMemFreeINTEL") return reinterpret_cast<void*>(api<free_usm>);
  if (name == "clMemBlockingFreeINTEL") return reinterpret_cast<void*>(api<free_usm_when_idle>);
  if (name == "clGetMemAllocInfoINTEL") return reinterpret_cast<void*>(api<usm_info>);
  if (name == "clSetKernelArgMemPointerINTEL") return reinterpret_cast<void*>(set_kernel_pointer);
  return nullptr;
}

}  // namespace icd
