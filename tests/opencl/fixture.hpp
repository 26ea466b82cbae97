// The device under test: a GPU if the loader offers one, else its first device.
#pragma once

#include "common/opencl_client.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"

#include <cstdlib>
#include <mutex>
#include <string_view>

namespace test {

inline bool runs_native_kernels(cl_device_id device) {
  const auto kernels =
      client::info<cl_device_exec_capabilities>(clGetDeviceInfo, device, CL_DEVICE_EXECUTION_CAPABILITIES);
  return (kernels & CL_EXEC_NATIVE_KERNEL) != 0;
}

inline std::vector<cl_device_id> devices_under_test() {
  std::vector<cl_device_id> found = client::find_devices(CL_DEVICE_TYPE_GPU);
  if (found.empty()) found = client::find_devices(CL_DEVICE_TYPE_ALL);
  if (found.empty()) skip("no OpenCL device");
  // Every transfer would go to the driver, whose own faults would fail the tests.
  const char* const backend = std::getenv("CLTX_LAYER_BACKEND");
  if (backend != nullptr && std::string_view{backend} == "host" && !runs_native_kernels(found[0]))
    skip("the layer's host backend needs native kernels");
  static std::once_flag announced;
  std::call_once(announced, [&] {
    fmt::print("device: {}\n", client::text_info(clGetDeviceInfo, found[0], CL_DEVICE_NAME));
  });
  return found;
}

inline cl_int status_of(cl_event event) {
  return client::info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

struct fixture : client::device {
  explicit fixture(cl_command_queue_properties flags = 0, cl_device_id which = devices_under_test()[0])
      : client::device{which, flags, remember, this} {}

  [[nodiscard]] client::owned<cl_mem> buffer_of(byte_vector bytes, cl_mem_flags flags = 0) const {
    return buffer(bytes.size(), flags | CL_MEM_COPY_HOST_PTR, bytes.data());
  }

  [[nodiscard]] byte_vector contents(cl_mem memory) const {
    byte_vector bytes(client::info<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE));
    client::check(
        clEnqueueReadBuffer(q, memory, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr));
    return bytes;
  }

  static client::owned<cl_mem> sub_buffer(cl_mem parent, std::size_t offset, std::size_t size) {
    const cl_buffer_region region{offset, size};
    return client::create(clCreateSubBuffer, parent, cl_mem_flags{0},
                          cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
  }

  cl_int copy_rect(cl_mem from, cl_mem to, const shape& s, cl_uint count = 0,
                   const cl_event* wait_list = nullptr, cl_event* event = nullptr) const {
    return clEnqueueCopyBufferRect(q, from, to, triple{s.from.offset}.data(), triple{s.to.offset}.data(),
                                   s.region.data(), s.from.row, s.from.slice, s.to.row, s.to.slice, count,
                                   wait_list, event);
  }

  cl_command_queue q = queue.get();
  std::vector<std::string> sentences;  // from the context's notify callback

 private:
  static void CL_CALLBACK remember(const char* sentence, const void*, std::size_t, void* self) {
    if (std::string_view{sentence}.ends_with(']'))
      static_cast<fixture*>(self)->sentences.emplace_back(sentence);
  }
};

// 0, 1, 2, ...
inline byte_vector counting(std::size_t size) {
  byte_vector bytes(size);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::uint8_t>(i);
  return bytes;
}

}  // namespace test
