// The last three arguments of every clGet*Info function, and the rules for answering through them.
#pragma once

#include <cltx/opencl.h>

#include <cstddef>
#include <cstring>
#include <iterator>
#include <type_traits>

CLTX_BEGIN_NAMESPACE

// Each answer returns the query's result. One that does not fit is CL_INVALID_VALUE and writes nothing.
struct info_query {
  std::size_t capacity = 0;
  void* destination = nullptr;
  std::size_t* size_ret = nullptr;

  // The type must be named, since its size is part of the answer: query.value<cl_uint>(2).
  template <class T>
    requires std::is_trivially_copyable_v<T>
  [[nodiscard]] cl_int value(const std::type_identity_t<T>& answer) const {
    return bytes(static_cast<const void*>(&answer), sizeof answer);
  }

  [[nodiscard]] cl_int array(const auto& contiguous) const {
    return bytes(std::data(contiguous), std::size(contiguous) * sizeof *std::data(contiguous));
  }

  [[nodiscard]] cl_int text(const char* answer) const { return bytes(answer, std::strlen(answer) + 1); }

  [[nodiscard]] cl_int nothing() const { return bytes(nullptr, 0); }

  [[nodiscard]] cl_int bytes(const void* answer, std::size_t size) const {
    if (destination != nullptr && capacity < size) return CL_INVALID_VALUE;
    if (destination != nullptr && size > 0) std::memcpy(destination, answer, size);
    if (size_ret != nullptr) *size_ret = size;
    return CL_SUCCESS;
  }
};

CLTX_END_NAMESPACE
