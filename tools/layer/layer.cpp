// The layer's dispatch table, and the two functions through which the ICD loader installs it.
#include "adapter.hpp"

#include <cltx/entry/dispatch.hpp>
#include <cltx/info.hpp>

#include <CL/cl_layer.h>

#include <tuple>

namespace layer {

namespace {

cl_icd_dispatch own_table;

// The driver's function in the slot that `Shim` has taken over.
template <class Shim>
typename Shim::pointer original;

template <class Shim, class Result, class... Arguments>
Result CL_API_CALL intercept(cl_command_queue handle, Arguments... arguments) {
  // A queue that was made out of the layer's sight, by an extension, is the driver's to judge.
  queue_state* const queue = queues::all().find(handle);
  if (queue == nullptr) return original<Shim>(handle, arguments...);
  const auto forward = [&]([[maybe_unused]] cltx::mapping& mapped) {
    if constexpr (std::same_as<Result, cl_int>) {
      return original<Shim>(handle, arguments...);
    } else {
      // A map's results go back to the application through the shim.
      cl_int code = CL_SUCCESS;
      std::tuple own{handle, arguments...};
      std::get<cl_int*>(own) = &code;
      std::get<3>(own) = cltx::effective_map_flags(std::get<3>(own));  // NVIDIA takes 0 as read only
      if constexpr (std::same_as<const Shim, decltype(cltx::enqueue_map_image<adapter>)>)
        std::tie(std::get<6>(own), std::get<7>(own)) = std::pair{&mapped.pitch.row, &mapped.pitch.slice};
      mapped.pointer = std::apply(original<Shim>, own);
      return code;
    }
  };
  adapter for_this_call{*queue, std::cref(forward)};
  return Shim::with(for_this_call, handle, arguments...);
}

// Kernels and the like only pass their queue's gate.
template <auto Slot, class... Arguments>
cl_int CL_API_CALL pass_gate(cl_command_queue handle, Arguments... arguments) {
  const auto enqueue = [&] { return (driver.*Slot)(handle, arguments...); };
  queue_state* const queue = queues::all().find(handle);
  return queue != nullptr ? queue->gate.pass(enqueue) : enqueue();
}

template <auto... Slots>
void install_gate(cl_icd_dispatch& table) {
  ((table.*Slots = pass_gate<Slots>), ...);
}

void build(cl_icd_dispatch& table) {
  using slots = cl_icd_dispatch;
  const auto take_over = []<class Shim>(auto& slot, Shim) {
    original<Shim> = std::exchange(slot, static_cast<typename Shim::pointer>(intercept<Shim>));
  };
  table = driver;
  cltx::install_buffer_shims<adapter>(table, take_over);
  cltx::install_image_shims<adapter>(table, take_over);
  cltx::install_svm_shims<adapter>(table, take_over);
  install_gate<&slots::clEnqueueNDRangeKernel, &slots::clEnqueueTask, &slots::clEnqueueNativeKernel,
               &slots::clEnqueueMarker, &slots::clEnqueueMarkerWithWaitList, &slots::clEnqueueBarrier,
               &slots::clEnqueueBarrierWithWaitList, &slots::clEnqueueWaitForEvents,
               &slots::clEnqueueAcquireGLObjects, &slots::clEnqueueReleaseGLObjects,
               &slots::clEnqueueAcquireEGLObjectsKHR, &slots::clEnqueueReleaseEGLObjectsKHR>(table);
  install_object_tracking(table);
  install_event_tracking(table);
}

}  // namespace

}  // namespace layer

extern "C" [[gnu::visibility("default")]] cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name,
                                                                            std::size_t capacity, void* value,
                                                                            std::size_t* size_ret) {
  const cltx::info_query query{capacity, value, size_ret};
  if (name == CL_LAYER_API_VERSION) return query.value<cl_layer_api_version>(CL_LAYER_API_VERSION_100);
  return name == CL_LAYER_NAME ? query.text("cltx") : CL_INVALID_VALUE;
}

extern "C" [[gnu::visibility("default")]] cl_int CL_API_CALL
clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* entries_ret,
            const cl_icd_dispatch** table_ret) try {
  // The loader's table may be longer or shorter than ours, but must have the functions of OpenCL 2.1.
  constexpr std::size_t needed = offsetof(cl_icd_dispatch, clEnqueueSVMMigrateMem) / sizeof(void*) + 1;
  if (target == nullptr || entries_ret == nullptr || table_ret == nullptr || entries < needed)
    return CL_INVALID_VALUE;
  // Listed twice, the layer would become its own driver.
  if (layer::driver.clFinish != nullptr) return CL_INVALID_OPERATION;
  layer::current_settings = layer::settings::from_environment();
  *entries_ret = std::min<cl_uint>(entries, sizeof(cl_icd_dispatch) / sizeof(void*));
  std::memcpy(&layer::driver, target, *entries_ret * sizeof(void*));
  layer::build(layer::own_table);
  *table_ret = &layer::own_table;
  return CL_SUCCESS;
} catch (const std::exception& problem) {
  fmt::print(stderr, "cltx: the layer is not loaded: {}\n", problem.what());
  return CL_INVALID_VALUE;
}
