// The table kernels on OpenCL. They are a program of their own, so that only batches wait for its build.
#pragma once

#include <cltx/backend/batch.hpp>
#include <cltx/backend/blit/opencl/command.hpp>
#include <cltx/backend/blit/opencl/lane.hpp>
#include <cltx/backend/blit/table_batch.hpp>
#include <cltx/backend/blit/table_source.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

CLTX_BEGIN_NAMESPACE
namespace blit {

// Asks the driver what a buffer is part of, whether it lies in the host's memory, and what kernels may do
// with it. Keep the result.
inline batch_operand<cl_mem> describe(const cl_icd_dispatch& api, cl_mem buffer) {
  const auto ask = [&api](cl_mem memory, cl_mem_info name, auto answer) {
    api.clGetMemObjectInfo(memory, name, sizeof answer, static_cast<void*>(&answer), nullptr);
    return answer;
  };
  cl_mem parent = ask(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem{});
  operand<cl_mem> root{parent != nullptr ? parent : buffer};
  const cl_mem_flags flags = ask(root.handle, CL_MEM_FLAGS, cl_mem_flags{});
  root.access = kernel_access_of(flags);
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) root.host = ask(root.handle, CL_MEM_HOST_PTR, root.host);
  return {root, ask(buffer, CL_MEM_OFFSET, std::size_t{0})};
}

inline batch_operand<cl_mem> describe(cl_mem buffer) { return describe(dispatch_of(buffer), buffer); }

// A table_runner. Copies share the kernels. Thread-safe.
class opencl_tables {
 public:
  opencl_tables(const opencl_device& device, scheduler* builder)
      : device_{device},
        argument_words_{argument_words_of(device)},
        kernels_{
            std::make_shared<opencl_program>(device, table_source, table_kernel_names, builder,
                                             "-DCLTX_ARGUMENT_WORDS=" + std::to_string(argument_words_))} {}

  outcome advice(const prepared_batch<cl_mem>&) const { return kernels_->advice(); }
  outcome prepare(const prepared_batch<cl_mem>&) const { return kernels_->prepare(); }
  [[nodiscard]] std::size_t argument_words() const { return argument_words_; }
  [[nodiscard]] const std::shared_ptr<opencl_program>& identity() const { return kernels_; }

  [[nodiscard]] device_table<cl_mem> upload(const prepared_batch<cl_mem>&,
                                            std::span<const std::uint64_t> words) const {
    const cl_icd_dispatch& api = device_.api();
    const opencl_ref<cl_mem> made{
        api, api.clCreateBuffer(device_.context.get(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                words.size_bytes(), const_cast<std::uint64_t*>(words.data()), nullptr)};
    if (!made) return {};
    return {made.get(), std::make_shared<opencl_ref<cl_mem>>(made)};
  }

  outcome launch(opencl_command& current, const table_launches<cl_mem>& launches) const {
    cl_int code = CL_SUCCESS;
    bool has_begun = false;
    const outcome result = run_steps(current, "from a table", [&] {
      launches.for_each([&](const table_launch<cl_mem>& what) {
        code =
            enqueue_step(current, [&](auto... tail) { return enqueue(current.queue.handle, what, tail...); });
        has_begun |= code == CL_SUCCESS;
        return code == CL_SUCCESS;
      });
      return code;
    });
    if (result.accepted() || !has_begun) return result;
    const opencl_completion under_way = current.done;
    return cltx::detail::batches::abandon(current, under_way,
                                          outcome::fail(code, "the driver refused a launch"));
  }

  outcome launch_on(opencl_lane& lane, std::size_t slot, const table_launch<cl_mem>& what) const {
    return lane.start(slot,
                      [&](cl_command_queue queue, auto... tail) { return enqueue(queue, what, tail...); });
  }

 private:
  // `tail` is the wait list and the event.
  cl_int enqueue(cl_command_queue queue, const table_launch<cl_mem>& what, auto... tail) const {
    const auto index = static_cast<std::size_t>(what.kernel());
    const work_size size{{what.groups() * group_size, 1, 1}, {group_size, 1, 1}};
    const buffer_list buffers{what.buffers, most_table_buffers};
    if (what.kernel() == table_kernel::in_memory)
      return kernels_->launcher_of(queue, index, size, what.head, what.memory, buffers)(tail...);
    // The argument is the whole of the builder's space.
    const auto table = std::as_bytes(std::span{what.words.data(), argument_words_});
    return kernels_->launcher_of(queue, index, size, what.head, table, buffers)(tail...);
  }

  static std::size_t argument_words_of(const opencl_device& device) {
    constexpr std::size_t other_arguments = 384;  // the head and the buffers, and room for the driver's own
    std::size_t limit = 0;
    device.api().clGetDeviceInfo(device.id, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof limit, &limit, nullptr);
    const std::size_t left = std::max(limit, other_arguments) - other_arguments;
    return std::clamp(left / sizeof(std::uint64_t), table_builder<cl_mem>::most_words_of_entry,
                      most_argument_words);
  }

  opencl_device device_;
  std::size_t argument_words_;
  std::shared_ptr<opencl_program> kernels_;
};

}  // namespace blit
CLTX_END_NAMESPACE
