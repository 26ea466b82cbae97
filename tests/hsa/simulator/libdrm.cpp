// The runtime asks libdrm for a GPU's name and clock, and does not start without an answer.
#include "device_file.hpp"

#pragma GCC visibility push(default)

#include <libdrm/amdgpu.h>
#include <xf86drm.h>

struct amdgpu_device {
  int file;
};

int drmOpenRender(int /*minor*/) { return simulator::open_device(); }

int amdgpu_device_initialize(int /*file*/, uint32_t* major, uint32_t* minor, amdgpu_device_handle* device) {
  *major = 3;
  *minor = 0;
  *device = new amdgpu_device{simulator::open_device()};
  return 0;
}

// The file stays open, since the thunk may have adopted it.
int amdgpu_device_deinitialize(amdgpu_device_handle device) {
  delete device;
  return 0;
}

int amdgpu_device_get_fd(amdgpu_device_handle device) { return device->file; }

const char* amdgpu_get_marketing_name(amdgpu_device_handle /*device*/) { return "Simulated GPU"; }

int amdgpu_query_gpu_info(amdgpu_device_handle /*device*/, amdgpu_gpu_info* info) {
  *info = {};
  info->gpu_counter_freq = 1'000'000;  // in kHz
  return 0;
}

#pragma GCC visibility pop
