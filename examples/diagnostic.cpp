// An ordinary OpenCL program with a mistake in it. A runtime built on cltx, or the layer, says what to
// change.
#include "common/opencl_client.hpp"

int main() {
  const std::vector<cl_device_id> devices = client::find_devices(CL_DEVICE_TYPE_ALL);
  if (devices.empty()) {
    fmt::print(stderr, "no OpenCL device; set OCL_ICD_VENDORS to a runtime's library\n");
    return 1;
  }
  const auto notify = [](const char* sentence, const void*, std::size_t, void*) {
    fmt::print("{}\n", sentence);
  };
  const client::device device{devices.front(), 0, notify};
  const auto image = device.buffer(4096), tile = device.buffer(256);

  const std::size_t origin[] = {0, 0, 0}, region[] = {64, 4, 1};
  const std::size_t pitch_in_pixels = 16;  // should be in bytes
  const cl_int code = clEnqueueCopyBufferRect(device.queue.get(), image.get(), tile.get(), origin, origin,
                                              region, pitch_in_pixels, 0, 0, 0, 0, nullptr, nullptr);
  fmt::print("the call returned {}\n", code);
}
