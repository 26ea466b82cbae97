#include "extensions.hpp"

#include "memories.hpp"
#include "queues.hpp"
#include "svm.hpp"

#include <string_view>

namespace layer {

namespace {

using content_size_function = cl_int(CL_API_CALL*)(cl_mem, cl_mem);

std::atomic<content_size_function> set_content_size_in_driver;

// PoCL copies only the content of such a buffer, and crashes on one in a native kernel.
cl_int CL_API_CALL set_content_size(cl_mem buffer, cl_mem size_buffer) {
  if (!attempt(publish_queues)) return CL_OUT_OF_HOST_MEMORY;
  for (cl_mem each : {buffer, size_buffer})
    if (memory_state* const known = find_memory(each)) known->is_special = true;
  return set_content_size_in_driver.load()(buffer, size_buffer);
}

void* seen(const char* name, void* function) {
  if (function == nullptr) return nullptr;
  const std::string_view wanted = name;
  if (wanted.starts_with("clEnqueue")) {
    commands_may_bypass = true;
    attempt(publish_queues);
  }
  if (wanted.contains("Alloc")) doubt_host_pointers();
  if (wanted != "clSetContentSizeBufferPoCL") return function;
  set_content_size_in_driver = reinterpret_cast<content_size_function>(function);
  return reinterpret_cast<void*>(set_content_size);
}

}  // namespace

void install_extension_tracking(cl_icd_dispatch& table) {
  table.clGetExtensionFunctionAddress = [](const char* name) {
    return seen(name, driver.clGetExtensionFunctionAddress(name));
  };
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    return seen(name, driver.clGetExtensionFunctionAddressForPlatform(platform, name));
  };
}

}  // namespace layer
