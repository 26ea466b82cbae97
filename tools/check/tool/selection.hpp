// Finds the device that the user names.
#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

namespace checker {

// Each is an index, a part of a name, or empty for the first that there is.
struct device_choice {
  std::string platform, device;
};

struct device_position {
  std::size_t platform = 0, device = 0;
};

struct listed_device {
  cl_device_id id;
  device_position at;
  std::string platform_name, name;
};

std::vector<listed_device> list_devices();
listed_device choose_device(const device_choice& wanted);  // throws if there is none

}  // namespace checker
