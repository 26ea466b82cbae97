// Every shim, and the dispatch table that they go into.
#pragma once

#include <cltx/entry/buffer.hpp>
#include <cltx/entry/image.hpp>
#include <cltx/entry/svm.hpp>
#include <cltx/entry/usm.hpp>

#include <CL/cl_icd.h>

#include <string_view>

CLTX_BEGIN_NAMESPACE

// For clGetExtensionFunctionAddressForPlatform: the clCommand function of this name, or null.
template <class Adapter>
void* find_recording_shim(std::string_view name) {
  using shims = boost::mp11::mp_append<buffer_recording_shims<Adapter>, image_recording_shims<Adapter>,
                                       svm_recording_shims<Adapter>>;
  return
      [name]<class... Shims>(boost::mp11::mp_list<Shims...>) { return find_shim(name, Shims{}...); }(shims{});
}

CLTX_END_NAMESPACE
