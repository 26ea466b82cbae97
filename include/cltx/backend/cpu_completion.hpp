// A completion that only the CPU ends and waits for, for a policy in which no device brings its own.
#pragma once

#include <cltx/backend/completion.hpp>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

CLTX_BEGIN_NAMESPACE

class cpu_completion {
 public:
  static cpu_completion open() {
    cpu_completion made;
    made.state_ = std::make_shared<state>();
    return made;
  }

  [[nodiscard]] bool empty() const { return state_ == nullptr; }

  [[nodiscard]] std::optional<cl_int> result() const {
    if (empty()) return CL_SUCCESS;
    const std::lock_guard lock{state_->mutex};
    return state_->result;
  }

  [[nodiscard]] bool wait() const {
    if (empty()) return true;
    std::unique_lock lock{state_->mutex};
    state_->ended.wait(lock, [this] { return state_->result.has_value(); });
    return state_->result == CL_SUCCESS;
  }

  void when_ended(job& watcher) const {
    if (!empty()) {
      const std::lock_guard lock{state_->mutex};
      if (!state_->result) return state_->watchers.push(watcher);
    }
    watcher.run();
  }

  // Runs the watchers, in the order in which they came.
  void finish(cl_int code) const {
    job_list watchers;
    {
      const std::shared_ptr<state> alive = state_;  // a woken thread may destroy this handle
      const std::lock_guard lock{alive->mutex};
      alive->result = code;
      watchers = std::exchange(alive->watchers, {});
      alive->ended.notify_all();
    }
    while (!watchers.empty()) watchers.pop().run();
  }

 private:
  struct state {
    std::mutex mutex;
    std::condition_variable ended;
    std::optional<cl_int> result;
    job_list watchers;
  };

  std::shared_ptr<state> state_;
};

CLTX_END_NAMESPACE
