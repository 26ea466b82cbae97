// Completion signals. An engine polls a dependency's address until the copy that waits for it has run, so a
// signal is reused only when nothing refers to it.
#pragma once

#include <cltx/version.h>

#include <hsa/hsa.h>

#include <cstdint>
#include <memory>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa {

// The end of a transfer; an empty one has ended. Copies may be used on any thread, until hsa_shut_down.
class completion {
 public:
  completion() = default;
  explicit completion(std::shared_ptr<const hsa_signal_t> signal) : signal_{std::move(signal)} {}

  // The adopter's own signal, as a dependency. Work that is already submitted must bring it to exactly 0, or
  // an engine waits for ever; it must stay so until the transfer ends.
  static completion borrow(hsa_signal_t signal) { return completion{std::make_shared<hsa_signal_t>(signal)}; }

  // For a kernel to wait on while this object lives; its handle is 0 if there is none.
  [[nodiscard]] hsa_signal_t signal() const { return signal_ ? *signal_ : hsa_signal_t{}; }
  [[nodiscard]] bool ended() const { return !signal_ || hsa_signal_load_scacquire(*signal_) < 1; }
  [[nodiscard]] bool failed() const { return signal_ && hsa_signal_load_scacquire(*signal_) < 0; }

  // False if the transfer failed on the device.
  [[nodiscard]] bool wait() const {
    // A wait may return early.
    while (!ended())
      hsa_signal_wait_scacquire(*signal_, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX, HSA_WAIT_STATE_BLOCKED);
    return !failed();
  }

 private:
  std::shared_ptr<const hsa_signal_t> signal_;
};

class signal_pool {
 public:
  // With the value 1, for one call: without platform atomics an engine overwrites a signal, and cannot share
  // it. Empty if the runtime has no more.
  completion take() {
    for (std::size_t tried = 0; tried < signals_.size(); ++tried) {
      const auto& candidate = signals_[++next_ % signals_.size()];
      if (candidate.use_count() > 1) continue;
      hsa_signal_store_screlease(*candidate, 1);
      return completion{candidate};
    }
    const std::shared_ptr<hsa_signal_t> created{new hsa_signal_t{}, [](const hsa_signal_t* signal) {
                                                  if (signal->handle != 0) hsa_signal_destroy(*signal);
                                                  delete signal;
                                                }};
    if (hsa_signal_create(1, 0, nullptr, created.get()) != HSA_STATUS_SUCCESS) return {};
    return completion{signals_.emplace_back(created)};
  }

 private:
  std::vector<std::shared_ptr<const hsa_signal_t>> signals_;
  std::size_t next_ = 0;
};

}  // namespace hsa
CLTX_END_NAMESPACE
