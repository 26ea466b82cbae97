// The executors when threads are short or the process exits. Each case has a process of its own, since a pool
// is set up once.
#include "support/catch.hpp"

#include <cltx/backend/host/openmp_executor.hpp>
#include <cltx/backend/host/tbb_executor.hpp>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_group.h>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>
#include <vector>

namespace {

using cltx::host::openmp_executor;
using cltx::host::tbb_executor;

// The status as waitpid gives it: 0 if `body` and exit both came to their end.
int status_of(void (*body)()) {
  constexpr unsigned seconds_until_hung = 60;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(seconds_until_hung);
    [body]() noexcept { body(); }();  // Catch2 must not go on in this process
    std::exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

// Ends the process unless each task runs once.
template <class Executor>
void run_tasks() {
  std::array<std::atomic<int>, 1300> calls;
  for (const std::size_t count : {Executor::concurrency(), std::size_t{0}, std::size_t{17}, calls.size()}) {
    std::ranges::fill(calls, 0);
    Executor::for_each(count, [&](std::size_t index) { ++calls.at(index); });
    for (std::size_t index = 0; index < calls.size(); ++index)
      if (calls[index] != (index < count ? 1 : 0)) std::_Exit(1);
  }
}

// Two tasks that each wait for the other.
template <class Executor>
void meet() {
  if (Executor::concurrency() < 2) return;
  std::atomic<int> arrived = 0;
  Executor::for_each(2, [&](std::size_t) {
    ++arrived;
    while (arrived < 2) std::this_thread::yield();
  });
}

template <class Executor>
void run_without_memory() {
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  const rlimit none{0, before.rlim_max};
  setrlimit(RLIMIT_AS, &none);
  run_tasks<Executor>();
  std::this_thread::sleep_for(std::chrono::milliseconds{20});  // in which a pool's threads would start
  setrlimit(RLIMIT_AS, &before);
  run_tasks<Executor>();
}

// The C library keeps the stacks of threads that have ended, so a thread can start without new memory.
template <class Executor>
void run_with_only_stacks() {
  {
    std::vector<std::jthread> earlier(std::thread::hardware_concurrency());
    for (std::jthread& each : earlier) each = std::jthread{[] {}};
  }
  run_without_memory<Executor>();
}

// Exit flushes streams after it has destroyed the static objects of every library.
void at_the_very_end(void (*action)()) {
  cookie_io_functions_t functions{};
  functions.write = [](void* cookie, const char*, std::size_t size) {
    reinterpret_cast<void (*)()>(cookie)();
    return static_cast<ssize_t>(size);
  };
  std::fputc(0, fopencookie(reinterpret_cast<void*>(action), "w", functions));
}

template <class Executor>
void start_during_exit() {
  at_the_very_end([] { std::thread{run_tasks<Executor>}.join(); });
}

template <class Executor>
void go_on_during_exit() {
  static std::atomic<int> rounds = 0;
  const auto await_rounds = [] {
    for (const int start = rounds; rounds < start + 2;) std::this_thread::yield();
  };
  std::thread{[] {
    for (;; ++rounds) std::thread{run_tasks<Executor>}.join();
  }}.detach();
  await_rounds();
  at_the_very_end(await_rounds);
}

template <class Executor>
void check_executor() {
  CHECK(status_of(run_tasks<Executor>) == 0);
  CHECK(status_of(meet<Executor>) == 0);
  CHECK(status_of(run_without_memory<Executor>) == 0);
  CHECK(status_of(run_with_only_stacks<Executor>) == 0);
  CHECK(status_of(start_during_exit<Executor>) == 0);
  CHECK(status_of(go_on_during_exit<Executor>) == 0);
}

}  // namespace

TEST_CASE("oneTBB runs each task once, whatever the process lacks") { check_executor<tbb_executor>(); }
TEST_CASE("OpenMP runs each task once, whatever the process lacks") { check_executor<openmp_executor>(); }

TEST_CASE("the caller runs what oneTBB leaves undone when it fails to start a thread") {
  CHECK(status_of([] {
          const tbb::global_control stacks{tbb::global_control::thread_stack_size, SIZE_MAX / 4};
          run_tasks<tbb_executor>();
        }) == 0);
}

TEST_CASE("callers at the same time, and one in a smaller arena, each have their tasks run once") {
  const auto call_from_three_threads = [] {
    const auto keep_running = [] {
      for (int round = 0; round < 200; ++round) run_tasks<tbb_executor>();
    };
    const std::jthread first{keep_running}, second{keep_running};
    tbb::task_arena{1}.execute([] {
      const std::thread::id caller = std::this_thread::get_id();
      tbb_executor::for_each(100, [caller](std::size_t) {
        std::this_thread::sleep_for(std::chrono::microseconds{100});
        if (std::this_thread::get_id() != caller) std::_Exit(1);
      });
    });
  };
  CHECK(status_of(call_from_three_threads) == 0);
}

TEST_CASE("oneTBB can be finalized after one caller's transfers, or once the common arena is released") {
  const auto with_one_caller = [] {
    tbb::task_scheduler_handle pool{tbb::attach{}};
    run_tasks<tbb_executor>();
    tbb::finalize(pool);
  };
  const auto with_two_callers = [] {
    tbb::task_scheduler_handle pool{tbb::attach{}};
    run_tasks<tbb_executor>();
    std::thread{run_tasks<tbb_executor>}.join();
    run_tasks<tbb_executor>();
    tbb_executor::release_arena();
    tbb::finalize(pool);
  };
  CHECK(status_of(with_one_caller) == 0);
  CHECK(status_of(with_two_callers) == 0);
}

TEST_CASE("a cancelled task group of the caller's does not cancel a transfer") {
  CHECK(status_of([] {
          tbb::task_group group;
          group.run_and_wait([&] {
            group.cancel();
            run_tasks<tbb_executor>();
          });
        }) == 0);
}

TEST_CASE("exit from within a transfer does not wait for it for ever") {
  CHECK(status_of([] { tbb_executor::for_each(1, [](std::size_t) { std::exit(0); }); }) == 0);
}
