// The host backend on a CPU device. As a native kernel it takes its turn in the queue like any command, and
// the driver supplies the buffers' addresses.
#pragma once

#include "common/threaded_host.hpp"
#include "native_probe.hpp"

#include <cltx/backend/blit/thresholds.hpp>

#include <array>

namespace layer {

inline const threaded_host& cpu() { return everlasting<threaded_host>(); }

class native_backend {
 public:
  static constexpr const char* name = "host";
  using handle = cl_mem;
  using completion = cltx::blit::opencl_completion;

  native_backend(native_probe& probe, cltx::blit::threshold rect, cltx::blit::threshold contiguous)
      : probe_{&probe}, rect_{rect}, contiguous_{contiguous} {}

  [[nodiscard]] cltx::outcome suits(const auto& plan, const auto&... /*operands*/) const {
    const cltx::blit::threshold& least = plan.region.height > 1 ? rect_ : contiguous_;
    if (least.reached_by(plan.region)) return cltx::outcome::accept();
    return cltx::outcome::decline("the transfer is too small to gain, or the device is no CPU");
  }

  cltx::outcome copy(const cltx::copy_plan& plan, const operand& source, const operand& destination,
                     command& current) const {
    return enqueue(plan, source, destination, current);
  }
  cltx::outcome fill(const cltx::fill_plan& plan, const operand& destination, command& current) const {
    return enqueue(plan, {}, destination, current);
  }

 private:
  template <class Plan>
  struct arguments {
    Plan plan;
    void *source, *destination;
    bool within_one_buffer;  // a driver need not take a buffer twice, so only `destination` is set
  };

  static cltx::outcome run(const arguments<cltx::copy_plan>& job) {
    return cpu().copy(job.plan, job.within_one_buffer ? job.destination : job.source, job.destination);
  }
  static cltx::outcome run(const arguments<cltx::fill_plan>& job) {
    return cpu().fill(job.plan, job.destination);
  }

  template <class Plan>
  cltx::outcome enqueue(const Plan& plan, const operand& source, const operand& destination,
                        command& current) const {
    if (!source.kernels_read() || !destination.kernels_write())
      return cltx::outcome::decline("a buffer's flags bar a kernel from it");
    arguments<Plan> job{plan, source.host, destination.host, source.handle == destination.handle};
    std::array<cl_mem, 2> buffers{};
    std::array<const void*, 2> places{};
    cl_uint count = 0;
    const auto pass = [&](const operand& memory, void* const& place) {
      buffers[count] = memory.handle;
      places[count++] = static_cast<const void*>(&place);
    };
    if (source.has_handle() && !job.within_one_buffer) pass(source, job.source);
    if (destination.has_handle()) pass(destination, job.destination);
    if (!probe_->finds_buffers(count))
      return cltx::outcome::decline(
          "the driver is not known to pass these buffers to a native kernel rightly");

    const auto kernel = [](void* copied) {
      static_cast<void>(run(*static_cast<const arguments<Plan>*>(copied)));
    };
    return run_steps(current, "as a native kernel", [&] {
      return enqueue_step(current, [&](auto... tail) {
        return driver.clEnqueueNativeKernel(current.queue.handle, kernel, &job, sizeof job, count,
                                            buffers.data(), places.data(), tail...);
      });
    });
  }

  native_probe* probe_;
  cltx::blit::threshold rect_, contiguous_;
};

}  // namespace layer
