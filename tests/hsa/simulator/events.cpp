#include "events.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <span>
#include <vector>

namespace simulator {
namespace {

struct event {
  bool exists = false;
  bool is_for_signal = false;
  bool pending = false;   // raised while nobody waited
  std::uint64_t age = 1;  // grows each time that it is raised
  std::size_t waiters = 0;
};

auto& events = *new std::array<event, KFD_SIGNAL_EVENT_LIMIT>;
auto& event_raised = *new std::condition_variable;

bool is_event(std::uint32_t id) { return id < events.size() && events[id].exists; }

// Since version 1.14 a waiter may say at what age it last saw a signal's event, in the first word of its
// record.
std::uint64_t age_in(const kfd_event_data& record) {
  std::uint64_t age = 0;
  if (events[record.event_id].is_for_signal) std::memcpy(&age, &record, sizeof age);
  return age;
}

}  // namespace

error create_event(kfd_ioctl_create_event_args& arguments) {
  // The runtime takes an id of 0 for no event.
  const auto unused =
      std::find_if(events.begin() + 1, events.end(), [](const event& each) { return !each.exists; });
  if (unused == events.end()) return ENOSPC;
  unused->exists = true;
  unused->pending = false;
  unused->is_for_signal = arguments.event_type == KFD_IOC_EVENT_SIGNAL;
  const auto id = static_cast<std::uint32_t>(unused - events.begin());
  arguments.event_id = arguments.event_trigger_data = arguments.event_slot_index = id;
  arguments.event_page_offset = page_size;  // the thunk has its own page, and only tests this for 0
  return success;
}

error destroy_event(const kfd_ioctl_destroy_event_args& arguments) {
  if (const error unknown = raise_event(arguments.event_id)) return unknown;
  events[arguments.event_id].exists = false;
  return success;
}

error reset_event(const kfd_ioctl_reset_event_args& arguments) {
  if (!is_event(arguments.event_id)) return EINVAL;
  events[arguments.event_id].pending = false;
  return success;
}

error raise_event(std::uint32_t id) {
  if (!is_event(id)) return EINVAL;
  event& raised = events[id];
  ++raised.age;
  raised.pending = raised.waiters == 0;
  if (raised.waiters > 0) event_raised.notify_all();
  return success;
}

// The runtime only ever waits for any one of its events. This returns early at times, as HSA allows a wait
// to.
error wait_for_events(kfd_ioctl_wait_events_args& arguments, std::unique_lock<std::mutex>& lock) {
  constexpr std::uint32_t longest_sleep = 50;  // ms
  const std::span records{reinterpret_cast<kfd_event_data*>(arguments.events_ptr), arguments.num_events};
  if (!std::ranges::all_of(records, is_event, &kfd_event_data::event_id)) return EINVAL;

  bool was_pending = false;
  std::vector<std::uint64_t> known_ages;
  for (const kfd_event_data& record : records) {
    event& awaited = events[record.event_id];
    was_pending |= awaited.pending;
    awaited.pending = false;
    ++awaited.waiters;
    known_ages.push_back(age_in(record) != 0 ? age_in(record) : awaited.age);
  }
  const auto one_was_raised = [&] {
    for (std::size_t i = 0; i < records.size(); ++i)
      if (events[records[i].event_id].age != known_ages[i]) return true;
    return was_pending;
  };
  const std::chrono::milliseconds timeout{std::min(arguments.timeout, longest_sleep)};
  const bool raised = event_raised.wait_for(lock, timeout, one_was_raised);

  for (kfd_event_data& record : records) {
    event& awaited = events[record.event_id];
    --awaited.waiters;
    if (age_in(record) != 0) std::memcpy(&record, &awaited.age, sizeof awaited.age);
  }
  arguments.wait_result = raised ? KFD_IOC_WAIT_RESULT_COMPLETE : KFD_IOC_WAIT_RESULT_TIMEOUT;
  return success;
}

}  // namespace simulator
