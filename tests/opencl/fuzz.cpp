// libFuzzer's entry: sequences of calls with arbitrary arguments, checked against the model.
#include "opencl/model_step.hpp"

namespace {
std::vector<cl_device_id> devices;
}

// Loads the runtime now, so that libFuzzer sees its coverage.
extern "C" int LLVMFuzzerInitialize(int*, char***) {
  devices = client::find_devices(CL_DEVICE_TYPE_ALL);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  model::choices input{{data, size}};
  model::world world{devices.at(0), devices.at(input.below(devices.size()))};
  while (!input.exhausted()) model::step{world, input}.run();
  return 0;
}
