// The kernel between an upload and a download: it inverts every bit of its input.
#pragma once

#include "common/opencl_client.hpp"

#include <memory>

namespace bench {

class invert_kernel {
 public:
  // `size` is in bytes, and a multiple of 4.
  invert_kernel(const client::device& device, cl_mem input, cl_mem output, std::size_t size)
      : queue_{device.queue.get()}, words_{static_cast<cl_uint>(size / sizeof(cl_uint))} {
    const char* source =
        "kernel void invert(global const uint* in, global uint* out, uint words) {"
        "  const size_t i = get_global_id(0);"
        "  if (i < words) out[i] = ~in[i];"
        "}";
    cl_int code = CL_SUCCESS;
    const std::shared_ptr<_cl_program> program{
        clCreateProgramWithSource(device.context.get(), 1, &source, nullptr, &code), clReleaseProgram};
    client::check(code);
    client::check(clBuildProgram(program.get(), 1, &device.id, "", nullptr, nullptr));
    kernel_.reset(clCreateKernel(program.get(), "invert", &code), clReleaseKernel);
    client::check(code);
    client::check(clSetKernelArg(kernel_.get(), 0, sizeof input, &input));
    client::check(clSetKernelArg(kernel_.get(), 1, sizeof output, &output));
    client::check(clSetKernelArg(kernel_.get(), 2, sizeof words_, &words_));
  }

  [[nodiscard]] cl_int enqueue() const {
    constexpr std::size_t group = 256;  // so that a prime size does not force work-groups of one
    const std::size_t items = (words_ + group - 1) / group * group;
    return clEnqueueNDRangeKernel(queue_, kernel_.get(), 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
  }

 private:
  cl_command_queue queue_;
  cl_uint words_;
  std::shared_ptr<_cl_kernel> kernel_;
};

}  // namespace bench
