// A batch's two buffers on an OpenCL device.
#pragma once

#include "batch_workloads.hpp"
#include "common/opencl_client.hpp"

namespace bench {

class batch_buffers {
 public:
  batch_buffers(const client::device& device, const batch_workload& work, std::vector<std::byte> source)
      : queue_{device.queue.get()},
        work_{work},
        expected_{work.expected(source)},
        from_{device.buffer(source.size(), CL_MEM_COPY_HOST_PTR, source.data())},
        to_{device.buffer(work.destination_size)} {}

  [[nodiscard]] cl_mem from() const { return from_.get(); }
  [[nodiscard]] cl_mem to() const { return to_.get(); }

  // Calls `linear` or `rect` for each piece, with the arguments that enqueueing and recording share.
  void for_each_piece(const auto& linear, const auto& rect) const {
    for (const auto& [region, source, destination] : work_.pieces) {
      const std::size_t from_origin[3] = {source.offset}, to_origin[3] = {destination.offset};
      const std::size_t extent[3] = {region.width, region.height, region.depth};
      if (region.volume() == region.width)
        client::check(linear(from(), to(), source.offset, destination.offset, region.width));
      else
        client::check(rect(from(), to(), +from_origin, +to_origin, +extent, source.pitch.row,
                           source.pitch.slice, destination.pitch.row, destination.pitch.slice));
    }
  }

  void enqueue_one_by_one() const {
    for_each_piece([&](auto... own) { return clEnqueueCopyBuffer(queue_, own..., 0, nullptr, nullptr); },
                   [&](auto... own) { return clEnqueueCopyBufferRect(queue_, own..., 0, nullptr, nullptr); });
  }

  // Of `enqueue` and a clFinish. Throws if the bytes are wrong.
  double microseconds(const auto& enqueue) const {
    std::vector<std::byte> bytes(expected_.size(), untouched);
    client::check(
        clEnqueueWriteBuffer(queue_, to(), CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr));
    enqueue();
    client::check(
        clEnqueueReadBuffer(queue_, to(), CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr));
    if (bytes != expected_) throw std::runtime_error{"wrong bytes in " + work_.name};
    return median_time([&] {
      enqueue();
      client::check(clFinish(queue_));
    });
  }

 private:
  cl_command_queue queue_;
  const batch_workload& work_;
  std::vector<std::byte> expected_;
  client::owned<cl_mem> from_, to_;
};

}  // namespace bench
