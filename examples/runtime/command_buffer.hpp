// cl_khr_command_buffer. Commands run in the order of recording, which satisfies every sync point.
#pragma once

#include "queue.hpp"

#include <string_view>

struct _cl_command_buffer_khr
    : icd::object<_cl_command_buffer_khr, icd::kind::command_buffer, CLTX_INVALID_COMMAND_BUFFER> {
  cltx::command_buffer_facts facts();
  cl_int record(std::function<cl_int()> work, std::size_t work_weight, cl_uint* sync_point);

  icd::ref<_cl_command_queue> queue;
  std::vector<cl_ulong> properties;

  std::mutex mutex;  // guards the rest until `finalized`, after which it never changes
  bool finalized = false;
  std::vector<std::function<cl_int()>> commands;
  std::size_t weight = 0;
};

namespace icd {
void* find_command_buffer_function(std::string_view name);
}
