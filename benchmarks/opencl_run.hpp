// One workload set up on one OpenCL device, through the plain API.
#pragma once

#include "bytes.hpp"
#include "run.hpp"
#include "summary.hpp"

#include <array>
#include <functional>

namespace bench {

class opencl_run : public run {
 public:
  opencl_run(const client::device& device, workload work, run_options options)
      : device_{device},
        work_{std::move(work)},
        source_(std::max<std::size_t>(work_.pattern_size != 0 ? 0 : work_.source_size(), 128)),
        destination_(work_.destination_size(), untouched) {
    scramble(source_);
    for (std::size_t i = 0; i < 4; ++i) color_[i] = static_cast<float>(source_[i]) / 255;
    if (!work_.writes() && work_.pattern_size == 0)
      from_ = create(source_, work_.reads() ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY);
    if (!work_.reads()) to_ = create(destination_, work_.writes() ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY);
    if (options.recorded) record();
  }

  double first_command() override { return run_batch(1); }

  bool verify() override {
    clear_destination();
    run_batch(1);
    if (to_.svm) {
      client::check(clEnqueueSVMMemcpy(queue(), CL_TRUE, destination_.data(), to_.svm.get(),
                                       destination_.size(), 0, nullptr, nullptr));
    } else if (is_image()) {
      client::check(clEnqueueReadImage(queue(), to_.memory.get(), CL_TRUE, zero.data(), pixels().data(), 0, 0,
                                       destination_.data(), 0, nullptr, nullptr));
    } else if (!work_.reads()) {
      client::check(clEnqueueReadBuffer(queue(), to_.memory.get(), CL_TRUE, 0, destination_.size(),
                                        destination_.data(), 0, nullptr, nullptr));
    }
    return is_right(work_, source_.data(), destination_.data());
  }

  // Microseconds for each command of one batch, which ends with clFinish.
  double sample() override { return run_batch(work_.batch_size()); }

 private:
  using enum operation;
  using triple = std::array<std::size_t, 3>;
  static constexpr triple zero{};

  struct operand {
    client::owned<cl_mem> memory;
    std::shared_ptr<void> svm;
  };

  [[nodiscard]] cl_command_queue queue() const { return device_.queue.get(); }
  [[nodiscard]] bool is_image() const { return work_.what >= write_image && work_.what <= fill_image; }
  [[nodiscard]] triple pixels() const { return {work_.region.width / 4, work_.region.height, 1}; }

  void clear_destination() {
    std::ranges::fill(destination_, untouched);
    const std::byte* const bytes = destination_.data();
    const std::size_t size = destination_.size();
    if (to_.svm)
      client::check(clEnqueueSVMMemcpy(queue(), CL_TRUE, to_.svm.get(), bytes, size, 0, nullptr, nullptr));
    else if (is_image())
      client::check(clEnqueueWriteImage(queue(), to_.memory.get(), CL_TRUE, zero.data(), pixels().data(), 0,
                                        0, bytes, 0, nullptr, nullptr));
    else if (!work_.reads())
      client::check(
          clEnqueueWriteBuffer(queue(), to_.memory.get(), CL_TRUE, 0, size, bytes, 0, nullptr, nullptr));
  }

  // `access` applies if the workload asks for access flags.
  operand create(std::vector<std::byte>& bytes, cl_mem_flags access) const {
    const cl_mem_flags flags = CL_MEM_COPY_HOST_PTR | (work_.access_flags ? access : CL_MEM_READ_WRITE);
    if (work_.what >= svm_copy) {
      const std::shared_ptr<void> svm = device_.svm(bytes.size());
      client::check(
          clEnqueueSVMMemcpy(queue(), CL_TRUE, svm.get(), bytes.data(), bytes.size(), 0, nullptr, nullptr));
      return {{}, svm};
    }
    if (!is_image()) return {device_.buffer(bytes.size(), flags, bytes.data()), {}};
    return {device_.image({CL_RGBA, CL_UNORM_INT8},
                          client::image_description(CL_MEM_OBJECT_IMAGE2D, pixels()), flags, bytes.data()),
            {}};
  }

  // Calls the rect command with what follows its memory objects, and then `tail`.
  cl_int with_rect(auto command, const cltx::layout& first, const cltx::layout& second, auto... tail) const {
    const triple region{work_.region.width, work_.region.height, work_.region.depth};
    return command(triple{first.offset}.data(), triple{second.offset}.data(), region.data(), first.pitch.row,
                   first.pitch.slice, second.pitch.row, second.pitch.slice, tail...);
  }

  cl_int enqueue() {
    cl_command_queue q = queue();
    cl_mem from = from_.memory.get(), to = to_.memory.get();
    const std::size_t size = work_.region.width;
    const cltx::layout &a = work_.source, &b = work_.destination;
    switch (work_.what) {
      case copy: return clEnqueueCopyBuffer(q, from, to, a.offset, b.offset, size, 0, nullptr, nullptr);
      case read:
        return clEnqueueReadBuffer(q, from, CL_TRUE, a.offset, size, &destination_[b.offset], 0, nullptr,
                                   nullptr);
      case write:
        return clEnqueueWriteBuffer(q, to, CL_TRUE, b.offset, size, &source_[a.offset], 0, nullptr, nullptr);
      case copy_rect:
        return with_rect(std::bind_front(clEnqueueCopyBufferRect, q, from, to), a, b, 0U, nullptr, nullptr);
      case read_rect:
        return with_rect(std::bind_front(clEnqueueReadBufferRect, q, from, cl_bool{CL_TRUE}), a, b,
                         destination_.data(), 0U, nullptr, nullptr);
      case write_rect:
        return with_rect(std::bind_front(clEnqueueWriteBufferRect, q, to, cl_bool{CL_TRUE}), b, a,
                         source_.data(), 0U, nullptr, nullptr);
      case fill:
        return clEnqueueFillBuffer(q, to, source_.data(), work_.pattern_size, b.offset, size, 0, nullptr,
                                   nullptr);
      case write_image:
        return clEnqueueWriteImage(q, to, CL_TRUE, zero.data(), pixels().data(), 0, 0, source_.data(), 0,
                                   nullptr, nullptr);
      case copy_image:
        return clEnqueueCopyImage(q, from, to, zero.data(), zero.data(), pixels().data(), 0, nullptr,
                                  nullptr);
      case fill_image:
        return clEnqueueFillImage(q, to, color_.data(), zero.data(), pixels().data(), 0, nullptr, nullptr);
      case svm_copy:
        return clEnqueueSVMMemcpy(q, CL_FALSE, to_.svm.get(), from_.svm.get(), size, 0, nullptr, nullptr);
      case svm_fill: break;
    }
    return clEnqueueSVMMemFill(q, to_.svm.get(), source_.data(), work_.pattern_size, size, 0, nullptr,
                               nullptr);
  }

  // Buffer copies and fills only; any other command is still enqueued.
  void record() {
    if (work_.what != copy && work_.what != copy_rect && work_.what != fill) return;
    recording_ = std::make_unique<client::command_buffer>(device_);
    const cltx::layout from = work_.from(), to = work_.to();
    client::check(work_.what == fill
                      ? recording_->record("clCommandFillBufferKHR", to_.memory.get(), source_.data(),
                                           work_.pattern_size, to.offset, work_.region.width)
                      : with_rect(
                            [&](auto... rect) {
                              return recording_->record("clCommandCopyBufferRectKHR", from_.memory.get(),
                                                        to_.memory.get(), rect...);
                            },
                            from, to));
    client::check(recording_->finalize());
  }

  double run_batch(int count) {
    return time_batch(
        count, [&] { client::check(recording_ ? recording_->enqueue() : enqueue()); },
        [&] { client::check(clFinish(queue())); });
  }

  const client::device& device_;
  workload work_;
  std::vector<std::byte> source_, destination_;
  std::array<float, 4> color_{};
  operand from_, to_;
  std::unique_ptr<client::command_buffer> recording_;
};

}  // namespace bench
