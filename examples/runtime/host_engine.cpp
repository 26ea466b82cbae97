// Three CPU devices on the host backend. Devices 0 and 1 are peers; device 2 stands for one that its
// neighbours cannot reach, so a copy between its memory and theirs is staged.
#include "common/large_pages.hpp"
#include "common/threaded_host.hpp"
#include "engine.hpp"

#include <cltx/backend/policy.hpp>
#include <cltx/backend/staging.hpp>

namespace icd::engine {

namespace {

constexpr int isolated_device = 2;

cltx::policy<threaded_host> backends;

struct bounce {
  static constexpr cltx::ring_shape ring{.slot_size = std::size_t{1} << 20, .slots = 1, .lead = 0};

  std::byte *source, *destination;
  std::unique_ptr<std::byte[]> slot{new std::byte[ring.slot_size]};

  cltx::outcome load(std::size_t, const cltx::copy_plan& plan) const {
    return backends.copy(plan, source, slot.get());
  }
  cltx::outcome store(std::size_t, const cltx::copy_plan& plan) const {
    return backends.copy(plan, slot.get(), destination);
  }
  static cltx::outcome wait(std::size_t) { return {}; }
};

}  // namespace

std::vector<device> devices() {
  return {{"cltx host 0", CL_DEVICE_TYPE_CPU},
          {"cltx host 1", CL_DEVICE_TYPE_CPU},
          {"cltx host 2", CL_DEVICE_TYPE_CPU}};
}

bool are_peers(int a, int b) { return (a == isolated_device) == (b == isolated_device); }

std::shared_ptr<std::byte> allocate(int /*device*/, std::size_t size) {
  return allocate_on_large_pages(size, alignment);
}

cl_int copy(const cltx::copy_plan& plan, location source, location destination) {
  if (source.device == host || destination.device == host || are_peers(source.device, destination.device))
    return backends.copy(plan, source.address, destination.address).code;
  bounce hops{source.address, destination.address};
  return cltx::copy_staged(plan, bounce::ring, hops).code;
}

cl_int fill(const cltx::fill_plan& plan, location destination) {
  return backends.fill(plan, destination.address).code;
}

}  // namespace icd::engine
