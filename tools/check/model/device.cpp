#include "device.hpp"

#include "common/opencl_client.hpp"

#include <cctype>
#include <sstream>

namespace checker {

namespace {

// 0 if the device does not know the query, as an older one does not.
template <class T>
T optional_info(cl_device_id device, cl_device_info name) {
  T value{};
  return clGetDeviceInfo(device, name, sizeof value, &value, nullptr) == CL_SUCCESS ? value : T{};
}

std::string device_text(cl_device_id device, cl_device_info name) {
  std::size_t size = 0;
  client::check(clGetDeviceInfo(device, name, 0, nullptr, &size));
  std::vector<char> text(size + 1);
  client::check(clGetDeviceInfo(device, name, size, text.data(), nullptr));
  return text.data();
}

bool has_current_command_buffers(cl_device_id device) {
  constexpr cl_device_info required_queue_properties = 0x12AA;  // not in every release of the headers
  return client::has_command_buffers(device) &&
         optional_info<cl_bitfield>(device, required_queue_properties) == 0;
}

void query_formats(cl_device_id device, device_facts& facts) {
  const auto context = client::create(clCreateContext, nullptr, 1U, &device, nullptr, nullptr);
  for (std::size_t type = 0; type < std::size(image_types); ++type) {
    cl_uint count = 0;
    clGetSupportedImageFormats(context.get(), CL_MEM_READ_WRITE, image_types[type], 0, nullptr, &count);
    if (count == 0) continue;
    std::vector<cl_image_format> supported(count);
    client::check(clGetSupportedImageFormats(context.get(), CL_MEM_READ_WRITE, image_types[type], count,
                                             supported.data(), nullptr));
    for (std::size_t format = 0; format < format_count; ++format) {
      const cl_image_format wanted = layout_of(static_cast<pixel_format>(format)).format;
      for (const cl_image_format& each : supported)
        if (each.image_channel_order == wanted.image_channel_order &&
            each.image_channel_data_type == wanted.image_channel_data_type)
          facts.formats[type][format] = true;
    }
  }
}

}  // namespace

device_facts query_device(cl_device_id device) {
  device_facts facts;
  auto* const platform = client::info<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  fmt::format_to_n(facts.name.data(), facts.name.size() - 1, "{}: {}, driver {}",
                   client::text_info(clGetPlatformInfo, platform, CL_PLATFORM_NAME),
                   device_text(device, CL_DEVICE_NAME), device_text(device, CL_DRIVER_VERSION));
  // The name goes into C comments, JSON and XML, which a line break or a stray byte would spoil.
  for (char& letter : facts.name)
    if (letter != '\0' && std::isprint(static_cast<unsigned char>(letter)) == 0) letter = '_';
  std::string word;
  cl_uint major = 0, minor = 0;
  char dot = 0;
  std::istringstream{device_text(device, CL_DEVICE_VERSION)} >> word >> major >> dot >>
      minor;  // OpenCL 1.2 ...
  facts.version = CL_MAKE_VERSION(major, minor, 0);
  if (facts.is_before(1, 2)) throw std::runtime_error{"the device is older than OpenCL 1.2"};

  const std::string extensions = ' ' + device_text(device, CL_DEVICE_EXTENSIONS) + ' ';
  const auto has = [&](const std::string& name) { return extensions.contains(' ' + name + ' '); };
  facts.sub_buffer_alignment =
      std::max(1U, optional_info<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
  facts.images = optional_info<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE;
  if (has("cl_khr_image2d_from_buffer"))
    facts.image_pitch_alignment = optional_info<cl_uint>(device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
  facts.mipmaps = has("cl_khr_mipmap_image");
  facts.immutable_objects = has("cl_ext_immutable_memory_objects");
  facts.peer_to_peer = has("cl_amd_copy_buffer_p2p");
  facts.command_buffers = has_current_command_buffers(device);
  facts.out_of_order_queues = (optional_info<cl_bitfield>(device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) &
                               CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  if (!facts.is_before(2, 0)) {
    const auto svm = optional_info<cl_bitfield>(device, CL_DEVICE_SVM_CAPABILITIES);
    facts.svm = svm != 0;
    facts.system_svm = (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
    facts.device_queues = optional_info<cl_uint>(device, CL_DEVICE_MAX_ON_DEVICE_QUEUES) != 0;
  }
  if (facts.images) query_formats(device, facts);
  return facts;
}

std::string device_facts::lacks(const object& wanted) const {
  if (wanted.kind == storage::svm && !svm) return "SVM";
  if ((wanted.flags & immutable_flag) != 0 && !immutable_objects) return "cl_ext_immutable_memory_objects";
  if (wanted.kind != storage::image) return {};
  if (!images) return "images";
  if (wanted.levels > 1 && !mipmaps) return "cl_khr_mipmap_image";
  if (wanted.parent && wanted.axes() > 1 && image_pitch_alignment == 0) return "cl_khr_image2d_from_buffer";
  for (std::size_t type = 0; type < std::size(image_types); ++type)
    if (image_types[type] == wanted.type && !formats[type][static_cast<std::size_t>(wanted.format)])
      return fmt::format("the format {} for every type of image", layout_of(wanted.format).spelling);
  return {};
}

std::string device_facts::lacks(const step& wanted) const {
  if (wanted.queue == queue_id::out_of_order && !out_of_order_queues) return "out-of-order queues";
  if (wanted.queue == queue_id::on_device && !device_queues) return "device-side queues";
  if (wanted.what != action::call) return {};
  if (wanted.via == route::recorded && !command_buffers) return "cl_khr_command_buffer 0.9.5 or later";
  if (wanted.via == route::peer_to_peer && !peer_to_peer) return "cl_amd_copy_buffer_p2p";
  if (wanted.form().takes(operand::svm) && is_before(2, 0)) return "OpenCL 2.0";
  if (wanted.function == command::svm_migrate && is_before(2, 1)) return "OpenCL 2.1";
  return {};
}

std::string device_facts::lacks(const program& wanted) const {
  for (const step& each : wanted.steps)
    if (std::string missing = lacks(each); !missing.empty()) return missing;
  for (const object_id id : wanted.used_objects())
    if (std::string missing = lacks(wanted.objects[id]); !missing.empty()) return missing;
  return {};
}

}  // namespace checker
