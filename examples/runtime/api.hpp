// Turns a function that throws icd::error into an OpenCL entry point.
#pragma once

#include "object.hpp"

#include <cltx/compiler.hpp>

namespace icd {

CLTX_INLINE inline cl_int code_of(const auto& action) noexcept {
  try {
    return action();
  } catch (const error& refused) {
    return refused.code;
  } catch (...) {
    return CL_OUT_OF_HOST_MEMORY;  // no memory, or no thread
  }
}

template <auto Function>
struct entry_point;

template <class... Arguments, cl_int (*Function)(Arguments...)>
struct entry_point<Function> {
  static cl_int CL_API_CALL call(Arguments... arguments) {
    return code_of([&] { return Function(arguments...); });
  }
};

// A function that returns a new object gains errcode_ret.
template <class T, class... Arguments, ref<T> (*Function)(Arguments...)>
struct entry_point<Function> {
  static T* CL_API_CALL call(Arguments... arguments, cl_int* errcode_ret) {
    T* created = nullptr;
    const cl_int code = code_of([&] {
      created = Function(arguments...).detach();
      return CL_SUCCESS;
    });
    if (errcode_ret != nullptr) *errcode_ret = code;
    return created;
  }
};

template <auto Function>
inline constexpr auto api = &entry_point<Function>::call;

// A query gets its last three arguments as one.
template <auto Function, class T>
cl_int CL_API_CALL query_api(T* handle, cl_uint name, std::size_t capacity, void* value,
                             std::size_t* size_ret) {
  return code_of([&] { return Function(handle, name, {capacity, value, size_ret}); });
}

}  // namespace icd
