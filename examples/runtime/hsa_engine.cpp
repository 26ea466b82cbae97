// One device for each AMD GPU, on the HSA backend. Without any, one CPU device on the host backend behind it.
#include "common/large_pages.hpp"
#include "common/threaded_host.hpp"
#include "engine.hpp"

#include <cltx/backend/hsa.hpp>
#include <cltx/backend/policy.hpp>

#include <mutex>

namespace icd::engine {

namespace {

// There is no blit backend here to leave large fills to.
struct sdma_backend : cltx::hsa_backend<threaded_host> {
  explicit sdma_backend(const cltx::hsa::devices& found) : hsa_backend{found, {.largest_fill = SIZE_MAX}} {}
};

struct machine {
  // Never destroyed, like the platform.
  static machine& only() {
    static machine& instance = *new machine;
    return instance;
  }

  cltx::hsa::devices found =
      hsa_init() == HSA_STATUS_SUCCESS ? cltx::hsa::devices::discover() : cltx::hsa::devices{};
  std::mutex mutex;
  cltx::policy<sdma_backend, threaded_host> backends{found, cltx::host::machine::detect()};
};

bool is_gpu(int device) { return device != host && !machine::only().found.gpus.empty(); }
const cltx::hsa::device& gpu(int device) {
  return machine::only().found.gpus[static_cast<std::size_t>(device)];
}
cltx::hsa::memory memory_at(location at) {
  return {at.address, is_gpu(at.device) ? at.device : cltx::hsa::memory::pageable};
}

// Other threads may submit while this one waits.
cl_int run(auto start) {
  machine& shared = machine::only();
  cltx::hsa::command command;
  std::unique_lock lock{shared.mutex};
  const cl_int code = start(shared.backends, command).code;
  lock.unlock();
  const bool sound = command.done.wait();
  lock.lock();
  shared.backends.get<sdma_backend>().reclaim();
  return sound ? code : CL_OUT_OF_RESOURCES;
}

}  // namespace

std::vector<device> devices() {
  std::vector<device> all;
  for (const cltx::hsa::device& each : machine::only().found.gpus) {
    char name[64] = {};
    hsa_agent_get_info(each.agent, HSA_AGENT_INFO_NAME, name);
    all.push_back({"cltx " + std::string{name} + " " + std::to_string(all.size()), CL_DEVICE_TYPE_GPU});
  }
  if (all.empty()) all.push_back({"cltx host 0", CL_DEVICE_TYPE_CPU});
  return all;
}

bool are_peers(int a, int b) { return cltx::hsa::can_access(gpu(a), gpu(b)); }

std::shared_ptr<std::byte> allocate(int device, std::size_t size) {
  if (!is_gpu(device)) return allocate_on_large_pages(size, alignment);
  void* block = nullptr;
  if (hsa_amd_memory_pool_allocate(gpu(device).pool, size, 0, &block) != HSA_STATUS_SUCCESS) return nullptr;
  return {static_cast<std::byte*>(block), hsa_amd_memory_pool_free};
}

cl_int copy(const cltx::copy_plan& plan, location source, location destination) {
  return run([&](auto& backends, auto& command) {
    return backends.copy(plan, memory_at(source), memory_at(destination), command);
  });
}

cl_int fill(const cltx::fill_plan& plan, location destination) {
  return run(
      [&](auto& backends, auto& command) { return backends.fill(plan, memory_at(destination), command); });
}

}  // namespace icd::engine
