// A whole AMD device: blit kernels, SDMA and the host (CMake target cltx::hsa). The choice follows from how
// the hardware and its runtime work, and has not been measured on it.
//
//   within a GPU, and fills     kernels   they run at the speed of its memory; an SDMA fill crosses the link
//   rects between xGMI peers    kernels   the runtime does not give rects to the xGMI engines
//   otherwise across a link     SDMA      it fills the link, and leaves the shaders to the program
//   rects without SDMA or gfx9  kernels   the runtime would take a call for each row; so too when staging
//   host memory alone           host
//
// Whatever the preferred backend cannot do goes to the next, so nothing needs a code object or SDMA.
#pragma once

#include <cltx/backend/aql_launcher.hpp>
#include <cltx/backend/blit.hpp>
#include <cltx/backend/hsa.hpp>
#include <cltx/backend/policy.hpp>

#include <span>
#include <utility>

CLTX_BEGIN_NAMESPACE

namespace hsa::detail {

// The CPU may be able to address a GPU's memory, but it reads that uncached.
template <class Host>
struct host_last : Host {
  explicit host_last(const Host& cpu) : Host{cpu} {}

  static outcome suits(const auto& /*plan*/, const auto&... operands) {
    if ((operands.where.is_device() || ...)) return outcome::decline("the CPU is slow in a GPU's memory");
    return outcome::accept();
  }
};

// A base class, so that the launcher is made before the backend that refers to it.
struct with_launcher {
  [[nodiscard]] settings with_kernels(settings tuning) const {
    if (tuning.rect_kernels.empty()) tuning.rect_kernels = launcher.rect_kernels();
    return tuning;
  }

  aql_launcher launcher;
};

template <class Host>
using three_backends = policy<blit_backend<aql_launcher, Host>, hsa_backend<Host>, host_last<Host>>;

}  // namespace hsa::detail

// One serves all GPUs, queues and threads. Without a GPU it is the host backend.
template <class Host = host_backend<>>
class hsa_policy : private hsa::detail::with_launcher, public hsa::detail::three_backends<Host> {
 public:
  hsa_policy(const hsa::devices& borrowed, std::span<const hsa::code_object> kernels,
             hsa::settings tuning = {}, const Host& cpu = Host{})
      : with_launcher{{borrowed, kernels}},
        hsa::detail::three_backends<Host>{blit_backend<hsa::aql_launcher, Host>{launcher, {}, cpu},
                                          hsa_backend<Host>{borrowed, with_kernels(std::move(tuning)), cpu},
                                          cpu} {}
  hsa_policy(const hsa_policy&) = delete;

  [[nodiscard]] bool has_kernels(std::size_t gpu) const { return launcher.has_kernels(gpu); }
};

CLTX_END_NAMESPACE
