// What the race needs of a workload, whatever its kind.
#pragma once

#include "common/opencl_client.hpp"
#include "results.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

// A workload that is set up on a device. Times are in microseconds a command.
class run {
 public:
  run() = default;
  run(const run&) = delete;
  virtual ~run() = default;

  virtual double first_command() = 0;
  // Clears the destination, runs once more, and checks every byte.
  virtual bool verify() = 0;
  virtual double sample() = 0;
};

struct run_options {
  bool recorded = false;  // replay from command buffers
  bool kernels = true;    // every contestant has a compiler
};

using run_maker = std::function<std::unique_ptr<run>(const client::device&, run_options)>;

// One line of the results.
struct race_entry {
  std::string name;
  std::vector<std::string> groups;  // of the summary
  described_shape shape;
  run_maker work;
  run_maker limit = {};  // empty if there is none
};

}  // namespace bench
