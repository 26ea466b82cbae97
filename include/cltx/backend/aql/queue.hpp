// One GPU's AQL queue for the blit kernels.
#pragma once

#include <cltx/backend/aql/kernels.hpp>
#include <cltx/backend/blit/table_batch.hpp>
#include <cltx/backend/hsa/access.hpp>
#include <cltx/backend/hsa/route.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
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
    made->arguments_ = allocate_pinned(*pool, deep_route.most * block_size, {&gpu, 1});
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
        const kernel_arguments arguments = kernel_arguments::of(what, source, destination);
        dispatch((*kernels_)[what.kernel], what.groups, done,
                 [&](std::byte* block) { std::memcpy(block, &arguments, sizeof arguments); });
        return true;
      });
    });
  }

  // The same for a plan that is not empty, between any two addresses that the GPU can reach.
  void copy(copy_plan plan, const void* source, const void* destination, const completion& held) {
    const void* const from = blit::aligned_start(source, plan.source);
    void* const to = blit::aligned_start(destination, plan.destination);
    submit(blit::launch_for(plan), from, to, held);
  }

  [[nodiscard]] bool runs_tables() const { return kernels_->table_kernel().object != 0; }

  // `held` ends when the last has. The CPU ends a lent signal, since no launch knows that it is the last.
  void submit(const blit::table_launches<void*>& launches, const completion& held) {
    const auto send = [this](const blit::table_launch<void*>& what) {
      return calls_.call({}, [&](hsa_signal_t, hsa_signal_t done) {
        dispatch(kernels_->table_kernel(), {what.groups(), 1, 1}, done, [&](std::byte* block) {
          auto& arguments = *new (block) table_arguments;
          arguments.head = what.head;
          arguments.table = what.memory != nullptr ? what.memory : arguments.words.data();
          std::ranges::copy(what.words, arguments.words.begin());
        });
        return true;
      });
    };
    calls_.transfer(held, [&](hsa_signal_t) { return launches.for_each(send); });
  }

 private:
  // For the arguments of one dispatch.
  static constexpr std::size_t block_size = sizeof(table_arguments);
  static_assert(block_size >= sizeof(kernel_arguments) && block_size % alignof(kernel_arguments) == 0);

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
  void dispatch(const loaded_kernels::entry& kernel, std::array<std::size_t, 3> groups, hsa_signal_t done,
                const auto& write_arguments) {
    const std::uint64_t index = hsa_queue_add_write_index_relaxed(queue_.get(), 1);
    std::byte* const block = arguments_.get() + index % deep_route.most * block_size;
    write_arguments(block);

    auto& packet = static_cast<hsa_kernel_dispatch_packet_t*>(queue_->base_address)[index % queue_->size];
    packet.workgroup_size_x = blit::group_size;
    packet.workgroup_size_y = 1;
    packet.workgroup_size_z = 1;
    packet.reserved0 = 0;
    packet.grid_size_x = static_cast<std::uint32_t>(groups[0] * blit::group_size);  // in work-items
    packet.grid_size_y = static_cast<std::uint32_t>(groups[1]);
    packet.grid_size_z = static_cast<std::uint32_t>(groups[2]);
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
