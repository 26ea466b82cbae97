// What a backend is: a name and two operations, each of which may decline.
#pragma once

#include <cltx/opencl.h>
#include <cltx/plan.hpp>

#include <concepts>

CLTX_BEGIN_NAMESPACE

struct [[nodiscard]] outcome {
  enum class kind {
    accepted,  // done, or under way if the backend is asynchronous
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
};

// `Memory` is the adopter's description of an operand. Each backend names the type that it needs (the host
// backend: a pointer) and the adopter's converts to it. `Context` is whatever else a command carries, such as
// its queue and dependencies.
template <class Backend, class Memory, class... Context>
concept backend = requires(Backend& engine, const copy_plan& copy, const fill_plan& fill,
                           const Memory& memory, Context&... context) {
  { Backend::name } -> std::convertible_to<const char*>;
  { engine.copy(copy, memory, memory, context...) } -> std::same_as<outcome>;
  { engine.fill(fill, memory, context...) } -> std::same_as<outcome>;
};

CLTX_END_NAMESPACE
