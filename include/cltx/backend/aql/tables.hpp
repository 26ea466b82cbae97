// The table kernel on AQL queues, for a batch within one GPU's memory and pinned memory.
#pragma once

#include <cltx/backend/aql/queue.hpp>
#include <cltx/backend/blit/table_batch.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa {

// A blit::table_runner. Thread-safe.
class aql_tables {
 public:
  using batch = prepared_batch<void*>;

  aql_tables() = default;
  // A GPU without kernels has a null queue.
  aql_tables(hsa::devices borrowed, std::vector<std::shared_ptr<detail::kernel_queue>> queues)
      : devices_{std::move(borrowed)}, queues_{std::move(queues)} {}

  outcome advice(const batch& plans) const { return prepare(plans); }

  outcome prepare(const batch& plans) const {
    const std::optional<std::size_t> gpu = only_gpu_of(plans);
    if (!gpu) return outcome::decline("the operands are not all within one GPU's reach");
    if (!queues_[*gpu] || !queues_[*gpu]->runs_tables())
      return outcome::decline("no table kernel could be loaded for the GPU");
    return outcome::accept();
  }

  static std::size_t argument_words() { return detail::table_arguments::most_words; }
  [[nodiscard]] const std::shared_ptr<const void>& identity() const { return identity_; }

  // After `prepare`, as is `launch`.
  [[nodiscard]] blit::device_table<void*> upload(const batch& plans,
                                                 std::span<const std::uint64_t> words) const {
    const device& gpu = devices_.gpus[*only_gpu_of(plans)];
    const auto pinned = detail::allocate_pinned(devices_.cpu.pool, words.size_bytes(), {&gpu, 1});
    detail::owned_signal done;
    done.handle = detail::create_signal(1);
    void* block = nullptr;
    if (!pinned || !detail::exists(done.handle) ||
        hsa_amd_memory_pool_allocate(gpu.pool, words.size_bytes(), 0, &block) != HSA_STATUS_SUCCESS)
      return {};
    const std::shared_ptr<void> owned{block, hsa_amd_memory_pool_free};
    std::memcpy(pinned.get(), words.data(), words.size_bytes());
    if (hsa_amd_memory_async_copy(block, gpu.agent, pinned.get(), devices_.cpu.agent, words.size_bytes(), 0,
                                  nullptr, done.handle) != HSA_STATUS_SUCCESS)
      return {};
    detail::wait_for(done.handle);
    if (hsa_signal_load_relaxed(done.handle) < 0) return {};
    return {block, owned};
  }

  outcome launch(command& current, const blit::table_launches<void*>& launches) const {
    constexpr std::size_t few_launches = 16;  // for which a route that is not busy always has room
    std::size_t counted = 0;
    const bool is_few = launches.for_each([&](const auto&) { return ++counted <= few_launches; });
    const auto& queue = queues_[*only_gpu_of(launches.batch)];
    const auto submit = [queue, launches](const completion& held) {
      // The table stays on the device until the kernels have read it.
      if (launches.kept != nullptr) held.when_ended(make_job([table = launches.kept->table] {}));
      queue->submit(launches, held);
      return outcome::accept("from a table");
    };
    return queue->calls().start(current, is_few ? cpu_work::computes : cpu_work::waits_for_device, submit);
  }

 private:
  [[nodiscard]] std::optional<std::size_t> only_gpu_of(const batch& plans) const {
    std::optional<std::size_t> gpu;
    for (const operand& memory : plans.memories()) {
      if (!memory.has_handle() || !devices_.knows(memory)) return std::nullopt;
      if (!memory.where.is_device()) continue;
      if (gpu && gpu != memory.where.device_index()) return std::nullopt;
      gpu = memory.where.device_index();
    }
    return gpu;
  }

  hsa::devices devices_;
  std::vector<std::shared_ptr<detail::kernel_queue>> queues_;
  // Not a queue, which a batch must not keep: its destructor waits.
  std::shared_ptr<const void> identity_ = std::make_shared<char>();
};

}  // namespace hsa
CLTX_END_NAMESPACE
