// What one transfer waits for, how it ends, and whether its call may wait.
#pragma once

#include <cltx/backend/backend.hpp>
#include <cltx/backend/completion.hpp>
#include <cltx/backend/turn.hpp>

#include <algorithm>
#include <span>

CLTX_BEGIN_NAMESPACE

namespace detail {

template <class Completion>
struct queue_of {
  struct type {};
};

template <queued_completion Completion>
struct queue_of<Completion> {
  using type = typename Completion::queue;
};

}  // namespace detail

// It and its spans need only last for the call.
template <class Completion>
struct command {
  static_assert(completion<Completion>, "cltx: this type lacks a member of cltx::completion");

  // Only for a completion type that names one, as OpenCL's does.
  [[no_unique_address]] typename detail::queue_of<Completion>::type queue = {};

  // These must end first, well or not: the earlier commands of a runtime's own queue.
  std::span<const Completion> predecessors = {};
  // These must succeed first. If one fails, so does the command, and it moves no byte.
  std::span<const Completion> dependencies = {};

  // A backend that would have to wait does so in the call if it may, or else leaves a job with the
  // scheduler. With neither it declines.
  bool may_wait = false;
  cltx::scheduler* scheduler = nullptr;

  // A pending completion of the adopter's own, to be ended in place of one that the backend would make.
  Completion supplied = {};

  // Set by a backend that does not decline. When it has ended, nothing uses the operands any more.
  Completion done = {};

  // Whether nothing that it lists holds it up.
  [[nodiscard]] bool is_ready() const {
    const auto has_succeeded = [](const Completion& earlier) { return earlier.result() == CL_SUCCESS; };
    return is_next() && std::ranges::all_of(dependencies, has_succeeded);
  }

  // Whether it can end at once, because a dependency has failed.
  [[nodiscard]] bool is_doomed() const {
    const auto has_failed = [](const Completion& earlier) {
      return earlier.result().value_or(CL_SUCCESS) != CL_SUCCESS;
    };
    return is_next() && std::ranges::any_of(dependencies, has_failed);
  }

 private:
  [[nodiscard]] bool is_next() const {
    return std::ranges::all_of(predecessors,
                               [](const Completion& earlier) { return earlier.result().has_value(); });
  }
};

CLTX_END_NAMESPACE
