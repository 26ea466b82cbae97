// The events on which the runtime's threads sleep.
#include "state.hpp"

#include <algorithm>
#include <condition_variable>
#include <set>

using namespace simulator;

namespace {

auto& raised = *new std::set<HSAuint32>;
auto& changed = *new std::condition_variable;
HSAuint32 last_id = 0;

}  // namespace

void simulator::raise_event(std::uint32_t id) {
  raised.insert(id);
  changed.notify_all();
}

HSAKMT_STATUS hsaKmtCreateEvent(HsaEventDescriptor* description, bool /*manual_reset*/, bool /*raised*/,
                                HsaEvent** event) {
  const std::lock_guard lock{state_mutex};
  *event = new HsaEvent{};
  (*event)->EventId = (*event)->EventData.HWData3 = ++last_id;
  (*event)->EventData.EventType = description->EventType;
  (*event)->EventData.HWData2 = reinterpret_cast<std::uintptr_t>(&mailbox);
  return ok;
}

HSAKMT_STATUS hsaKmtDestroyEvent(HsaEvent* event) { return delete event, ok; }

HSAKMT_STATUS hsaKmtSetEvent(HsaEvent* event) {
  const std::lock_guard lock{state_mutex};
  return raise_event(event->EventId), ok;
}

// Also returns early, as the real one may.
HSAKMT_STATUS hsaKmtWaitOnMultipleEvents(HsaEvent* events[], HSAuint32 count, bool /*all*/,
                                         HSAuint32 milliseconds) {
  std::unique_lock lock{state_mutex};
  const auto one_is_raised = [&] {
    return std::any_of(events, events + count,
                       [](HsaEvent* event) { return raised.erase(event->EventId) != 0; });
  };
  return changed.wait_for(lock, std::chrono::milliseconds{std::min(milliseconds, 20U)}, one_is_raised)
             ? ok
             : HSAKMT_STATUS_WAIT_TIMEOUT;
}

HSAKMT_STATUS hsaKmtWaitOnEvent(HsaEvent* event, HSAuint32 milliseconds) {
  return hsaKmtWaitOnMultipleEvents(&event, 1, true, milliseconds);
}
