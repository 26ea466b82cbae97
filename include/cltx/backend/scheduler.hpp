// How a backend has the CPU do something later. cltx starts no thread unasked: the adopter supplies a
// scheduler, which may be the one in thread_scheduler.hpp.
#pragma once

#include <cltx/version.h>

#include <utility>

CLTX_BEGIN_NAMESPACE

// Work that is handed over by reference, so that handing it over can never fail. Whoever has it calls `run`
// once, and must not touch it afterwards: it may have deleted itself, or been handed on.
class job {
 public:
  virtual void run() noexcept = 0;

  job* next = nullptr;  // for whoever has the job to link it into a list

 protected:
  ~job() = default;
};

// A job that calls `action` and then deletes itself.
template <class Action>
job& make_job(Action action) {
  struct once final : job {
    explicit once(Action&& given) : stored{std::move(given)} {}

    void run() noexcept override {
      stored();
      delete this;
    }

    Action stored;
  };
  return *new once{std::move(action)};
}

// Jobs in the order of their arrival. It takes no lock and no memory.
class job_list {
 public:
  [[nodiscard]] bool empty() const { return first_ == nullptr; }

  void push(job& added) {
    added.next = nullptr;
    if (empty())
      first_ = &added;
    else
      last_->next = &added;
    last_ = &added;
  }

  // The list must not be empty.
  job& pop() { return *std::exchange(first_, first_->next); }

 private:
  job* first_ = nullptr;
  job* last_ = nullptr;
};

class scheduler {
 public:
  // Has `work.run()` called soon, on some thread but not within this call. It is called from any thread,
  // a driver's callbacks included. A job may wait for a device that is at work, but never for a dependency,
  // so one thread is enough.
  virtual void post(job& work) noexcept = 0;

 protected:
  ~scheduler() = default;
};

CLTX_END_NAMESPACE
