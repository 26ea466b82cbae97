// The platform and its devices, which last as long as the process.
#pragma once

#include "engine.hpp"
#include "object.hpp"

#include <CL/cl_ext.h>

#include <vector>

struct _cl_device_id : icd::object<_cl_device_id, icd::kind::device, CL_INVALID_DEVICE> {
  std::size_t index = 0;
  icd::engine::device description;
};

struct _cl_platform_id : icd::object<_cl_platform_id, icd::kind::platform, CL_INVALID_PLATFORM> {
  std::vector<cl_device_id> devices;
};

namespace icd {

namespace limits {
inline constexpr std::size_t image_2d = 8192, image_3d = 2048, image_layers = 2048,
                             image_buffer = std::size_t{1} << 24;
inline constexpr cl_command_queue_properties queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
cl_ulong allocation();
}  // namespace limits

cl_platform_id the_platform();
std::vector<cl_device_id> devices_of_type(cl_device_type type);
void install_platform(cl_icd_dispatch& table);

}  // namespace icd
