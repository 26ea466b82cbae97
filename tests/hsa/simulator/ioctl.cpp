// The requests that /dev/kfd answers.
#include "engines.hpp"
#include "events.hpp"
#include "memory.hpp"
#include "svm.hpp"

#include <sys/ioctl.h>

namespace simulator {
namespace {

error get_version(kfd_ioctl_get_version_args& version) {
  version = {1, 14};
  return success;
}

error get_apertures(kfd_ioctl_get_process_apertures_new_args& arguments) {
  constexpr std::uint64_t lds = std::uint64_t{1} << 48, scratch = 2 * lds, window = std::uint64_t{1} << 32;
  auto* const apertures =
      reinterpret_cast<kfd_process_device_apertures*>(arguments.kfd_process_device_apertures_ptr);
  if (arguments.num_of_nodes < gpu_count) return EINVAL;
  arguments.num_of_nodes = gpu_count;
  for (std::uint32_t gpu = 0; gpu < gpu_count; ++gpu)
    apertures[gpu] = {.lds_base = lds,
                      .lds_limit = lds + window - 1,
                      .scratch_base = scratch,
                      .scratch_limit = scratch + window - 1,
                      .gpuvm_base = 16 * page_size,
                      .gpuvm_limit = (std::uint64_t{1} << 47) - 1,
                      .gpu_id = first_gpu_id + gpu,
                      .pad = 0};
  return success;
}

error get_clocks(kfd_ioctl_get_clock_counters_args& clocks) {
  clocks.gpu_clock_counter = clocks.cpu_clock_counter = clocks.system_clock_counter = timestamp();
  clocks.system_clock_freq = 1'000'000'000;
  return success;
}

error get_available_memory(kfd_ioctl_get_available_memory_args& arguments) {
  arguments.available = std::uint64_t{16} << 30;
  return success;
}

// No GPU here can retry after a page fault. A negative value only asks for the mode.
error set_xnack_mode(kfd_ioctl_set_xnack_mode_args& mode) {
  if (mode.xnack_enabled > 0) return EPERM;
  mode.xnack_enabled = 0;
  return success;
}

error set_event(const kfd_ioctl_set_event_args& arguments) {
  notice_doorbells();
  return raise_event(arguments.event_id);
}

template <class Arguments>
error call(error (*handler)(Arguments&), void* arguments) {
  return handler(*static_cast<Arguments*>(arguments));
}

}  // namespace

// A request's number leaves out the size of its arguments, which has grown between versions.
error serve(unsigned long request, void* arguments) {
  constexpr unsigned long runtime_enable = 0x25;  // newer than Debian 12's header
  std::unique_lock lock{driver_mutex};
  switch (_IOC_NR(request)) {
    case _IOC_NR(AMDKFD_IOC_GET_VERSION): return call(get_version, arguments);
    case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW): return call(get_apertures, arguments);
    case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS): return call(get_clocks, arguments);
    case _IOC_NR(AMDKFD_IOC_AVAILABLE_MEMORY): return call(get_available_memory, arguments);
    case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE): return call(set_xnack_mode, arguments);

    case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU): return call(allocate_memory, arguments);
    case _IOC_NR(AMDKFD_IOC_FREE_MEMORY_OF_GPU): return call(free_memory, arguments);
    case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU): return call(map_memory, arguments);
    case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU): return call(unmap_memory, arguments);
    case _IOC_NR(AMDKFD_IOC_SVM): return call(set_svm_attributes, arguments);

    case _IOC_NR(AMDKFD_IOC_CREATE_EVENT): return call(create_event, arguments);
    case _IOC_NR(AMDKFD_IOC_DESTROY_EVENT): return call(destroy_event, arguments);
    case _IOC_NR(AMDKFD_IOC_SET_EVENT): return call(set_event, arguments);
    case _IOC_NR(AMDKFD_IOC_RESET_EVENT): return call(reset_event, arguments);
    case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS):
      notice_doorbells();
      return wait_for_events(*static_cast<kfd_ioctl_wait_events_args*>(arguments), lock);

    case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE): return call(create_queue, arguments);
    case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE): return call(destroy_queue, arguments);

    // Settings that no transfer depends on.
    case _IOC_NR(AMDKFD_IOC_ACQUIRE_VM):
    case _IOC_NR(AMDKFD_IOC_SET_MEMORY_POLICY):
    case _IOC_NR(AMDKFD_IOC_SET_TRAP_HANDLER):
    case _IOC_NR(AMDKFD_IOC_SET_SCRATCH_BACKING_VA):
    case _IOC_NR(AMDKFD_IOC_UPDATE_QUEUE):
    case _IOC_NR(AMDKFD_IOC_SET_CU_MASK):
    case runtime_enable: return success;
    default: return EINVAL;
  }
}

}  // namespace simulator
