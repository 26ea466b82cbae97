// One lane of staging on OpenCL: pinned slots, their twins on the device, and a queue of its own.
#pragma once

#include <cltx/backend/blit/opencl/completion.hpp>
#include <cltx/backend/blit/opencl/program.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

CLTX_BEGIN_NAMESPACE
namespace blit {

class opencl_lane {
 public:
  // A download is a third faster if the cores' caches have forgotten a slot by the time it is filled again.
  static constexpr std::size_t slots = 8;

  static constexpr std::size_t slot_count() { return slots; }
  static constexpr std::size_t slot_size() { return std::size_t{8} << 20; }

  // Null if the driver lacks the memory.
  static std::unique_ptr<opencl_lane> make(const opencl_device& device,
                                           std::shared_ptr<opencl_program> kernels) {
    auto made = std::make_unique<opencl_lane>(device, std::move(kernels));
    if (made->slots_ == nullptr) return nullptr;
    return made;
  }

  // Mapping a CL_MEM_ALLOC_HOST_PTR buffer is how OpenCL hands out pinned memory.
  opencl_lane(const opencl_device& device, std::shared_ptr<opencl_program> kernels)
      : api_{device.api()},
        kernels_{std::move(kernels)},
        queue_{device.new_queue()},
        pinned_{device.new_buffer(slot_count() * slot_size(), CL_MEM_ALLOC_HOST_PTR)},
        device_slots_{device.new_buffer(slot_count() * slot_size())} {
    if (!queue_ || !pinned_ || !device_slots_) return;
    slots_ = static_cast<std::byte*>(
        api_.clEnqueueMapBuffer(queue_.get(), pinned_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                slot_count() * slot_size(), 0, nullptr, nullptr, nullptr));
  }
  opencl_lane(const opencl_lane&) = delete;

  // It does not wait, since it may be called from a driver's callback.
  ~opencl_lane() {
    if (slots_ != nullptr)
      api_.clEnqueueUnmapMemObject(queue_.get(), pinned_.get(), slots_, 0, nullptr, nullptr);
  }

  [[nodiscard]] const cl_icd_dispatch& api() const { return api_; }
  [[nodiscard]] std::byte* slot(std::size_t index) const { return slots_ + index * slot_size(); }
  [[nodiscard]] cl_mem device_slots() const { return device_slots_.get(); }

  // Starts a step that uses a slot. `call(queue, count, wait_list, event)` enqueues it.
  outcome start(std::size_t index, const auto& call) {
    cl_event event = nullptr;
    const cl_int code = call(queue_.get(), cl_uint{0}, static_cast<const cl_event*>(nullptr), &event);
    if (code != CL_SUCCESS) return outcome::fail(code, "the driver refused a piece");
    last_use_[index] = {{api_, event}};
    api_.clFlush(queue_.get());
    return outcome::accept();
  }

  outcome upload(std::size_t index, cl_mem buffer, std::size_t offset, std::size_t size) {
    return start(index, [&](cl_command_queue queue, auto... tail) {
      return api_.clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, size, slot(index), tail...);
    });
  }

  outcome download(std::size_t index, cl_mem buffer, std::size_t offset, std::size_t size) {
    return start(index, [&](cl_command_queue queue, auto... tail) {
      return api_.clEnqueueReadBuffer(queue, buffer, CL_FALSE, offset, size, slot(index), tail...);
    });
  }

  outcome launch(std::size_t index, const blit::launch& what, cl_mem from, cl_mem to) {
    return start(index, [&](cl_command_queue queue, auto... tail) {
      return enqueue_launch(*kernels_, queue, what, from, to, tail...);
    });
  }

  outcome wait(std::size_t index) {
    if (std::exchange(last_use_[index], {}).wait()) return outcome::accept();
    return outcome::fail(CL_OUT_OF_RESOURCES, "a piece failed on the device");
  }

 private:
  const cl_icd_dispatch& api_;
  std::shared_ptr<opencl_program> kernels_;
  opencl_ref<cl_command_queue> queue_;
  opencl_ref<cl_mem> pinned_, device_slots_;
  std::byte* slots_ = nullptr;
  std::array<opencl_completion, slots> last_use_;
};

}  // namespace blit
CLTX_END_NAMESPACE
