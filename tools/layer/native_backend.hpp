// The host backend on a CPU device. As a native kernel it takes its turn in the queue like any command, and
// the driver supplies the buffers' addresses.
#pragma once

#include "command.hpp"
#include "common/threaded_host.hpp"

#include <cltx/backend/blit.hpp>

namespace layer {

class native_backend {
 public:
  static constexpr const char* name = "host";

  explicit native_backend(cltx::blit::threshold least) : least_{least} {}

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
    void* addresses[2];  // the destination's is last
    bool one_buffer;
  };

  static const threaded_host& cpu() {
    static const threaded_host only;
    return only;
  }

  static cltx::outcome run(const arguments<cltx::copy_plan>& job) {
    return cpu().copy(job.plan, job.addresses[job.one_buffer ? 1 : 0], job.addresses[1]);
  }
  static cltx::outcome run(const arguments<cltx::fill_plan>& job) {
    return cpu().fill(job.plan, job.addresses[1]);
  }

  template <class Plan>
  cltx::outcome enqueue(const Plan& plan, const operand& source, const operand& destination,
                        command& current) const {
    if (!least_.reached_by(plan.region))
      return cltx::outcome::decline("the transfer is too small to gain, or the device is no CPU");
    if (!source.kernel_reads || !destination.kernel_writes)
      return cltx::outcome::decline("a buffer's flags bar a kernel from it");
    arguments<Plan> job{plan, {source.host, destination.host}, source.buffer == destination.buffer};
    const cl_mem buffers[] = {source.buffer, destination.buffer};
    const void* places[] = {static_cast<void*>(&job.addresses[0]), static_cast<void*>(&job.addresses[1])};
    const cl_uint first = source.buffer == nullptr || job.one_buffer ? 1 : 0,
                  count = (destination.buffer == nullptr ? 1 : 2) - first;
    if (count > current.native_buffer_limit)
      return cltx::outcome::decline("the driver would mishandle these buffers in a native kernel");
    const auto kernel = [](void* copied) {
      static_cast<void>(run(*static_cast<const arguments<Plan>*>(copied)));
    };
    const cl_int code = current.enqueue([&](auto... events) {
      return driver.clEnqueueNativeKernel(current.queue, kernel, &job, sizeof job, count, buffers + first,
                                          places + first, events...);
    });
    return code == CL_SUCCESS ? cltx::outcome::accept("as a native kernel")
                              : cltx::outcome::decline("the driver refused the native kernel");
  }

  cltx::blit::threshold least_;
};

}  // namespace layer
