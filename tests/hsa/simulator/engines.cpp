// The SDMA rings, and the thread that works through them: late, and in no fixed order between rings.
#include "packets.hpp"

#include <list>
#include <random>
#include <thread>

using namespace simulator;

namespace {

struct ring {
  std::uint32_t node;
  const std::uint32_t* words;
  std::uint64_t size;
  std::uint64_t read = 0, write = 0, doorbell = 0;  // in bytes, never wrapped

  bool step() {
    if (read == std::atomic_ref{doorbell}.load()) return false;
    const std::size_t consumed = packet{node, words + read % size / 4}.execute();
    std::atomic_ref{read} += 4 * consumed;
    return consumed > 0;
  }
};

auto& rings = *new std::list<ring>;

void work() {
  for (std::minstd_rand random{1};;) {
    bool busy = false;
    for (const std::lock_guard lock{state_mutex}; ring & each : rings)
      for (auto turn = 1 + random() % 12; turn > 0 && each.step(); --turn) busy = true;
    if (!busy) std::this_thread::sleep_for(std::chrono::microseconds{random() % 50});
  }
}

}  // namespace

// There are no shaders here, so the runtime cannot fall back to one unnoticed.
HSAKMT_STATUS hsaKmtCreateQueue(HSAuint32 node, HSA_QUEUE_TYPE type, HSAuint32 /*percentage*/,
                                HSA_QUEUE_PRIORITY /*priority*/, void* address, HSAuint64 size,
                                HsaEvent* /*event*/, HsaQueueResource* resource) {
  if (type != HSA_QUEUE_SDMA) return HSAKMT_STATUS_NOT_SUPPORTED;
  static std::once_flag started;
  std::call_once(started, [] { std::thread{work}.detach(); });
  const std::lock_guard lock{state_mutex};
  ring& made = rings.emplace_back(ring{node, static_cast<const std::uint32_t*>(address), size});
  resource->QueueId = reinterpret_cast<std::uintptr_t>(&made);
  resource->Queue_read_ptr_aql = &made.read;
  resource->Queue_write_ptr_aql = &made.write;
  resource->Queue_DoorBell_aql = &made.doorbell;
  return ok;
}

HSAKMT_STATUS hsaKmtDestroyQueue(HSA_QUEUEID id) {
  const std::lock_guard lock{state_mutex};
  rings.remove_if([id](const ring& each) { return reinterpret_cast<std::uintptr_t>(&each) == id; });
  return ok;
}
