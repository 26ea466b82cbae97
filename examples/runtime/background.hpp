// The one thread that runs large non-blocking commands. It starts on first use and sleeps when idle.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

class background {
 public:
  static void post(std::function<void()> task) {
    // Never destroyed, so the thread may outlive the process's static objects.
    static background& only = *new background;
    {
      const std::lock_guard lock{only.mutex_};
      only.tasks_.push_back(std::move(task));
    }
    only.posted_.notify_one();
  }

 private:
  background() {
    std::thread{[this] {
      for (;;) next()();
    }}.detach();
  }

  std::function<void()> next() {
    std::unique_lock lock{mutex_};
    posted_.wait(lock, [this] { return !tasks_.empty(); });
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> tasks_;
};
