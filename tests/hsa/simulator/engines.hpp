// The queues of the GPUs, each worked through by an engine of its own.
#pragma once

#include "driver.hpp"

#include <memory>

namespace simulator {

error create_queue(kfd_ioctl_create_queue_args& arguments);
error destroy_queue(const kfd_ioctl_destroy_queue_args& arguments);

// A thread that has rung a doorbell soon waits for an event or sets one. Looking then spares the engines'
// nap.
void notice_doorbells();

// Where a queue's parts are: GPU addresses, but for the doorbell.
struct queue_layout {
  gpu_id gpu;
  std::uint64_t ring, ring_size, read_index, write_index;
  std::byte* doorbell;
};

class engine {
 public:
  virtual ~engine() = default;

  // Whether a step would do anything now: there is a packet, it waits for nothing, and the test does not hold
  // it.
  virtual bool is_ready() = 0;
  virtual void step() = 0;
};

std::unique_ptr<engine> make_sdma_engine(const queue_layout& queue, counter& bytes_written);
std::unique_ptr<engine> make_compute_engine(const queue_layout& queue);

// For the engines.
std::size_t random_below(std::size_t limit);
std::uint64_t timestamp();  // in nanoseconds

// Takes one off a completion signal's value.
void count_down(gpu_id gpu, std::uint64_t address);

}  // namespace simulator
