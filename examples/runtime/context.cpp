#include "context.hpp"

#include "api.hpp"
#include "host_memory.hpp"

#include <bit>

void* _cl_context::allocate_svm(std::size_t size, std::size_t alignment, svm_origin made) {
  const auto storage = icd::allocate_on_host(size, std::max(alignment, icd::engine::alignment)).owner;
  const std::lock_guard lock{svm_mutex_};
  const std::uintptr_t base = cltx::identity(storage.get());
  if (storage) svm_.emplace(base, svm_block{storage, {base, size, made}});
  return storage.get();
}

void _cl_context::free_svm(void* pointer) {
  const std::lock_guard lock{svm_mutex_};
  svm_.erase(cltx::identity(pointer));
}

_cl_context::svm_allocation _cl_context::find_allocation(const void* pointer) {
  const std::uintptr_t address = cltx::identity(pointer);
  const std::lock_guard lock{svm_mutex_};
  if (const auto next = svm_.upper_bound(address); next != svm_.begin())
    if (const auto& [base, block] = *std::prev(next); address - base < block.allocation.size)
      return block.allocation;
  return {};
}

namespace icd {

namespace {

ref<_cl_context> create_context(const cl_context_properties* properties, cl_uint count,
                                const cl_device_id* devices, _cl_context::notify_function notify,
                                void* user_data) {
  require(count > 0 && devices != nullptr && (notify != nullptr || user_data == nullptr), CL_INVALID_VALUE);
  ref<_cl_context> context{new _cl_context};
  context->properties = read_properties(properties, CL_INVALID_PROPERTY, [](auto name, auto value) {
    require(name == CL_CONTEXT_PLATFORM || name == CL_CONTEXT_INTEROP_USER_SYNC, CL_INVALID_PROPERTY);
    require(name != CL_CONTEXT_PLATFORM || value == reinterpret_cast<cl_context_properties>(the_platform()),
            CL_INVALID_PLATFORM);
  });
  for (cl_device_id device : std::span{devices, count})
    if (!context->has(&checked(device))) context->devices.push_back(device);
  context->notify = notify;
  context->notify_data = user_data;
  return context;
}

ref<_cl_context> create_context_from_type(const cl_context_properties* properties, cl_device_type type,
                                          _cl_context::notify_function notify, void* user_data) {
  const std::vector<cl_device_id> devices = devices_of_type(type);
  return create_context(properties, static_cast<cl_uint>(devices.size()), devices.data(), notify, user_data);
}

cl_int context_info(cl_context handle, cl_context_info name, cltx::info_query query) {
  const _cl_context& context = checked(handle);
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return query.value<cl_uint>(context.references);
    case CL_CONTEXT_NUM_DEVICES: return query.value<cl_uint>(static_cast<cl_uint>(context.devices.size()));
    case CL_CONTEXT_DEVICES: return query.array(context.devices);
    case CL_CONTEXT_PROPERTIES: return query.array(context.properties);
    default: return CL_INVALID_VALUE;
  }
}

void* CL_API_CALL svm_alloc(cl_context context, cl_svm_mem_flags flags, std::size_t size, cl_uint alignment) {
  void* pointer = nullptr;
  code_of([&] {
    require(
        flags == 0 || flags == CL_MEM_READ_WRITE || flags == CL_MEM_READ_ONLY || flags == CL_MEM_WRITE_ONLY,
        CL_INVALID_VALUE);
    require(size > 0 && size <= limits::allocation(), CL_INVALID_BUFFER_SIZE);
    require(alignment == 0 || (std::has_single_bit(alignment) && alignment <= 4096), CL_INVALID_VALUE);
    pointer = checked(context).allocate_svm(size, alignment, {CLTX_POINTER_SVM});
    return CL_SUCCESS;
  });
  return pointer;
}

void CL_API_CALL svm_free(cl_context context, void* pointer) {
  if (is_valid(context)) context->free_svm(pointer);
}

}  // namespace

void install_contexts(cl_icd_dispatch& table) {
  table.clCreateContext = api<create_context>;
  table.clCreateContextFromType = api<create_context_from_type>;
  table.clRetainContext = api<retain<_cl_context>>;
  table.clReleaseContext = api<release<_cl_context>>;
  table.clGetContextInfo = query_api<context_info>;
  table.clSetContextDestructorCallback = api<add_destructor_callback<cl_context>>;
  table.clSVMAlloc = svm_alloc;
  table.clSVMFree = svm_free;
}

}  // namespace icd
