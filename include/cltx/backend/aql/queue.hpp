// One GPU's AQL queue for the blit kernels.
#pragma once

#include <cltx/backend/aql/kernels.hpp>
#include <cltx/backend/hsa/access.hpp>
#include <cltx/backend/hsa/route.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>

CLTX_BEGIN_NAMESPACE
namespace hsa::detail {

// Thread-safe.
class kernel_queue {
 public:
  // Null if no code object suits the GPU, or the runtime lacks the resources.
  static std::shared_ptr<kernel_queue> make(const device& cpu, const device& gpu,
                                            std::span<const code_object> candidates) {
    auto made = std::make_shared<kernel_queue>();
    made->kernels_ = loaded_kernels::load(gpu.agent, candidates);
    const auto pool = find_pool(cpu.agent, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT);
    if (!made->kernels_ || !pool) return nullptr;
    made->arguments_ = allocate_pinned(*pool, deep_route.most * sizeof(kernel_arguments), {&gpu, 1});
    if (!made->arguments_) return nullptr;
    hsa_queue_t* queue = nullptr;
    constexpr std::uint32_t any_segment_size = UINT32_MAX;
    if (hsa_queue_create(gpu.agent, packets, HSA_QUEUE_TYPE_SINGLE, nullptr, nullptr, any_segment_size,
                         any_segment_size, &queue) != HSA_STATUS_SUCCESS)
      return nullptr;
    made->queue_.reset(queue);
    return made;
  }

  route& calls() { return calls_; }

  // `held` ends when the kernel has.
  void submit(const blit::launch& what, const void* source, void* destination, const completion& held) {
    calls_.transfer(held, [&](hsa_signal_t last) {
      // The barrier bit orders a packet after the previous one, so that one's signal is not needed.
      return calls_.call(last, [&](hsa_signal_t, hsa_signal_t done) {
        dispatch(what, kernel_arguments::of(what, source, destination), done);
        return true;
      });
    });
  }

 private:
  // A packet's slot may be given back later than its signal changes, so there are more than can be in flight.
  static constexpr std::uint32_t packets = 2 * deep_route.most;

  // The first 32 bits of a packet. The fences have system scope, since neither the CPU nor SDMA need share
  // the shaders' caches.
  static constexpr std::uint32_t header_and_setup() {
    constexpr std::uint32_t header = HSA_PACKET_TYPE_KERNEL_DISPATCH << HSA_PACKET_HEADER_TYPE |
                                     1 << HSA_PACKET_HEADER_BARRIER |
                                     HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                                     HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
    constexpr std::uint32_t setup = 3 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS;
    return header | setup << 16;
  }

  // The route lets one thread in at a time, and only when fewer than deep_route.most are in flight.
  void dispatch(const blit::launch& what, const kernel_arguments& arguments, hsa_signal_t done) {
    const std::uint64_t index = hsa_queue_add_write_index_relaxed(queue_.get(), 1);
    std::byte* const block = arguments_.get() + index % deep_route.most * sizeof arguments;
    std::memcpy(block, &arguments, sizeof arguments);

    auto& packet = static_cast<hsa_kernel_dispatch_packet_t*>(queue_->base_address)[index % queue_->size];
    const loaded_kernels::entry& kernel = (*kernels_)[what.kernel];
    packet.workgroup_size_x = blit::group_size;
    packet.workgroup_size_y = 1;
    packet.workgroup_size_z = 1;
    packet.reserved0 = 0;
    packet.grid_size_x = static_cast<std::uint32_t>(what.groups[0] * blit::group_size);  // in work-items
    packet.grid_size_y = static_cast<std::uint32_t>(what.groups[1]);
    packet.grid_size_z = static_cast<std::uint32_t>(what.groups[2]);
    packet.private_segment_size = kernel.private_size;
    packet.group_segment_size = kernel.group_size;
    packet.kernel_object = kernel.object;
    packet.kernarg_address = block;
    packet.reserved2 = 0;
    packet.completion_signal = done;
    // The GPU may take the packet as soon as its header is valid.
    __atomic_store_n(reinterpret_cast<std::uint32_t*>(&packet), header_and_setup(), __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue_->doorbell_signal, static_cast<hsa_signal_value_t>(index));
  }

  std::unique_ptr<loaded_kernels> kernels_;
  std::shared_ptr<std::byte> arguments_;
  std::unique_ptr<hsa_queue_t, hsa_status_t (*)(hsa_queue_t*)> queue_{nullptr, hsa_queue_destroy};
  route calls_;  // last, since its destructor waits for the kernels
};

}  // namespace hsa::detail
CLTX_END_NAMESPACE
