// Three CPU devices on the host backend. Devices 0 and 1 are peers; device 2 stands for one that its
// neighbours cannot reach, so a copy between its memory and theirs is staged.
#include "common/threaded_host.hpp"
#include "engine.hpp"
#include "host_memory.hpp"

#include <cltx/backend/staging.hpp>

namespace icd::engine {

namespace {

constexpr std::size_t isolated_device = 2;

const threaded_host cpu;

struct bounce {
  static constexpr cltx::ring_shape ring{.slot_size = std::size_t{1} << 20, .slots = 1, .lead = 0};

  void *source, *destination;
  std::unique_ptr<std::byte[]> slot{new std::byte[ring.slot_size]};

  cltx::outcome load(std::size_t, const cltx::copy_plan& plan) const {
    return cpu.copy(plan, source, slot.get());
  }
  cltx::outcome store(std::size_t, const cltx::copy_plan& plan) const {
    return cpu.copy(plan, slot.get(), destination);
  }
  static cltx::outcome wait(std::size_t) { return {}; }
};

bool needs_staging(cltx::place a, cltx::place b) {
  return a.is_device() && b.is_device() && !are_peers(a.device_index(), b.device_index());
}

}  // namespace

std::vector<device> devices() {
  return {{"cltx host 0", CL_DEVICE_TYPE_CPU},
          {"cltx host 1", CL_DEVICE_TYPE_CPU},
          {"cltx host 2", CL_DEVICE_TYPE_CPU}};
}

bool are_peers(std::size_t a, std::size_t b) { return (a == isolated_device) == (b == isolated_device); }

allocation allocate(std::size_t device, std::size_t size) {
  allocation made = allocate_on_host(size);
  made.start.where = cltx::place::device(device);
  return made;
}

cl_int copy(const cltx::copy_plan& plan, const operand& source, const operand& destination) {
  if (!needs_staging(source.where, destination.where)) return cpu.copy(plan, source, destination).code;
  bounce hops{source.host, destination.host};
  return cltx::copy_staged(plan, bounce::ring, hops).code;
}

cl_int fill(const cltx::fill_plan& plan, const operand& destination) {
  return cpu.fill(plan, destination).code;
}

prepared_batch prepare(cltx::batch<>& plans) { return plans.prepare(); }

cl_int run(const prepared_batch& plans) { return cpu.run_batch(plans).code; }

// The CPU addresses all memory here.
std::shared_ptr<gpu_transfer> prepare_copy(const cltx::copy_plan&, const operand&, const operand&) {
  return nullptr;
}

std::shared_ptr<gpu_transfer> prepare_fill(const cltx::fill_plan&, const operand&) { return nullptr; }

}  // namespace icd::engine
