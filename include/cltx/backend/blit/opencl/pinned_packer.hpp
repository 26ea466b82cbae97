// Copies between a buffer's rows and packed pinned memory. A kernel packs or unpacks the rows in a scratch
// buffer, and one linear DMA crosses the link, both on the command's own queue.
#pragma once

#include <cltx/access.hpp>
#include <cltx/backend/blit/opencl/command.hpp>
#include <cltx/backend/blit/opencl/program.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <mutex>

CLTX_BEGIN_NAMESPACE
namespace blit {

// Thread-safe.
class pinned_packer {
 public:
  outcome copy(const opencl_device& device, opencl_program& kernels, opencl_command& current, direction way,
               const copy_plan& plan, cl_mem buffer, void* pinned) {
    if (plan.region.volume() > scratch_size) return outcome::decline("the rows do not fit a scratch buffer");
    const std::lock_guard lock{mutex_};
    const auto free = std::ranges::find_if(
        scratches_, [&](const scratch& each) { return each.is_free_for(current.queue); });
    if (free == scratches_.end()) return outcome::decline("every scratch buffer is in use");
    if (!free->buffer) free->buffer = device.new_buffer(scratch_size);
    if (!free->buffer) return outcome::decline("there is no memory for a scratch buffer");

    current.queue.needs_done = true;
    const steps both{kernels, current, plan, buffer, free->buffer.get(), static_cast<std::byte*>(pinned)};
    const outcome result = run_steps(current, "packed on the device",
                                     [&] { return way == direction::read ? both.read() : both.write(); });
    if (!current.done.empty()) free->used_by(current);
    return result;
  }

 private:
  static constexpr std::size_t scratch_size = std::size_t{16} << 20;

  struct scratch {
    opencl_ref<cl_mem> buffer;
    opencl_completion last_use;
    opencl_ref<cl_command_queue> last_queue;

    [[nodiscard]] bool is_free_for(const opencl_queue& queue) const {
      return (queue.in_order && queue.handle == last_queue.get()) || last_use.result();
    }

    void used_by(const opencl_command& current) {
      last_use = {current.done.last};
      last_queue = opencl_ref<cl_command_queue>::retain(*current.queue.api, current.queue.handle);
    }
  };

  struct steps {
    opencl_program& kernels;
    opencl_command& current;
    const copy_plan& plan;
    cl_mem buffer, packed;
    std::byte* pinned;

    [[nodiscard]] cl_int read() const {
      const cl_int code = launch_step(plan_copy(plan.region, plan.source, packed_layout()), buffer, packed);
      if (code != CL_SUCCESS) return code;
      return dma_step(current.queue.api->clEnqueueReadBuffer, plan.destination.offset);
    }

    [[nodiscard]] cl_int write() const {
      const cl_int code = dma_step(current.queue.api->clEnqueueWriteBuffer, plan.source.offset);
      if (code != CL_SUCCESS) return code;
      return launch_step(plan_copy(plan.region, packed_layout(), plan.destination), packed, buffer);
    }

    [[nodiscard]] layout packed_layout() const { return {0, byte_pitch{}.resolved(plan.region)}; }

    cl_int launch_step(const copy_plan& rows, cl_mem from, cl_mem to) const {
      return enqueue_step(current, [&](auto... tail) {
        return enqueue_launch(kernels, current.queue.handle, launch_for(rows), from, to, tail...);
      });
    }

    cl_int dma_step(auto* read_or_write, std::size_t offset) const {
      return enqueue_step(current, [&](auto... tail) {
        return read_or_write(current.queue.handle, packed, CL_FALSE, 0, plan.region.volume(), pinned + offset,
                             tail...);
      });
    }
  };

  std::mutex mutex_;
  std::array<scratch, 2> scratches_;  // so that two queues can work at once
};

}  // namespace blit
CLTX_END_NAMESPACE
