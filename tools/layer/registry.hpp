// What the layer knows of the application's handles.
#pragma once

#include "driver.hpp"

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace layer {

// An entry counts the references that the layer has seen taken, and goes with the last of them.
template <class Handle, class State>
class registry {
 public:
  // For a new handle. What was known of an earlier object at its address goes.
  void add(Handle handle, std::shared_ptr<State> state) {
    entry replaced{std::move(state)};  // destroyed after the lock is given up, since that calls the driver
    const std::lock_guard lock{mutex_};
    std::swap(entries_[handle], replaced);
  }

  // For a handle that was made out of the layer's sight. If another thread was quicker, its state counts.
  std::shared_ptr<State> adopt(Handle handle, const std::shared_ptr<State>& state) {
    const std::lock_guard lock{mutex_};
    return entries_.try_emplace(handle, entry{state}).first->second.state;
  }

  // Null for an unknown handle.
  std::shared_ptr<State> find(Handle handle) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(handle);
    return found != entries_.end() ? found->second.state : nullptr;
  }

  std::vector<std::shared_ptr<State>> all() {
    std::vector<std::shared_ptr<State>> states;
    const std::lock_guard lock{mutex_};
    states.reserve(entries_.size());
    for (const auto& [handle, known] : entries_) states.push_back(known.state);
    return states;
  }

  // False for an unknown handle.
  bool retain(Handle handle) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(handle);
    if (found == entries_.end()) return false;
    ++found->second.references;
    return true;
  }

  void release(Handle handle) {
    std::shared_ptr<State> last;  // destroyed after the lock is given up
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(handle);
    if (found == entries_.end() || --found->second.references > 0) return;
    last = std::move(found->second.state);
    entries_.erase(found);
  }

  // Whatever its count.
  void forget(Handle handle) {
    typename decltype(entries_)::node_type last;  // destroyed after the lock is given up
    const std::lock_guard lock{mutex_};
    last = entries_.extract(handle);
  }

 private:
  struct entry {
    std::shared_ptr<State> state;
    std::size_t references = 1;
  };

  brief_mutex mutex_;
  std::map<Handle, entry> entries_;  // among a few queues, quicker than hashing
};

}  // namespace layer
