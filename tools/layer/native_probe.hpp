// Finds out whether a driver's native kernels get the right addresses: old PoCL mixes up two buffers.
#pragma once

#include "driver.hpp"

#include <array>
#include <atomic>
#include <memory>
#include <utility>

namespace layer {

// It runs kernels, so it starts only when a transfer needs the answer. A busy device may take any time over
// them, and until then the answer is no.
class native_probe {
 public:
  explicit native_probe(cltx::blit::opencl_device device) : device_{std::move(device)} {}

  // For a kernel with one buffer or two.
  bool finds_buffers(std::size_t count);

 private:
  enum class answer { pending, right, wrong };
  // Both orders, since a driver may sort the buffers.
  enum trial { one_buffer, older_first, newer_first, trial_count };
  using answers = std::array<std::atomic<answer>, trial_count>;

  struct marked_buffer {
    ref<cl_mem> memory;
    char mark;  // its only byte
  };

  void start();
  [[nodiscard]] marked_buffer make_buffer(char mark) const;
  void enqueue(trial which, std::initializer_list<const marked_buffer*> buffers);
  void wait_briefly() const;

  const cltx::blit::opencl_device device_;
  std::atomic_flag has_started_;
  ref<cl_command_queue> queue_;                                     // kept, since releasing it could wait
  std::shared_ptr<answers> answers_ = std::make_shared<answers>();  // a kernel may outlive the probe
};

}  // namespace layer
