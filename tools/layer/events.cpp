#include "events.hpp"

#include "registry.hpp"

#include <cltx/info.hpp>

namespace layer {

namespace {

struct disguised_event {
  disguised_event(cl_command_type reported, cl_event first_step) : type{reported}, first{first_step} {}
  disguised_event(const disguised_event&) = delete;
  ~disguised_event() { driver.clReleaseEvent(first); }

  cl_command_type type;
  cl_event first;
};

using disguises = registry<cl_event, const disguised_event>;
using callback_function = void(CL_CALLBACK*)(cl_event, cl_int, void*);

cl_int CL_API_CALL event_info(cl_event event, cl_event_info name, std::size_t capacity, void* value,
                              std::size_t* size_ret) {
  if (name == CL_EVENT_COMMAND_TYPE)
    if (const auto known = disguises::all().share(event))
      return cltx::info_query{capacity, value, size_ret}.value<cl_command_type>(known->type);
  return driver.clGetEventInfo(event, name, capacity, value, size_ret);
}

cl_int CL_API_CALL profiling_info(cl_event event, cl_profiling_info name, std::size_t capacity, void* value,
                                  std::size_t* size_ret) {
  // The last step says whether the times are available at all.
  const cl_int code = driver.clGetEventProfilingInfo(event, name, capacity, value, size_ret);
  const auto known =
      code == CL_SUCCESS && name <= CL_PROFILING_COMMAND_START ? disguises::all().share(event) : nullptr;
  return known ? driver.clGetEventProfilingInfo(known->first, name, capacity, value, size_ret) : code;
}

// A callback may query its event after the application has released it, so it keeps the disguise on.
cl_int CL_API_CALL set_callback(cl_event event, cl_int trigger, callback_function function, void* user_data) {
  if (function == nullptr || !disguises::all().retain(event))
    return driver.clSetEventCallback(event, trigger, function, user_data);
  using call = std::pair<callback_function, void*>;
  const auto relay = [](cl_event fired, cl_int status, void* stored) {
    const std::unique_ptr<call> original{static_cast<call*>(stored)};
    original->first(fired, status, original->second);
    disguises::all().release(fired);
  };
  auto* const stored = new call{function, user_data};
  const cl_int code = driver.clSetEventCallback(event, trigger, relay, stored);
  if (code != CL_SUCCESS) {
    delete stored;
    disguises::all().release(event);
  }
  return code;
}

}  // namespace

cl_event disguise(command& finished, cl_command_type type) {
  disguises::all().add(finished.last,
                       std::make_shared<disguised_event>(type, std::exchange(finished.first, nullptr)));
  return std::exchange(finished.last, nullptr);
}

void install_event_tracking(cl_icd_dispatch& table) {
  table.clGetEventInfo = event_info;
  table.clGetEventProfilingInfo = profiling_info;
  table.clSetEventCallback = set_callback;
  table.clRetainEvent = [](cl_event event) {
    return disguises::all().retain(event), driver.clRetainEvent(event);
  };
  table.clReleaseEvent = [](cl_event event) {
    return disguises::all().release(event), driver.clReleaseEvent(event);
  };
}

}  // namespace layer
