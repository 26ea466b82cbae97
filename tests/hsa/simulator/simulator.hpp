// A stand-in for libhsakmt, the library through which the real HSA runtime reaches AMD's kernel driver.
// This is what a test can ask of it. CLTX_SIMULATE picks the machine: see topology.cpp.
#pragma once

#include <atomic>
#include <cstddef>

namespace simulator {

struct controls {
  // At 0 or above, how many more such calls succeed before all fail.
  std::atomic<int> allocations_left = -1, pins_left = -1, mappings_left = -1;

  std::atomic<std::size_t> submissions = 0;                              // that the engines have finished
  std::atomic<std::size_t> allocations = 0, pins = 0, pinned_bytes = 0;  // live
  std::atomic<std::size_t> most_pinned_bytes = 0, peer_copies = 0;
};

}  // namespace simulator

extern "C" simulator::controls* cltx_simulator_controls();
