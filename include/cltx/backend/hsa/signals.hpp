// HSA signals: owning one, and learning that one has ended, which is when its value is below 1.
#pragma once

#include <cltx/backend/scheduler.hpp>

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <chrono>
#include <cstdint>
#include <thread>

CLTX_BEGIN_NAMESPACE
namespace hsa::detail {

inline bool exists(hsa_signal_t signal) { return signal.handle != 0; }

inline bool has_ended(hsa_signal_t signal) { return hsa_signal_load_scacquire(signal) < 1; }

inline void wait_for(hsa_signal_t signal) {
  // A wait may return early.
  while (!has_ended(signal))
    hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX, HSA_WAIT_STATE_BLOCKED);
}

// One that does not exist if the runtime has no more.
inline hsa_signal_t create_signal(hsa_signal_value_t value) {
  hsa_signal_t made{};
  if (hsa_signal_create(value, 0, nullptr, &made) != HSA_STATUS_SUCCESS) return {};
  return made;
}

struct owned_signal {
  owned_signal() = default;
  owned_signal(const owned_signal&) = delete;
  ~owned_signal() {
    if (exists(handle)) hsa_signal_destroy(handle);
  }

  hsa_signal_t handle = {};
};

inline bool add_handler(hsa_signal_t signal, job& watcher) {
  const auto run_once = [](hsa_signal_value_t, void* given) {
    static_cast<job*>(given)->run();
    return false;
  };
  return hsa_amd_signal_async_handler(signal, HSA_SIGNAL_CONDITION_LT, 1, run_once, &watcher) ==
         HSA_STATUS_SUCCESS;
}

// A signal that was created for GPUs alone raises no interrupt, and the runtime refuses it a handler. This
// looks at it from the handler of a signal that has always ended, so the other handlers get their turns.
class signal_poller final : public job {
 public:
  signal_poller(hsa_signal_t signal, job& watcher) : signal_{signal}, watcher_{watcher} {
    tick_.handle = create_signal(0);
  }

  void run() noexcept override {
    constexpr std::chrono::microseconds nap{20};  // as in the runtime's own wait for such a signal
    if (!has_ended(signal_)) {
      std::this_thread::sleep_for(nap);
      if (add_handler(tick_.handle, *this)) return;
      wait_for(signal_);  // the runtime is out of resources, and the watcher must not run early
    }
    job& watcher = watcher_;
    delete this;
    watcher.run();
  }

 private:
  hsa_signal_t signal_;
  job& watcher_;
  owned_signal tick_;
};

// Runs `watcher` once the signal has ended, usually on the runtime's one thread for handlers. That thread
// scans every watched signal each time it wakes, so only a few should be watched at a time.
inline void watch(hsa_signal_t signal, job& watcher) {
  if (!add_handler(signal, watcher)) (new signal_poller{signal, watcher})->run();
}

}  // namespace hsa::detail
CLTX_END_NAMESPACE
