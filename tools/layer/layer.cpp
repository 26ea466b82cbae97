// The layer's dispatch table, and the functions through which the ICD loader installs it.
#include "adapter.hpp"
#include "creation.hpp"

#include <cltx/entry/dispatch.hpp>
#include <cltx/info.hpp>

#include <CL/cl_layer.h>

#include <tuple>

namespace layer {

namespace {

cl_icd_dispatch own_table;
bool is_installed = false;

// The driver's function in the slot that `Shim` has taken over.
template <class Shim>
typename Shim::pointer original;

// A map returns a pointer, and its code through its last argument.
template <class Result>
Result result_of(cl_int code, [[maybe_unused]] auto... arguments) {
  if constexpr (std::same_as<Result, cl_int>) {
    return code;
  } else {
    if (cl_int* const errcode_ret = std::get<cl_int*>(std::tuple{arguments...})) *errcode_ret = code;
    return nullptr;
  }
}

template <class Shim, class Result, class... Arguments>
Result CL_API_CALL intercept(cl_command_queue handle, Arguments... arguments) try {
  const std::shared_ptr<queue_state> queue = find_queue(handle);
  if (!queue) return original<Shim>(handle, arguments...);
  const auto forward = [&]() -> cl_int {
    if constexpr (std::same_as<Result, cl_int>)
      return original<Shim>(handle, arguments...);
    else
      return CL_INVALID_OPERATION;  // the adapter makes a map's call itself
  };
  adapter for_this_call{*queue, std::cref(forward)};
  for (;;) {
    const Result result = Shim::with(for_this_call, handle, arguments...);
    if (!for_this_call.must_retry()) return result;
  }
} catch (const std::exception&) {
  return result_of<Result>(CL_OUT_OF_HOST_MEMORY, arguments...);
}

void build(cl_icd_dispatch& table) {
  const auto take_over = []<class Shim>(auto& slot, Shim) {
    original<Shim> = std::exchange(slot, static_cast<typename Shim::pointer>(intercept<Shim>));
  };
  table = driver;
  cltx::install_buffer_shims<adapter>(table, take_over);
  cltx::install_image_shims<adapter>(table, take_over);
  cltx::install_svm_shims<adapter>(table, take_over);
  for (auto* install : {install_queue_tracking, install_creation, install_memory_queries,
                        install_svm_tracking, install_event_tracking, install_extension_tracking})
    install(table);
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
  if (layer::is_installed) return CL_INVALID_OPERATION;
  layer::current_settings = layer::settings::from_environment();
  *entries_ret = std::min<cl_uint>(entries, sizeof(cl_icd_dispatch) / sizeof(void*));
  std::memcpy(&layer::driver, target, *entries_ret * sizeof(void*));
  layer::build(layer::own_table);
  layer::builder::outlast_builds();  // the thread that first uses OpenCL is the likeliest to call exit
  layer::is_installed = true;
  *table_ret = &layer::own_table;
  return CL_SUCCESS;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "cltx: the layer is not loaded: %s\n", problem.what());
  return CL_INVALID_VALUE;
}

// Newer loaders look for this one alone. No property has been defined yet.
extern "C" [[gnu::visibility("default")]] cl_int CL_API_CALL
clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* target, cl_uint* entries_ret,
                          const cl_icd_dispatch** table_ret, const cl_properties* properties) {
  if (properties != nullptr && *properties != 0) return CL_INVALID_PROPERTY;
  return clInitLayer(entries, target, entries_ret, table_ret);
}

// Such a loader may be unloaded and loaded again, while the layer stays in memory.
extern "C" [[gnu::visibility("default")]] cl_int CL_API_CALL clDeinitLayer() {
  layer::is_installed = false;
  return CL_SUCCESS;
}
