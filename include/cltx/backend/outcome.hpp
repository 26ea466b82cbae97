// A backend's answer to a transfer.
#pragma once

#include <cltx/opencl.h>

CLTX_BEGIN_NAMESPACE

struct [[nodiscard]] outcome {
  enum class kind {
    accepted,  // done, or under way if the command has a completion
    declined,  // nothing was touched: another backend may try
    failed,    // the destination may be partly written
  };

  kind result = kind::accepted;
  cl_int code = CL_SUCCESS;
  const char* reason = "";  // a string literal

  static constexpr outcome accept(const char* reason = "") { return {kind::accepted, CL_SUCCESS, reason}; }
  // The code is what a command that every backend declines ends with.
  static constexpr outcome decline(const char* reason) {
    return {kind::declined, CL_OUT_OF_RESOURCES, reason};
  }
  static constexpr outcome fail(cl_int code, const char* reason) { return {kind::failed, code, reason}; }

  [[nodiscard]] constexpr bool accepted() const { return result == kind::accepted; }
  [[nodiscard]] constexpr bool declined() const { return result == kind::declined; }
  [[nodiscard]] constexpr bool failed() const { return result == kind::failed; }

  // For a step that follows others: once anything has been touched, it is too late to decline.
  [[nodiscard]] constexpr outcome committed() const { return declined() ? fail(code, reason) : *this; }
};

CLTX_END_NAMESPACE
