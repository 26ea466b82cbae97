// The blit backend's launcher for the OpenCL API, for one device of one context. It builds its kernels and
// allocates its slots on first use, and releases them when it is destroyed. It is not thread-safe.
#pragma once

#include <cltx/backend/blit/launcher.hpp>
#include <cltx/backend/blit/source.hpp>

#include <CL/cl_icd.h>

#include <optional>
#include <span>
#include <utility>

CLTX_BEGIN_NAMESPACE
namespace blit {

// One transfer. `first` and `last` are the events of its first and last steps, for the caller to release.
// They stay null if nothing needs them: on an in-order queue, without staging and without `keeps_events`.
struct opencl_command {
  cl_command_queue queue = nullptr;
  std::span<const cl_event> wait_list = {};
  bool in_order = true;
  bool may_block = false;  // staging makes the caller wait
  bool keeps_events = false;
  cl_event first = nullptr, last = nullptr;

  // Enqueues one step after the previous: call(count, wait_list, event) is the end of a clEnqueue call.
  cl_int step(const cl_icd_dispatch& cl, auto call) {
    const std::span<const cl_event> after =
        last == nullptr ? wait_list : std::span<const cl_event>{&last, in_order ? 0U : 1U};
    cl_event event = nullptr;
    const cl_int code = call(static_cast<cl_uint>(after.size()), after.empty() ? nullptr : after.data(),
                             keeps_events || !in_order ? &event : nullptr);
    if (event == nullptr) return code;
    if (first == nullptr) cl.clRetainEvent(first = event);
    if (cl_event previous = std::exchange(last, event)) cl.clReleaseEvent(previous);
    return code;
  }
};

class opencl_launcher {
 public:
  using buffer = cl_mem;
  using command = opencl_command;

  // `api` is a layer's target table, or any handle's own: see dispatch_of.
  opencl_launcher(const cl_icd_dispatch& api, cl_context context, cl_device_id device)
      : cl_{api}, context_{context}, device_{device} {}
  opencl_launcher(const opencl_launcher&) = delete;

  ~opencl_launcher() {
    for (cl_kernel each : kernels_)
      if (each != nullptr) cl_.clReleaseKernel(each);
    if (host_slots_ != nullptr)
      cl_.clEnqueueUnmapMemObject(own_queue_, pinned_, host_slots_, 0, nullptr, nullptr);
    if (own_queue_ != nullptr) cl_.clFinish(own_queue_), cl_.clReleaseCommandQueue(own_queue_);
    for (cl_mem each : {pinned_, device_slots_})
      if (each != nullptr) cl_.clReleaseMemObject(each);
  }

  static const cl_icd_dispatch& dispatch_of(cl_context context) {
    return **reinterpret_cast<const cl_icd_dispatch* const*>(context);
  }

  outcome prepare() {
    if (!built_) built_ = build();
    return *built_ ? outcome::accept() : outcome::decline("the kernels did not build");
  }

  outcome launch(command& current, const blit::launch& what, cl_mem from, cl_mem to) {
    cl_kernel kernel = kernels_[static_cast<std::size_t>(what.kernel)];
    const std::size_t global[] = {what.groups[0] * group_size, what.groups[1], what.groups[2]},
                      local[] = {group_size, 1, 1};
    const auto enqueue = [&](auto... events) {
      return cl_.clEnqueueNDRangeKernel(current.queue, kernel, 3, nullptr, global, local, events...);
    };
    const bool fills = what.kernel == blit::kernel::fill;
    const bool launched =
        cl_.clSetKernelArg(kernel, 0, sizeof to, &to) == CL_SUCCESS &&
        cl_.clSetKernelArg(kernel, 1, sizeof what.shape, &what.shape) == CL_SUCCESS &&
        cl_.clSetKernelArg(kernel, 2, fills ? sizeof what.tile : sizeof from,
                           fills ? static_cast<const void*>(&what.tile) : &from) == CL_SUCCESS &&
        current.step(cl_, enqueue) == CL_SUCCESS;
    return launched ? outcome::accept(kernel_names[static_cast<std::size_t>(what.kernel)])
                    : outcome::decline("the runtime refused the kernel");
  }

  outcome begin_staging(command& current) {
    if (!current.may_block) return outcome::decline("staging would make the caller wait");
    if (!allocated_) allocated_ = allocate();
    if (!*allocated_) return outcome::decline("there is no memory for staging");
    // An earlier command may still be writing the host memory that the first hop reads.
    const auto count = static_cast<cl_uint>(current.wait_list.size());
    if ((count > 0 && cl_.clWaitForEvents(count, current.wait_list.data()) != CL_SUCCESS) ||
        (!current.in_order && !pass_barriers(current)) ||
        (current.in_order && cl_.clFinish(current.queue) != CL_SUCCESS))
      return outcome::decline("a dependency failed");
    current.keeps_events = true;
    return outcome::accept();
  }

  [[nodiscard]] std::byte* host_slots() const { return host_slots_; }
  [[nodiscard]] cl_mem device_slots() const { return device_slots_; }

  outcome upload(command& current, std::size_t slot, cl_mem to, std::size_t offset, std::size_t size) {
    return transfer(cl_.clEnqueueWriteBuffer, current, slot, to, offset, size);
  }
  outcome download(command& current, std::size_t slot, cl_mem from, std::size_t offset, std::size_t size) {
    return transfer(cl_.clEnqueueReadBuffer, current, slot, from, offset, size);
  }

  outcome wait(command& /*current*/, std::size_t slot) {
    cl_event event = std::exchange(in_flight_[slot], nullptr);
    if (event == nullptr) return outcome::accept();
    const cl_int code = cl_.clWaitForEvents(1, &event);
    cl_.clReleaseEvent(event);
    return code == CL_SUCCESS ? outcome::accept()
                              : outcome::fail(CL_OUT_OF_RESOURCES, "a piece failed on the device");
  }

 private:
  bool build() {
    const char* text = source;
    cl_program program = cl_.clCreateProgramWithSource(context_, 1, &text, nullptr, nullptr);
    if (program == nullptr) return false;
    bool built = cl_.clBuildProgram(program, 1, &device_, "", nullptr, nullptr) == CL_SUCCESS;
    for (std::size_t i = 0; built && i < kernels_.size(); ++i) {
      kernels_[i] = cl_.clCreateKernel(program, kernel_names[i], nullptr);
      built = kernels_[i] != nullptr;
    }
    cl_.clReleaseProgram(program);
    return built;
  }

  // Mapping a CL_MEM_ALLOC_HOST_PTR buffer is how OpenCL hands out pinned memory.
  bool allocate() {
    constexpr std::size_t size = slot_count * slot_size;
    own_queue_ = cl_.clCreateCommandQueue(context_, device_, 0, nullptr);
    pinned_ = cl_.clCreateBuffer(context_, CL_MEM_ALLOC_HOST_PTR, size, nullptr, nullptr);
    device_slots_ = cl_.clCreateBuffer(context_, 0, size, nullptr, nullptr);
    if (own_queue_ == nullptr || pinned_ == nullptr || device_slots_ == nullptr) return false;
    host_slots_ = static_cast<std::byte*>(cl_.clEnqueueMapBuffer(
        own_queue_, pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, nullptr, nullptr, nullptr));
    return host_slots_ != nullptr;
  }

  // On an out-of-order queue, a command of our own waits for earlier barriers and for nothing else.
  bool pass_barriers(const command& current) const {
    return cl_.clEnqueueReadBuffer(current.queue, device_slots_, CL_TRUE, 0, 1, host_slots_, 0, nullptr,
                                   nullptr) == CL_SUCCESS;
  }

  outcome transfer(auto* function, command& current, std::size_t slot, cl_mem memory, std::size_t offset,
                   std::size_t size) {
    const cl_int code = current.step(cl_, [&](auto... events) {
      return function(current.queue, memory, CL_FALSE, offset, size, host_slots_ + slot * slot_size,
                      events...);
    });
    if (code != CL_SUCCESS) return outcome::fail(code, "the runtime refused a piece");
    cl_.clRetainEvent(in_flight_[slot] = current.last);
    cl_.clFlush(current.queue);
    return outcome::accept();
  }

  const cl_icd_dispatch& cl_;
  cl_context context_;
  cl_device_id device_;
  std::optional<bool> built_, allocated_;
  std::array<cl_kernel, kernel_names.size()> kernels_{};
  cl_command_queue own_queue_ = nullptr;
  cl_mem pinned_ = nullptr, device_slots_ = nullptr;
  std::byte* host_slots_ = nullptr;
  std::array<cl_event, slot_count> in_flight_{};
};

}  // namespace blit
CLTX_END_NAMESPACE
