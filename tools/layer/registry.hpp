// What the layer knows of the application's handles, for as long as the application holds them.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace layer {

template <class Handle, class State>
class registry {
 public:
  // Never destroyed: the driver may call back while the process exits.
  static registry& all() {
    static registry& only = *new registry;
    return only;
  }

  void add(Handle handle, std::shared_ptr<State> state) {
    const std::lock_guard lock{mutex_};
    entries_.try_emplace(handle, entry{std::move(state)});
  }

  // Null for an unknown handle.
  std::shared_ptr<State> share(Handle handle) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(handle);
    return found != entries_.end() ? found->second.state : nullptr;
  }

  // The same for the length of a call that was given the handle. Each thread remembers its last few answers
  // until any handle is forgotten, because a lock costs a share of a small transfer's time.
  State* find(Handle handle) {
    thread_local recent_answers recent;
    if (const std::size_t now = forgotten_.load(std::memory_order_acquire); recent.forgotten != now)
      recent = {now};
    for (const auto& [known, state] : recent.answers)
      if (known == handle) return state;
    State* const state = share(handle).get();
    if (state != nullptr) recent.answers[recent.next++ % recent.answers.size()] = {handle, state};
    return state;
  }

  // False for an unknown handle.
  bool retain(Handle handle) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(handle);
    return found != entries_.end() && ++found->second.references != 0;
  }

  // True if that was the last reference.
  bool release(Handle handle) {
    std::shared_ptr<State> last;  // destroyed after the lock is given up, since that calls the driver
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(handle);
    if (found == entries_.end() || --found->second.references > 0) return false;
    last = std::move(found->second.state);
    entries_.erase(found);
    ++forgotten_;
    return true;
  }

 private:
  struct entry {
    std::shared_ptr<State> state;
    std::size_t references = 1;
  };

  struct recent_answers {
    std::size_t forgotten = 0, next = 0;
    std::array<std::pair<Handle, State*>, 4> answers{};
  };

  std::mutex mutex_;
  std::unordered_map<Handle, entry> entries_;
  std::atomic<std::size_t> forgotten_ = 0;
};

}  // namespace layer
