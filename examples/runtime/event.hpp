// An event, which for a deferred command also holds its work and counts what it waits for.
#pragma once

#include "context.hpp"

#include <array>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <vector>

struct _cl_event : icd::object<_cl_event, icd::kind::event, CL_INVALID_EVENT> {
  using callback_function = void(CL_CALLBACK*)(cl_event, cl_int, void*);
  using event_list = std::list<icd::ref<_cl_event>>;

  // A user event has no queue.
  _cl_event(cl_context owner, cl_command_queue source, cl_command_type command);
  ~_cl_event();

  // For a command that runs in its enqueue call, before anyone else has the event.
  cl_int run_unshared(const auto& action) {
    advance(CL_RUNNING);
    const cl_int code = action();
    advance(code);
    return code;
  }

  // Call for each dependency, then start(). Only a failure in the wait list fails the command.
  void wait_for(_cl_event& earlier, bool inherit_failure);
  void start();
  // Ends a user event; false if it has ended before.
  bool set_status(cl_int final_status);
  // Returns the final status. If the command is ready and no thread has taken it, the caller runs it.
  cl_int wait();
  void add_callback(cl_int trigger, callback_function function, void* user_data);

  const icd::ref<_cl_context> context;
  const icd::ref<_cl_command_queue> queue;
  const cl_command_type type;
  std::atomic<cl_int> status;
  std::array<cl_ulong, 4> times{};  // indexed by status, if the queue profiles

  std::function<cl_int()> work;
  bool heavy = false;  // worth a hand-off to the background thread
  event_list::iterator place_in_queue;

 private:
  struct dependent {
    icd::ref<_cl_event> event;
    bool inherits_failure;
  };
  struct callback {
    cl_int trigger;
    callback_function function;
    void* user_data;
  };

  void advance(cl_int next);
  void publish(cl_int next, event_list& ready);
  void unblock(event_list& ready);
  void run_if_unclaimed();
  static void run_all(event_list& ready);

  std::atomic<std::size_t> blockers_ = 1;  // start() takes the first away
  std::atomic<bool> dependency_failed_ = false;
  std::atomic<bool> claimed_ = false;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::vector<dependent> dependents_;
  std::vector<callback> callbacks_;
};

namespace icd {
void install_events(cl_icd_dispatch& table);
}
