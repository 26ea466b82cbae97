// A scheduler with threads of its own, which sleep while there is nothing to do.
#pragma once

#include <cltx/backend/scheduler.hpp>

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

CLTX_BEGIN_NAMESPACE

class thread_scheduler final : public scheduler {
 public:
  // Two threads let an upload and a download run at the same time. It throws as std::thread does.
  explicit thread_scheduler(std::size_t threads = 2) : thread_scheduler{no_threads_yet{}} {
    for (std::size_t i = 0; i < std::max<std::size_t>(threads, 1); ++i)
      threads_.emplace_back([this] { serve(); });
  }
  thread_scheduler(const thread_scheduler&) = delete;

  // Runs what has been posted. Every command that was given this scheduler must have ended.
  ~thread_scheduler() {
    {
      const std::lock_guard lock{mutex_};
      closing_ = true;
    }
    posted_.notify_all();
    for (std::thread& each : threads_) each.join();
  }

  void post(job& work) noexcept override {
    // Under the lock, since the job's end may let another thread destroy this scheduler.
    const std::lock_guard lock{mutex_};
    waiting_.push(work);
    posted_.notify_one();
  }

  // Runs the next job on the caller's thread; false if none is waiting. A thread that is about to wait for a
  // command can so spare it two hand-offs.
  bool run_one() {
    std::unique_lock lock{mutex_};
    if (waiting_.empty()) return false;
    run_next(lock);
    return true;
  }

  // Returns once no job is waiting or running. Not to be called from a job.
  void wait_until_idle() {
    std::unique_lock lock{mutex_};
    idle_.wait(lock, [this] { return waiting_.empty() && running_ == 0; });
  }

 private:
  // Delegating to this makes the destructor join the earlier threads if a later one cannot start.
  struct no_threads_yet {};
  explicit thread_scheduler(no_threads_yet) {}

  void serve() {
    std::unique_lock lock{mutex_};
    for (;;) {
      posted_.wait(lock, [this] { return !waiting_.empty() || closing_; });
      if (waiting_.empty()) return;
      run_next(lock);
    }
  }

  void run_next(std::unique_lock<std::mutex>& lock) {
    job& work = waiting_.pop();
    ++running_;
    lock.unlock();
    work.run();
    lock.lock();
    --running_;
    if (running_ == 0) idle_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable posted_, idle_;
  job_list waiting_;
  std::size_t running_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

CLTX_END_NAMESPACE
