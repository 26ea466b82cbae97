// A context, and the SVM and USM allocations that belong to it.
#pragma once

#include "destructor_callbacks.hpp"
#include "platform.hpp"
#include "weak_set.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

struct _cl_context : icd::object<_cl_context, icd::kind::context, CL_INVALID_CONTEXT> {
  using notify_function = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);

  ~_cl_context() { on_destruction.run(this); }

  [[nodiscard]] bool has(cl_device_id device) const { return std::ranges::contains(devices, device); }

  struct svm_origin {
    cltx_pointer_kind kind;
    cl_device_id device = nullptr;
    cl_bitfield flags = 0;
  };
  struct svm_allocation {
    std::uintptr_t base = 0;
    std::size_t size = 0;
    svm_origin made{CLTX_POINTER_HOST};
  };

  void* allocate_svm(std::size_t size, std::size_t alignment, svm_origin made);
  void free_svm(void* pointer);
  svm_allocation find_allocation(const void* pointer);
  cltx::allocation_facts find_svm(const void* pointer) {
    const svm_allocation found = find_allocation(pointer);
    return {found.made.kind, found.base, found.size};
  }

  std::vector<cl_device_id> devices;  // buffers live on the first
  std::vector<cl_context_properties> properties;
  notify_function notify = nullptr;
  void* notify_data = nullptr;
  icd::destructor_callbacks<cl_context> on_destruction;
  icd::weak_set<_cl_command_queue> queues;

 private:
  struct svm_block {
    std::shared_ptr<std::byte> storage;
    svm_allocation allocation;
  };

  std::mutex svm_mutex_;
  std::map<std::uintptr_t, svm_block> svm_;
};

namespace icd {
void install_contexts(cl_icd_dispatch& table);
}
