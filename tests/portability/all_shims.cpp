// Every shim with the host backend, as a runtime would instantiate them, checked against the headers in use.
#include <cltx/backend/host.hpp>
#include <cltx/command/lower.hpp>
#include <cltx/entry/dispatch.hpp>

#include <CL/cl_ext.h>

// What an adopter has already.
namespace runtime {
const cltx::queue_facts& facts(cl_command_queue);
const cltx::image_facts& facts(cl_mem);
cltx::event_facts facts(cl_event);
cltx::command_buffer_facts facts(_cl_command_buffer_khr*);
void* address(cl_mem);
cl_int defer(cl_command_type, const void* command);
void log(const char* function, const cltx::violation&);
const cltx::host_backend<>& backend();
}  // namespace runtime

namespace {

struct adapter {
  static const cltx::queue_facts& describe_queue(cl_command_queue queue) { return runtime::facts(queue); }
  static const cltx::memory_facts& describe_memory(cl_mem memory) { return runtime::facts(memory).memory; }
  static const cltx::image_facts& describe_image(const cltx::queue_facts&, cl_mem image) {
    return runtime::facts(image);
  }
  static cltx::event_facts describe_event(cl_event event) { return runtime::facts(event); }
  static cltx::command_buffer_facts describe_command_buffer(_cl_command_buffer_khr* target,
                                                            cl_command_queue) {
    return runtime::facts(target);
  }
  static void refused(const auto& envelope, const cltx::violation& found) {
    runtime::log(envelope.function, found);
  }

  static void* address(const cltx::host_side& side) { return side.pointer; }
  static void* address(const auto& side) { return runtime::address(side.memory); }
  static cltx::byte_pitch pitch(const cltx::image_side<>& side) {
    return {runtime::facts(side.memory).row_pitch, runtime::facts(side.memory).slice_pitch};
  }

  static cl_int submit(const auto& /*envelope*/, const auto& command) {
    if constexpr (requires { command.source; })
      return runtime::backend()
          .copy(cltx::lower(command, pitch), address(command.source), address(command.destination))
          .code;
    else if constexpr (requires { command.destination; })
      return runtime::backend().fill(cltx::lower(command, pitch), address(command.destination)).code;
    else
      return runtime::defer(command.type, &command);
  }
  static cl_int map(const auto& envelope, const auto& command, cltx::mapping&) {
    return submit(envelope, command);
  }
  static cl_int record(const auto& /*envelope*/, const auto& command) {
    return runtime::defer(command.type, &command);
  }
};

#define CHECK_SIGNATURE(function, shim) \
  static_assert(std::is_convertible_v<decltype(cltx::shim<adapter>), function##_fn>)

CHECK_SIGNATURE(clEnqueueMemcpyINTEL, enqueue_usm_memcpy);
CHECK_SIGNATURE(clEnqueueMemFillINTEL, enqueue_usm_mem_fill);
CHECK_SIGNATURE(clEnqueueMemsetINTEL, enqueue_usm_memset);
CHECK_SIGNATURE(clEnqueueMigrateMemINTEL, enqueue_usm_migrate_mem);
CHECK_SIGNATURE(clEnqueueMemAdviseINTEL, enqueue_usm_mem_advise);

#ifdef cl_khr_command_buffer
// Whichever signature these headers have.
CHECK_SIGNATURE(clCommandCopyBufferKHR, command_copy_buffer);
CHECK_SIGNATURE(clCommandCopyBufferRectKHR, command_copy_buffer_rect);
CHECK_SIGNATURE(clCommandFillBufferKHR, command_fill_buffer);
CHECK_SIGNATURE(clCommandCopyImageKHR, command_copy_image);
CHECK_SIGNATURE(clCommandCopyImageToBufferKHR, command_copy_image_to_buffer);
CHECK_SIGNATURE(clCommandCopyBufferToImageKHR, command_copy_buffer_to_image);
CHECK_SIGNATURE(clCommandFillImageKHR, command_fill_image);
#ifdef CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION
CHECK_SIGNATURE(clCommandSVMMemcpyKHR, command_svm_memcpy);
CHECK_SIGNATURE(clCommandSVMMemFillKHR, command_svm_mem_fill);
#endif
#endif

}  // namespace

void* install(cl_icd_dispatch& table, const char* name) {
  cltx::install_buffer_shims<adapter>(table);
  cltx::install_image_shims<adapter>(table);
#ifdef CL_VERSION_2_0
  cltx::install_svm_shims<adapter>(table);
#endif
  void* const found = cltx::find_shim(name, cltx::enqueue_copy_buffer_p2p<adapter>);
  return found != nullptr ? found : cltx::find_recording_shim<adapter>(name);
}
