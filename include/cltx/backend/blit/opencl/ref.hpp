// A counted reference to an OpenCL object. Every call goes through a dispatch table, so that a layer or a
// runtime can use this as well as an application.
#pragma once

#include <cltx/opencl.h>

#include <CL/cl_icd.h>

#include <concepts>
#include <utility>

CLTX_BEGIN_NAMESPACE
namespace blit {

// The table of the driver that made a handle. A layer uses its target's instead.
inline const cl_icd_dispatch& dispatch_of(const void* handle) {
  return **static_cast<const cl_icd_dispatch* const*>(handle);
}

template <class Handle>
class opencl_ref {
 public:
  opencl_ref() = default;
  // Takes over a reference, such as that of a new object. The handle may be null.
  opencl_ref(const cl_icd_dispatch& api, Handle owned) : api_{&api}, handle_{owned} {}

  static opencl_ref retain(const cl_icd_dispatch& api, Handle borrowed) {
    if (borrowed != nullptr) counters_of(api).first(borrowed);
    return {api, borrowed};
  }

  opencl_ref(const opencl_ref& other) : api_{other.api_}, handle_{other.handle_} {
    if (handle_ != nullptr) counters_of(*api_).first(handle_);
  }
  opencl_ref(opencl_ref&& other) noexcept : api_{other.api_}, handle_{other.release()} {}

  opencl_ref& operator=(opencl_ref other) noexcept {
    std::swap(api_, other.api_);
    std::swap(handle_, other.handle_);
    return *this;
  }

  ~opencl_ref() {
    if (handle_ != nullptr) counters_of(*api_).second(handle_);
  }

  explicit operator bool() const { return handle_ != nullptr; }
  [[nodiscard]] Handle get() const { return handle_; }
  [[nodiscard]] const cl_icd_dispatch& api() const { return *api_; }
  // Hands the reference to the caller.
  [[nodiscard]] Handle release() { return std::exchange(handle_, nullptr); }

 private:
  // The functions that retain and release.
  static auto counters_of(const cl_icd_dispatch& api) {
    if constexpr (std::same_as<Handle, cl_event>)
      return std::pair{api.clRetainEvent, api.clReleaseEvent};
    else if constexpr (std::same_as<Handle, cl_mem>)
      return std::pair{api.clRetainMemObject, api.clReleaseMemObject};
    else if constexpr (std::same_as<Handle, cl_command_queue>)
      return std::pair{api.clRetainCommandQueue, api.clReleaseCommandQueue};
    else if constexpr (std::same_as<Handle, cl_context>)
      return std::pair{api.clRetainContext, api.clReleaseContext};
    else if constexpr (std::same_as<Handle, cl_kernel>)
      return std::pair{api.clRetainKernel, api.clReleaseKernel};
    else
      return std::pair{api.clRetainProgram, api.clReleaseProgram};
  }

  const cl_icd_dispatch* api_ = nullptr;
  Handle handle_ = nullptr;
};

// One device of one context, which it keeps alive.
struct opencl_device {
  opencl_ref<cl_context> context;
  cl_device_id id;

  [[nodiscard]] const cl_icd_dispatch& api() const { return context.api(); }

  // Each is empty if the driver refuses.

  [[nodiscard]] opencl_ref<cl_mem> new_buffer(std::size_t size, cl_mem_flags flags = 0) const {
    return {api(), api().clCreateBuffer(context.get(), flags, size, nullptr, nullptr)};
  }
  [[nodiscard]] opencl_ref<cl_command_queue> new_queue() const {
    return {api(), api().clCreateCommandQueue(context.get(), id, 0, nullptr)};
  }
};

}  // namespace blit
CLTX_END_NAMESPACE
