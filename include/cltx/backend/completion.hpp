// The end of a command. The type is the adopter's choice: an HSA signal, a cl_event, or one of its own.
#pragma once

#include <cltx/opencl.h>
#include <cltx/backend/scheduler.hpp>

#include <concepts>
#include <optional>

CLTX_BEGIN_NAMESPACE

// A type whose commands are also ordered by a queue names it. That has `take_turn(command)`, and
// `watched(completion)`, which gives a completion in the form in which the queue would have it awaited.
template <class Completion>
concept queued_completion = requires { typename Completion::queue; };

// One that is pending until its `finish`; empty if the system has no more.
template <class Completion>
concept opens = requires {
  { Completion::open() } -> std::same_as<Completion>;
};

// A handle that may be copied and used on any thread. An empty one, as by default, has succeeded.
template <class Completion>
concept completion = std::semiregular<Completion> && (opens<Completion> || queued_completion<Completion>) &&
                     requires(const Completion& end, job& watcher, cl_int code) {
                       { end.empty() } -> std::same_as<bool>;
                       // CL_SUCCESS or the error, and nothing while it is pending.
                       { end.result() } -> std::same_as<std::optional<cl_int>>;
                       // True if it has succeeded.
                       { end.wait() } -> std::same_as<bool>;
                       // Runs the job once it has ended, or at once if it cannot be watched. The job must not
                       // wait.
                       end.when_ended(watcher);
                       // Ends one that was opened or supplied.
                       end.finish(code);
                     };

// Finishes `follower` as `leader` ends, with the same result. The two may be of different types.
template <completion Leader, completion Follower>
void relay(const Leader& leader, const Follower& follower) {
  leader.when_ended(
      make_job([leader, follower] { follower.finish(leader.result().value_or(CL_OUT_OF_RESOURCES)); }));
}

CLTX_END_NAMESPACE
