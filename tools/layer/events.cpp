#include "events.hpp"

#include "registry.hpp"

#include <cltx/info.hpp>

#include <new>

namespace layer {

namespace {

struct disguised_event {
  cl_command_type type;
  ref<cl_event> first;  // empty for a transfer of one step
};

auto& disguises() { return everlasting<registry<cl_event, const disguised_event>>(); }

using callback_function = void(CL_CALLBACK*)(cl_event, cl_int, void*);

cl_int CL_API_CALL event_info(cl_event event, cl_event_info name, std::size_t capacity, void* value,
                              std::size_t* size_ret) {
  if (name == CL_EVENT_COMMAND_TYPE)
    if (const auto known = disguises().find(event))
      return cltx::info_query{capacity, value, size_ret}.value<cl_command_type>(known->type);
  return driver.clGetEventInfo(event, name, capacity, value, size_ret);
}

cl_int CL_API_CALL profiling_info(cl_event event, cl_profiling_info name, std::size_t capacity, void* value,
                                  std::size_t* size_ret) {
  // The last step says whether the times are available at all.
  const cl_int code = driver.clGetEventProfilingInfo(event, name, capacity, value, size_ret);
  if (code != CL_SUCCESS || name > CL_PROFILING_COMMAND_START) return code;
  const auto known = disguises().find(event);
  if (!known || !known->first) return code;
  return driver.clGetEventProfilingInfo(known->first.get(), name, capacity, value, size_ret);
}

struct application_callback {
  callback_function function;
  void* user_data;
};

void CL_CALLBACK call_in_disguise(cl_event event, cl_int status, void* stored) {
  const std::unique_ptr<application_callback> callback{static_cast<application_callback*>(stored)};
  callback->function(event, status, callback->user_data);
  disguises().release(event);
}

// A callback may query its event after the application has released it, so it keeps the disguise on.
cl_int CL_API_CALL set_callback(cl_event event, cl_int trigger, callback_function function, void* user_data) {
  if (function == nullptr || !disguises().retain(event))
    return driver.clSetEventCallback(event, trigger, function, user_data);
  auto* const stored = new (std::nothrow) application_callback{function, user_data};
  cl_int code = CL_OUT_OF_HOST_MEMORY;
  if (stored != nullptr) code = driver.clSetEventCallback(event, trigger, call_in_disguise, stored);
  if (code != CL_SUCCESS) {
    delete stored;
    disguises().release(event);
  }
  return code;
}

}  // namespace

cl_event disguise(cltx::blit::opencl_completion done, cl_command_type type) noexcept {
  attempt([&] {
    disguises().add(done.last.get(),
                    std::make_shared<disguised_event>(disguised_event{type, std::move(done.first)}));
  });
  return done.last.release();
}

void install_event_tracking(cl_icd_dispatch& table) {
  table.clGetEventInfo = event_info;
  table.clGetEventProfilingInfo = profiling_info;
  table.clSetEventCallback = set_callback;
  table.clRetainEvent = [](cl_event event) {
    disguises().retain(event);
    return driver.clRetainEvent(event);
  };
  table.clReleaseEvent = [](cl_event event) {
    disguises().release(event);
    return driver.clReleaseEvent(event);
  };
}

}  // namespace layer
