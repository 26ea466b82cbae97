// An event: what the application can ask about a command, around the completion that orders it.
#pragma once

#include "context.hpp"

#include <array>

struct _cl_event : icd::object<_cl_event, icd::kind::event, CL_INVALID_EVENT> {
  // A user event has no queue. A command that ends in its enqueue call needs no milestone.
  _cl_event(cl_context owner, cl_command_queue source, cl_command_type command,
            icd::engine::milestone ending = {});
  ~_cl_event();

  // Does the command's work, and notes the times around it.
  cl_int run(const auto& work) {
    reach(CL_RUNNING);
    const cl_int code = work();
    stamp(CL_COMPLETE);
    return code;
  }

  [[nodiscard]] cl_int status() const { return end.done.result().value_or(progress_.load()); }

  const icd::ref<_cl_context> context;
  const icd::ref<_cl_command_queue> queue;
  const cl_command_type type;
  const icd::engine::milestone end;
  std::array<cl_ulong, 4> times{};    // indexed by status, if the queue profiles
  std::atomic<bool> was_set = false;  // of a user event

 private:
  void reach(cl_int next);
  void stamp(cl_int reached);

  std::atomic<cl_int> progress_;  // the status until the end
};

namespace icd {
void install_events(cl_icd_dispatch& table);
}
