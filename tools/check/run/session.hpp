// The contexts and queues that programs run on. Making a context takes some drivers a good part of a second,
// so they serve many programs.
#pragma once

#include "check/model/timeline.hpp"
#include "common/opencl_client.hpp"

namespace checker {

class session {
 public:
  // The second context is made on `peer`, which may be the same device.
  session(cl_device_id device, cl_device_id peer) : device_{device}, peer_{peer} {}

  cl_context context(bool foreign);
  cl_command_queue queue(queue_id id);
  void release_queue(queue_id id) { queues_[std::to_underlying(id)].reset(); }
  [[nodiscard]] void* extension(const std::string& name) const;

  // The next program gets new contexts.
  void renew();

 private:
  cl_device_id device_, peer_;
  client::owned<cl_context> own_, foreign_;
  std::array<client::owned<cl_command_queue>, queue_count> queues_;
};

inline constexpr cl_command_queue_properties device_queue_flags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

}  // namespace checker
