#include "svm.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace layer {

namespace {

struct svm_allocation {
  cl_context context;
  std::size_t size;
  cl_svm_mem_flags flags;
};

struct svm_table {
  std::mutex mutex;
  std::map<std::uintptr_t, svm_allocation> allocations;
  std::atomic<bool> is_complete = true;
};

svm_table& svm() { return everlasting<svm_table>(); }

void* CL_API_CALL allocate(cl_context context, cl_svm_mem_flags flags, std::size_t size, cl_uint alignment) {
  void* const pointer = driver.clSVMAlloc(context, flags, size, alignment);
  if (pointer == nullptr) return nullptr;
  const std::uintptr_t base = cltx::identity(pointer);
  const std::lock_guard lock{svm().mutex};
  auto& known = svm().allocations;
  // Whatever was here went with its context.
  known.erase(known.lower_bound(base), known.lower_bound(base + size));
  if (!attempt([&] { known[base] = {context, size, flags}; })) doubt_host_pointers();
  return pointer;
}

void CL_API_CALL deallocate(cl_context context, void* pointer) {
  {
    const std::lock_guard lock{svm().mutex};
    svm().allocations.erase(cltx::identity(pointer));
  }
  driver.clSVMFree(context, pointer);
}

void CL_CALLBACK deallocate_all(cl_command_queue, cl_uint count, void** pointers, void* context) {
  for (void* pointer : std::span{pointers, count}) deallocate(static_cast<cl_context>(context), pointer);
}

}  // namespace

cltx::allocation_facts find_allocation(cl_context context, const void* pointer) noexcept {
  const std::uintptr_t address = cltx::identity(pointer);
  const std::lock_guard lock{svm().mutex};
  if (const auto next = svm().allocations.upper_bound(address); next != svm().allocations.begin()) {
    const auto& [base, found] = *std::prev(next);
    if (address - base < found.size && found.context != context) return {};
    if (address - base < found.size) return {CLTX_POINTER_SVM, base, found.size, found.flags};
  }
  return {svm().is_complete ? CLTX_POINTER_HOST : CLTX_POINTER_UNKNOWN};
}

void doubt_host_pointers() noexcept { svm().is_complete = false; }

cl_int enqueue_svm_free(command& current, std::span<void* const> pointers) {
  return enqueue_step(current, [&](auto... tail) {
    return driver.clEnqueueSVMFree(current.queue.handle, static_cast<cl_uint>(pointers.size()),
                                   const_cast<void**>(pointers.data()), deallocate_all, current.queue.context,
                                   tail...);
  });
}

void install_svm_tracking(cl_icd_dispatch& table) {
  table.clSVMAlloc = allocate;
  table.clSVMFree = deallocate;
}

}  // namespace layer
