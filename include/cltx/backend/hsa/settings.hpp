// What an adopter may tune or supply. No default has been measured on AMD hardware.
#pragma once

#include <cltx/backend/hsa/completion.hpp>
#include <cltx/plan.hpp>

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

// Whether the runtime has hsa_amd_memory_async_copy_on_engine, as from ROCm 5.7.
#if HSA_AMD_INTERFACE_VERSION_MAJOR > 1 || HSA_AMD_INTERFACE_VERSION_MINOR >= 2
#define CLTX_HSA_CAN_CHOOSE_ENGINE 1
#else
#define CLTX_HSA_CAN_CHOOSE_ENGINE 0
#endif

CLTX_BEGIN_NAMESPACE
namespace hsa {

// Starts a kernel that copies between two addresses within a GPU's reach, and has `held` finished after it.
using rect_kernel = std::function<void(const copy_plan&, const void* source, const void* destination,
                                       const completion& held)>;

// The functions are called from any thread, and must neither throw nor use the backend.
struct settings {
  // A staging lane has four slots of this size.
  std::size_t slot_size = std::size_t{2} << 20;
  // A smaller transfer of pageable memory is staged, as in ROCm's own OpenCL: pinning is a system call.
  std::size_t least_pinned = std::size_t{1} << 20;
  // Bytes pinned at one time in the process. What does not fit is staged.
  std::size_t most_pinned = std::size_t{256} << 20;
  // A fill crosses the link, so beyond this `suits` prefers any other backend.
  std::size_t largest_fill = std::size_t{8} << 20;
  // For each GPU. So many staged transfers run at a time.
  std::size_t most_lanes = 4;

  // Host memory for one lane, which every GPU can reach at its own address; null if there is none. By
  // default it comes from the GPU's device::staging.
  std::function<std::shared_ptr<std::byte>(std::size_t gpu, std::size_t size)> allocate_staging = {};

  // For each GPU that has one. Where SDMA copies no rects, it moves those of staging and of batches.
  std::vector<rect_kernel> rect_kernels = {};

#if CLTX_HSA_CAN_CHOOSE_ENGINE
  // The engine for a linear copy. The runtime chooses if this does not, or names one that cannot do the copy,
  // and always for a rect.
  std::function<std::optional<hsa_amd_sdma_engine_id_t>(hsa_agent_t source, hsa_agent_t destination)>
      choose_engine = {};
#endif
};

}  // namespace hsa
CLTX_END_NAMESPACE
