// The dispatch table, and the symbols through which the ICD loader finds it.
#include "adapter.hpp"
#include "unsupported.hpp"
#include "usm.hpp"

#include <cltx/entry/dispatch.hpp>

namespace icd {

namespace {

void* CL_API_CALL find_function(const char* name) {
  if (name == nullptr) return nullptr;
  if (std::string_view{name} == "clIcdGetPlatformIDsKHR")
    return reinterpret_cast<void*>(dispatch_table.clGetPlatformIDs);
  if (std::string_view{name} == "clGetPlatformInfo")
    return reinterpret_cast<void*>(dispatch_table.clGetPlatformInfo);
  if (void* found = cltx::find_shim(name, cltx::enqueue_copy_buffer_p2p<adapter>)) return found;
  if (void* found = cltx::find_recording_shim<adapter>(name)) return found;
  if (void* found = cltx::find_usm_shim<adapter>(name)) return found;
  if (void* found = find_usm_function(name)) return found;
  if (void* found = find_command_buffer_function(name)) return found;
  return find_image_function(name);
}

cl_icd_dispatch make_dispatch_table() noexcept {
  cl_icd_dispatch table{};
  cltx::install_buffer_shims<adapter>(table);
  cltx::install_image_shims<adapter>(table);
  cltx::install_svm_shims<adapter>(table);
  for (auto* install : {install_platform, install_contexts, install_queues, install_events, install_buffers,
                        install_images, install_unsupported})
    install(table);
  table.clGetExtensionFunctionAddress = find_function;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char* name) {
    return find_function(name);
  };
  return table;
}

}  // namespace

const cl_icd_dispatch dispatch_table = make_dispatch_table();

}  // namespace icd

extern "C" [[gnu::visibility("default")]] void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  return icd::find_function(name);
}
