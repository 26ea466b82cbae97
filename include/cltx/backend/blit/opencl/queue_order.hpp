// Keeps a staged transfer one step in the order of a queue that several threads use.
//
// Such a transfer runs outside the queue. It reserves its place, and whoever enqueues next first puts a
// marker there that waits for the transfer's end. So no call waits for a transfer, and a transfer that
// nothing follows is spared the marker and its user event, which take tens of microseconds.
#pragma once

#include <cltx/backend/blit/opencl/completion.hpp>
#include <cltx/backend/turn.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>

CLTX_BEGIN_NAMESPACE
namespace blit {

class queue_order {
 public:
  // Whether a transfer's success shows that all earlier commands have ended, and its end that none is left.
  enum class ends { last, at_any_time };

  queue_order(const cl_icd_dispatch& api, cl_command_queue queue) : api_{api}, queue_{queue} {
    api.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context_, &context_, nullptr);
  }
  queue_order(const queue_order&) = delete;
  // The queue must still exist, unless nothing has been reserved since the last `pass`.
  ~queue_order() { mark_reservation(); }

  // Every clEnqueue call on the queue must be made inside this. `enqueue` returns its code.
  cl_int pass(const auto& enqueue) {
    ++calls_begun_;
    cl_int code = CL_SUCCESS;
    if (reserved_) {
      const std::lock_guard lock{mutex_};
      code = mark_reservation();
      reserved_ = code != CL_SUCCESS;
    }
    if (code == CL_SUCCESS) code = enqueue();
    ++calls_ended_;
    return code;
  }

  // In place of clFinish. It also returns, once, the error of a transfer that failed after its call.
  cl_int finish() {
    const std::optional<std::size_t> calls = calls_so_far();
    if (reserved_) static_cast<void>(reservation().wait());
    const cl_int code = api_.clFinish(queue_);
    if (code == CL_SUCCESS && calls) note_empty(*calls);
    return *failure_ != CL_SUCCESS ? failure_->exchange(CL_SUCCESS) : code;
  }

  // Whether the latest transfer to reserve a place has yet to end.
  [[nodiscard]] bool is_staging() { return !reservation().result(); }

  // Whether further transfers are better left to the driver for now. With some hundreds of user events
  // pending, NVIDIA's takes milliseconds for each command.
  [[nodiscard]] bool is_crowded() {
    if (places_taken_ < recent_places_.size()) return false;
    const std::lock_guard lock{mutex_};
    return !recent_places_[places_taken_ % recent_places_.size()].result();
  }

  [[nodiscard]] const std::shared_ptr<std::atomic<cl_int>>& failure() const { return failure_; }

  // Calls `take_place()` while no other call can enqueue; it must not wait. If that succeeds, all later
  // commands wait for `held`. False if a call is passing, since that may enqueue at any moment.
  [[nodiscard]] bool reserve(const opencl_completion& held, ends when, const auto& take_place) {
    const std::lock_guard lock{mutex_};
    reserved_ = true;
    const std::optional<std::size_t> calls = calls_so_far();
    if (!calls || mark_reservation() != CL_SUCCESS) return false;
    empty_after_.reset();
    if (!take_place()) return false;
    hold(held, when, *calls);
    recent_places_[places_taken_++ % recent_places_.size()] = held;
    return true;
  }

  // The same for a transfer that ends last, without a word to the driver. That works if only reservations
  // are known to be ahead. Returns the last of those, which the transfer must wait for.
  [[nodiscard]] std::optional<opencl_completion> follow(const opencl_completion& held) {
    const std::lock_guard lock{mutex_};
    reserved_ = true;
    const std::optional<std::size_t> calls = calls_so_far();
    if (!calls || calls != empty_after_ || held_.result().value_or(CL_SUCCESS) != CL_SUCCESS)
      return std::nullopt;
    opencl_completion ahead = held_;
    hold(held, ends::last, *calls);
    return ahead;
  }

  // A few bytes for the commands that stand for a transfer's start and end; only within `take_place`.
  opencl_ref<cl_mem>& stamp() { return stamp_; }

 private:
  // Nothing while one is passing.
  [[nodiscard]] std::optional<std::size_t> calls_so_far() const {
    const std::size_t ended = calls_ended_;
    if (ended != calls_begun_) return std::nullopt;
    return ended;
  }

  void hold(const opencl_completion& held, ends when, std::size_t earlier_calls) {
    held_ = held;
    is_marked_ = false;
    ++calls_begun_;
    ++calls_ended_;
    if (when == ends::last) empty_after_ = earlier_calls + 1;
  }

  void note_empty(std::size_t calls) {
    const std::lock_guard lock{mutex_};
    if (calls != calls_begun_) return;
    empty_after_ = calls;
    held_ = {};
    if (places_taken_.exchange(0) != 0) recent_places_.fill({});
  }

  opencl_completion reservation() {
    const std::lock_guard lock{mutex_};
    return held_;
  }

  cl_int mark_reservation() {
    if (is_marked_ || held_.result()) return CL_SUCCESS;
    const opencl_completion held = held_.last ? held_ : show_to_driver(held_);
    cl_event event = held.last.get();
    if (event == nullptr) return CL_OUT_OF_HOST_MEMORY;
    const cl_int code = api_.clEnqueueMarkerWithWaitList(queue_, 1, &event, nullptr);
    is_marked_ = code == CL_SUCCESS;
    return code;
  }

  // A user event that ends with `unseen`. Empty if there is no memory.
  [[nodiscard]] opencl_completion show_to_driver(const opencl_completion& unseen) const {
    opencl_completion shown = opencl_completion::user_event(api_, context_);
    if (shown.empty() || !cltx::detail::attempt([&] { relay(unseen, shown); })) return {};
    return shown;
  }

  const cl_icd_dispatch& api_;
  cl_command_queue queue_;
  cl_context context_ = nullptr;
  // `pass` writes the first and then reads `reserved_`, and a reservation does the reverse, so at least one
  // sees the other. A reservation counts as a call too.
  std::atomic<std::size_t> calls_begun_ = 0, calls_ended_ = 0;
  std::atomic<bool> reserved_ = false;
  std::mutex mutex_;
  opencl_completion held_;  // of the latest reservation
  bool is_marked_ = false;
  std::optional<std::size_t> empty_after_;  // if so many calls are all, the queue is empty once `held_` ends
  static constexpr std::size_t crowd = 64;
  std::array<opencl_completion, crowd> recent_places_;  // a ring
  std::atomic<std::size_t> places_taken_ = 0;
  opencl_ref<cl_mem> stamp_;
  std::shared_ptr<std::atomic<cl_int>> failure_ = std::make_shared<std::atomic<cl_int>>(CL_SUCCESS);
};

}  // namespace blit
CLTX_END_NAMESPACE
