// Kernels that are built once, on first use or in the background, and launched from any thread.
#pragma once

#include <cltx/backend/blit/launch.hpp>
#include <cltx/backend/blit/opencl/ref.hpp>
#include <cltx/backend/outcome.hpp>
#include <cltx/backend/scheduler.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace blit {

struct work_size {
  std::array<std::size_t, 3> global, local;
};

// A kernel's last `capacity` arguments. Those beyond `given` are null.
struct buffer_list {
  std::span<const cl_mem> given;
  std::size_t capacity;
};

// Unlike a buffer, an image argument cannot be set back to null, so `idle` replaces it between launches.
struct image_argument {
  cl_mem image, idle;
};

// To be held by a std::shared_ptr, so that a build or a transfer can outlast whoever began it.
class opencl_program : public std::enable_shared_from_this<opencl_program> {
 public:
  // The source and the names must be static. With a `builder`, `advice` has that do the build.
  opencl_program(opencl_device device, const char* text, std::span<const char* const> names,
                 scheduler* builder, std::string options = {})
      : device_{std::move(device)},
        source_{text},
        options_{std::move(options)},
        names_{names},
        builder_{builder},
        kernels_(names.size()) {
    cleared_.reserve(names.size());
  }

  // Builds the kernels unless that has been tried.
  outcome prepare() {
    if (!tried_) {
      const std::lock_guard lock{mutex_};
      if (!tried_) built_ = build();
      tried_ = true;
    }
    return built_ ? outcome::accept() : outcome::decline("the kernels did not build");
  }

  // Declines while `prepare` would hold its caller up, which can be for a second.
  outcome advice() {
    if (builder_ == nullptr || tried_) return outcome::accept();
    if (!requested_.exchange(true))
      builder_->post(make_job([self = shared_from_this()] { static_cast<void>(self->prepare()); }));
    return outcome::decline("the kernels are still being built");
  }

  // After `prepare`. Returns the end of a clEnqueue call: a function of the wait list and the event.
  auto launcher_of(cl_command_queue queue, std::size_t index, const work_size& size,
                   const auto&... arguments) {
    return [=, this](cl_uint count, const cl_event* wait_list, cl_event* event) {
      const std::lock_guard lock{mutex_};
      cl_kernel kernel = kernels_[index].get();
      cl_uint position = 0;
      const bool given = (set_argument(kernel, position++, arguments) && ...);
      cl_int code = CL_INVALID_KERNEL_ARGS;
      if (given)
        code = device_.api().clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, size.global.data(),
                                                    size.local.data(), count, wait_list, event);
      position = 0;
      (forget_argument(kernel, position++, arguments), ...);
      return code;
    };
  }

 private:
  bool build() {
    const cl_icd_dispatch& api = device_.api();
    const opencl_ref<cl_program> program{
        api, api.clCreateProgramWithSource(device_.context.get(), 1, &source_, nullptr, nullptr)};
    if (!program ||
        api.clBuildProgram(program.get(), 1, &device_.id, options_.c_str(), nullptr, nullptr) != CL_SUCCESS)
      return false;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      kernels_[i] = {api, api.clCreateKernel(program.get(), names_[i], nullptr)};
      if (!kernels_[i]) return false;
    }
    return true;
  }

  bool set_argument(cl_kernel kernel, cl_uint position, const auto& value) {
    return device_.api().clSetKernelArg(kernel, position, sizeof value, static_cast<const void*>(&value)) ==
           CL_SUCCESS;
  }

  bool set_argument(cl_kernel kernel, cl_uint position, std::span<const std::byte> value) {
    return device_.api().clSetKernelArg(kernel, position, value.size(), value.data()) == CL_SUCCESS;
  }

  bool set_argument(cl_kernel kernel, cl_uint position, const image_argument& value) {
    return set_argument(kernel, position, value.image);
  }

  // Between launches all are null, so only the first launch has to set the spare ones.
  bool set_argument(cl_kernel kernel, cl_uint position, const buffer_list& buffers) {
    const bool is_first = std::ranges::find(cleared_, kernel) == cleared_.end();
    const std::size_t count = is_first ? buffers.capacity : buffers.given.size();
    for (cl_uint i = 0; i < count; ++i)
      if (!set_argument(kernel, position + i, i < buffers.given.size() ? buffers.given[i] : nullptr))
        return false;
    if (is_first) cleared_.push_back(kernel);
    return true;
  }

  void forget_argument(cl_kernel kernel, cl_uint position, const buffer_list& buffers) {
    for (cl_uint i = 0; i < buffers.given.size(); ++i) set_argument(kernel, position + i, cl_mem{});
  }

  // Some drivers keep a kernel's buffers alive until they are replaced.
  template <class Value>
  void forget_argument(cl_kernel kernel, cl_uint position, [[maybe_unused]] const Value& value) {
    if constexpr (std::same_as<Value, cl_mem>) set_argument(kernel, position, cl_mem{});
    if constexpr (std::same_as<Value, image_argument>) set_argument(kernel, position, value.idle);
  }

  opencl_device device_;
  const char* source_;
  std::string options_;
  std::span<const char* const> names_;
  scheduler* builder_;
  std::atomic<bool> requested_ = false, tried_ = false;
  bool built_ = false;
  std::mutex mutex_;  // for the build, and for the kernels' arguments
  std::vector<opencl_ref<cl_kernel>> kernels_;
  std::vector<cl_kernel> cleared_;  // those whose spare buffers have been set
};

// Enqueues a launch on the program that was made from blit::source. `tail` is the wait list and the event.
cl_int enqueue_launch(opencl_program& kernels, cl_command_queue queue, const launch& what, cl_mem from,
                      cl_mem to, auto... tail) {
  const auto index = static_cast<std::size_t>(what.kernel);
  const work_size size{{what.groups[0] * group_size, what.groups[1], what.groups[2]}, {group_size, 1, 1}};
  if (what.kernel == kernel::fill)
    return kernels.launcher_of(queue, index, size, to, what.shape, what.tile)(tail...);
  return kernels.launcher_of(queue, index, size, to, what.shape, from)(tail...);
}

}  // namespace blit
CLTX_END_NAMESPACE
