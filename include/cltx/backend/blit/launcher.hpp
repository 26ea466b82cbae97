// What the blit backend needs of a runtime. opencl_launcher.hpp has one for the OpenCL API.
#pragma once

#include <cltx/backend/blit/launch.hpp>
#include <cltx/backend/command.hpp>
#include <cltx/backend/host_staging.hpp>

#include <concepts>
#include <cstddef>
#include <memory>

CLTX_BEGIN_NAMESPACE
namespace blit {

// It may also have `thread_safe`, and `suits(region, source, destination)` to advise against a launch.
template <class L>
concept launcher = requires(L& runtime, command<typename L::completion>& current, const launch& what,
                            const operand<typename L::handle>& memory) {
  // Has the kernels built, or declines.
  { runtime.prepare() } -> std::same_as<outcome>;
  // Runs one kernel as the whole command. The source comes first, and is empty for a fill.
  { runtime.launch(current, what, memory, memory) } -> std::same_as<outcome>;
};

// A ring of slots in pinned host memory, and the same again on the device. Its steps run in order.
template <class Lane, class Handle>
concept lane = staging_lane<Lane> && requires(Lane& ring, std::size_t slot, Handle buffer, std::size_t offset,
                                              std::size_t size, const launch& what) {
  { ring.device_slots() } -> std::same_as<Handle>;
  { ring.upload(slot, buffer, offset, size) } -> std::same_as<outcome>;
  { ring.download(slot, buffer, offset, size) } -> std::same_as<outcome>;
  { ring.launch(slot, what, buffer, buffer) } -> std::same_as<outcome>;
};

// With these too, the backend takes copies between host memory and a buffer.
template <class L>
concept staging_launcher =
    launcher<L> && lane<typename L::lane, typename L::handle> &&
    requires(L& runtime, typename L::handle buffer, command<typename L::completion>& current, direction way,
             const copy_plan& plan, void* pinned) {
      { runtime.lanes() } -> std::same_as<std::shared_ptr<lane_pool<typename L::lane>>>;
      // Keeps a buffer alive for a transfer that runs later.
      { runtime.keep(buffer).get() } -> std::same_as<typename L::handle>;
      // Between a buffer's rows and packed pinned memory, with no work for the CPU. It may decline.
      { runtime.copy_pinned(current, way, plan, buffer, pinned) } -> std::same_as<outcome>;
    };

}  // namespace blit
CLTX_END_NAMESPACE
