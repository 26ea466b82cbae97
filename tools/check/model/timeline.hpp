// Follows a program step by step: what is ordered before what, and what is mapped or released. It tells a
// program with one right outcome from one that races or deadlocks, so neither generating nor shrinking can
// raise a false alarm.
#pragma once

#include "verdict.hpp"

#include <bitset>
#include <map>

namespace checker {

class timeline {
 public:
  static constexpr std::size_t most_steps = 512;  // labels are below this

  // The program supplies the objects, and may grow meanwhile.
  timeline(const program& whole, const device_facts& device) : whole_{whole}, device_{device} {}

  [[nodiscard]] verdict foresee(const step& next) const;
  void take(const step& next, const verdict& foreseen);  // which must not be undefined

  [[nodiscard]] bool is_usable(object_id id) const;  // not released, and its contents not discarded
  [[nodiscard]] bool is_usable(queue_id queue) const { return !released_queues_[index(queue)]; }
  [[nodiscard]] bool is_busy(queue_id queue) const;
  [[nodiscard]] bool is_unset(step_id user_event) const { return unset_[user_event]; }
  [[nodiscard]] bool is_mapped(step_id map) const;
  [[nodiscard]] bool has_terminated() const { return terminated_.any(); }

 private:
  using step_set = std::bitset<most_steps>;

  // What one host thread knows.
  struct view {
    step_set ended;
    std::array<step_set, queue_count> enqueued;  // with all that those commands wait for
  };
  struct past_step {
    step taken;
    step_set after;  // includes itself
  };
  struct usage {
    step_set readers, writers;
    bool released = false, discarded = false;
  };
  struct mapping {
    step map;
    footprint bytes;
    bool writes = false, used = false, live = true;
  };

  static std::size_t index(queue_id queue) { return static_cast<std::size_t>(queue); }

  [[nodiscard]] view view_of(std::size_t thread) const;
  [[nodiscard]] usage usage_of(object_id id) const;
  [[nodiscard]] const past_step* event_of(step_id label) const;
  [[nodiscard]] step_set prerequisites(const step& next, const view& known) const;
  [[nodiscard]] bool writes(const step& call, end which) const;

  void judge_command(const step& next, const view& known, verdict& found) const;
  void judge_waits(const step& next, verdict& found) const;
  void judge_races(const step& call, const view& known, verdict& found) const;
  void judge_map(const step& call, verdict& found) const;
  void judge_unmap(const step& call, const view& known, verdict& found) const;
  [[nodiscard]] bool is_defined(const step& next, const view& known) const;  // for a step of the host alone
  [[nodiscard]] bool may_use_mapping(step_id map, const view& known) const;
  void take_call(const step& call, const verdict& foreseen);

  const program& whole_;
  const device_facts& device_;
  std::map<std::size_t, view> views_{{0, view{}}};  // by thread
  std::map<step_id, past_step> past_;               // the commands and user events
  std::map<object_id, usage> usages_;
  std::map<step_id, mapping> mappings_;
  step_set flushed_, terminated_;
  step_set unset_, delayed_;  // user events; a delayed one is set at some unknown time
  std::bitset<queue_count> released_queues_;
};

}  // namespace checker
