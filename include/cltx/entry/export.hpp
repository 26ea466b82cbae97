// Defines an OpenCL function as a shim, for a runtime that exports the API's symbols or names them in a
// static dispatch table. C++ cannot give a template a C name, so this takes a macro.
#pragma once

#include <cltx/opencl.h>
#include <cltx/version.h>

#include <boost/mp11/algorithm.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace detail {

template <class Function>
struct signature;

template <class Result, class... Parameters>
struct signature<Result(CL_API_CALL*)(Parameters...)> {
  using result = Result;
  template <std::size_t Index>
  using parameter = boost::mp11::mp_at_c<boost::mp11::mp_list<Parameters...>, Index>;
};

}  // namespace detail
CLTX_END_NAMESPACE

// `name` has been declared, as CL/cl.h does, with `count` parameters. The last argument is the shim. Use it
// at global scope.
#define CLTX_EXPORT(name, count, ...)                                               \
  extern "C" ::cltx::detail::signature<decltype(&(name))>::result CL_API_CALL name( \
      CLTX_FIRST_##count(CLTX_PARAMETER, name)) {                                   \
    return (__VA_ARGS__)(CLTX_FIRST_##count(CLTX_ARGUMENT, name));                  \
  }

// The parts of CLTX_EXPORT. They must stay defined until it is used.
#define CLTX_PARAMETER(name, index) \
  ::cltx::detail::signature<decltype(&(name))>::parameter<index> cltx_##index
#define CLTX_ARGUMENT(name, index) cltx_##index
#define CLTX_FIRST_4(each, name) each(name, 0), each(name, 1), each(name, 2), each(name, 3)
#define CLTX_FIRST_5(each, name) CLTX_FIRST_4(each, name), each(name, 4)
#define CLTX_FIRST_6(each, name) CLTX_FIRST_5(each, name), each(name, 5)
#define CLTX_FIRST_7(each, name) CLTX_FIRST_6(each, name), each(name, 6)
#define CLTX_FIRST_8(each, name) CLTX_FIRST_7(each, name), each(name, 7)
#define CLTX_FIRST_9(each, name) CLTX_FIRST_8(each, name), each(name, 8)
#define CLTX_FIRST_10(each, name) CLTX_FIRST_9(each, name), each(name, 9)
#define CLTX_FIRST_11(each, name) CLTX_FIRST_10(each, name), each(name, 10)
#define CLTX_FIRST_12(each, name) CLTX_FIRST_11(each, name), each(name, 11)
#define CLTX_FIRST_13(each, name) CLTX_FIRST_12(each, name), each(name, 12)
#define CLTX_FIRST_14(each, name) CLTX_FIRST_13(each, name), each(name, 13)
#define CLTX_FIRST_15(each, name) CLTX_FIRST_14(each, name), each(name, 14)
#define CLTX_FIRST_16(each, name) CLTX_FIRST_15(each, name), each(name, 15)
#define CLTX_FIRST_17(each, name) CLTX_FIRST_16(each, name), each(name, 16)
#define CLTX_FIRST_18(each, name) CLTX_FIRST_17(each, name), each(name, 17)
