// A stand-in for AMD's kernel driver and three GPUs, preloaded under the real HSA runtime. This is what a
// test can ask of it. Whatever would corrupt memory or hang on real hardware ends the process with a message.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>

namespace simulator {

// The runtime lists the CPUs and the GPUs in this order.
inline constexpr std::size_t cpu_count = 2, gpu_count = 3;
inline constexpr std::array<std::size_t, gpu_count> nearest_cpu{0, 0, 1};

enum class peer_link { none, pcie, xgmi };

// Chosen by the words in CLTX_SIMULATE: see machine.cpp.
struct machine {
  unsigned gfx_version = 90010;  // major * 10000 + minor * 100 + stepping, so this is gfx90a
  peer_link peers = peer_link::pcie;
  bool atomics = true;    // 64-bit ones, across the link to the CPU
  bool large_bar = true;  // without it the CPU, and a PCIe peer, cannot reach video memory
  bool svm = false;       // pinning only grants access: nothing is counted, and unpinning does nothing

  [[nodiscard]] unsigned generation() const { return gfx_version / 10000; }
};

// Lets a number of calls succeed, and fails all that follow.
class failure {
 public:
  void after(int successes) { left_ = successes; }
  void never() { left_ = unlimited; }

  // For the driver, which holds its lock.
  bool strikes() {
    int left = left_;
    if (left > 0) left_.compare_exchange_strong(left, left - 1);
    return left == 0;
  }

 private:
  static constexpr int unlimited = -1;
  std::atomic<int> left_ = unlimited;
};

// A held engine starts no further packet.
struct holds {
  std::atomic<bool> sdma = false, compute = false;
};

using counter = std::atomic<std::size_t>;

// Work is counted before its completion signal changes. A test may reset any total or maximum.
struct controls {
  simulator::machine machine;
  failure fail_allocations{}, fail_pins{}, fail_mappings{}, fail_queues{};
  std::array<holds, gpu_count> held{};

  // Totals.
  counter submissions = 0;         // copy calls that an SDMA engine has finished
  counter dispatches = 0;          // of the blit kernels
  counter runtime_dispatches = 0;  // of the runtime's own shaders, which also upload code
  counter sdma_bytes = 0, xgmi_sdma_bytes = 0, kernel_bytes = 0, runtime_shader_bytes = 0;  // written
  counter peer_copies = 0;  // packets of any engine that went from one GPU's memory to another's
  counter pin_calls = 0;    // that reached the driver and succeeded, with or without SVM

  // At this moment.
  counter allocations = 0, pins = 0;
  counter pinned_bytes = 0;   // in whole pages
  counter stalled_rings = 0;  // SDMA rings that are polling a dependency which has not ended

  // Maxima.
  counter most_pinned_bytes = 0;
  counter most_dependencies = 0;  // polled in an SDMA ring before one copy
};

}  // namespace simulator

extern "C" simulator::controls* cltx_simulator_controls();
