// A little ownership around the plain OpenCL API, for the programs that are its clients.
#pragma once

#include <CL/cl.h>
#include <fmt/format.h>

#include <array>
#include <memory>
#include <optional>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace client {

// The runtime has refused a call, or lacks a feature.
struct error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void check(cl_int code, std::source_location where = std::source_location::current()) {
  if (code != CL_SUCCESS)
    throw error{fmt::format("OpenCL error {} at {}:{}", code, where.file_name(), where.line())};
}

struct releaser {
  void operator()(cl_context handle) const { clReleaseContext(handle); }
  void operator()(cl_command_queue handle) const { clReleaseCommandQueue(handle); }
  void operator()(cl_mem handle) const { clReleaseMemObject(handle); }
  void operator()(cl_event handle) const { clReleaseEvent(handle); }
};

template <class Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser>;

// Calls a function whose last argument is errcode_ret.
auto create(auto function, auto... arguments) {
  cl_int code = CL_SUCCESS;
  owned<decltype(function(arguments..., &code))> made{function(arguments..., &code)};
  check(code);
  return made;
}

inline std::vector<cl_device_id> find_devices(cl_device_type type) {
  cl_platform_id platforms[16];
  cl_uint platform_count = 0;
  clGetPlatformIDs(std::size(platforms), platforms, &platform_count);
  std::vector<cl_device_id> found;
  for (cl_uint i = 0; i < platform_count && i < std::size(platforms); ++i) {
    cl_device_id devices[16];
    cl_uint count = 0;
    if (clGetDeviceIDs(platforms[i], type, std::size(devices), devices, &count) == CL_SUCCESS)
      found.insert(found.end(), devices, devices + std::min<std::size_t>(count, std::size(devices)));
  }
  return found;
}

template <class T>
T info(auto query, auto handle, cl_uint name) {
  T value{};
  check(query(handle, name, sizeof value, &value, nullptr));
  return value;
}

std::string text_info(auto query, auto handle, cl_uint name) {
  return info<std::array<char, 8192>>(query, handle, name).data();
}

// `extent` is in the API's order.
inline cl_image_desc image_description(cl_mem_object_type type, std::array<std::size_t, 3> extent) {
  const bool layers_second = type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  return {type, extent[0], layers_second ? 1 : extent[1], extent[2], extent[layers_second ? 1 : 2], 0, 0, 0,
          0,    {}};
}

// A context of one device, with a queue.
struct device {
  using notify_function = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);

  explicit device(cl_device_id handle, cl_command_queue_properties flags = 0,
                  notify_function notify = nullptr, void* notify_data = nullptr)
      : id{handle},
        context{create(clCreateContext, nullptr, 1U, &id, notify, notify_data)},
        queue{another_queue(flags)} {}

  [[nodiscard]] cl_platform_id platform() const {
    return info<cl_platform_id>(clGetDeviceInfo, id, CL_DEVICE_PLATFORM);
  }

  [[nodiscard]] owned<cl_command_queue> another_queue(cl_command_queue_properties flags = 0) const {
    return create(clCreateCommandQueue, context.get(), id, flags);
  }

  owned<cl_mem> buffer(std::size_t size, cl_mem_flags flags = 0, void* host_ptr = nullptr) const {
    return create(clCreateBuffer, context.get(), flags, size, host_ptr);
  }

  owned<cl_mem> image(cl_image_format format, const cl_image_desc& description, cl_mem_flags flags = 0,
                      void* host_ptr = nullptr) const {
    return create(clCreateImage, context.get(), flags, &format, &description, host_ptr);
  }

  [[nodiscard]] std::shared_ptr<void> svm(std::size_t size) const {
    cl_device_svm_capabilities capabilities = 0;
    clGetDeviceInfo(id, CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities, &capabilities, nullptr);
    if (capabilities == 0) throw error{"the device has no SVM"};
    return {clSVMAlloc(context.get(), CL_MEM_READ_WRITE, size, 0),
            [owner = context.get()](void* pointer) { clSVMFree(owner, pointer); }};
  }

  [[nodiscard]] owned<cl_event> user_event() const { return create(clCreateUserEvent, context.get()); }

  // An extension's function, with the signature that the caller spells.
  template <class Signature>
  Signature* function(const char* name) const {
    void* const found = clGetExtensionFunctionAddressForPlatform(platform(), name);
    if (found == nullptr) throw error{fmt::format("the platform lacks {}", name)};
    return reinterpret_cast<Signature*>(found);
  }

  cl_device_id id;
  owned<cl_context> context;
  owned<cl_command_queue> queue;
};

// Nothing if the device does not list the extension with a version.
inline std::optional<cl_version> extension_version(cl_device_id device, std::string_view name) {
  std::size_t size = 0;
  if (clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, 0, nullptr, &size) != CL_SUCCESS) return {};
  std::vector<cl_name_version> extensions(size / sizeof(cl_name_version));
  check(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, size, extensions.data(), nullptr));
  for (const cl_name_version& each : extensions)
    if (name == each.name) return each.version;
  return {};
}

// Before this version the functions had other parameters.
inline bool has_command_buffers(cl_device_id device) {
  return extension_version(device, "cl_khr_command_buffer") >= CL_MAKE_VERSION(0U, 9U, 5U);
}

// cl_khr_command_buffer, whichever version the headers declare. It may be enqueued while it is pending.
class command_buffer {
 public:
  explicit command_buffer(const device& on)
      : device_{on}, enqueue_{on.function<enqueue_function>("clEnqueueCommandBufferKHR")} {
    if (!has_command_buffers(on.id)) throw error{"needs cl_khr_command_buffer 0.9.5 or later"};
    // Up to 0.9.7 that needs a flag, which later headers lack.
    constexpr cl_ulong flags = 0x1293, simultaneous_use = 1;
    constexpr cl_ulong old_properties[] = {flags, simultaneous_use, 0};
    const bool is_old = extension_version(on.id, "cl_khr_command_buffer") <= CL_MAKE_VERSION(0U, 9U, 7U);
    cl_command_queue queue = on.queue.get();
    cl_int code = CL_SUCCESS;
    handle_ = on.function<void*(cl_uint, cl_command_queue*, const cl_ulong*, cl_int*)>(
        "clCreateCommandBufferKHR")(1, &queue, is_old ? old_properties : nullptr, &code);
    check(code);
    release_ = on.function<cl_int(void*)>("clReleaseCommandBufferKHR");
  }
  command_buffer(const command_buffer&) = delete;
  ~command_buffer() { release_(handle_); }

  // The arguments must have the types, or at least the sizes, of the function's own.
  template <class... Own>
  cl_int record(const char* name, Own... own) {
    return device_.function<cl_int(void*, cl_command_queue, const cl_ulong*, Own..., cl_uint, const cl_uint*,
                                   cl_uint*, void*)>(name)(handle_, nullptr, nullptr, own..., 0, nullptr,
                                                           nullptr, nullptr);
  }

  cl_int finalize() { return device_.function<cl_int(void*)>("clFinalizeCommandBufferKHR")(handle_); }
  cl_int enqueue(cl_event* event = nullptr) { return enqueue_(0, nullptr, handle_, 0, nullptr, event); }

 private:
  using enqueue_function = cl_int(cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*, cl_event*);

  const device& device_;
  enqueue_function* enqueue_;
  cl_int (*release_)(void*) = nullptr;
  void* handle_ = nullptr;
};

}  // namespace client
