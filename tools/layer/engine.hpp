// The backends of one device in one context, and where each starts to beat the driver.
#pragma once

#include "builder.hpp"
#include "device_traits.hpp"
#include "native_backend.hpp"
#include "settings.hpp"
#include "workers.hpp"

#include <cltx/backend/blit.hpp>
#include <cltx/backend/blit/opencl/image_blitter.hpp>
#include <cltx/backend/blit/opencl_launcher.hpp>
#include <cltx/backend/policy.hpp>

namespace layer {

// Ends each policy, so that no transfer is pressed on a backend that it does not suit. Whoever sees its name
// in the answer makes the application's own call.
struct driver_backend {
  static constexpr char name[] = "driver";

  static cltx::outcome copy(const cltx::copy_plan&, const operand&, const operand&, command&) {
    return passed_on;
  }
  static cltx::outcome fill(const cltx::fill_plan&, const operand&, command&) { return passed_on; }

  static constexpr cltx::outcome passed_on = cltx::outcome::accept("the call is passed on");
};

struct thresholds {
  static constexpr std::size_t KiB = 1024;
  using threshold = cltx::blit::threshold;

  threshold on_device = threshold::never();
  threshold blocking = threshold::never();  // of pageable memory
  threshold deferred = threshold::never();  // the same without blocking, which must also pay for a thread
  threshold pinned = threshold::never();
  threshold image_kernels = threshold::never();
  threshold native_rect = threshold::never();
  // Threads are all that these gain from, and afterwards they spin on cores that the next kernel wants.
  threshold native_contiguous = threshold::never();

  static thresholds of(fast_path path) {
    const bool forced = current_settings.backend != backend_choice::automatic;
    if (path == fast_path::host && forced) return {.native_rect = {}, .native_contiguous = {}};
    if (path == fast_path::host)
      return {.native_rect = {1024 * KiB, 4096}, .native_contiguous = {8192 * KiB, SIZE_MAX}};
    if (path == fast_path::none) return {};
    if (forced) return {{}, {}, {}, {}, {}};
    return {.on_device = {},
            .blocking = {512 * KiB, 1024},
            .deferred = {1024 * KiB, 8192},
            .pinned = threshold::of_rows(8192),
            .image_kernels = {4096 * KiB, SIZE_MAX}};
  }
};

struct engine {
  using blit_backend = cltx::blit_backend<cltx::blit::opencl_launcher, threaded_host>;
  using policy = cltx::policy<blit_backend, native_backend, driver_backend>;

  engine(cl_context context, cl_device_id device)
      : traits{device},
        least{thresholds::of(traits.path)},
        later{traits.path == fast_path::blit ? workers::only() : nullptr},
        launcher{driver, context, device, background()},
        images{launcher.device(),
               traits.is_nvidia ? cltx::blit::float_bits::kept : cltx::blit::float_bits::may_change,
               background()},
        probe{launcher.device()},
        blocking{policy_from(least.blocking)},
        deferred{policy_from(least.deferred)} {}

  const device_traits traits;
  const thresholds least;
  workers* const later;
  cltx::blit::opencl_launcher launcher;
  const cltx::blit::image_blitter images;
  native_probe probe;
  policy blocking, deferred;

 private:
  // A backend that was asked for by name takes the first transfer too.
  [[nodiscard]] cltx::scheduler* background() const {
    if (traits.path != fast_path::blit || current_settings.backend != backend_choice::automatic)
      return nullptr;
    return builder::only();
  }

  policy policy_from(cltx::blit::threshold pageable) {
    return policy{blit_backend{launcher, {least.on_device, pageable, least.pinned}, cpu()},
                  native_backend{probe, least.native_rect, least.native_contiguous}, driver_backend{}};
  }
};

}  // namespace layer
