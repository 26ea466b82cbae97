// Has the CPU do a command's work when its turn has come. The rules about dependencies and waiting are kept
// here, once, for every backend.
#pragma once

#include <cltx/backend/backend.hpp>
#include <cltx/backend/completion.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE

// A command's place in the order of things. It is taken in the call, before anything is waited for.
template <class Completion>
struct turn {
  Completion reached;  // ends when the command's queue, if it has one, has got this far
  Completion held;     // the CPU finishes it, and so ends the command
};

// Also sets `current.done`. Nothing if the system lacks the resources.
template <class Completion>
std::optional<turn<Completion>> take_turn(command<Completion>& current) {
  if constexpr (queued_completion<Completion>) {
    return current.queue.take_turn(current);
  } else {
    current.done = current.supplied.empty() ? Completion::open() : current.supplied;
    if (current.done.empty()) return std::nullopt;
    return turn<Completion>{{}, current.done};
  }
}

namespace detail {

inline constexpr outcome no_turn = outcome::decline("the command could not take its turn");
inline constexpr outcome failed_dependency =
    outcome::fail(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a dependency failed");

// False if memory ran out.
bool attempt(const auto& action) noexcept {
#if defined(__cpp_exceptions)
  try {
    action();
  } catch (const std::bad_alloc&) {
    return false;
  }
#else
  action();
#endif
  return true;
}

// A command that has taken its turn must end, even if memory runs out.
outcome without_throwing(const auto& action) noexcept {
  outcome result = outcome::fail(CL_OUT_OF_HOST_MEMORY, "there is no memory");
  attempt([&] { result = action(); });
  return result;
}

// Work that takes the held completion ends it by itself, later. Work that takes nothing is over on return.
template <class Work, class Completion>
concept ends_itself = std::invocable<Work&, const Completion&>;

template <class Completion, class Work>
outcome perform(std::optional<Work>& work, const Completion& held, outcome admitted) {
  const auto call = [&]() -> outcome {
    if constexpr (ends_itself<Work, Completion>)
      return (*work)(held);
    else
      return (*work)();
  };
  const outcome result = admitted.accepted() ? without_throwing(call).committed() : admitted;
  work.reset();  // lets go of what it holds before anyone sees the command end
  if (!result.accepted() || !ends_itself<Work, Completion>) held.finish(result.code);
  return result;
}

template <class Completion, class Work>
outcome wait_and_perform(command<Completion>& current, Work given) {
  std::optional<Work> work{std::move(given)};
  const auto own = take_turn(current);
  if (!own) return no_turn;
  for (const Completion& earlier : current.predecessors) static_cast<void>(earlier.wait());
  bool sound = !current.is_doomed();
  for (const Completion& earlier : current.dependencies) sound = sound && earlier.wait();
  sound = sound && own->reached.wait();
  return perform(work, own->held, sound ? outcome::accept() : failed_dependency);
}

// Goes to and fro between the scheduler and the first completion that is still pending, so that no thread
// waits for one.
template <class Completion, class Work>
class deferred_command final : public job {
 public:
  static outcome post(command<Completion>& current, Work work) {
    // All memory is taken first, so that running out of it changes nothing.
    auto self = std::make_unique<deferred_command>(current, std::move(work));
    auto own = take_turn(current);
    if (!own) return no_turn;
    self->awaited_.back() = std::move(own->reached);
    if constexpr (queued_completion<Completion>)
      for (Completion& earlier : self->awaited_) earlier = current.queue.watched(std::move(earlier));
    self->held_ = std::move(own->held);
    self.release()->start();
    return outcome::accept("left to the scheduler");
  }

  deferred_command(const command<Completion>& current, Work work)
      : scheduler_{*current.scheduler}, work_{std::move(work)}, predecessors_{current.predecessors.size()} {
    awaited_.reserve(predecessors_ + current.dependencies.size() + 1);
    awaited_.assign(current.predecessors.begin(), current.predecessors.end());
    awaited_.insert(awaited_.end(), current.dependencies.begin(), current.dependencies.end());
    awaited_.emplace_back();  // for the queue
  }

  void run() noexcept override {
    // A completion's watcher must not wait, so it only returns to the scheduler.
    if (std::exchange(watching_, false)) return scheduler_.post(*this);
    outcome admitted = outcome::accept();
    for (; passed_ < awaited_.size() && admitted.accepted(); ++passed_) {
      const std::optional<cl_int> result = awaited_[passed_].result();
      if (!result) return watch(awaited_[passed_]);
      if (*result != CL_SUCCESS && passed_ >= predecessors_) admitted = failed_dependency;
    }
    const std::unique_ptr<deferred_command> self{this};
    awaited_.clear();
    static_cast<void>(perform(work_, held_, admitted));
  }

 private:
  // No thread is woken only to find that a dependency is pending. The queue is another matter: if it is idle,
  // it has got here by the time that a thread has woken, which is sooner than it would call back.
  void start() {
    for (const Completion& earlier : std::span{awaited_}.first(awaited_.size() - 1)) {
      const std::optional<cl_int> result = earlier.result();
      if (!result) return watch(earlier);
      if (*result != CL_SUCCESS) break;
    }
    scheduler_.post(*this);
  }

  void watch(const Completion& pending) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): this job may be gone before the call is
    const Completion own_copy = pending;
    watching_ = true;
    own_copy.when_ended(*this);
  }

  scheduler& scheduler_;
  std::optional<Work> work_;
  std::vector<Completion> awaited_;  // the predecessors, the dependencies, and the queue
  std::size_t predecessors_, passed_ = 0;
  Completion held_;
  bool watching_ = false;
};

// Only a queue knows whether it is idle, and asking would cost as much as taking a turn.
template <class Completion>
bool can_start_at_once(const command<Completion>& current, cpu_work kind) {
  if constexpr (queued_completion<Completion>)
    return false;
  else
    return (kind == cpu_work::computes || current.may_wait) && current.is_ready();
}

template <class Completion, class Work>
outcome wait_or_defer(command<Completion>& current, Work work) {
  if (current.may_wait) return wait_and_perform(current, std::move(work));
  if (current.scheduler != nullptr) return deferred_command<Completion, Work>::post(current, std::move(work));
  if (current.is_doomed()) return wait_and_perform(current, std::move(work));  // which has no need to wait
  return outcome::decline("the call would have to wait; allow that, or give the command a scheduler");
}

}  // namespace detail

// Calls `work()` once the command's turn has come, and ends the command with its outcome. That is in this
// call if the command is ready or may wait, and otherwise on its scheduler, so `work` owns what it needs.
template <class Completion, std::invocable Work>
outcome run_in_turn(command<Completion>& current, cpu_work kind, Work work) {
  if (!detail::can_start_at_once(current, kind)) return detail::wait_or_defer(current, std::move(work));
  if (!current.supplied.empty()) return detail::wait_and_perform(current, std::move(work));
  // Work that is over in the call needs no completion, unless to pass a failure on.
  current.done = {};
  const outcome result = work();
  if (result.failed())
    if (const auto own = take_turn(current)) own->held.finish(result.code);
  return result;
}

// The same for work that only starts something: `start(held)` must see to it that `held` is finished, unless
// it fails.
template <class Completion, detail::ends_itself<Completion> Start>
outcome start_in_turn(command<Completion>& current, cpu_work kind, Start start) {
  if (detail::can_start_at_once(current, kind)) return detail::wait_and_perform(current, std::move(start));
  return detail::wait_or_defer(current, std::move(start));
}

CLTX_END_NAMESPACE
