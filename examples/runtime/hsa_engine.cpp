// One device for each AMD GPU, on the library's policy of kernels, SDMA and host. Without any, one CPU
// device.
#include "api.hpp"
#include "common/threaded_host.hpp"
#include "engine.hpp"
#include "host_memory.hpp"

#include <cltx/backend/hsa_policy.hpp>
#include <cltx/backend/thread_scheduler.hpp>
#include <cltx_amd_kernels.hpp>

#include <functional>

namespace icd::engine {

namespace {

using cltx::hsa::completion;

struct machine {
  // Never destroyed, like the platform.
  static machine& only() {
    static machine& instance = *new machine;
    return instance;
  }

  cltx::hsa::devices found =
      hsa_init() == HSA_STATUS_SUCCESS ? cltx::hsa::devices::discover() : cltx::hsa::devices{};
  cltx::hsa_policy<threaded_host> backends{found, cltx_amd_kernels()};
};

const std::vector<cltx::hsa::device>& gpus() { return machine::only().found.gpus; }

// The policy's own threads, since the runtime's workers may wait for what these do. Each GPU can stage an
// upload and a download at once.
cltx::scheduler& staging_threads() {
  static auto& started = *new cltx::thread_scheduler{2 * gpus().size()};
  return started;
}

// These two bind a transfer to the policy, and leave the command open.
auto copier(const cltx::copy_plan& plan, const operand& source, const operand& destination) {
  return [=](cltx::hsa::command& current) -> cltx::outcome {
    return machine::only().backends.copy(plan, source, destination, current);
  };
}

auto filler(const cltx::fill_plan& plan, const operand& destination) {
  return [=](cltx::hsa::command& current) -> cltx::outcome {
    return machine::only().backends.fill(plan, destination, current);
  };
}

cl_int run_now(const auto& start) {
  cltx::hsa::command current{.may_wait = true};
  const cltx::outcome started = start(current);
  return current.done.wait() ? started.code : *current.done.result();
}

class hsa_transfer final : public gpu_transfer {
 public:
  explicit hsa_transfer(std::function<cltx::outcome(cltx::hsa::command&)> start) : start_{std::move(start)} {
    cltx::relay(done_, ended);
  }

  // If it was never submitted, the relay is still waiting.
  ~hsa_transfer() override {
    if (!done_.result()) done_.finish(CL_OUT_OF_HOST_MEMORY);
  }

  cl_int submit(std::span<const milestone> predecessors,
                std::span<const milestone> dependencies) noexcept override {
    const cl_int code = code_of([&] {
      const std::vector<completion> followed = for_gpus(predecessors), needed = for_gpus(dependencies);
      cltx::hsa::command current{.predecessors = followed,
                                 .dependencies = needed,
                                 .scheduler = &staging_threads(),
                                 .supplied = done_};
      const cltx::outcome started = start_(current);
      return started.declined() ? started.code : CL_SUCCESS;  // a failure is the completion's to report
    });
    if (code != CL_SUCCESS) done_.finish(code);
    return code;
  }

 private:
  // A GPU's transfer has a completion of the policy's type already. The end of any other command is relayed.
  static std::vector<completion> for_gpus(std::span<const milestone> earlier) {
    std::vector<completion> ends;
    for (const milestone& each : earlier) {
      if (each.done.result() == CL_SUCCESS) continue;
      if (each.on_gpu)
        ends.push_back(static_cast<const hsa_transfer&>(*each.on_gpu).done_);
      else
        cltx::relay(each.done, ends.emplace_back(completion::open()));
    }
    return ends;
  }

  std::function<cltx::outcome(cltx::hsa::command&)> start_;
  completion done_ = completion::open();
};

}  // namespace

std::vector<device> devices() {
  std::vector<device> all;
  for (const cltx::hsa::device& each : gpus()) {
    char name[64] = {};
    hsa_agent_get_info(each.agent, HSA_AGENT_INFO_NAME, name);
    all.push_back({"cltx " + std::string{name} + " " + std::to_string(all.size()), CL_DEVICE_TYPE_GPU});
  }
  if (all.empty()) all.push_back({"cltx host 0", CL_DEVICE_TYPE_CPU});
  return all;
}

bool are_peers(std::size_t a, std::size_t b) { return cltx::hsa::can_access(gpus()[a], gpus()[b]); }

allocation allocate(std::size_t device, std::size_t size) {
  if (gpus().empty()) return allocate_on_host(size);
  void* block = nullptr;
  if (hsa_amd_memory_pool_allocate(gpus()[device].pool, size, 0, &block) != HSA_STATUS_SUCCESS) return {};
  return {{static_cast<std::byte*>(block), hsa_amd_memory_pool_free}, {block, device}};
}

cl_int copy(const cltx::copy_plan& plan, const operand& source, const operand& destination) {
  return run_now(copier(plan, source, destination));
}

cl_int fill(const cltx::fill_plan& plan, const operand& destination) {
  return run_now(filler(plan, destination));
}

prepared_batch prepare(cltx::batch<>& plans) { return plans.prepare(machine::only().backends); }

cl_int run(const prepared_batch& plans) {
  return run_now(
      [&](cltx::hsa::command& current) { return cltx::run(machine::only().backends, plans, current); });
}

std::shared_ptr<gpu_transfer> prepare_copy(const cltx::copy_plan& plan, const operand& source,
                                           const operand& destination) {
  return std::make_shared<hsa_transfer>(copier(plan, source, destination));
}

std::shared_ptr<gpu_transfer> prepare_fill(const cltx::fill_plan& plan, const operand& destination) {
  return std::make_shared<hsa_transfer>(filler(plan, destination));
}

}  // namespace icd::engine
