// The blit backend's launcher for AMD GPUs, on AQL queues of its own (CMake target cltx::hsa). It has not run
// on AMD hardware.
#pragma once

#include <cltx/backend/aql/queue.hpp>
#include <cltx/backend/aql/tables.hpp>
#include <cltx/backend/hsa/settings.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa {

// Its destructor waits for the kernels, so no completion's watcher may destroy it.
class aql_launcher {
 public:
  static constexpr bool thread_safe = true;
  using handle = void*;
  using completion = hsa::completion;

  // Each GPU gets the first code object that it accepts, and a queue. One that accepts none is declined. The
  // code objects need only last for the call.
  aql_launcher(hsa::devices borrowed, std::span<const code_object> candidates)
      : devices_{std::move(borrowed)} {
    for (const device& gpu : devices_.gpus)
      queues_.push_back(detail::kernel_queue::make(devices_.cpu, gpu, candidates));
    tables_ = {devices_, queues_};
  }

  [[nodiscard]] bool has_kernels(std::size_t gpu) const { return gpu < queues_.size() && queues_[gpu]; }

  // For settings::rect_kernels. They keep their queues alive.
  [[nodiscard]] std::vector<rect_kernel> rect_kernels() const {
    std::vector<rect_kernel> all(queues_.size());
    for (std::size_t gpu = 0; gpu < all.size(); ++gpu)
      if (has_kernels(gpu)) all[gpu] = std::bind_front(&detail::kernel_queue::copy, queues_[gpu]);
    return all;
  }

  [[nodiscard]] const aql_tables& tables() const { return tables_; }

  // The constructor has loaded the kernels, and `launch` knows which GPU needs them.
  static outcome prepare() { return outcome::accept(); }

  // The source of a fill is empty.
  outcome suits(byte_region region, const operand& source, const operand& destination) const {
    if (const outcome known = check(source, destination); !known.accepted()) return known;
    // Shaders move bytes at the speed of the GPU's memory, and an SDMA engine only at about that of the link.
    if (!source.has_handle() || source.where == destination.where) return outcome::accept();
    // The runtime gives linear copies to the xGMI engines, but rects to the one that serves the host.
    if (region.height > 1 && are_xgmi_peers(source, destination)) return outcome::accept();
    return outcome::decline("SDMA fills the link as well, and leaves the shaders free");
  }

  outcome launch(command& current, const blit::launch& what, const operand& source,
                 const operand& destination) const {
    if (const outcome known = check(source, destination); !known.accepted()) return known;
    if (detail::are_on_two_gpus(source, destination) &&
        !grant_access(devices_.owner_of(source), devices_.owner_of(destination), destination.handle))
      return outcome::decline("one GPU cannot reach the other's memory");
    const auto& queue = queues_[detail::worker_of(source, destination)];
    const auto submit = [queue, what, from = source.handle, to = destination.handle](const completion& held) {
      queue->submit(what, from, to, held);
      return outcome::accept("dispatched");
    };
    return queue->calls().start(current, cpu_work::computes, submit);
  }

 private:
  outcome check(const operand& source, const operand& destination) const {
    if (!source.where.is_device() && !destination.where.is_device())
      return outcome::decline("no operand is on a GPU");
    if (!devices_.knows(destination) || (source.where.is_device() && !devices_.knows(source)))
      return outcome::decline("an operand has no address, or is on an unknown GPU");
    if (!has_kernels(detail::worker_of(source, destination)))
      return outcome::decline("no code object could be loaded for the GPU");
    return outcome::accept();
  }

  [[nodiscard]] bool are_xgmi_peers(const operand& source, const operand& destination) const {
    if (!detail::are_on_two_gpus(source, destination)) return false;
    const auto link = detail::link_between(devices_.owner_of(source), devices_.owner_of(destination));
    return link && link->link_type == HSA_AMD_LINK_INFO_TYPE_XGMI;
  }

  hsa::devices devices_;
  std::vector<std::shared_ptr<detail::kernel_queue>> queues_;
  aql_tables tables_;
};

}  // namespace hsa
CLTX_END_NAMESPACE
