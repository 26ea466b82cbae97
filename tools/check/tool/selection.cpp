#include "selection.hpp"

#include "common/opencl_client.hpp"

#include <cstring>

namespace checker {

namespace {

bool is_named(const std::string& wanted, std::size_t index, const std::string& name) {
  if (wanted.empty()) return true;
  if (wanted.find_first_not_of("0123456789") == std::string::npos) return wanted == std::to_string(index);
  return strcasestr(name.c_str(), wanted.c_str()) != nullptr;
}

}  // namespace

std::vector<listed_device> list_devices() {
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  if (count != 0) client::check(clGetPlatformIDs(count, platforms.data(), nullptr));

  std::vector<listed_device> found;
  for (std::size_t p = 0; p < platforms.size(); ++p) {
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0)
      continue;
    std::vector<cl_device_id> devices(count);
    client::check(clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr));
    for (std::size_t d = 0; d < devices.size(); ++d)
      found.push_back({devices[d],
                       {p, d},
                       client::text_info(clGetPlatformInfo, platforms[p], CL_PLATFORM_NAME),
                       client::text_info(clGetDeviceInfo, devices[d], CL_DEVICE_NAME)});
  }
  return found;
}

listed_device choose_device(const device_choice& wanted) {
  const std::vector<listed_device> all = list_devices();
  if (all.empty()) throw std::runtime_error{"the OpenCL loader offers no device; check OCL_ICD_VENDORS"};
  for (const listed_device& each : all)
    if (is_named(wanted.platform, each.at.platform, each.platform_name) &&
        is_named(wanted.device, each.at.device, each.name))
      return each;
  throw std::runtime_error{"no device matches --platform and --device; --list shows them"};
}

}  // namespace checker
