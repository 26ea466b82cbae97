// Calls that one engine runs one after another: copies in one direction between two agents, or the kernels of
// one queue.
//
// An engine that waits for a signal holds up everything behind it, from the whole process, and never learns
// of a failure. So a call waits on its engine for nothing but the previous call of its route. Every other
// dependency is resolved by the CPU before the call is made.
#pragma once

#include <cltx/backend/hsa/completion.hpp>

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa::detail {

// How many calls a route has in flight. The runtime spins while a ring is full, so it must not get full.
struct route_depth {
  std::size_t busy;  // from here a command takes its turn as work that waits for the device
  std::size_t most;  // from here a call waits; the margin is for commands that have just found room
};

// An SDMA ring holds thousands of small calls, and our own AQL queue is made to fit.
inline constexpr route_depth deep_route{.busy = 256, .most = 512};
// The queue of the runtime's shaders holds 64 packets, two for a call, and a GPU's routes share it.
inline constexpr route_depth shallow_route{.busy = 3, .most = 6};

// Thread-safe. Transfers end in the order of their submission.
class route final : job {
 public:
  route() = default;
  route(const route&) = delete;

  ~route() {
    std::unique_lock lock{mutex_};
    retired_.wait(lock, [this] { return !is_watching_; });
  }

  void set_depth(route_depth depth) {
    const std::lock_guard lock{mutex_};
    depth_ = depth;
  }

  // Has `submit(held)` called in the command's turn, or at once if all that it waits for is on this route.
  // `submit` keeps the route alive, and calls `transfer`.
  template <class Submit>
  outcome start(command& current, cpu_work kind, Submit submit) {
    if (is_busy()) kind = cpu_work::waits_for_device;
    if (kind == cpu_work::waits_for_device || !can_follow(current))
      return start_in_turn(current, kind, std::move(submit));
    command unhindered{.supplied = current.supplied};
    const outcome result = start_in_turn(unhindered, kind, std::move(submit));
    current.done = unhindered.done;
    return result;
  }

  // `make_calls(last)` uses `call`, gives `last` to its final one, and returns whether all were made. `held`
  // ends after them, with an error if they were not.
  void transfer(const completion& held, const auto& make_calls) {
    std::list<entry> end{{.ends = held}};  // made first, since nothing may fail once an engine is at work
    const hsa_signal_t lent = held.lent_signal();
    const outcome made = cltx::detail::without_throwing([&] {
      return make_calls(lent) ? outcome::accept() : outcome::fail(CL_OUT_OF_RESOURCES, "a call was refused");
    });
    end.front().code = made.code;
    std::unique_lock lock{mutex_};
    if (made.accepted() && !exists(lent)) held.state_->queued_on = this;
    append(end, lock);
  }

  // `enqueue(previous, signal)` gives the engine work that starts after `previous`, if that exists, and then
  // decrements `signal`. It returns false if it has not. `signal` is `lent`, if that exists.
  bool call(hsa_signal_t lent, const auto& enqueue) {
    std::list<entry> added(1);
    entry& made = added.front();
    std::unique_lock lock{mutex_};
    retired_.wait(lock, [this] { return calls_ < depth_.most; });
    if (!exists(lent)) made.own = take_signal();
    made.signal = made.own ? made.own->handle : lent;
    made.previous = latest_;
    if (!exists(made.signal) || !enqueue(latest_ ? latest_->handle : hsa_signal_t{}, made.signal))
      return false;
    // No call follows a lent signal, which the adopter may reuse while that call still polls it.
    if (made.own) latest_ = made.own;
    ++calls_;
    append(added, lock);
    return true;
  }

 private:
  using shared_signal = std::shared_ptr<owned_signal>;

  // A call, or else the end of a transfer.
  struct entry {
    hsa_signal_t signal = {};
    shared_signal own = {};
    shared_signal previous = {};  // the engine polls it, so it is not reused until this call has ended
    completion ends = {};
    cl_int code = CL_SUCCESS;
  };

  bool is_busy() {
    const std::lock_guard lock{mutex_};
    return calls_ >= depth_.busy;
  }

  [[nodiscard]] bool can_follow(const command& current) const {
    const auto is_passed = [this](const completion& earlier) {
      return earlier.ended() || earlier.state_->queued_on == this;
    };
    return std::ranges::all_of(current.predecessors, is_passed) &&
           std::ranges::all_of(current.dependencies, is_passed) &&
           std::ranges::none_of(current.dependencies, &completion::failed);
  }

  // Each call has its own: without platform atomics an engine overwrites a signal, and cannot share one.
  shared_signal take_signal() {
    spare_.reserve(depth_.most + 1);  // so that `recycle` takes no memory
    if (spare_.empty()) {
      auto made = std::make_shared<owned_signal>();
      made->handle = create_signal(1);
      return made;
    }
    shared_signal taken = std::move(spare_.back());
    spare_.pop_back();
    // Nothing waits for it yet, and the usual store would call the driver to wake any that did.
    hsa_signal_silent_store_screlease(taken->handle, 1);
    return taken;
  }

  void recycle(shared_signal used) {
    if (used.use_count() == 1 && spare_.size() < spare_.capacity()) spare_.push_back(std::move(used));
  }

  void append(std::list<entry>& added, std::unique_lock<std::mutex>& lock) {
    in_flight_.splice(in_flight_.end(), added);
    if (!std::exchange(is_watching_, true)) retire(lock);
  }

  void run() noexcept override {
    std::unique_lock lock{mutex_};
    retire(lock);
  }

  // Retires what has ended, and watches the first call that has not: one signal, however many are in flight.
  // Only the thread that set is_watching_, or the watcher that it left, comes here.
  void retire(std::unique_lock<std::mutex>& lock) {
    while (!in_flight_.empty()) {
      const hsa_signal_t signal = in_flight_.front().signal;
      if (exists(signal) && !has_ended(signal)) {
        lock.unlock();
        return watch(signal, *this);
      }
      entry first = std::move(in_flight_.front());
      in_flight_.pop_front();
      if (exists(signal)) {
        retire_call(first);
      } else {
        const cl_int code = is_faulty_ ? CL_OUT_OF_RESOURCES : first.code;
        lock.unlock();
        first.ends.finish(code);
        lock.lock();
      }
    }
    is_watching_ = false;
    retired_.notify_all();
  }

  void retire_call(entry& ended) {
    if (hsa_signal_load_relaxed(ended.signal) < 0) {
      is_faulty_ = true;
      hsa_signal_store_screlease(ended.signal, 0);  // or the next call would wait for ever
    }
    if (latest_ == ended.own) latest_.reset();
    recycle(std::move(ended.own));
    recycle(std::move(ended.previous));
    --calls_;
    retired_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable retired_;
  route_depth depth_ = deep_route;
  std::list<entry> in_flight_;
  std::size_t calls_ = 0;  // in flight
  shared_signal latest_;   // what the next call follows
  std::vector<shared_signal> spare_;
  bool is_watching_ = false;
  bool is_faulty_ = false;  // the engine has reported an error, so nothing that it does is trusted again
};

}  // namespace hsa::detail
CLTX_END_NAMESPACE
