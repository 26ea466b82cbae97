// libFuzzer's entry: sequences of calls with arbitrary arguments, checked against the model.
#include "opencl/model_trial.hpp"

namespace {
std::optional<test::model_trial> trial;
}

// Loads the runtime now, so that libFuzzer sees its coverage.
extern "C" int LLVMFuzzerInitialize(int*, char***) {
  trial.emplace(client::find_devices(CL_DEVICE_TYPE_ALL));
  std::atexit([] { trial.reset(); });  // before the runtime's own statics go
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const checker::theme kind = data[0] % 16 == 0 ? checker::theme::threads : checker::theme::arbitrary;
  const std::string problem =
      trial->disagreement(checker::make_sequence(kind, {data + 1, size - 1}, trial->device, trial->limits));
  if (problem.empty()) return 0;
  fmt::print(stderr, "{}\n", problem);
  std::abort();
}
