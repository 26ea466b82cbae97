// Keeps a staged transfer one step in the order of a queue that several threads use.
//
// Such a transfer runs outside the queue. It reserves its place, and whoever enqueues next first puts a
// marker there that waits for the transfer's end. So no call waits for a transfer, and a transfer that
// nothing follows is spared the marker, which takes tens of microseconds to let go.
#pragma once

#include <cltx/backend/blit/opencl/completion.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>

CLTX_BEGIN_NAMESPACE
namespace blit {

class queue_order {
 public:
  queue_order(const cl_icd_dispatch& api, cl_command_queue queue) : api_{api}, queue_{queue} {}
  queue_order(const queue_order&) = delete;
  // The queue must still exist, unless nothing has been reserved since the last `pass`.
  ~queue_order() { mark_reservation(); }

  // Every clEnqueue call on the queue must be made inside this. `enqueue` returns its code.
  cl_int pass(const auto& enqueue) {
    ++passing_;
    cl_int code = CL_SUCCESS;
    if (reserved_) {
      const std::lock_guard lock{mutex_};
      code = mark_reservation();
    }
    if (code == CL_SUCCESS) code = enqueue();
    --passing_;
    return code;
  }

  // In place of clFinish. It also returns, once, the error of a transfer that failed after its call.
  cl_int finish() {
    if (reserved_) static_cast<void>(reservation().wait());
    const cl_int code = api_.clFinish(queue_);
    return *failure_ != CL_SUCCESS ? failure_->exchange(CL_SUCCESS) : code;
  }

  // Whether the latest transfer to reserve a place has yet to end.
  [[nodiscard]] bool is_staging() { return !reservation().result(); }

  [[nodiscard]] const std::shared_ptr<std::atomic<cl_int>>& failure() const { return failure_; }

  // Calls `take_place()` while no other call can enqueue; it must not wait. If that succeeds, all later
  // commands wait for `held`. False if a call is passing, since that may enqueue at any moment.
  [[nodiscard]] bool reserve(const opencl_completion& held, const auto& take_place) {
    const std::lock_guard lock{mutex_};
    if (mark_reservation() != CL_SUCCESS) return false;
    reserved_ = true;
    if (passing_ != 0 || !take_place()) {
      reserved_ = false;
      return false;
    }
    held_ = held;
    return true;
  }

  // A few bytes for the commands that stand for a transfer's start and end; only within `take_place`.
  opencl_ref<cl_mem>& stamp() { return stamp_; }

 private:
  opencl_completion reservation() {
    const std::lock_guard lock{mutex_};
    return held_;
  }

  cl_int mark_reservation() {
    if (reserved_ && !held_.result()) {
      cl_event held = held_.last.get();
      if (const cl_int code = api_.clEnqueueMarkerWithWaitList(queue_, 1, &held, nullptr); code != CL_SUCCESS)
        return code;
    }
    reserved_ = false;
    return CL_SUCCESS;
  }

  const cl_icd_dispatch& api_;
  cl_command_queue queue_;
  // `pass` and `reserve` each write one and then read the other, so at least one sees the other.
  std::atomic<std::size_t> passing_ = 0;
  std::atomic<bool> reserved_ = false;
  std::mutex mutex_;
  opencl_completion held_;  // of the latest reservation, marked or not
  opencl_ref<cl_mem> stamp_;
  std::shared_ptr<std::atomic<cl_int>> failure_ = std::make_shared<std::atomic<cl_int>>(CL_SUCCESS);
};

}  // namespace blit
CLTX_END_NAMESPACE
