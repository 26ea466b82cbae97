// The runtime under the layer.
#pragma once

#include <CL/cl_icd.h>

namespace layer {

inline cl_icd_dispatch driver;

// Zero if the driver refuses the query, as it does for an invalid handle or a name that it does not know.
template <class T>
T ask(auto* query, auto handle, cl_uint name) {
  T value{};
  return handle != nullptr && query(handle, name, sizeof value, &value, nullptr) == CL_SUCCESS ? value : T{};
}

inline bool is_nvidia(cl_device_id device) {
  return ask<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_VENDOR_ID) == 0x10DE;
}

}  // namespace layer
