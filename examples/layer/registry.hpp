// What the layer knows of the application's handles, for as long as the application holds them.
#pragma once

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

  // False if the handle is known already.
  bool add(Handle handle, std::shared_ptr<State> state) {
    const std::lock_guard lock{mutex_};
    return entries_.try_emplace(handle, entry{std::move(state)}).second;
  }

  // Null for an unknown handle.
  std::shared_ptr<State> find(Handle handle) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(handle);
    return found != entries_.end() ? found->second.state : nullptr;
  }

  // False for an unknown handle.
  bool retain(Handle handle) {
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(handle);
    return found != entries_.end() && ++found->second.references != 0;
  }

  void release(Handle handle) {
    std::shared_ptr<State> last;  // destroyed after the lock is given up, since that calls the driver
    const std::lock_guard lock{mutex_};
    const auto found = entries_.find(handle);
    if (found == entries_.end() || --found->second.references > 0) return;
    last = std::move(found->second.state);
    entries_.erase(found);
  }

 private:
  struct entry {
    std::shared_ptr<State> state;
    std::size_t references = 1;
  };

  std::mutex mutex_;
  std::unordered_map<Handle, entry> entries_;
};

}  // namespace layer
