// What the blit backend needs of a runtime. opencl_launcher.hpp has one for the OpenCL API.
#pragma once

#include <cltx/backend/backend.hpp>
#include <cltx/backend/blit/launch.hpp>

#include <concepts>
#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace blit {

// `buffer` is a handle to device memory. `command` is the runtime's record of one transfer: its queue, what
// it waits for and how it completes. The steps of one command run in the order in which they are started.
template <class L>
concept launcher =
    requires(L& runtime, typename L::command& command, typename L::buffer buffer, const launch& what) {
      { runtime.prepare() } -> std::same_as<outcome>;  // has the kernels built, or declines
      { runtime.launch(command, what, buffer, buffer) } -> std::same_as<outcome>;  // source, then destination
    };

inline constexpr std::size_t slot_size = std::size_t{4} << 20, slot_count = 4;

// With these too, the backend takes copies between host memory and a buffer. There are slot_count slots of
// slot_size bytes, back to back, in pinned host memory and again on the device.
template <class L>
concept staging_launcher = launcher<L> && requires(L& runtime, typename L::command& command,
                                                   typename L::buffer buffer, std::size_t n) {
  {
    runtime.begin_staging(command)
  } -> std::same_as<outcome>;  // returns when the command may run, or declines
  { runtime.host_slots() } -> std::same_as<std::byte*>;
  { runtime.device_slots() } -> std::same_as<typename L::buffer>;
  { runtime.upload(command, n, buffer, n, n) } -> std::same_as<outcome>;  // host slot, buffer, offset, size
  { runtime.download(command, n, buffer, n, n) } -> std::same_as<outcome>;
  { runtime.wait(command, n) } -> std::same_as<outcome>;  // for the last upload or download of a slot
};

// An operand: a buffer, or else host memory. CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY bind kernels, not
// transfers.
template <class Buffer>
struct memory {
  Buffer buffer = {};
  void* host = nullptr;
  bool kernel_reads = true, kernel_writes = true;
};

}  // namespace blit
CLTX_END_NAMESPACE
