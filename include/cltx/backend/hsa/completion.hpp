// The end of a command on an HSA device. An engine waits for a signal to be exactly 0, so a signal cannot
// carry a failure to it, and the driver has only a few thousand that raise interrupts. The result and the
// watchers are therefore kept by the CPU, and a completion has a signal only if the adopter brings or asks
// for one.
#pragma once

#include <cltx/backend/command.hpp>
#include <cltx/backend/cpu_completion.hpp>
#include <cltx/backend/hsa/signals.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

CLTX_BEGIN_NAMESPACE
namespace hsa {

namespace detail {
class route;
}

// A cltx::completion. Copies may be used on any thread, until hsa_shut_down.
class completion {
 public:
  completion() = default;

  static completion open() { return {origin::library, {}}; }

  // For command::supplied: as `open`, on the adopter's signal, whose value must be 1. The signal becomes 0
  // whether the command succeeds or fails. It is the adopter's again once the completion has ended.
  static completion open_on(hsa_signal_t signal) { return unless_null(origin::lent, signal); }

  // For a dependency on the adopter's own work. It has ended when the signal is 0, and failed when that is
  // negative. The signal must then keep its value until the commands that list it have ended.
  static completion borrow(hsa_signal_t signal) { return unless_null(origin::borrowed, signal); }

  [[nodiscard]] bool empty() const { return state_ == nullptr; }

  [[nodiscard]] std::optional<cl_int> result() const {
    if (empty()) return CL_SUCCESS;
    if (!is_borrowed()) return state_->end.result();
    const hsa_signal_value_t value = hsa_signal_load_scacquire(state_->adopters);
    if (value > 0) return std::nullopt;
    return static_cast<cl_int>(std::max<hsa_signal_value_t>(value, CL_INT_MIN));
  }

  [[nodiscard]] bool ended() const { return result().has_value(); }
  [[nodiscard]] bool failed() const { return result().value_or(CL_SUCCESS) != CL_SUCCESS; }

  // True if it has succeeded.
  [[nodiscard]] bool wait() const {
    if (empty()) return true;
    if (!is_borrowed()) return state_->end.wait();
    detail::wait_for(state_->adopters);
    return !failed();
  }

  void when_ended(job& watcher) const {
    if (ended()) return watcher.run();
    const std::shared_ptr<state> alive = state_;  // the watcher may destroy this handle
    if (is_borrowed() && !alive->is_watched.exchange(true))
      detail::watch(alive->adopters, make_job([end = alive->end] { end.finish(CL_SUCCESS); }));
    alive->end.when_ended(watcher);
  }

  void finish(cl_int code) const {
    const std::shared_ptr<state> alive = state_;  // a thread that sees the signal may destroy this handle
    if (is_borrowed()) return hsa_signal_store_screlease(alive->adopters, code);
    {
      const std::lock_guard lock{alive->mutex};
      alive->is_finished = true;
      if (detail::exists(alive->signal())) hsa_signal_store_screlease(alive->signal(), 0);
    }
    alive->end.finish(code);
  }

  // For a kernel to wait on while this object lives. It becomes 0 after a failure too, so that no queue is
  // left waiting. Its handle is 0 if this is empty, or if the runtime has no more signals.
  [[nodiscard]] hsa_signal_t signal() const {
    if (empty()) return {};
    const std::lock_guard lock{state_->mutex};
    if (!detail::exists(state_->signal()))
      state_->own.handle = detail::create_signal(state_->is_finished ? 0 : 1);
    return state_->signal();
  }

 private:
  friend class detail::route;

  enum class origin { library, lent, borrowed };

  struct state {
    [[nodiscard]] hsa_signal_t signal() const { return from == origin::library ? own.handle : adopters; }

    origin from = origin::library;
    hsa_signal_t adopters = {};
    cpu_completion end = cpu_completion::open();  // of a borrowed signal, only the watchers
    std::atomic<bool> is_watched = false;
    std::atomic<const detail::route*> queued_on = nullptr;  // once later calls there are sure to follow it

    std::mutex mutex;  // for what follows
    bool is_finished = false;
    detail::owned_signal own;
  };

  completion(origin from, hsa_signal_t signal) : state_{std::make_shared<state>()} {
    state_->from = from;
    state_->adopters = signal;
  }

  // As in an AQL packet, a handle of 0 stands for no signal.
  static completion unless_null(origin from, hsa_signal_t signal) {
    return detail::exists(signal) ? completion{from, signal} : completion{};
  }

  [[nodiscard]] bool is_borrowed() const { return state_->from == origin::borrowed; }

  [[nodiscard]] hsa_signal_t lent_signal() const {
    return state_->from == origin::lent ? state_->adopters : hsa_signal_t{};
  }

  std::shared_ptr<state> state_;
};

using command = cltx::command<completion>;

}  // namespace hsa
CLTX_END_NAMESPACE
