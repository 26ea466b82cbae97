// cl_khr_command_buffer. The commands form one batch, which gives the bytes of running them in the order of
// recording and so satisfies every sync point.
#pragma once

#include "memory.hpp"
#include "queue.hpp"

#include <list>
#include <optional>
#include <string_view>

struct _cl_command_buffer_khr
    : icd::object<_cl_command_buffer_khr, icd::kind::command_buffer, CLTX_INVALID_COMMAND_BUFFER> {
  cltx::command_buffer_facts facts();

  cl_int record(const auto& job, const std::vector<icd::ref<_cl_mem>>& used, cl_uint* sync_point) {
    std::list<icd::ref<_cl_mem>> added{used.begin(), used.end()};  // first, so that a failure changes nothing
    const std::lock_guard lock{mutex};
    if (prepared) return CL_INVALID_OPERATION;  // by another thread, since validation
    job.add_to(plans);
    operands.splice(operands.end(), added);
    weight += job.weight();
    ++commands;
    if (sync_point != nullptr) *sync_point = commands;
    return CL_SUCCESS;
  }

  icd::ref<_cl_command_queue> queue;
  std::vector<cl_ulong> properties;

  std::mutex mutex;  // guards the rest until it is `prepared`, after which it never changes
  cltx::batch<> plans;
  std::optional<icd::engine::prepared_batch> prepared;
  std::list<icd::ref<_cl_mem>> operands;
  cl_uint commands = 0;
  std::size_t weight = 0;
};

namespace icd {
void* find_command_buffer_function(std::string_view name);
}
