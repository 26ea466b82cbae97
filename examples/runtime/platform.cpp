#include "platform.hpp"

#include "api.hpp"
#include "kernel_limits.hpp"

#include <CL/cl_ext.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <string>
#include <thread>

namespace icd {

namespace {

constexpr const char* version_text = "OpenCL 3.0 cltx";
constexpr cl_version version = CL_MAKE_VERSION(3, 0, 0), first_version = CL_MAKE_VERSION(1, 0, 0);

// Not in every release of the headers.
constexpr cl_uint device_peer_count = 0x4088, device_peers = 0x4089;  // cl_amd_copy_buffer_p2p
constexpr cl_uint device_command_buffer_capabilities = 0x12A9,
                  device_command_buffer_queue_properties = 0x129A,
                  device_command_buffer_required_properties = 0x12AA;

constexpr auto extensions = std::to_array<cl_name_version>({
    {first_version, "cl_khr_icd"},
    {first_version, "cles_khr_int64"},
    {first_version, "cl_khr_depth_images"},
    {first_version, "cl_khr_image2d_from_buffer"},
    {first_version, "cl_khr_mipmap_image"},
    {CL_MAKE_VERSION(0, 9, 8), "cl_khr_command_buffer"},
    {first_version, "cl_ext_image_from_buffer"},
    {CL_MAKE_VERSION(0, 5, 0), "cl_ext_image_requirements_info"},
    {first_version, "cl_ext_immutable_memory_objects"},
    {first_version, "cl_amd_copy_buffer_p2p"},
    {CL_MAKE_VERSION(1, 2, 0), "cl_intel_unified_shared_memory"},
});

std::string extension_names() {
  std::string names;
  for (const cl_name_version& extension : extensions) names.append(extension.name).push_back(' ');
  names.pop_back();
  return names;
}

cl_ulong physical_memory() {
  static const cl_ulong bytes =
      static_cast<cl_ulong>(sysconf(_SC_PHYS_PAGES)) * static_cast<cl_ulong>(sysconf(_SC_PAGESIZE));
  return bytes;
}

std::vector<cl_device_id> peers_of(const _cl_device_id& device) {
  std::vector<cl_device_id> peers = the_platform()->devices;
  std::erase_if(peers, [&](cl_device_id other) {
    return other == &device || !engine::are_peers(device.index, other->index);
  });
  return peers;
}

cl_int get_platforms(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  require(platforms != nullptr || count != nullptr, CL_INVALID_VALUE);
  return answer_list({the_platform()}, capacity, platforms, count);
}

cl_int platform_info(cl_platform_id platform, cl_platform_info name, cltx::info_query query) {
  if (platform != nullptr) checked(platform);
  switch (name) {
    case CL_PLATFORM_NAME: return query.text("cltx example runtime");
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR: return query.text("cltx");
    case CL_PLATFORM_PROFILE: return query.text("EMBEDDED_PROFILE");
    case CL_PLATFORM_VERSION: return query.text(version_text);
    case CL_PLATFORM_NUMERIC_VERSION: return query.value<cl_version>(version);
    case CL_PLATFORM_EXTENSIONS: return query.text(extension_names().c_str());
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return query.array(extensions);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return query.value<cl_ulong>(0);
    default: return CL_INVALID_VALUE;
  }
}

cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                   cl_uint* count) {
  if (platform != nullptr) checked(platform);
  require(devices != nullptr || count != nullptr, CL_INVALID_VALUE);
  if (count != nullptr) *count = 0;
  return answer_list(devices_of_type(type), capacity, devices, count);
}

cl_int device_info(cl_device_id handle, cl_device_info name, cltx::info_query query) {
  const _cl_device_id& device = checked(handle);
  switch (name) {
    case CL_DEVICE_NAME: return query.text(device.description.name.c_str());
    case CL_DEVICE_TYPE: return query.value<cl_device_type>(device.description.type);
    case CL_DEVICE_PLATFORM: return query.value<cl_platform_id>(the_platform());
    case CL_DEVICE_VENDOR: return platform_info(nullptr, CL_PLATFORM_VENDOR, query);
    case CL_DEVICE_PROFILE: return platform_info(nullptr, CL_PLATFORM_PROFILE, query);
    case CL_DEVICE_VERSION: return query.text(version_text);
    case CL_DEVICE_NUMERIC_VERSION: return query.value<cl_version>(version);
    case CL_DRIVER_VERSION: return query.text(CLTX_VERSION_STRING);
    case CL_DEVICE_EXTENSIONS: return query.text(extension_names().c_str());
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return query.array(extensions);
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return query.text("v0000-01-01-00");  // none
    case CL_DEVICE_MAX_COMPUTE_UNITS: return query.value<cl_uint>(std::thread::hardware_concurrency());
    case CL_DEVICE_ADDRESS_BITS: return query.value<cl_uint>(8 * sizeof(void*));
    case CL_DEVICE_ENDIAN_LITTLE: return query.value<cl_bool>(std::endian::native == std::endian::little);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return query.value<cl_bool>(device.description.type == CL_DEVICE_TYPE_CPU);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return query.value<cl_ulong>(physical_memory());
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return query.value<cl_ulong>(limits::allocation());
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return query.value<cl_uint>(8 * engine::alignment);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return query.value<cl_uint>(engine::alignment);
    case CL_DEVICE_SVM_CAPABILITIES:
      return query.value<cl_device_svm_capabilities>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
      return query.value<cl_bitfield>(CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return query.value<std::size_t>(1);
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
    case device_command_buffer_queue_properties: return query.value<cl_bitfield>(limits::queue_properties);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return query.value<std::size_t>(limits::image_2d);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return query.value<std::size_t>(limits::image_3d);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return query.value<std::size_t>(limits::image_layers);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return query.value<std::size_t>(limits::image_buffer);
    case device_peer_count: return query.value<cl_uint>(static_cast<cl_uint>(peers_of(device).size()));
    case device_peers: return query.array(peers_of(device));
    case CL_DEVICE_PARENT_DEVICE: return query.value<cl_device_id>(nullptr);
    case CL_DEVICE_PARTITION_PROPERTIES: return query.value<cl_device_partition_property>(0);
    case CL_DEVICE_PARTITION_TYPE: return query.nothing();
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    case CL_DEVICE_REFERENCE_COUNT: return query.value<cl_uint>(1);
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: return query.value<cl_uint>(0);
    case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
    case device_command_buffer_capabilities:
    case device_command_buffer_required_properties:
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return query.value<cl_ulong>(0);
    default: return kernel_limit(name, query);
  }
}

cl_int keep_device(cl_device_id device) { return is_valid(device) ? CL_SUCCESS : CL_INVALID_DEVICE; }

}  // namespace

cl_ulong limits::allocation() { return physical_memory() / 4; }

cl_platform_id the_platform() {
  // Never destroyed: a client may call in from its own static destructors.
  static _cl_platform_id* const platform = [] {
    auto* made = new _cl_platform_id;
    for (const engine::device& description : engine::devices())
      made->devices.push_back(new _cl_device_id{{}, made->devices.size(), description});
    return made;
  }();
  return platform;
}

std::vector<cl_device_id> devices_of_type(cl_device_type type) {
  require(type == CL_DEVICE_TYPE_ALL || (type != 0 && type < 2 * CL_DEVICE_TYPE_CUSTOM),
          CL_INVALID_DEVICE_TYPE);
  std::vector<cl_device_id> found = the_platform()->devices;
  std::erase_if(found, [type](cl_device_id device) {
    return (type & (device->description.type | (device->index == 0 ? CL_DEVICE_TYPE_DEFAULT : 0))) == 0;
  });
  require(!found.empty(), CL_DEVICE_NOT_FOUND);
  return found;
}

void install_platform(cl_icd_dispatch& table) {
  table.clGetPlatformIDs = api<get_platforms>;
  table.clGetPlatformInfo = query_api<platform_info>;
  table.clGetDeviceIDs = api<get_devices>;
  table.clGetDeviceInfo = query_api<device_info>;
  table.clRetainDevice = keep_device;
  table.clReleaseDevice = keep_device;
}

}  // namespace icd
