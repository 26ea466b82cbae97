// The backends of one device in one context, and where each starts to beat the driver.
#pragma once

#include "native_backend.hpp"
#include "settings.hpp"
#include "shared_launcher.hpp"

#include <cltx/backend/blit.hpp>
#include <cltx/backend/policy.hpp>

namespace layer {

struct engine {
  using blit_backend = cltx::blit_backend<shared_launcher, threaded_host>;

  engine(cl_context context, cl_device_id device)
      : is_native{native_threshold(device).bytes != never},
        least{blit_thresholds(device)},
        launcher{driver, context, device},
        backends{blit_backend{launcher, least}, native_threshold(device)} {}

  [[nodiscard]] bool stages(cltx::byte_region region) const { return least.staged.reached_by(region); }

  bool is_native;
  cltx::blit::thresholds least;
  shared_launcher launcher;
  cltx::policy<blit_backend, native_backend> backends;  // what both decline goes to the driver

 private:
  static constexpr std::size_t never = SIZE_MAX, KiB = 1024;

  // Only NVIDIA's driver has been measured.
  static cltx::blit::thresholds blit_thresholds(cl_device_id device) {
    if (current_settings.backend == backend_choice::blit) return {};
    if (current_settings.backend != backend_choice::automatic || !is_nvidia(device))
      return {{never, never}, {never, never}};
    return {.on_device = {}, .staged = {512 * KiB, 1024}};
  }

  static cltx::blit::threshold native_threshold(cl_device_id device) {
    const bool able =
        (ask<cl_device_type>(driver.clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0 &&
        (ask<cl_device_exec_capabilities>(driver.clGetDeviceInfo, device, CL_DEVICE_EXECUTION_CAPABILITIES) &
         CL_EXEC_NATIVE_KERNEL) != 0;
    if (able && current_settings.backend == backend_choice::host) return {};
    if (able && current_settings.backend == backend_choice::automatic) return {512 * KiB, 4096};
    return {never, never};
  }
};

}  // namespace layer
