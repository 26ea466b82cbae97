// The blit backend's launcher for the OpenCL API, for one device of one context. It builds its kernels and
// allocates its memory on first use. They go when it and the transfers that it began are gone.
#pragma once

#include <cltx/backend/blit/launcher.hpp>
#include <cltx/backend/blit/opencl/command.hpp>
#include <cltx/backend/blit/opencl/lane.hpp>
#include <cltx/backend/blit/opencl/pinned_packer.hpp>
#include <cltx/backend/blit/opencl/tables.hpp>
#include <cltx/backend/blit/source.hpp>

#include <cstddef>
#include <memory>

CLTX_BEGIN_NAMESPACE
namespace blit {

class opencl_launcher {
 public:
  static constexpr bool thread_safe = true;
  using handle = cl_mem;
  using completion = opencl_completion;
  using lane = opencl_lane;

  // `api` is a layer's target table, or any handle's own: see dispatch_of. With a `builder` the kernels are
  // built there, and until then no launch suits.
  opencl_launcher(const cl_icd_dispatch& api, cl_context context, cl_device_id id,
                  scheduler* builder = nullptr)
      : device_{opencl_ref<cl_context>::retain(api, context), id},
        kernels_{std::make_shared<opencl_program>(device_, source, kernel_names, builder)},
        lanes_{std::make_shared<lane_pool<lane>>(
            most_lanes, [device = device_, kernels = kernels_] { return lane::make(device, kernels); })},
        tables_{device_, builder} {}

  static const cl_icd_dispatch& dispatch_of(cl_context context) { return blit::dispatch_of(context); }

  [[nodiscard]] const opencl_device& device() const { return device_; }

  outcome prepare() { return kernels_->prepare(); }

  outcome suits(byte_region, const operand<cl_mem>&, const operand<cl_mem>&) { return kernels_->advice(); }

  outcome launch(opencl_command& current, const blit::launch& what, const operand<cl_mem>& from,
                 const operand<cl_mem>& to) {
    return run_steps(current, kernel_names[static_cast<std::size_t>(what.kernel)], [&] {
      return enqueue_step(current, [&](auto... tail) {
        return enqueue_launch(*kernels_, current.queue.handle, what, from.handle, to.handle, tail...);
      });
    });
  }

  [[nodiscard]] const opencl_tables& tables() const { return tables_; }

  [[nodiscard]] std::shared_ptr<lane_pool<lane>> lanes() const { return lanes_; }

  [[nodiscard]] opencl_ref<cl_mem> keep(cl_mem memory) const {
    return opencl_ref<cl_mem>::retain(device_.api(), memory);
  }

  outcome copy_pinned(opencl_command& current, direction way, const copy_plan& plan, cl_mem buffer,
                      void* pinned) {
    return packer_.copy(device_, *kernels_, current, way, plan, buffer, pinned);
  }

 private:
  static constexpr std::size_t most_lanes = 2;  // the link has two directions

  opencl_device device_;
  std::shared_ptr<opencl_program> kernels_;
  std::shared_ptr<lane_pool<lane>> lanes_;
  opencl_tables tables_;
  pinned_packer packer_;
};

}  // namespace blit
CLTX_END_NAMESPACE
