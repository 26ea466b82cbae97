// The host backend on a CPU device, where a mapping is the buffer itself. As a native kernel it takes its
// turn in the queue like any command. The kernel gets mapped pointers and no buffers: PoCL swaps those, or
// crashes.
#pragma once

#include "command.hpp"
#include "common/threaded_host.hpp"

namespace layer {

class native_backend {
 public:
  static constexpr const char* name = "host";

  // Takes what costs `least_effort` or more.
  explicit native_backend(std::size_t least_effort) : least_effort_{least_effort} {}

  cltx::outcome copy(cltx::copy_plan plan, const operand& source, const operand& destination,
                     command& current) const {
    if (cltx::host::effort(plan) < least_effort_) return too_small;
    const mapped from{source, CL_MAP_READ, plan.region, plan.source, current};
    const mapped to{destination, CL_MAP_WRITE, plan.region, plan.destination, current};
    if (from.pointer == nullptr || to.pointer == nullptr) return unmappable;
    return enqueue(current,
                   [plan, in = from.pointer, out = to.pointer] { return cpu().copy(plan, in, out); });
  }

  cltx::outcome fill(cltx::fill_plan plan, const operand& destination, command& current) const {
    if (cltx::host::effort(plan) < least_effort_) return too_small;
    const mapped to{destination, CL_MAP_WRITE, plan.region, plan.destination, current};
    if (to.pointer == nullptr) return unmappable;
    return enqueue(current, [plan, out = to.pointer] { return cpu().fill(plan, out); });
  }

 private:
  static constexpr cltx::outcome too_small =
      cltx::outcome::decline("the transfer is too small to gain, or the device is no CPU");
  static constexpr cltx::outcome unmappable = cltx::outcome::decline("the driver would not map a buffer");

  // Enqueues the map now and the unmap when it goes out of scope. `at` then counts from `pointer`.
  struct mapped {
    mapped(const operand& side, cl_map_flags flags, cltx::byte_region region, cltx::layout& at,
           command& within)
        : buffer{side.buffer}, pointer{side.host}, current{within} {
      if (buffer == nullptr) return;
      current.enqueue([&](auto... events) {
        cl_int code = CL_SUCCESS;
        pointer =
            driver.clEnqueueMapBuffer(current.queue, buffer, CL_FALSE, flags, std::exchange(at.offset, 0),
                                      cltx::span_of(region, at.pitch).value(), events..., &code);
        return code;
      });
    }
    mapped(const mapped&) = delete;
    ~mapped() {
      if (buffer != nullptr && pointer != nullptr)
        current.enqueue([&](auto... events) {
          return driver.clEnqueueUnmapMemObject(current.queue, buffer, pointer, events...);
        });
    }

    cl_mem buffer;
    void* pointer;
    command& current;
  };

  static const threaded_host& cpu() {
    static const threaded_host only;
    return only;
  }

  // The driver copies `job`, byte for byte.
  template <class Job>
  static cltx::outcome enqueue(command& current, Job job) {
    static_assert(std::is_trivially_copyable_v<Job>);
    const auto kernel = [](void* copied) { static_cast<void>((*static_cast<const Job*>(copied))()); };
    const cl_int code = current.enqueue([&](auto... events) {
      return driver.clEnqueueNativeKernel(current.queue, kernel, &job, sizeof job, 0, nullptr, nullptr,
                                          events...);
    });
    return code == CL_SUCCESS ? cltx::outcome::accept("as a native kernel")
                              : cltx::outcome::decline("the driver refused the native kernel");
  }

  std::size_t least_effort_;
};

}  // namespace layer
