#include "session.hpp"

namespace checker {

namespace {
// Without a callback, some runtimes explain each refusal on standard error.
void CL_CALLBACK ignore_message(const char*, const void*, std::size_t, void*) {}
}  // namespace

cl_context session::context(bool foreign) {
  client::owned<cl_context>& wanted = foreign ? foreign_ : own_;
  if (!wanted)
    wanted =
        client::create(clCreateContext, nullptr, 1U, foreign ? &peer_ : &device_, ignore_message, nullptr);
  return wanted.get();
}

cl_command_queue session::queue(queue_id id) {
  client::owned<cl_command_queue>& wanted = queues_[std::to_underlying(id)];
  if (wanted || id == queue_id::null) return wanted.get();
  if (id == queue_id::on_device) {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, device_queue_flags, 0};
    wanted = client::create(clCreateCommandQueueWithProperties, context(false), device_, properties);
  } else {
    const bool foreign = id == queue_id::foreign;
    const cl_command_queue_properties flags =
        id == queue_id::out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    wanted = client::create(clCreateCommandQueue, context(foreign), foreign ? peer_ : device_, flags);
  }
  return wanted.get();
}

void* session::extension(const std::string& name) const {
  auto* const platform = client::info<cl_platform_id>(clGetDeviceInfo, device_, CL_DEVICE_PLATFORM);
  return clGetExtensionFunctionAddressForPlatform(platform, name.c_str());
}

void session::renew() {
  queues_ = {};
  own_.reset();
  foreign_.reset();
}

}  // namespace checker
