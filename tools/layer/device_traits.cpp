#include "device_traits.hpp"

#include "settings.hpp"

#include <cltx/validate/violation.hpp>

#include <boost/algorithm/string/predicate.hpp>

#include <cstdlib>
#include <string>

namespace layer {

namespace {

constexpr cl_uint nvidia_vendor_id = 0x10DE;
constexpr int first_mended_pocl = 7;

template <class T>
T ask_device(cl_device_id device, cl_device_info name) {
  return ask<T>(driver.clGetDeviceInfo, device, name);
}

std::string text_of(auto* query, auto handle, cl_uint name) {
  std::size_t size = 0;
  query(handle, name, 0, nullptr, &size);
  std::string text(size, '\0');
  query(handle, name, size, text.data(), nullptr);
  return text;
}

std::string device_text(cl_device_id device, cl_device_info name) {
  return text_of(driver.clGetDeviceInfo, device, name);
}

// A CPU device's own vendor is that of the processor, whoever wrote the driver.
bool platform_says(cl_device_id device, cl_platform_info name, const char* word) {
  auto* const platform = ask_device<cl_platform_id>(device, CL_DEVICE_PLATFORM);
  return boost::icontains(text_of(driver.clGetPlatformInfo, platform, name), word);
}

// 120 for "OpenCL 1.2 ..."; 0, which means the latest, for anything else.
unsigned api_version_of(cl_device_id device) {
  const std::string text = device_text(device, CL_DEVICE_VERSION), prefix = "OpenCL ";
  if (!text.starts_with(prefix) || text.size() < prefix.size() + 3) return 0;
  const int major = text[prefix.size()] - '0', minor = text[prefix.size() + 2] - '0';
  return static_cast<unsigned>(100 * major + 10 * minor);
}

cltx::queue_facts facts_of(cl_device_id device) {
  const auto svm = ask_device<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES);
  cltx::queue_facts facts{
      .base_alignment_bytes = ask_device<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
      .api_version = api_version_of(device),
      .images = ask_device<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE,
      .svm = svm != 0,
      .system_svm = (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0,
      .waived = cltx::waive("fill.unknown_format")};  // the driver packs the formats that only it knows
  // Without the extension, the immutable bit is a vendor's.
  if (!device_text(device, CL_DEVICE_EXTENSIONS).contains("cl_ext_immutable_memory_objects"))
    facts.waived |= cltx::waive("memory.immutable");
  return facts;
}

bool runs_native_kernels(cl_device_id device) {
  const auto kernels = ask_device<cl_device_exec_capabilities>(device, CL_DEVICE_EXECUTION_CAPABILITIES);
  return (ask_device<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0 &&
         (kernels & CL_EXEC_NATIVE_KERNEL) != 0;
}

fast_path path_for(cl_device_id device, bool is_nvidia) {
  const backend_choice asked = current_settings.backend;
  if (asked == backend_choice::none) return fast_path::none;
  if (asked == backend_choice::blit) return fast_path::blit;
  // Among GPUs, only NVIDIA's have been tested and timed.
  if (asked == backend_choice::automatic && is_nvidia) return fast_path::blit;
  return runs_native_kernels(device) ? fast_path::host : fast_path::none;
}

}  // namespace

device_traits::device_traits(cl_device_id device)
    : facts{facts_of(device)},
      is_nvidia{ask_device<cl_uint>(device, CL_DEVICE_VENDOR_ID) == nvidia_vendor_id &&
                platform_says(device, CL_PLATFORM_VENDOR, "nvidia")},
      passes_aliases_to_native_kernels{platform_says(device, CL_PLATFORM_VENDOR, "intel")},
      path{path_for(device, is_nvidia)} {
  const bool is_pocl = platform_says(device, CL_PLATFORM_VERSION, "pocl");
  constexpr int decimal = 10;
  const long release = std::strtol(device_text(device, CL_DRIVER_VERSION).c_str(), nullptr, decimal);
  faults = {.confuses_layers = is_nvidia,
            .blocks_in_3d_fills = is_nvidia,
            .reads_only_without_map_flags = is_nvidia,
            .crashes_on_migrating_aliases = is_nvidia,
            .truncates_colors = is_pocl,
            .crashes_on_sub_buffer_rects = is_pocl && release < first_mended_pocl};
}

}  // namespace layer
